// The snippets that tune cub::DeviceReduce::ReduceByKey with a policy selector.
#include <utility>

#include <cub/device/device_reduce.cuh>
#include <cuda/execution>

#include "check.cuh"

// example-begin reduce-by-key-policy-selector
struct SmallTiles {
  __host__ __device__ constexpr cub::ReduceByKeyPolicy operator()(
      cuda::compute_capability cc) const {
    cub::ReduceByKeyPolicy policy{};
    policy.algorithm = cub::ReduceByKeyAlgorithm::lookback;
    policy.lookback.threads_per_block = 128;
    policy.lookback.items_per_thread = cc >= cuda::compute_capability{9, 0} ? 7 : 5;
    policy.lookback.load_algorithm = cub::BLOCK_LOAD_WARP_TRANSPOSE;
    policy.lookback.load_modifier = cub::LOAD_DEFAULT;
    policy.lookback.scan_algorithm = cub::BLOCK_SCAN_WARP_SCANS;
    policy.lookback.lookback_delay = {cub::LookbackDelayAlgorithm::fixed_delay, 350, 450};
    return policy;
  }
};
// example-end reduce-by-key-policy-selector

// example-begin reduce-by-key-tuning
// d_keys_in:      7, 7, 3, 3, 3, 7, 5
// d_values_in:    1, 2, 3, 4, 5, 6, 7
// d_unique_out:   7, 3, 7, 5
// d_sums_out:     3, 12, 6, 7
// d_num_runs_out: 4
void tuned_sum_runs(const int* d_keys_in, const int* d_values_in, int* d_unique_out,
                    int* d_sums_out, int* d_num_runs_out, int num_items) {
  const auto env = cuda::execution::tune(SmallTiles{});
  check(cub::DeviceReduce::ReduceByKey(d_keys_in, d_unique_out, d_values_in, d_sums_out,
                                       d_num_runs_out, cuda::std::plus<>{}, num_items, env));
}
// example-end reduce-by-key-tuning

using Ints = std::vector<int>;

// Returns each run's key and sum, once they have matched a host loop's.
std::pair<Ints, Ints> checked_runs(const Ints& keys, const Ints& values) {
  Ints unique, sums;
  for (size_t i = 0; i < keys.size();) {
    unique.push_back(keys[i]);
    sums.push_back(0);
    while (i < keys.size() && keys[i] == unique.back()) sums.back() += values[i++];
  }

  DeviceArray<int> d_keys(keys), d_values(values);
  DeviceArray<int> d_unique{Ints(unique.size())}, d_sums{Ints(sums.size())}, d_count{Ints(1)};
  tuned_sum_runs(d_keys.data(), d_values.data(), d_unique.data(), d_sums.data(), d_count.data(),
                 keys.size());
  expect_equal("count", d_count.read(), {int(unique.size())});
  expect_equal("keys", d_unique.read(), unique);
  expect_equal("sums", d_sums.read(), sums);
  std::cout << keys.size() << " items: " << d_count.read()[0] << " runs\n";
  return {d_unique.read(), d_sums.read()};
}

int main() {
  const auto [unique, sums] = checked_runs({7, 7, 3, 3, 3, 7, 5}, {1, 2, 3, 4, 5, 6, 7});
  expect_equal("key figures", unique, {7, 3, 7, 5});
  expect_equal("sum figures", sums, {3, 12, 6, 7});

  // Runs that cross the policy's tiles.
  Ints keys, values;
  for (int i = 0; i < 3000; ++i) {
    keys.push_back(i / 11 % 5);
    values.push_back(i * 37 % 101);
  }
  checked_runs(keys, values);
}
