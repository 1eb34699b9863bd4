// What the examples in this folder need to check themselves. Every failure exits with status 1.
#pragma once

#include <cuda_runtime.h>

#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

inline void expect(bool holds, const std::string& failure) {
  if (!holds) {
    std::cerr << failure << '\n';
    std::exit(EXIT_FAILURE);
  }
}

inline void check(cudaError_t status) {
  expect(status == cudaSuccess, std::string("CUDA error: ") + cudaGetErrorString(status));
}

template <typename T>
void expect_equal(const std::string& what, const std::vector<T>& got, const std::vector<T>& want) {
  expect(got.size() == want.size(), what + ": wrong number of items");
  for (size_t i = 0; i < got.size(); ++i) {
    expect(got[i] == want[i], what + ": item " + std::to_string(i) + " is " +
                                  std::to_string(got[i]) + ", not " + std::to_string(want[i]));
  }
}

// An array in device memory that starts as a copy of a host vector.
template <typename T>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<T>& items) : size_(items.size()) {
    check(cudaMalloc(&data_, size_ * sizeof(T)));
    check(cudaMemcpy(data_, items.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
    // A copy from pageable memory may still be under way when cudaMemcpy returns.
    check(cudaDeviceSynchronize());
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { check(cudaFree(data_)); }

  T* data() const { return data_; }

  // Waits for all launches so far, checks that none failed, and copies the array back.
  std::vector<T> read() const {
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    std::vector<T> items(size_);
    check(cudaMemcpy(items.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return items;
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};
