// A stand-in for libcuda.so.1 with two GPUs that run nothing. A kernel named "faulty" poisons the
// context, and a block of more than 1024 threads is refused, as on a real GPU.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int fault, capturing;
static char* captured;

int cuInit(int flags) {
  const char* visible = getenv("CUDA_VISIBLE_DEVICES");
  return visible && !*visible ? 100 : 0;
}

int cuDeviceGetName(char* name, int size, int device) {
  snprintf(name, size, "Mock GPU %d", device);
  return 0;
}

int cuDeviceGetUuid_v2(char* uuid, int device) {
  memset(uuid, 1, 16);
  *uuid = device;
  return 0;
}

#define ANSWER(name, Type, value, ...) \
  int name(Type* out, ##__VA_ARGS__) { \
    *out = value;                      \
    return 0;                          \
  }
ANSWER(cuDriverGetVersion, int, 13000)
ANSWER(cuDeviceGetCount, int, 2)
ANSWER(cuDeviceGet, int, index, int index)
ANSWER(cuDeviceGetAttribute, int, key == 75 ? 9 : 0, int key, int device)
ANSWER(cuMemAlloc_v2, void*, malloc(size), size_t size)
ANSWER(cuModuleGetFunction, char*, strdup(name), void* module, const char* name)
ANSWER(cuGraphInstantiateWithFlags, void*, malloc(1), void* graph, long flags)

int cuLaunchKernel(char* kernel, unsigned gx, unsigned gy, unsigned gz, unsigned threads) {
  if (threads > 1024) return 1;
  if (capturing) captured = kernel;
  if (!strcmp(kernel, "faulty")) fault = 700;
  return 0;
}

int cuCtxSynchronize(void) {
  return fault;
}
int cuDevicePrimaryCtxReset_v2(int device) {
  return fault = 0;
}
int cuStreamBeginCapture_v2(void* stream, int mode) {
  return !(capturing = 1);
}
int cuStreamEndCapture(void* stream, void** graph) {
  return capturing = 0;
}
int cuGraphLaunch(void* graph, void* stream) {
  return 0;
}
int cuGraphGetNodes(void* graph, void** nodes, size_t* count) {
  return !(*count = 1);
}
int cuGraphNodeGetType(void* node, int* type) {
  return *type = 0;
}
int cuGraphKernelNodeGetParams_v2(void* node, char** kernel) {
  return !(*kernel = captured);
}

int cuGetProcAddress_v2(const char* name, void** function) {
  *function = strcmp(name, "cuLaunchKernel") ? NULL : cuLaunchKernel;
  return *function ? 0 : 500;
}
