// A stand-in for libnvidia-ml.so.1. The file that MOCK_NVML names holds the GPU's load in percent,
// and then the number of each process that uses the GPU.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  unsigned pid;
  unsigned long long memory;
  unsigned instances[2];
} Process;

static unsigned state(unsigned* load, Process* processes) {
  unsigned count = 0, pid;
  FILE* file = fopen(getenv("MOCK_NVML"), "r");
  if (fscanf(file, "%u", load) != 1) *load = 0;
  while (processes && fscanf(file, "%u", &pid) == 1) processes[count++].pid = pid;
  fclose(file);
  return count;
}

int nvmlInit_v2(void) {
  return getenv("MOCK_NVML") ? 0 : 9;
}
int nvmlShutdown(void) {
  return 0;
}
int nvmlDeviceGetHandleByUUID(const char* uuid, void** handle) {
  return strcmp(uuid + 6, "010101-0101-0101-0101-010101010101") ? 6 : 0;
}
int nvmlDeviceGetUtilizationRates(void* handle, unsigned* rates) {
  return state(rates, NULL);
}
int nvmlDeviceGetComputeRunningProcesses_v3(void* handle, unsigned* count, Process* processes) {
  unsigned load;
  *count = state(&load, processes);
  return 0;
}
