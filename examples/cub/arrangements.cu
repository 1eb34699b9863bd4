// Reads a tile striped, for coalescing, and works on it blocked.
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_load.cuh>

#include "check.cuh"

// example-begin striped-to-blocked
// Adds up each run of 4 consecutive items in a tile of 512, with 128 threads.
__global__ void sum_runs_of_four(const int* d_tile, int* d_sums) {
  using BlockExchange = cub::BlockExchange<int, 128, 4>;
  __shared__ BlockExchange::TempStorage temp_storage;

  int items[4];
  cub::LoadDirectStriped<128>(threadIdx.x, d_tile, items);
  // Thread 1 holds items 1, 129, 257 and 385.

  BlockExchange(temp_storage).StripedToBlocked(items, items);
  // Thread 1 holds items 4, 5, 6 and 7.

  d_sums[threadIdx.x] = items[0] + items[1] + items[2] + items[3];
}
// example-end striped-to-blocked

int main() {
  std::vector<int> tile(512);
  std::vector<int> expected(128);
  for (int i = 0; i < 512; ++i) {
    tile[i] = i * i;
    expected[i / 4] += tile[i];
  }

  DeviceArray<int> d_tile(tile);
  DeviceArray<int> d_sums{std::vector<int>(128)};
  sum_runs_of_four<<<1, 128>>>(d_tile.data(), d_sums.data());
  expect_equal("sums", d_sums.read(), expected);
  std::cout << "128 sums of 4 consecutive items: ok\n";
}
