// The snippets of cub::DeviceSelect's overloads with temporary storage from the caller.
//
// An include takes the first line that contains its marker, so a snippet whose name is the start of
// another's must come first.
#include <algorithm>
#include <iterator>

#include <cub/device/device_select.cuh>

#include "check.cuh"

// example-begin segmented-select-iseven
struct IsEven {
  __host__ __device__ bool operator()(int x) const { return x % 2 == 0; }
};
// example-end segmented-select-iseven

// example-begin segmented-select-flaggedif
// d_in:               12, 12, 17, 30, 30, 35, 12, 41
// d_flags:            3, 8, 6, 1, 5, 2, 9, 4
// d_out:              12, 17, 35, 41
// d_num_selected_out: 4
void select_flagged_if(const int* d_in, const int* d_flags, int* d_out, int* d_num_selected_out,
                       int num_items) {
  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceSelect::FlaggedIf(d_temp_storage, temp_storage_bytes, d_in, d_flags, d_out,
                                     d_num_selected_out, num_items, IsEven{}));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceSelect::FlaggedIf(d_temp_storage, temp_storage_bytes, d_in, d_flags, d_out,
                                     d_num_selected_out, num_items, IsEven{}));
  check(cudaFree(d_temp_storage));
}
// example-end segmented-select-flaggedif

// example-begin segmented-select-flaggedif-inplace
// d_data before:      12, 12, 17, 30, 30, 35, 12, 41
// d_flags:            3, 8, 6, 1, 5, 2, 9, 4
// d_data after:       12, 17, 35, 41, ...
// d_num_selected_out: 4
void select_flagged_if_in_place(int* d_data, const int* d_flags, int* d_num_selected_out,
                                int num_items) {
  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceSelect::FlaggedIf(d_temp_storage, temp_storage_bytes, d_data, d_flags,
                                     d_num_selected_out, num_items, IsEven{}));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceSelect::FlaggedIf(d_temp_storage, temp_storage_bytes, d_data, d_flags,
                                     d_num_selected_out, num_items, IsEven{}));
  check(cudaFree(d_temp_storage));
}
// example-end segmented-select-flaggedif-inplace

// example-begin select-unique-inplace
// d_data before:      12, 12, 17, 30, 30, 35, 12, 41
// d_data after:       12, 17, 30, 35, 12, 41, ...
// d_num_selected_out: 6
void unique_in_place(int* d_data, int* d_num_selected_out, int num_items) {
  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceSelect::Unique(d_temp_storage, temp_storage_bytes, d_data, d_num_selected_out,
                                  num_items));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceSelect::Unique(d_temp_storage, temp_storage_bytes, d_data, d_num_selected_out,
                                  num_items));
  check(cudaFree(d_temp_storage));
}
// example-end select-unique-inplace

// SameTens must follow its use for the markers' sake, which only a class allows.
struct Custom {
  // example-begin select-unique-inplace-eqop
  // d_data before:      12, 12, 17, 30, 30, 35, 12, 41
  // d_data after:       12, 30, 12, 41, ...
  // d_num_selected_out: 4
  static void unique_tens_in_place(int* d_data, int* d_num_selected_out, int num_items) {
    // The first call only asks how much temporary storage the second needs.
    void* d_temp_storage = nullptr;
    size_t temp_storage_bytes = 0;
    check(cub::DeviceSelect::Unique(d_temp_storage, temp_storage_bytes, d_data, d_num_selected_out,
                                    num_items, SameTens{}));
    check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
    check(cub::DeviceSelect::Unique(d_temp_storage, temp_storage_bytes, d_data, d_num_selected_out,
                                    num_items, SameTens{}));
    check(cudaFree(d_temp_storage));
  }
  // example-end select-unique-inplace-eqop

  // example-begin select-unique-inplace-eqop-myequalityop
  // Takes items as equal when they differ only in their last digit.
  struct SameTens {
    __host__ __device__ bool operator()(int a, int b) const { return a / 10 == b / 10; }
  };
  // example-end select-unique-inplace-eqop-myequalityop
};

using Ints = std::vector<int>;

// select(d_data, d_count, num_items) leaves the items that it selects at the start of d_data.
template <typename Select>
void verify(const std::string& name, Select select, const Ints& items, const Ints& reference,
            const Ints& figures) {
  DeviceArray<int> d_data(items);
  DeviceArray<int> d_count{Ints(1)};
  select(d_data.data(), d_count.data(), items.size());
  expect_equal(name + " count", d_count.read(), {int(reference.size())});

  Ints got = d_data.read();
  got.resize(reference.size());
  expect_equal(name, got, reference);
  expect_equal(name + " figures", got, figures);
  std::cout << name << ": " << got.size() << " items selected\n";
}

void verify_flagged_if(const Ints& items) {
  const Ints flags{3, 8, 6, 1, 5, 2, 9, 4}, figures{12, 17, 35, 41};
  Ints reference;
  for (size_t i = 0; i < items.size(); ++i) {
    if (flags[i] % 2 == 0) reference.push_back(items[i]);
  }

  DeviceArray<int> d_in(items), d_flags(flags);
  const auto copying = [&](int* d_out, int* d_count, int num_items) {
    select_flagged_if(d_in.data(), d_flags.data(), d_out, d_count, num_items);
  };
  const auto in_place = [&](int* d_data, int* d_count, int num_items) {
    select_flagged_if_in_place(d_data, d_flags.data(), d_count, num_items);
  };
  verify("select_flagged_if", copying, Ints(items.size()), reference, figures);
  verify("select_flagged_if_in_place", in_place, items, reference, figures);
}

void verify_unique(const Ints& items) {
  Ints unique, unique_tens;
  std::unique_copy(items.begin(), items.end(), std::back_inserter(unique));
  std::unique_copy(items.begin(), items.end(), std::back_inserter(unique_tens),
                   [](int a, int b) { return a - a % 10 == b - b % 10; });
  verify("unique_in_place", unique_in_place, items, unique, {12, 17, 30, 35, 12, 41});
  verify("unique_tens_in_place", Custom::unique_tens_in_place, items, unique_tens,
         {12, 30, 12, 41});
}

int main() {
  const Ints items{12, 12, 17, 30, 30, 35, 12, 41};
  verify_flagged_if(items);
  verify_unique(items);
}
