// The snippets of cub::WarpScan's inclusive scans that take an initial value.
//
// An include takes the first line that contains its marker, so a snippet whose name is the start of
// another's must come first.
#include <algorithm>
#include <functional>
#include <numeric>

#include <cub/warp/warp_scan.cuh>
#include <cuda/functional>

#include "check.cuh"

// example-begin inclusive-warp-scan-init-value
__global__ void running_max(int* d_data) {
  using WarpScan = cub::WarpScan<int>;
  __shared__ WarpScan::TempStorage temp_storage[4];  // One for each warp.
  const int warp_id = threadIdx.x / 32;

  int thread_data = d_data[threadIdx.x];

  const int initial_value = 3;
  WarpScan(temp_storage[warp_id])
      .InclusiveScan(thread_data, thread_data, initial_value, cuda::maximum<>{});

  d_data[threadIdx.x] = thread_data;
}
// example-end inclusive-warp-scan-init-value

// example-begin inclusive-warp-scan-init-value-aggregate
__global__ void running_sum(int* d_data, int* d_aggregates) {
  using WarpScan = cub::WarpScan<int>;
  __shared__ WarpScan::TempStorage temp_storage[4];  // One for each warp.
  const int warp_id = threadIdx.x / 32;

  int thread_data = d_data[threadIdx.x];

  const int initial_value = 3;
  int warp_aggregate;  // Leaves the initial value out.
  WarpScan(temp_storage[warp_id])
      .InclusiveScan(thread_data, thread_data, initial_value, cuda::std::plus<>{}, warp_aggregate);

  d_data[threadIdx.x] = thread_data;
  d_aggregates[threadIdx.x] = warp_aggregate;
}
// example-end inclusive-warp-scan-init-value-aggregate

// example-begin inclusive-warp-scan-init-value-aggregate-partial
__global__ void partial_running_sum(int* d_data, int* d_aggregates) {
  using WarpScan = cub::WarpScan<int>;
  __shared__ WarpScan::TempStorage temp_storage[4];  // One for each warp.
  const int warp_id = threadIdx.x / 32;

  int thread_data = d_data[threadIdx.x];

  const int initial_value = 3;
  const int valid_items = 32 - warp_id;  // The lanes beyond these take no part.
  int warp_aggregate;                    // Leaves the initial value out.
  WarpScan(temp_storage[warp_id])
      .InclusiveScanPartial(thread_data, thread_data, initial_value, cuda::std::plus<>{},
                            valid_items, warp_aggregate);

  d_data[threadIdx.x] = thread_data;
  d_aggregates[threadIdx.x] = warp_aggregate;
}
// example-end inclusive-warp-scan-init-value-aggregate-partial

using Ints = std::vector<int>;

constexpr int kWarps = 4;
constexpr int kThreads = kWarps * 32;
constexpr int kInitialValue = 3;

enum class Lanes { kAll, kOneFewerEachWarp };

// How a comment says that one warp's output starts and ends.
struct Figures {
  Ints first, last;
};

int larger(int a, int b) {
  return std::max(a, b);
}

int valid_lanes(Lanes lanes, int warp) {
  return lanes == Lanes::kAll ? 32 : 32 - warp;
}

Ints per_lane(int (*item)(int warp, int lane)) {
  Ints items(kThreads);
  for (int thread = 0; thread < kThreads; ++thread) items[thread] = item(thread / 32, thread % 32);
  return items;
}

template <typename Op>
Ints warp_scans(Ints items, Lanes lanes, Op op) {
  for (int warp = 0; warp < kWarps; ++warp) {
    const auto first = items.begin() + warp * 32;
    std::inclusive_scan(first, first + valid_lanes(lanes, warp), first, op, kInitialValue);
  }
  return items;
}

void expect_scans(const std::string& name, const Ints& got, const Ints& reference,
                  const std::vector<Figures>& figures) {
  expect_equal(name, got, reference);
  auto warp = got.begin();
  for (const auto& [first, last] : figures) {
    expect_equal(name + ", first lanes", Ints(warp, warp + first.size()), first);
    warp += 32;
    expect_equal(name + ", last lanes", Ints(warp - last.size(), warp), last);
  }
  std::cout << name << ": " << kWarps << " warps scanned\n";
}

// What each thread gets as the sum of its warp's valid items.
Ints warp_sums(const Ints& input, Lanes lanes) {
  Ints sums;
  for (int warp = 0; warp < kWarps; ++warp) {
    const auto first = input.begin() + warp * 32;
    sums.insert(sums.end(), 32, std::accumulate(first, first + valid_lanes(lanes, warp), 0));
  }
  return sums;
}

void verify_max() {
  const Ints input = per_lane([](int warp, int lane) { return warp + lane; });
  DeviceArray<int> d_data(input);
  running_max<<<1, kThreads>>>(d_data.data());
  expect_scans("running_max", d_data.read(), warp_scans(input, Lanes::kAll, larger),
               {{{3, 3, 3, 3}, {31}}, {{3, 3, 3, 4}, {32}}});
}

void verify_sum(const std::string& name, void (*kernel)(int*, int*), const Ints& input, Lanes lanes,
                const std::vector<Figures>& figures, int aggregate) {
  DeviceArray<int> d_data(input);
  DeviceArray<int> d_aggregates{Ints(kThreads)};
  kernel<<<1, kThreads>>>(d_data.data(), d_aggregates.data());
  expect_scans(name, d_data.read(), warp_scans(input, lanes, std::plus<>{}), figures);
  expect_equal(name + " aggregates", d_aggregates.read(), warp_sums(input, lanes));
  expect_equal(name + " aggregates", d_aggregates.read(), Ints(kThreads, aggregate));
}

int main() {
  verify_max();
  verify_sum("running_sum", running_sum, Ints(kThreads, 1), Lanes::kAll,
             {{{4, 5, 6, 7}, {35}}, {{4, 5, 6, 7}, {35}}}, 32);
  // The comment gives the second warp an aggregate of 30, though its output leaves lane 31 out.
  const Ints ones_after_zeros =
      per_lane([](int warp, int lane) { return warp + lane < 3 ? 0 : 1; });
  verify_sum("partial_running_sum", partial_running_sum, ones_after_zeros, Lanes::kOneFewerEachWarp,
             {{{3, 3, 3, 4}, {29, 30, 31, 32}}, {{3, 3, 4, 5}, {30, 31, 32, 1}}}, 29);
}
