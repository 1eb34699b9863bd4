// The snippets of cub::DeviceRadixSort that sort a user-defined key through a decomposer.
//
// An include takes the first line that contains its marker, so a snippet whose name is the start of
// another's must come first.
#include <cub/device/device_radix_sort.cuh>
#include <cuda/std/tuple>

#include "sort_check.cuh"

// example-begin custom-type
struct custom_t {
  char name;  // Moves with the key, but is not compared.
  unsigned short day;
  float price;
};

// Orders by day, then by price. Bits count from the last member:
// price is bits [0, 32) of the key, and day is bits [32, 48).
struct decomposer_t {
  __host__ __device__ cuda::std::tuple<unsigned short&, float&> operator()(custom_t& key) const {
    return {key.day, key.price};
  }
};
// example-end custom-type

// example-begin keys
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: d, b, e, a, c, f
void sort_keys(const custom_t* d_keys_in, custom_t* d_keys_out, int num_items) {
  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortKeys(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out,
                                       num_items, decomposer_t{}));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortKeys(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out,
                                       num_items, decomposer_t{}));
  check(cudaFree(d_temp_storage));
}
// example-end keys

// example-begin keys-bits
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: b, d, a, e, c, f
void sort_keys_bits(const custom_t* d_keys_in, custom_t* d_keys_out, int num_items) {
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.

  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortKeys(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out,
                                       num_items, decomposer_t{}, begin_bit, end_bit));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortKeys(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out,
                                       num_items, decomposer_t{}, begin_bit, end_bit));
  check(cudaFree(d_temp_storage));
}
// example-end keys-bits

// example-begin keys-bits-db
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: b, d, a, e, c, f
custom_t* sort_keys_bits_db(custom_t* d_keys, custom_t* d_spare_keys, int num_items) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.

  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortKeys(d_temp_storage, temp_storage_bytes, keys, num_items,
                                       decomposer_t{}, begin_bit, end_bit));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortKeys(d_temp_storage, temp_storage_bytes, keys, num_items,
                                       decomposer_t{}, begin_bit, end_bit));
  check(cudaFree(d_temp_storage));

  // The sort may end in either buffer.
  return keys.Current();
}
// example-end keys-bits-db

// example-begin keys-db
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: d, b, e, a, c, f
custom_t* sort_keys_db(custom_t* d_keys, custom_t* d_spare_keys, int num_items) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);

  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortKeys(d_temp_storage, temp_storage_bytes, keys, num_items,
                                       decomposer_t{}));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortKeys(d_temp_storage, temp_storage_bytes, keys, num_items,
                                       decomposer_t{}));
  check(cudaFree(d_temp_storage));

  // The sort may end in either buffer.
  return keys.Current();
}
// example-end keys-db

// example-begin keys-descending
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: f, c, a, e, b, d
void sort_keys_descending(const custom_t* d_keys_in, custom_t* d_keys_out, int num_items) {
  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortKeysDescending(d_temp_storage, temp_storage_bytes, d_keys_in,
                                                 d_keys_out, num_items, decomposer_t{}));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortKeysDescending(d_temp_storage, temp_storage_bytes, d_keys_in,
                                                 d_keys_out, num_items, decomposer_t{}));
  check(cudaFree(d_temp_storage));
}
// example-end keys-descending

// example-begin keys-descending-bits
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: c, f, a, e, b, d
void sort_keys_descending_bits(const custom_t* d_keys_in, custom_t* d_keys_out, int num_items) {
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.

  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortKeysDescending(d_temp_storage, temp_storage_bytes, d_keys_in,
                                                 d_keys_out, num_items, decomposer_t{}, begin_bit,
                                                 end_bit));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortKeysDescending(d_temp_storage, temp_storage_bytes, d_keys_in,
                                                 d_keys_out, num_items, decomposer_t{}, begin_bit,
                                                 end_bit));
  check(cudaFree(d_temp_storage));
}
// example-end keys-descending-bits

// example-begin keys-descending-bits-db
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: c, f, a, e, b, d
custom_t* sort_keys_descending_bits_db(custom_t* d_keys, custom_t* d_spare_keys, int num_items) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.

  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortKeysDescending(d_temp_storage, temp_storage_bytes, keys,
                                                 num_items, decomposer_t{}, begin_bit, end_bit));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortKeysDescending(d_temp_storage, temp_storage_bytes, keys,
                                                 num_items, decomposer_t{}, begin_bit, end_bit));
  check(cudaFree(d_temp_storage));

  // The sort may end in either buffer.
  return keys.Current();
}
// example-end keys-descending-bits-db

