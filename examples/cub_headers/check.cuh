// Memory for the examples in this folder, and the comparison that decides their exit status.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    std::exit(EXIT_FAILURE);
  }
}

inline std::vector<int> scrambled(int count) {
  std::vector<int> items(count);
  for (int i = 0; i < count; ++i) items[i] = i * 7919 % 1009;
  return items;
}

// Calls launch(input, output) with arrays on the device, and compares the output.
template <class Launch>
int expect_output(const std::vector<int>& input, const std::vector<int>& expected, Launch launch) {
  int* memory;
  check(cudaMalloc(&memory, (input.size() + expected.size()) * sizeof(int)));
  check(cudaMemcpy(memory, input.data(), input.size() * sizeof(int), cudaMemcpyDefault));
  int* output = memory + input.size();
  launch(memory, output);
  check(cudaGetLastError());

  std::vector<int> actual(expected.size());
  check(cudaMemcpy(actual.data(), output, actual.size() * sizeof(int), cudaMemcpyDefault));
  check(cudaFree(memory));
  if (actual != expected) std::fprintf(stderr, "the result differs from the host's\n");
  return actual == expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
