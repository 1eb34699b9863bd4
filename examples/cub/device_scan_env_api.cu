// The snippets of cub::DeviceScan's overloads that take an environment.
//
// An include takes the first line that contains its marker, so a snippet whose name is the start of
// another's must come first.
#include <algorithm>
#include <functional>
#include <numeric>

#include <cub/device/device_scan.cuh>
#include <cuda/argument>
#include <cuda/execution>
#include <cuda/functional>
#include <cuda/stream>

#include "check.cuh"

// example-begin exclusive-sum-policy-selector
struct SmallTiles {
  __host__ __device__ constexpr cub::ScanPolicy operator()(cuda::compute_capability cc) const {
    cub::ScanPolicy policy{};
    policy.algorithm = cub::ScanAlgorithm::lookback;
    policy.lookback.threads_per_block = 128;
    policy.lookback.items_per_thread = cc >= cuda::compute_capability{9, 0} ? 7 : 5;
    policy.lookback.load_algorithm = cub::BLOCK_LOAD_WARP_TRANSPOSE;
    policy.lookback.load_modifier = cub::LOAD_DEFAULT;
    policy.lookback.store_algorithm = cub::BLOCK_STORE_WARP_TRANSPOSE;
    policy.lookback.scan_algorithm = cub::BLOCK_SCAN_WARP_SCANS;
    policy.lookback.lookback_delay = {cub::LookbackDelayAlgorithm::fixed_delay, 350, 450};
    return policy;
  }
};
// example-end exclusive-sum-policy-selector

// example-begin exclusive-sum-tuning
// d_in:  5, 7, 3, 8, 2, 6
// d_out: 0, 5, 12, 15, 23, 25
void tuned_exclusive_sum(const int* d_in, int* d_out, int num_items) {
  const auto env = cuda::execution::tune(SmallTiles{});
  check(cub::DeviceScan::ExclusiveSum(d_in, d_out, num_items, env));
}
// example-end exclusive-sum-tuning

// example-begin exclusive-sum-env-determinism
// d_in:  0.5, 1.25, 2.0, 0.25, 4.0
// d_out: 0.0, 0.5, 1.75, 3.75, 4.0
void exclusive_sum(const float* d_in, float* d_out, int num_items) {
  // By default, sums of floats may round differently from one run to the next.
  const auto env = cuda::execution::require(cuda::execution::determinism::run_to_run);
  check(cub::DeviceScan::ExclusiveSum(d_in, d_out, num_items, env));
}
// example-end exclusive-sum-env-determinism

// example-begin exclusive-sum-inplace-env
// d_data before: 5, 7, 3, 8, 2, 6
// d_data after:  0, 5, 12, 15, 23, 25
void exclusive_sum_in_place(int* d_data, int num_items, cuda::stream_ref stream) {
  check(cub::DeviceScan::ExclusiveSum(d_data, num_items, stream));
}
// example-end exclusive-sum-inplace-env

// example-begin exclusive-scan-env-determinism
// d_in:  0.5, 1.25, 2.0, 0.25, 4.0
// d_out: 10.0, 10.5, 11.75, 13.75, 14.0
void exclusive_scan(const float* d_in, float* d_out, int num_items) {
  // For floats, addition is the only operator that can be required to repeat exactly.
  const auto env = cuda::execution::require(cuda::execution::determinism::run_to_run);
  const float init_value = 10.0f;
  check(
      cub::DeviceScan::ExclusiveScan(d_in, d_out, cuda::std::plus<>{}, init_value, num_items, env));
}
// example-end exclusive-scan-env-determinism

// example-begin exclusive-scan-env-stream
// d_in:  0.5, 1.25, 2.0, 0.25, 4.0
// d_out: 10.0, 10.5, 11.75, 13.75, 14.0
void exclusive_scan_on_stream(const float* d_in, float* d_out, int num_items,
                              cuda::stream_ref stream) {
  namespace ex = cuda::execution;
  const auto env = cuda::std::execution::env{stream, ex::require(ex::determinism::not_guaranteed)};
  const float init_value = 10.0f;
  check(
      cub::DeviceScan::ExclusiveScan(d_in, d_out, cuda::std::plus<>{}, init_value, num_items, env));
}
// example-end exclusive-scan-env-stream

// example-begin exclusive-scan-inplace-env
// d_data before: 5, 7, 3, 8, 2, 6
// d_data after:  6, 5, 5, 3, 3, 2
void exclusive_scan_in_place(int* d_data, int num_items, cuda::stream_ref stream) {
  const int init_value = 6;
  check(cub::DeviceScan::ExclusiveScan(d_data, cuda::minimum<>{}, init_value, num_items, stream));
}
// example-end exclusive-scan-inplace-env

