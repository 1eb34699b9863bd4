// The snippets of cub::BlockScan's inclusive scans that take an initial value.
#include <algorithm>
#include <numeric>

#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cuda/functional>

#include "check.cuh"

// example-begin inclusive-scan-array-init-value
// With d_data = 0, -1, 2, -3, ..., 126, -127 and initial_value = 1,
// the output is 1, 1, 2, 2, ..., 126, 126.
__global__ void running_max(int* d_data, int initial_value) {
  using BlockScan = cub::BlockScan<int, 64>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data[2];
  cub::LoadDirectBlocked(threadIdx.x, d_data, thread_data);

  BlockScan(temp_storage).InclusiveScan(thread_data, thread_data, initial_value, cuda::maximum<>{});

  cub::StoreDirectBlocked(threadIdx.x, d_data, thread_data);
}
// example-end inclusive-scan-array-init-value

// example-begin inclusive-scan-array-aggregate-init-value
// With d_data = 0, -1, 2, -3, ..., 126, -127 and initial_value = 1,
// the output is 1, 1, 2, 2, ..., 126, 126.
__global__ void running_max_and_aggregate(int* d_data, int initial_value, int* d_aggregates) {
  using BlockScan = cub::BlockScan<int, 64>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data[2];
  cub::LoadDirectBlocked(threadIdx.x, d_data, thread_data);

  int block_aggregate;
  BlockScan(temp_storage)
      .InclusiveScan(thread_data, thread_data, initial_value, cuda::maximum<>{}, block_aggregate);

  cub::StoreDirectBlocked(threadIdx.x, d_data, thread_data);
  d_aggregates[threadIdx.x] = block_aggregate;
}
// example-end inclusive-scan-array-aggregate-init-value

constexpr int kThreads = 64;
using Items = std::vector<int>;

Items reference(Items items, int initial_value) {
  const auto larger = [](int a, int b) { return std::max(a, b); };
  std::inclusive_scan(items.begin(), items.end(), items.begin(), larger, initial_value);
  return items;
}

void verify(const Items& input, int initial_value) {
  DeviceArray<int> plain(input);
  running_max<<<1, kThreads>>>(plain.data(), initial_value);
  expect_equal("running_max", plain.read(), reference(input, initial_value));

  DeviceArray<int> data(input);
  DeviceArray<int> aggregates{Items(kThreads)};
  running_max_and_aggregate<<<1, kThreads>>>(data.data(), initial_value, aggregates.data());
  expect_equal("running_max_and_aggregate", data.read(), reference(input, initial_value));
  expect_equal("block_aggregate", aggregates.read(), Items(kThreads, 126));
  std::cout << "initial value " << initial_value << ": ok\n";
}

int main() {
  Items input(2 * kThreads);
  for (int i = 0; i < 2 * kThreads; ++i) input[i] = i % 2 ? -i : i;

  const Items output = reference(input, 1);
  expect_equal("first figures", Items(output.begin(), output.begin() + 4), {1, 1, 2, 2});
  expect_equal("last figures", Items(output.end() - 2, output.end()), {126, 126});

  verify(input, 1);
  // A value above every item shows that it is not applied to the aggregate.
  verify(input, 1000);
}
