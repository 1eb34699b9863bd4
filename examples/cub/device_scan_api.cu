// The snippets of cub::DeviceScan::InclusiveScanInit with temporary storage from the caller.
//
// An include takes the first line that contains its marker, so a snippet whose name is the start of
// another's must come first.
#include <algorithm>
#include <numeric>

#include <cub/device/device_scan.cuh>
#include <cuda/argument>
#include <cuda/functional>

#include "check.cuh"

// example-begin device-inclusive-scan
// d_in:  5, 7, 3, 8, 2, 6
// d_out: 6, 7, 7, 8, 8, 8
void running_max(const int* d_in, int* d_out, int num_items) {
  const int init_value = 6;

  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceScan::InclusiveScanInit(d_temp_storage, temp_storage_bytes, d_in, d_out,
                                           cuda::maximum<>{}, init_value, num_items));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceScan::InclusiveScanInit(d_temp_storage, temp_storage_bytes, d_in, d_out,
                                           cuda::maximum<>{}, init_value, num_items));
  check(cudaFree(d_temp_storage));
}
// example-end device-inclusive-scan

// example-begin device-inclusive-scan-init-deferred
// d_in:   5, 7, 3, 8, 2, 6
// d_init: 6
// d_out:  6, 7, 7, 8, 8, 8
void running_max_deferred(const int* d_in, int* d_out, int num_items, int* d_init) {
  // The kernel reads *d_init, so earlier work in the stream may still be computing it.
  const cuda::args::deferred init_value{d_init};

  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceScan::InclusiveScanInit(d_temp_storage, temp_storage_bytes, d_in, d_out,
                                           cuda::maximum<>{}, init_value, num_items));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceScan::InclusiveScanInit(d_temp_storage, temp_storage_bytes, d_in, d_out,
                                           cuda::maximum<>{}, init_value, num_items));
  check(cudaFree(d_temp_storage));
}
// example-end device-inclusive-scan-init-deferred

template <typename Scan, typename... Rest>
void verify(const std::string& name, Scan scan, Rest... rest) {
  const std::vector<int> items{5, 7, 3, 8, 2, 6};
  std::vector<int> reference(items.size());
  std::inclusive_scan(
      items.begin(), items.end(), reference.begin(), [](int a, int b) { return std::max(a, b); },
      6);

  DeviceArray<int> d_in(items);
  DeviceArray<int> d_out{std::vector<int>(items.size())};
  scan(d_in.data(), d_out.data(), items.size(), rest...);
  expect_equal(name, d_out.read(), reference);
  expect_equal(name + " figures", d_out.read(), {6, 7, 7, 8, 8, 8});
  std::cout << name << ": ends with " << d_out.read().back() << '\n';
}

int main() {
  DeviceArray<int> d_init(std::vector<int>{6});
  verify("running_max", running_max);
  verify("running_max_deferred", running_max_deferred, d_init.data());
}