// example-begin exclusive-scan-future-inplace-env
// d_data before: 5, 7, 3, 8, 2, 6
// d_init:        6
// d_data after:  6, 5, 5, 3, 3, 2
void exclusive_scan_future_in_place(int* d_data, int num_items, int* d_init,
                                    cuda::stream_ref stream) {
  // The kernel reads *d_init, so earlier work in the stream may still be computing it.
  const cub::FutureValue<int> init_value(d_init);
  check(cub::DeviceScan::ExclusiveScan(d_data, cuda::minimum<>{}, init_value, num_items, stream));
}
// example-end exclusive-scan-future-inplace-env

// example-begin exclusive-scan-future-env
// d_in:   5, 7, 3, 8, 2, 6
// d_init: 6
// d_out:  6, 5, 5, 3, 3, 2
void exclusive_scan_future(const int* d_in, int* d_out, int num_items, int* d_init,
                           cuda::stream_ref stream) {
  // The kernel reads *d_init, so earlier work in the stream may still be computing it.
  const cub::FutureValue<int> init_value(d_init);
  check(cub::DeviceScan::ExclusiveScan(d_in, d_out, cuda::minimum<>{}, init_value, num_items,
                                       stream));
}
// example-end exclusive-scan-future-env

// example-begin inclusive-sum-inplace-env
// d_data before: 5, 7, 3, 8, 2, 6
// d_data after:  5, 12, 15, 23, 25, 31
void inclusive_sum_in_place(int* d_data, int num_items, cuda::stream_ref stream) {
  check(cub::DeviceScan::InclusiveSum(d_data, num_items, stream));
}
// example-end inclusive-sum-inplace-env

// example-begin inclusive-sum-env-determinism
// d_in:  5, 7, 3, 8, 2, 6
// d_out: 5, 12, 15, 23, 25, 31
void inclusive_sum(const int* d_in, int* d_out, int num_items) {
  const auto env = cuda::execution::require(cuda::execution::determinism::run_to_run);
  check(cub::DeviceScan::InclusiveSum(d_in, d_out, num_items, env));
}
// example-end inclusive-sum-env-determinism

// example-begin inclusive-scan-inplace-env
// d_data before: 5, 7, 3, 8, 2, 6
// d_data after:  5, 12, 15, 23, 25, 31
void inclusive_scan_in_place(int* d_data, int num_items, cuda::stream_ref stream) {
  check(cub::DeviceScan::InclusiveScan(d_data, cuda::std::plus<>{}, num_items, stream));
}
// example-end inclusive-scan-inplace-env

// example-begin inclusive-scan-env
// d_in:  5, 7, 3, 8, 2, 6
// d_out: 5, 12, 15, 23, 25, 31
void inclusive_scan(const int* d_in, int* d_out, int num_items, cuda::stream_ref stream) {
  check(cub::DeviceScan::InclusiveScan(d_in, d_out, cuda::std::plus<>{}, num_items, stream));
}
// example-end inclusive-scan-env

// example-begin inclusive-scan-init-env
// d_in:  5, 7, 3, 8, 2, 6
// d_out: 15, 22, 25, 33, 35, 41
void inclusive_scan_init(const int* d_in, int* d_out, int num_items, cuda::stream_ref stream) {
  const int init_value = 10;
  check(cub::DeviceScan::InclusiveScanInit(d_in, d_out, cuda::std::plus<>{}, init_value, num_items,
                                           stream));
}
// example-end inclusive-scan-init-env

// example-begin inclusive-scan-future-init-env
// d_in:   5, 7, 3, 8, 2, 6
// d_init: 10
// d_out:  15, 22, 25, 33, 35, 41
void inclusive_scan_deferred(const int* d_in, int* d_out, int num_items, int* d_init,
                             cuda::stream_ref stream) {
  // The kernel reads *d_init, so earlier work in the stream may still be computing it.
  const cuda::args::deferred init_value{d_init};
  check(cub::DeviceScan::InclusiveScanInit(d_in, d_out, cuda::std::plus<>{}, init_value, num_items,
                                           stream));
}
// example-end inclusive-scan-future-init-env

int smaller(int a, int b) {
  return std::min(a, b);
}

template <typename T, typename Op>
std::vector<T> exclusive(const std::vector<T>& items, T init, Op op) {
  std::vector<T> out(items.size());
  std::exclusive_scan(items.begin(), items.end(), out.begin(), init, op);
  return out;
}

template <typename T, typename Op>
std::vector<T> inclusive(std::vector<T> items, T init, Op op) {
  std::inclusive_scan(items.begin(), items.end(), items.begin(), op, init);
  return items;
}