// example-begin keys-descending-db
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: f, c, a, e, b, d
custom_t* sort_keys_descending_db(custom_t* d_keys, custom_t* d_spare_keys, int num_items) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);

  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortKeysDescending(d_temp_storage, temp_storage_bytes, keys,
                                                 num_items, decomposer_t{}));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortKeysDescending(d_temp_storage, temp_storage_bytes, keys,
                                                 num_items, decomposer_t{}));
  check(cudaFree(d_temp_storage));

  // The sort may end in either buffer.
  return keys.Current();
}
// example-end keys-descending-db

// example-begin pairs
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: d, b, e, a, c, f
// The values 0, 1, 2, 3, 4, 5 become 3, 1, 4, 0, 2, 5.
void sort_pairs(const custom_t* d_keys_in, custom_t* d_keys_out, const int* d_values_in,
                int* d_values_out, int num_items) {
  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortPairs(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out,
                                        d_values_in, d_values_out, num_items, decomposer_t{}));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortPairs(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out,
                                        d_values_in, d_values_out, num_items, decomposer_t{}));
  check(cudaFree(d_temp_storage));
}
// example-end pairs

// example-begin pairs-bits
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: b, d, a, e, c, f
// The values 0, 1, 2, 3, 4, 5 become 1, 3, 0, 4, 2, 5.
void sort_pairs_bits(const custom_t* d_keys_in, custom_t* d_keys_out, const int* d_values_in,
                     int* d_values_out, int num_items) {
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.

  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortPairs(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out,
                                        d_values_in, d_values_out, num_items, decomposer_t{},
                                        begin_bit, end_bit));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortPairs(d_temp_storage, temp_storage_bytes, d_keys_in, d_keys_out,
                                        d_values_in, d_values_out, num_items, decomposer_t{},
                                        begin_bit, end_bit));
  check(cudaFree(d_temp_storage));
}
// example-end pairs-bits

// example-begin pairs-bits-db
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: b, d, a, e, c, f
// The values 0, 1, 2, 3, 4, 5 become 1, 3, 0, 4, 2, 5.
std::pair<custom_t*, int*> sort_pairs_bits_db(custom_t* d_keys, custom_t* d_spare_keys,
                                              int* d_values, int* d_spare_values, int num_items) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);
  cub::DoubleBuffer<int> values(d_values, d_spare_values);
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.

  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortPairs(d_temp_storage, temp_storage_bytes, keys, values, num_items,
                                        decomposer_t{}, begin_bit, end_bit));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortPairs(d_temp_storage, temp_storage_bytes, keys, values, num_items,
                                        decomposer_t{}, begin_bit, end_bit));
  check(cudaFree(d_temp_storage));

  // The sort may end in either buffer.
  return {keys.Current(), values.Current()};
}
// example-end pairs-bits-db

// example-begin pairs-db
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: d, b, e, a, c, f
// The values 0, 1, 2, 3, 4, 5 become 3, 1, 4, 0, 2, 5.
std::pair<custom_t*, int*> sort_pairs_db(custom_t* d_keys, custom_t* d_spare_keys, int* d_values,
                                         int* d_spare_values, int num_items) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);
  cub::DoubleBuffer<int> values(d_values, d_spare_values);

  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortPairs(d_temp_storage, temp_storage_bytes, keys, values, num_items,
                                        decomposer_t{}));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortPairs(d_temp_storage, temp_storage_bytes, keys, values, num_items,
                                        decomposer_t{}));
  check(cudaFree(d_temp_storage));

  // The sort may end in either buffer.
  return {keys.Current(), values.Current()};
}
// example-end pairs-db

// example-begin pairs-descending
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: f, c, a, e, b, d
// The values 0, 1, 2, 3, 4, 5 become 5, 2, 0, 4, 1, 3.
void sort_pairs_descending(const custom_t* d_keys_in, custom_t* d_keys_out, const int* d_values_in,
                           int* d_values_out, int num_items) {
  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortPairsDescending(d_temp_storage, temp_storage_bytes, d_keys_in,
                                                  d_keys_out, d_values_in, d_values_out, num_items,
                                                  decomposer_t{}));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortPairsDescending(d_temp_storage, temp_storage_bytes, d_keys_in,
                                                  d_keys_out, d_values_in, d_values_out, num_items,
                                                  decomposer_t{}));
  check(cudaFree(d_temp_storage));
}
// example-end pairs-descending

