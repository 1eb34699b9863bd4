// Block collectives that share their storage, and a collective over logical warps.
#include <numeric>

#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_reduce.cuh>

#include "check.cuh"

// example-begin block-collectives
// Replaces up to 512 items by their running sum. Launch it with one block of 128 threads.
__global__ void running_sum(int* d_items, int num_items) {
  // 1. Specialize: 128 threads, each with 4 items.
  using BlockLoad = cub::BlockLoad<int, 128, 4, cub::BLOCK_LOAD_TRANSPOSE>;
  using BlockScan = cub::BlockScan<int, 128>;
  using BlockStore = cub::BlockStore<int, 128, 4, cub::BLOCK_STORE_TRANSPOSE>;

  // 2. Allocate. The three run one after another, so they can share their storage.
  __shared__ union {
    BlockLoad::TempStorage load;
    BlockScan::TempStorage scan;
    BlockStore::TempStorage store;
  } storage;

  // 3. Construct and call, in every thread. Items past the end are read as 0 and not written.
  int items[4];
  BlockLoad(storage.load).Load(d_items, items, num_items, 0);
  __syncthreads();
  BlockScan(storage.scan).InclusiveSum(items, items);
  __syncthreads();
  BlockStore(storage.store).Store(d_items, items, num_items);
}
// example-end block-collectives

// example-begin logical-warps
// Adds up each row of a 16 x 8 matrix. Launch it with one block of 128 threads.
__global__ void row_sums(const int* d_matrix, int* d_sums) {
  using WarpReduce = cub::WarpReduce<int, 8>;
  __shared__ WarpReduce::TempStorage storage[16];  // One for each logical warp.

  const int row = threadIdx.x / 8;
  const int sum = WarpReduce(storage[row]).Sum(d_matrix[threadIdx.x]);
  if (threadIdx.x % 8 == 0) d_sums[row] = sum;  // Only lane 0 has the result.
}
// example-end logical-warps

std::vector<int> make_items(int size) {
  std::vector<int> items(size);
  for (int i = 0; i < size; ++i) items[i] = i * 37 % 101 - 40;
  return items;
}

void verify_running_sum(int num_items) {
  // The array is a whole tile, so that a write past num_items shows.
  std::vector<int> items = make_items(512);
  DeviceArray<int> d_items(items);
  running_sum<<<1, 128>>>(d_items.data(), num_items);
  std::partial_sum(items.begin(), items.begin() + num_items, items.begin());
  expect_equal("running_sum", d_items.read(), items);
  std::cout << "running sum of " << num_items << " items: ok\n";
}

void verify_row_sums() {
  const std::vector<int> matrix = make_items(128);
  std::vector<int> expected(16);
  for (int i = 0; i < 128; ++i) expected[i / 8] += matrix[i];

  DeviceArray<int> d_matrix(matrix);
  DeviceArray<int> d_sums{std::vector<int>(16)};
  row_sums<<<1, 128>>>(d_matrix.data(), d_sums.data());
  expect_equal("row_sums", d_sums.read(), expected);
  std::cout << "16 row sums: ok\n";
}

int main() {
  verify_running_sum(512);
  verify_running_sum(301);
  verify_row_sums();
}