template <typename T, typename... Rest>
std::vector<T> run(void (*scan)(const T*, T*, int, Rest...), const std::vector<T>& items,
                   Rest... rest) {
  DeviceArray<T> d_in(items);
  DeviceArray<T> d_out(std::vector<T>(items.size(), -1));
  scan(d_in.data(), d_out.data(), items.size(), rest...);
  return d_out.read();
}

template <typename T, typename... Rest>
std::vector<T> run(void (*scan_in_place)(T*, int, Rest...), const std::vector<T>& items,
                   Rest... rest) {
  DeviceArray<T> d_data(items);
  scan_in_place(d_data.data(), items.size(), rest...);
  return d_data.read();
}

template <typename Scan, typename T, typename... Rest>
void verify(const std::string& name, Scan scan, const std::vector<T>& items,
            const std::vector<T>& reference, const std::vector<T>& figures, Rest... rest) {
  const std::vector<T> got = run(scan, items, rest...);
  expect_equal(name, got, reference);
  expect_equal(name + " figures", got, figures);
  std::cout << name << ": ends with " << got.back() << '\n';
}

void verify_exclusive(const std::vector<int>& ints, cuda::stream_ref stream) {
  // No sum of these is rounded, whatever its order.
  const std::vector<float> floats{0.5f, 1.25f, 2.0f, 0.25f, 4.0f};
  DeviceArray<int> d_init(std::vector<int>{6});
  verify("tuned_exclusive_sum", tuned_exclusive_sum, ints, exclusive(ints, 0, std::plus<>{}),
         {0, 5, 12, 15, 23, 25});
  verify("exclusive_sum", exclusive_sum, floats, exclusive(floats, 0.0f, std::plus<>{}),
         {0.0f, 0.5f, 1.75f, 3.75f, 4.0f});
  verify("exclusive_sum_in_place", exclusive_sum_in_place, ints, exclusive(ints, 0, std::plus<>{}),
         {0, 5, 12, 15, 23, 25}, stream);
  verify("exclusive_scan", exclusive_scan, floats, exclusive(floats, 10.0f, std::plus<>{}),
         {10.0f, 10.5f, 11.75f, 13.75f, 14.0f});
  verify("exclusive_scan_on_stream", exclusive_scan_on_stream, floats,
         exclusive(floats, 10.0f, std::plus<>{}), {10.0f, 10.5f, 11.75f, 13.75f, 14.0f}, stream);
  verify("exclusive_scan_in_place", exclusive_scan_in_place, ints, exclusive(ints, 6, smaller),
         {6, 5, 5, 3, 3, 2}, stream);
  verify("exclusive_scan_future_in_place", exclusive_scan_future_in_place, ints,
         exclusive(ints, 6, smaller), {6, 5, 5, 3, 3, 2}, d_init.data(), stream);
  verify("exclusive_scan_future", exclusive_scan_future, ints, exclusive(ints, 6, smaller),
         {6, 5, 5, 3, 3, 2}, d_init.data(), stream);
}

void verify_inclusive(const std::vector<int>& ints, cuda::stream_ref stream) {
  DeviceArray<int> d_init(std::vector<int>{10});
  verify("inclusive_sum_in_place", inclusive_sum_in_place, ints, inclusive(ints, 0, std::plus<>{}),
         {5, 12, 15, 23, 25, 31}, stream);
  verify("inclusive_sum", inclusive_sum, ints, inclusive(ints, 0, std::plus<>{}),
         {5, 12, 15, 23, 25, 31});
  verify("inclusive_scan_in_place", inclusive_scan_in_place, ints,
         inclusive(ints, 0, std::plus<>{}), {5, 12, 15, 23, 25, 31}, stream);
  verify("inclusive_scan", inclusive_scan, ints, inclusive(ints, 0, std::plus<>{}),
         {5, 12, 15, 23, 25, 31}, stream);
  verify("inclusive_scan_init", inclusive_scan_init, ints, inclusive(ints, 10, std::plus<>{}),
         {15, 22, 25, 33, 35, 41}, stream);
  verify("inclusive_scan_deferred", inclusive_scan_deferred, ints,
         inclusive(ints, 10, std::plus<>{}), {15, 22, 25, 33, 35, 41}, d_init.data(), stream);
}

void verify_tuning_over_several_tiles() {
  std::vector<int> items(3000);
  std::iota(items.begin(), items.end(), 1);
  expect_equal("tuned_exclusive_sum", run(tuned_exclusive_sum, items),
               exclusive(items, 0, std::plus<>{}));
}

int main() {
  cudaStream_t stream;
  check(cudaStreamCreate(&stream));
  const std::vector<int> ints{5, 7, 3, 8, 2, 6};
  verify_exclusive(ints, stream);
  verify_inclusive(ints, stream);
  verify_tuning_over_several_tiles();
  check(cudaStreamDestroy(stream));
}
