// The snippet of cub::WarpScan's inclusive scan of a warp's first lanes, from an initial value.
#include <algorithm>
#include <numeric>

#include <cub/warp/warp_scan.cuh>
#include <cuda/functional>

#include "check.cuh"

// example-begin inclusive-warp-scan-init-value-partial
__global__ void partial_running_max(int* d_data) {
  using WarpScan = cub::WarpScan<int>;
  __shared__ WarpScan::TempStorage temp_storage[4];  // One for each warp.
  const int warp_id = threadIdx.x / 32;

  int thread_data = d_data[threadIdx.x];

  const int initial_value = 3;
  const int valid_items = 32 - warp_id;  // The lanes beyond these take no part.
  WarpScan(temp_storage[warp_id])
      .InclusiveScanPartial(thread_data, thread_data, initial_value, cuda::maximum<>{},
                            valid_items);

  d_data[threadIdx.x] = thread_data;
}
// example-end inclusive-warp-scan-init-value-partial

int main() {
  using Ints = std::vector<int>;
  Ints input;
  for (int warp = 0; warp < 4; ++warp) {
    for (int lane = 0; lane < 32; ++lane) input.push_back((lane % 2 ? -1 : 1) * (warp + lane));
  }
  DeviceArray<int> d_data(input);
  partial_running_max<<<1, 128>>>(d_data.data());
  const Ints got = d_data.read();

  Ints reference = input;
  for (int warp = 0; warp < 4; ++warp) {
    const auto first = reference.begin() + warp * 32;
    std::inclusive_scan(
        first, first + 32 - warp, first, [](int a, int b) { return std::max(a, b); }, 3);
  }
  expect_equal("partial_running_max", got, reference);

  const auto four_from = [&](int thread) {
    return Ints(got.begin() + thread, got.begin() + thread + 4);
  };
  expect_equal("start of the first warp", four_from(0), {3, 3, 3, 3});
  expect_equal("end of the first warp", four_from(28), {28, 28, 30, 30});
  expect_equal("start of the second warp", four_from(32), {3, 3, 3, 3});
  expect_equal("end of the second warp", four_from(60), {29, 29, 31, -32});
  std::cout << "partial_running_max: 4 warps scanned\n";
}
