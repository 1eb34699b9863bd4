// The snippets of cub::DeviceReduce's overloads that take an environment.
#include <algorithm>
#include <climits>
#include <numeric>

#include <cub/device/device_reduce.cuh>
#include <cuda/execution>
#include <cuda/functional>
#include <cuda/stream>

#include "check.cuh"

// example-begin reduce-policy-selector
struct SmallTiles {
  __host__ __device__ constexpr cub::ReducePolicy operator()(cuda::compute_capability cc) const {
    cub::ReducePolicy policy{};
    policy.multi_tile.threads_per_block = 128;
    policy.multi_tile.items_per_thread = cc >= cuda::compute_capability{9, 0} ? 8 : 4;
    policy.multi_tile.vec_size = 4;
    policy.multi_tile.reduce_algorithm = cub::BLOCK_REDUCE_WARP_REDUCTIONS;
    policy.multi_tile.load_modifier = cub::LOAD_DEFAULT;
    policy.single_tile = policy.multi_tile;
    return policy;
  }
};
// example-end reduce-policy-selector

// example-begin reduce-tuning
// d_in:  4, -2, 9, 1, -2, 9, 6
// d_out: 25
void tuned_sum(const int* d_in, int* d_out, int num_items) {
  const auto env = cuda::execution::tune(SmallTiles{});
  check(cub::DeviceReduce::Sum(d_in, d_out, num_items, env));
}
// example-end reduce-tuning

// example-begin reduce-env-determinism
struct Smaller {
  __host__ __device__ int operator()(int a, int b) const { return b < a ? b : a; }
};

// d_in:  4, -2, 9, 1, -2, 9, 6
// d_out: -2
void custom_min(const int* d_in, int* d_out, int num_items) {
  const auto env = cuda::execution::require(cuda::execution::determinism::run_to_run);
  check(cub::DeviceReduce::Reduce(d_in, d_out, num_items, Smaller{}, INT_MAX, env));
}
// example-end reduce-env-determinism

// The comment on Sum speaks of a min-reduction, which Sum cannot do.
// example-begin sum-env-determinism
// d_in:  4, -2, 9, 1, -2, 9, 6
// d_out: 25
void find_sum(const int* d_in, int* d_out, int num_items) {
  const auto env = cuda::execution::require(cuda::execution::determinism::run_to_run);
  check(cub::DeviceReduce::Sum(d_in, d_out, num_items, env));
}
// example-end sum-env-determinism

// example-begin min-env-determinism
// d_in:  4, -2, 9, 1, -2, 9, 6
// d_out: -2
void find_min(const int* d_in, int* d_out, int num_items) {
  const auto env = cuda::execution::require(cuda::execution::determinism::run_to_run);
  check(cub::DeviceReduce::Min(d_in, d_out, num_items, env));
}
// example-end min-env-determinism

// example-begin max-env-determinism
// d_in:  4, -2, 9, 1, -2, 9, 6
// d_out: 9
void find_max(const int* d_in, int* d_out, int num_items) {
  const auto env = cuda::execution::require(cuda::execution::determinism::run_to_run);
  check(cub::DeviceReduce::Max(d_in, d_out, num_items, env));
}
// example-end max-env-determinism

// example-begin argmin-env-determinism
// d_in:        4, -2, 9, 1, -2, 9, 6
// d_min_out:   -2
// d_index_out: 1, the first of the two
void find_argmin(const int* d_in, int* d_min_out, cuda::std::int64_t* d_index_out, int num_items) {
  const auto env = cuda::execution::require(cuda::execution::determinism::run_to_run);
  check(
      cub::DeviceReduce::ArgMin(d_in, d_min_out, d_index_out, num_items, cuda::std::less<>{}, env));
}
// example-end argmin-env-determinism

// example-begin argmax-env-determinism
// d_in:        4, -2, 9, 1, -2, 9, 6
// d_max_out:   9
// d_index_out: 2, the first of the two
void find_argmax(const int* d_in, int* d_max_out, cuda::std::int64_t* d_index_out, int num_items) {
  const auto env = cuda::execution::require(cuda::execution::determinism::run_to_run);
  // ArgMax takes the same ordering as ArgMin, and finds its other end.
  check(
      cub::DeviceReduce::ArgMax(d_in, d_max_out, d_index_out, num_items, cuda::std::less<>{}, env));
}
// example-end argmax-env-determinism

// example-begin transform-reduce-env-determinism
struct Square {
  __host__ __device__ int operator()(int x) const { return x * x; }
};

// d_in:  4, -2, 9, 1, -2, 9, 6
// d_out: 223
void sum_of_squares(const int* d_in, int* d_out, int num_items) {
  const auto env = cuda::execution::require(cuda::execution::determinism::run_to_run);
  check(cub::DeviceReduce::TransformReduce(d_in, d_out, num_items, cuda::std::plus<>{}, Square{}, 0,
                                           env));
}
// example-end transform-reduce-env-determinism

