// The two ways to give a device-wide algorithm its temporary storage.
#include <numeric>

#include <cub/device/device_reduce.cuh>
#include <cuda/stream>

#include "check.cuh"

void sum_with_own_storage(const int* d_in, int* d_out, int num_items, cudaStream_t stream) {
  // example-begin two-calls
  // With a null pointer, the call only sets `bytes`.
  size_t bytes = 0;
  check(cub::DeviceReduce::Sum(nullptr, bytes, d_in, d_out, num_items, stream));

  void* d_temp_storage = nullptr;
  check(cudaMallocAsync(&d_temp_storage, bytes, stream));

  // The same call again, now with storage, launches the kernels.
  check(cub::DeviceReduce::Sum(d_temp_storage, bytes, d_in, d_out, num_items, stream));

  // Freeing on the same stream takes effect after the kernels have finished.
  check(cudaFreeAsync(d_temp_storage, stream));
  // example-end two-calls
}

void sum_with_environment(const int* d_in, int* d_out, int num_items, cudaStream_t stream) {
  // example-begin one-call
  const auto env = cuda::std::execution::env{cuda::stream_ref{stream}};
  check(cub::DeviceReduce::Sum(d_in, d_out, num_items, env));
  // example-end one-call
}

int main() {
  constexpr int kItems = 20000;
  std::vector<int> items(kItems);
  std::iota(items.begin(), items.end(), 1);
  const int expected = kItems * (kItems + 1) / 2;

  cudaStream_t stream;
  check(cudaStreamCreate(&stream));
  DeviceArray<int> d_in(items);
  for (const auto sum : {sum_with_own_storage, sum_with_environment}) {
    DeviceArray<int> d_out{std::vector<int>(1)};
    sum(d_in.data(), d_out.data(), kItems, stream);
    expect_equal("sum", d_out.read(), {expected});
  }
  check(cudaStreamDestroy(stream));
  std::cout << "1 + 2 + ... + " << kItems << " = " << expected << ", both ways\n";
}
