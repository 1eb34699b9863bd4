// The snippets of cub::DeviceScan's by-key overloads that take an environment.
#include <functional>
#include <iterator>
#include <numeric>

#include <cub/device/device_scan.cuh>
#include <cuda/execution>
#include <cuda/stream>

#include "check.cuh"

// example-begin exclusive-sum-by-key-policy-selector
struct SmallTiles {
  __host__ __device__ constexpr cub::ScanByKeyPolicy operator()(cuda::compute_capability cc) const {
    cub::ScanByKeyPolicy policy{};
    policy.algorithm = cub::ScanByKeyAlgorithm::lookback;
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
// example-end exclusive-sum-by-key-policy-selector

// example-begin exclusive-sum-by-key-tuning
// d_keys_in:    7, 7, 3, 3, 3, 7, 5
// d_values_in:  1, 2, 3, 4, 5, 6, 7
// d_values_out: 0, 1, 0, 3, 7, 0, 0
void tuned_exclusive_sum_by_key(const int* d_keys_in, const int* d_values_in, int* d_values_out,
                                int num_items) {
  const auto env = cuda::execution::tune(SmallTiles{});
  check(cub::DeviceScan::ExclusiveSumByKey(d_keys_in, d_values_in, d_values_out, num_items,
                                           cuda::std::equal_to<>{}, env));
}
// example-end exclusive-sum-by-key-tuning

// example-begin exclusive-sum-by-key-env
// d_keys_in:    7, 7, 3, 3, 3, 7, 5
// d_values_in:  1, 2, 3, 4, 5, 6, 7
// d_values_out: 0, 1, 0, 3, 7, 0, 0
void exclusive_sum_by_key(const int* d_keys_in, const int* d_values_in, int* d_values_out,
                          int num_items, cuda::stream_ref stream) {
  check(cub::DeviceScan::ExclusiveSumByKey(d_keys_in, d_values_in, d_values_out, num_items,
                                           cuda::std::equal_to<>{}, stream));
}
// example-end exclusive-sum-by-key-env

// example-begin exclusive-scan-by-key-env
// d_keys_in:    7, 7, 3, 3, 3, 7, 5
// d_values_in:  1, 2, 3, 4, 5, 6, 7
// d_values_out: 1, 1, 1, 3, 12, 1, 1
void exclusive_product_by_key(const int* d_keys_in, const int* d_values_in, int* d_values_out,
                              int num_items, cuda::stream_ref stream) {
  const int init_value = 1;  // Each run of equal keys starts from it.
  check(cub::DeviceScan::ExclusiveScanByKey(d_keys_in, d_values_in, d_values_out,
                                            cuda::std::multiplies<>{}, init_value, num_items,
                                            cuda::std::equal_to<>{}, stream));
}
// example-end exclusive-scan-by-key-env

// example-begin inclusive-sum-by-key-env
// d_keys_in:    7, 7, 3, 3, 3, 7, 5
// d_values_in:  1, 2, 3, 4, 5, 6, 7
// d_values_out: 1, 3, 3, 7, 12, 6, 7
void inclusive_sum_by_key(const int* d_keys_in, const int* d_values_in, int* d_values_out,
                          int num_items, cuda::stream_ref stream) {
  check(cub::DeviceScan::InclusiveSumByKey(d_keys_in, d_values_in, d_values_out, num_items,
                                           cuda::std::equal_to<>{}, stream));
}
// example-end inclusive-sum-by-key-env

// example-begin inclusive-scan-by-key-env
// d_keys_in:    7, 7, 3, 3, 3, 7, 5
// d_values_in:  1, 2, 3, 4, 5, 6, 7
// d_values_out: 1, 2, 3, 12, 60, 6, 7
void inclusive_product_by_key(const int* d_keys_in, const int* d_values_in, int* d_values_out,
                              int num_items, cuda::stream_ref stream) {
  check(cub::DeviceScan::InclusiveScanByKey(d_keys_in, d_values_in, d_values_out,
                                            cuda::std::multiplies<>{}, num_items,
                                            cuda::std::equal_to<>{}, stream));
}
// example-end inclusive-scan-by-key-env

using Ints = std::vector<int>;

// Enough to fill several tiles of the snippets' policies.
constexpr int kManyItems = 3000;

struct Pairs {
  Ints keys, values;
};

// The input that the snippets state.
Pairs few_pairs() {
  return {{7, 7, 3, 3, 3, 7, 5}, {1, 2, 3, 4, 5, 6, 7}};
}

Pairs many_pairs() {
  Pairs pairs;
  for (int i = 0; i < kManyItems; ++i) {
    pairs.keys.push_back(i / 11 % 5);
    pairs.values.push_back(i * 37 % 101);
  }
  return pairs;
}

// Calls visit(values) for each run.
template <typename Visit>
void for_each_run(const Pairs& pairs, Visit visit) {
  for (size_t first = 0, last = 0; first < pairs.keys.size(); first = last) {
    while (last < pairs.keys.size() && pairs.keys[last] == pairs.keys[first]) ++last;
    visit(Ints(pairs.values.begin() + first, pairs.values.begin() + last));
  }
}

// A host scan, which appends its results for one run to the output.
using RunScan = std::function<void(const Ints& run, Ints& out)>;

template <typename Op>
RunScan exclusive(int init, Op op) {
  return [=](const Ints& run, Ints& out) {
    std::exclusive_scan(run.begin(), run.end(), std::back_inserter(out), init, op);
  };
}

template <typename Op>
RunScan inclusive(int identity, Op op) {
  return [=](const Ints& run, Ints& out) {
    std::inclusive_scan(run.begin(), run.end(), std::back_inserter(out), op, identity);
  };
}

template <typename Scan, typename... Env>
void verify(const std::string& name, Scan scan, const RunScan& scan_run, const Pairs& input,
            const Ints& figures, Env... env) {
  DeviceArray<int> d_keys(input.keys), d_values(input.values);
  DeviceArray<int> d_out(Ints(input.keys.size(), -1));
  scan(d_keys.data(), d_values.data(), d_out.data(), input.keys.size(), env...);

  Ints reference;
  for_each_run(input, [&](const Ints& run) { scan_run(run, reference); });
  expect_equal(name, d_out.read(), reference);
  if (!figures.empty()) expect_equal(name + " figures", d_out.read(), figures);
  std::cout << name << ": " << reference.size() << " items scanned\n";
}

int main() {
  cudaStream_t stream;
  check(cudaStreamCreate(&stream));
  verify("tuned_exclusive_sum_by_key", tuned_exclusive_sum_by_key, exclusive(0, std::plus<>{}),
         few_pairs(), {0, 1, 0, 3, 7, 0, 0});
  verify("exclusive_sum_by_key", exclusive_sum_by_key, exclusive(0, std::plus<>{}), few_pairs(),
         {0, 1, 0, 3, 7, 0, 0}, stream);
  verify("exclusive_product_by_key", exclusive_product_by_key, exclusive(1, std::multiplies<>{}),
         few_pairs(), {1, 1, 1, 3, 12, 1, 1}, stream);
  verify("inclusive_sum_by_key", inclusive_sum_by_key, inclusive(0, std::plus<>{}), few_pairs(),
         {1, 3, 3, 7, 12, 6, 7}, stream);
  verify("inclusive_product_by_key", inclusive_product_by_key, inclusive(1, std::multiplies<>{}),
         few_pairs(), {1, 2, 3, 12, 60, 6, 7}, stream);
  verify("tuned_exclusive_sum_by_key", tuned_exclusive_sum_by_key, exclusive(0, std::plus<>{}),
         many_pairs(), {});
  check(cudaStreamDestroy(stream));
}
