// Sums floats under a determinism requirement, and checks that the result repeats exactly.
#include <cmath>
#include <numeric>

#include <cub/device/device_reduce.cuh>
#include <cuda/execution>
#include <cuda/stream>

#include "check.cuh"

void sum_run_to_run(const float* d_in, float* d_out, int num_items, cudaStream_t stream) {
  // example-begin run-to-run
  namespace ex = cuda::execution;
  const auto env =
      cuda::std::execution::env{ex::require(ex::determinism::run_to_run), cuda::stream_ref{stream}};
  check(cub::DeviceReduce::Sum(d_in, d_out, num_items, env));
  // example-end run-to-run
}

void sum_gpu_to_gpu(const float* d_in, float* d_out, int num_items) {
  // example-begin gpu-to-gpu
  // d_in points to floats. Their sum has the same bits on any GPU.
  const auto env = cuda::execution::require(cuda::execution::determinism::gpu_to_gpu);
  check(cub::DeviceReduce::Sum(d_in, d_out, num_items, env));
  // example-end gpu-to-gpu
}

template <typename Sum>
void verify(const std::string& name, Sum sum) {
  constexpr int kItems = 20000;
  std::vector<float> items(kItems);
  for (int i = 0; i < kItems; ++i) items[i] = 1.0f / (i + 1);
  const double reference = std::accumulate(items.begin(), items.end(), 0.0);

  DeviceArray<float> d_in(items);
  const auto run = [&] {
    DeviceArray<float> d_out{std::vector<float>(1)};
    sum(d_in.data(), d_out.data(), kItems);
    return d_out.read()[0];
  };
  const float first = run();
  expect(std::abs(first - reference) < 1e-5 * reference,
         name + ": wrong sum " + std::to_string(first));
  for (int repeat = 0; repeat < 3; ++repeat) expect(run() == first, name + ": the sum changed");
  std::cout << name << ": " << first << " in each of 4 runs\n";
}

int main() {
  cudaStream_t stream;
  check(cudaStreamCreate(&stream));
  verify("run_to_run", [&](const float* d_in, float* d_out, int num_items) {
    sum_run_to_run(d_in, d_out, num_items, stream);
  });
  check(cudaStreamDestroy(stream));
  verify("gpu_to_gpu", sum_gpu_to_gpu);
}
