// Tunes DeviceReduce with a policy selector, and checks that its kernel obeys.
#include <numeric>

#include <cub/device/device_reduce.cuh>
#include <cuda/execution>

#include "check.cuh"

// example-begin selector
struct SmallBlocks {
  __host__ __device__ constexpr cub::ReducePolicy operator()(cuda::compute_capability cc) const {
    cub::ReducePassPolicy pass{};
    pass.threads_per_block = 128;
    pass.items_per_thread = cc >= cuda::compute_capability{9, 0} ? 16 : 8;
    pass.vec_size = 4;
    pass.reduce_algorithm = cub::BLOCK_REDUCE_WARP_REDUCTIONS;
    pass.load_modifier = cub::LOAD_DEFAULT;
    return {pass, pass};  // For the multi-tile pass and the single-tile pass.
  }
};
// example-end selector

void tuned_sum(const int* d_in, int* d_out, int num_items) {
  // example-begin tune
  check(cub::DeviceReduce::Sum(d_in, d_out, num_items, cuda::execution::tune(SmallBlocks{})));
  // example-end tune
}

// Stands in for an item, so that the sum tells what size of block read the items.
struct BlockSize {
  __device__ int operator()(int) const { return blockDim.x; }
};

int main() {
  constexpr int kItems = 20000;
  std::vector<int> items(kItems);
  std::iota(items.begin(), items.end(), 1);
  DeviceArray<int> d_in(items);
  DeviceArray<int> d_out{std::vector<int>(1)};

  tuned_sum(d_in.data(), d_out.data(), kItems);
  expect_equal("sum", d_out.read(), {kItems * (kItems + 1) / 2});

  check(cub::DeviceReduce::TransformReduce(d_in.data(), d_out.data(), kItems, cuda::std::plus<>{},
                                           BlockSize{}, 0, cuda::execution::tune(SmallBlocks{})));
  expect_equal("sum of block sizes", d_out.read(), {kItems * 128});

  for (const int major : {8, 9}) {
    const cub::ReducePassPolicy pass = SmallBlocks{}(cuda::compute_capability{major, 0}).multi_tile;
    std::cout << "compute capability " << major << ".0: " << pass.threads_per_block << " threads, "
              << pass.items_per_thread << " items each\n";
  }
}