// example-begin reduce-by-key-env
// d_keys_in:      7, 7, 3, 3, 3, 7, 5
// d_values_in:    1, 2, 3, 4, 5, 6, 7
// d_unique_out:   7, 3, 7, 5
// d_sums_out:     3, 12, 6, 7
// d_num_runs_out: 4
void sum_runs(const int* d_keys_in, const int* d_values_in, int* d_unique_out, int* d_sums_out,
              int* d_num_runs_out, int num_items, cuda::stream_ref stream) {
  check(cub::DeviceReduce::ReduceByKey(d_keys_in, d_unique_out, d_values_in, d_sums_out,
                                       d_num_runs_out, cuda::std::plus<>{}, num_items, stream));
}
// example-end reduce-by-key-env

using Ints = std::vector<int>;

void verify(const std::string& name, void (*reduce)(const int*, int*, int), const Ints& items,
            int reference, int figure) {
  DeviceArray<int> d_in(items);
  DeviceArray<int> d_out{Ints(1)};
  reduce(d_in.data(), d_out.data(), items.size());
  expect_equal(name, d_out.read(), {reference});
  expect_equal(name + " figure", d_out.read(), {figure});
  std::cout << name << ": " << d_out.read()[0] << '\n';
}

void verify_arg(const std::string& name, void (*find)(const int*, int*, cuda::std::int64_t*, int),
                const Ints& items, Ints::const_iterator reference, int figure, int figure_index) {
  DeviceArray<int> d_in(items);
  DeviceArray<int> d_out{Ints(1)};
  DeviceArray<cuda::std::int64_t> d_index{std::vector<cuda::std::int64_t>(1)};
  find(d_in.data(), d_out.data(), d_index.data(), items.size());
  const Ints got{d_out.read()[0], int(d_index.read()[0])};
  expect_equal(name, got, {*reference, int(reference - items.begin())});
  expect_equal(name + " figures", got, {figure, figure_index});
  std::cout << name << ": " << got[0] << " at " << got[1] << '\n';
}

void verify_reductions() {
  const Ints items{4, -2, 9, 1, -2, 9, 6};
  const int sum = std::accumulate(items.begin(), items.end(), 0);
  const int squares = std::inner_product(items.begin(), items.end(), items.begin(), 0);
  const auto smallest = std::min_element(items.begin(), items.end());
  const auto largest = std::max_element(items.begin(), items.end());
  verify("tuned_sum", tuned_sum, items, sum, 25);
  verify("custom_min", custom_min, items, *smallest, -2);
  verify("find_sum", find_sum, items, sum, 25);
  verify("find_min", find_min, items, *smallest, -2);
  verify("find_max", find_max, items, *largest, 9);
  verify("sum_of_squares", sum_of_squares, items, squares, 223);
  verify_arg("find_argmin", find_argmin, items, smallest, -2, 1);
  verify_arg("find_argmax", find_argmax, items, largest, 9, 2);
}

void verify_runs(cuda::stream_ref stream) {
  const Ints keys{7, 7, 3, 3, 3, 7, 5}, values{1, 2, 3, 4, 5, 6, 7};
  Ints unique, sums;
  for (size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || keys[i] != keys[i - 1]) {
      unique.push_back(keys[i]);
      sums.push_back(0);
    }
    sums.back() += values[i];
  }

  DeviceArray<int> d_keys(keys), d_values(values);
  DeviceArray<int> d_unique{Ints(unique.size())}, d_sums{Ints(sums.size())}, d_count{Ints(1)};
  sum_runs(d_keys.data(), d_values.data(), d_unique.data(), d_sums.data(), d_count.data(),
           keys.size(), stream);
  expect_equal("sum_runs keys", d_unique.read(), unique);
  expect_equal("sum_runs sums", d_sums.read(), sums);
  expect_equal("sum_runs key figures", d_unique.read(), {7, 3, 7, 5});
  expect_equal("sum_runs sum figures", d_sums.read(), {3, 12, 6, 7});
  expect_equal("sum_runs count", d_count.read(), {4});
  std::cout << "sum_runs: " << d_count.read()[0] << " runs\n";
}

void verify_tuning_over_several_tiles() {
  constexpr int kManyItems = 3000;
  Ints items(kManyItems);
  std::iota(items.begin(), items.end(), 1);
  verify("tuned_sum", tuned_sum, items, std::accumulate(items.begin(), items.end(), 0),
         kManyItems * (kManyItems + 1) / 2);
}

int main() {
  cudaStream_t stream;
  check(cudaStreamCreate(&stream));
  verify_reductions();
  verify_tuning_over_several_tiles();
  verify_runs(stream);
  check(cudaStreamDestroy(stream));
}