// example-begin pairs-descending-bits
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: c, f, a, e, b, d
// The values 0, 1, 2, 3, 4, 5 become 2, 5, 0, 4, 1, 3.
void sort_pairs_descending_bits(const custom_t* d_keys_in, custom_t* d_keys_out,
                                const int* d_values_in, int* d_values_out, int num_items) {
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.

  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortPairsDescending(d_temp_storage, temp_storage_bytes, d_keys_in,
                                                  d_keys_out, d_values_in, d_values_out, num_items,
                                                  decomposer_t{}, begin_bit, end_bit));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortPairsDescending(d_temp_storage, temp_storage_bytes, d_keys_in,
                                                  d_keys_out, d_values_in, d_values_out, num_items,
                                                  decomposer_t{}, begin_bit, end_bit));
  check(cudaFree(d_temp_storage));
}
// example-end pairs-descending-bits

// example-begin pairs-descending-bits-db
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: c, f, a, e, b, d
// The values 0, 1, 2, 3, 4, 5 become 2, 5, 0, 4, 1, 3.
std::pair<custom_t*, int*> sort_pairs_descending_bits_db(custom_t* d_keys, custom_t* d_spare_keys,
                                                         int* d_values, int* d_spare_values,
                                                         int num_items) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);
  cub::DoubleBuffer<int> values(d_values, d_spare_values);
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.

  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortPairsDescending(d_temp_storage, temp_storage_bytes, keys, values,
                                                  num_items, decomposer_t{}, begin_bit, end_bit));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortPairsDescending(d_temp_storage, temp_storage_bytes, keys, values,
                                                  num_items, decomposer_t{}, begin_bit, end_bit));
  check(cudaFree(d_temp_storage));

  // The sort may end in either buffer.
  return {keys.Current(), values.Current()};
}
// example-end pairs-descending-bits-db

// example-begin pairs-descending-db
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: f, c, a, e, b, d
// The values 0, 1, 2, 3, 4, 5 become 5, 2, 0, 4, 1, 3.
std::pair<custom_t*, int*> sort_pairs_descending_db(custom_t* d_keys, custom_t* d_spare_keys,
                                                    int* d_values, int* d_spare_values,
                                                    int num_items) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);
  cub::DoubleBuffer<int> values(d_values, d_spare_values);

  // The first call only asks how much temporary storage the second needs.
  void* d_temp_storage = nullptr;
  size_t temp_storage_bytes = 0;
  check(cub::DeviceRadixSort::SortPairsDescending(d_temp_storage, temp_storage_bytes, keys, values,
                                                  num_items, decomposer_t{}));
  check(cudaMalloc(&d_temp_storage, temp_storage_bytes));
  check(cub::DeviceRadixSort::SortPairsDescending(d_temp_storage, temp_storage_bytes, keys, values,
                                                  num_items, decomposer_t{}));
  check(cudaFree(d_temp_storage));

  // The sort may end in either buffer.
  return {keys.Current(), values.Current()};
}
// example-end pairs-descending-db

bool operator==(const custom_t& a, const custom_t& b) {
  return std::tie(a.name, a.day, a.price) == std::tie(b.name, b.day, b.price);
}

int main() {
  const std::vector<custom_t> keys{{'a', 2, 4.5f},  {'b', 1, 9.0f}, {'c', 3, 0.5f},
                                   {'d', 1, -2.0f}, {'e', 2, 1.5f}, {'f', 3, 7.0f}};
  const SortCase<custom_t> day_down{keys, descending(by_day), {2, 5, 0, 4, 1, 3}};
  const SortCase<custom_t> day_up{keys, by_day, {1, 3, 0, 4, 2, 5}};
  const SortCase<custom_t> whole_down{keys, descending(by_day_and_price), {5, 2, 0, 4, 1, 3}};
  const SortCase<custom_t> whole_up{keys, by_day_and_price, {3, 1, 4, 0, 2, 5}};

  verify("sort_keys", sort_keys, whole_up);
  verify("sort_keys_bits", sort_keys_bits, day_up);
  verify("sort_keys_bits_db", sort_keys_bits_db, day_up);
  verify("sort_keys_db", sort_keys_db, whole_up);
  verify("sort_keys_descending", sort_keys_descending, whole_down);
  verify("sort_keys_descending_bits", sort_keys_descending_bits, day_down);
  verify("sort_keys_descending_bits_db", sort_keys_descending_bits_db, day_down);
  verify("sort_keys_descending_db", sort_keys_descending_db, whole_down);
  verify("sort_pairs", sort_pairs, whole_up);
  verify("sort_pairs_bits", sort_pairs_bits, day_up);
  verify("sort_pairs_bits_db", sort_pairs_bits_db, day_up);
  verify("sort_pairs_db", sort_pairs_db, whole_up);
  verify("sort_pairs_descending", sort_pairs_descending, whole_down);
  verify("sort_pairs_descending_bits", sort_pairs_descending_bits, day_down);
  verify("sort_pairs_descending_bits_db", sort_pairs_descending_bits_db, day_down);
  verify("sort_pairs_descending_db", sort_pairs_descending_db, whole_down);
}
