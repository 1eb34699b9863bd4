// The snippets of cub::DeviceRadixSort's overloads that take an environment, such as a stream, and
// allocate their own temporary storage.
#include <cub/device/device_radix_sort.cuh>
#include <cuda/execution>
#include <cuda/std/tuple>
#include <cuda/stream>

#include "sort_check.cuh"

// example-begin radix-sort-keys-policy-selector
struct SmallTiles {
  __host__ __device__ constexpr cub::RadixSortPolicy operator()(cuda::compute_capability cc) const {
    constexpr int radix_bits = 8;
    cub::RadixSortPolicy policy{};
    policy.algorithm = cub::RadixSortAlgorithm::onesweep;

    policy.histogram.threads_per_block = 128;
    policy.histogram.items_per_thread = 8;
    policy.histogram.private_partitions = 1;
    policy.histogram.radix_bits = radix_bits;

    policy.exclusive_sum.threads_per_block = 256;
    policy.exclusive_sum.radix_bits = radix_bits;

    policy.onesweep.threads_per_block = 256;
    policy.onesweep.items_per_thread = cc >= cuda::compute_capability{9, 0} ? 8 : 4;
    policy.onesweep.store_algorithm = cub::RADIX_SORT_STORE_DIRECT;
    policy.onesweep.rank_algorithm = cub::RADIX_RANK_MATCH_EARLY_COUNTS_ANY;
    policy.onesweep.scan_algorithm = cub::BLOCK_SCAN_RAKING_MEMOIZE;
    policy.onesweep.rank_private_partitions = 1;
    policy.onesweep.radix_bits = radix_bits;

    // One block sorts an input that fits in this tile.
    policy.single_tile.threads_per_block = 128;
    policy.single_tile.items_per_thread = 4;
    policy.single_tile.load_algorithm = cub::BLOCK_LOAD_DIRECT;
    policy.single_tile.load_modifier = cub::LOAD_DEFAULT;
    policy.single_tile.rank_algorithm = cub::RADIX_RANK_MEMOIZE;
    policy.single_tile.scan_algorithm = cub::BLOCK_SCAN_WARP_SCANS;
    policy.single_tile.radix_bits = 4;
    return policy;
  }
};
// example-end radix-sort-keys-policy-selector

// example-begin radix-sort-keys-tuning
// Keys in:  40, -7, 13, 0, 25, 13
// Keys out: -7, 0, 13, 13, 25, 40
void sort_keys_tuned(const int* d_keys_in, int* d_keys_out, int num_items) {
  constexpr int begin_bit = 0, end_bit = 32;  // The whole key.
  const auto env = cuda::execution::tune(SmallTiles{});
  check(cub::DeviceRadixSort::SortKeys(d_keys_in, d_keys_out, num_items, begin_bit, end_bit, env));
}
// example-end radix-sort-keys-tuning

// example-begin radix-sort-keys-custom-decomposer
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
// example-end radix-sort-keys-custom-decomposer

// example-begin radix-sort-keys-db-env
// Keys in:  40, -7, 13, 0, 25, 13
// Keys out: -7, 0, 13, 13, 25, 40
int* sort_keys_db(int* d_keys, int* d_spare_keys, int num_items, cuda::stream_ref stream) {
  cub::DoubleBuffer<int> keys(d_keys, d_spare_keys);
  constexpr int begin_bit = 0, end_bit = 32;  // The whole key.

  check(cub::DeviceRadixSort::SortKeys(keys, num_items, begin_bit, end_bit, stream));

  // The sort may end in either buffer.
  return keys.Current();
}
// example-end radix-sort-keys-db-env

// example-begin radix-sort-keys-descending-db-env
// Keys in:  40, -7, 13, 0, 25, 13
// Keys out: 40, 25, 13, 13, 0, -7
int* sort_keys_descending_db(int* d_keys, int* d_spare_keys, int num_items,
                             cuda::stream_ref stream) {
  cub::DoubleBuffer<int> keys(d_keys, d_spare_keys);
  constexpr int begin_bit = 0, end_bit = 32;  // The whole key.

  check(cub::DeviceRadixSort::SortKeysDescending(keys, num_items, begin_bit, end_bit, stream));

  // The sort may end in either buffer.
  return keys.Current();
}
// example-end radix-sort-keys-descending-db-env

// example-begin radix-sort-keys-descending-env
// Keys in:  40, -7, 13, 0, 25, 13
// Keys out: 40, 25, 13, 13, 0, -7
void sort_keys_descending(const int* d_keys_in, int* d_keys_out, int num_items,
                          cuda::stream_ref stream) {
  constexpr int begin_bit = 0, end_bit = 32;  // The whole key.
  check(cub::DeviceRadixSort::SortKeysDescending(d_keys_in, d_keys_out, num_items, begin_bit,
                                                 end_bit, stream));
}
// example-end radix-sort-keys-descending-env

// example-begin radix-sort-keys-env
// Keys in:  40, -7, 13, 0, 25, 13
// Keys out: -7, 0, 13, 13, 25, 40
void sort_keys(const int* d_keys_in, int* d_keys_out, int num_items, cuda::stream_ref stream) {
  constexpr int begin_bit = 0, end_bit = 32;  // The whole key.
  check(
      cub::DeviceRadixSort::SortKeys(d_keys_in, d_keys_out, num_items, begin_bit, end_bit, stream));
}
// example-end radix-sort-keys-env

// example-begin radix-sort-pairs-descending-env
// Keys in:  40, -7, 13, 0, 25, 13
// Keys out: 40, 25, 13, 13, 0, -7
// The values 0, 1, 2, 3, 4, 5 become 0, 4, 2, 5, 3, 1.
void sort_pairs_descending(const int* d_keys_in, int* d_keys_out, const int* d_values_in,
                           int* d_values_out, int num_items, cuda::stream_ref stream) {
  constexpr int begin_bit = 0, end_bit = 32;  // The whole key.
  check(cub::DeviceRadixSort::SortPairsDescending(d_keys_in, d_keys_out, d_values_in, d_values_out,
                                                  num_items, begin_bit, end_bit, stream));
}
// example-end radix-sort-pairs-descending-env

// example-begin radix-sort-pairs-env
// Keys in:  40, -7, 13, 0, 25, 13
// Keys out: -7, 0, 13, 13, 25, 40
// The values 0, 1, 2, 3, 4, 5 become 1, 3, 2, 5, 4, 0.
void sort_pairs(const int* d_keys_in, int* d_keys_out, const int* d_values_in, int* d_values_out,
                int num_items, cuda::stream_ref stream) {
  constexpr int begin_bit = 0, end_bit = 32;  // The whole key.
  check(cub::DeviceRadixSort::SortPairs(d_keys_in, d_keys_out, d_values_in, d_values_out, num_items,
                                        begin_bit, end_bit, stream));
}
// example-end radix-sort-pairs-env

// example-begin radix-sort-keys-db-decomposer-bits-env
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: b, d, a, e, c, f
custom_t* sort_keys_db_custom_bits(custom_t* d_keys, custom_t* d_spare_keys, int num_items,
                                   cuda::stream_ref stream) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.

  check(
      cub::DeviceRadixSort::SortKeys(keys, num_items, decomposer_t{}, begin_bit, end_bit, stream));

  // The sort may end in either buffer.
  return keys.Current();
}
// example-end radix-sort-keys-db-decomposer-bits-env

// example-begin radix-sort-keys-db-decomposer-env
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: d, b, e, a, c, f
custom_t* sort_keys_db_custom(custom_t* d_keys, custom_t* d_spare_keys, int num_items,
                              cuda::stream_ref stream) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);

  check(cub::DeviceRadixSort::SortKeys(keys, num_items, decomposer_t{}, stream));

  // The sort may end in either buffer.
  return keys.Current();
}
// example-end radix-sort-keys-db-decomposer-env

// example-begin radix-sort-keys-decomposer-bits-env
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: b, d, a, e, c, f
void sort_keys_custom_bits(const custom_t* d_keys_in, custom_t* d_keys_out, int num_items,
                           cuda::stream_ref stream) {
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.
  check(cub::DeviceRadixSort::SortKeys(d_keys_in, d_keys_out, num_items, decomposer_t{}, begin_bit,
                                       end_bit, stream));
}
// example-end radix-sort-keys-decomposer-bits-env

// example-begin radix-sort-keys-decomposer-env
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: d, b, e, a, c, f
void sort_keys_custom(const custom_t* d_keys_in, custom_t* d_keys_out, int num_items,
                      cuda::stream_ref stream) {
  check(cub::DeviceRadixSort::SortKeys(d_keys_in, d_keys_out, num_items, decomposer_t{}, stream));
}
// example-end radix-sort-keys-decomposer-env

// example-begin radix-sort-keys-descending-db-decomposer-bits-env
// A custom_t is {name, day, price}, and decomposer_t returns references to day and price.
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: c, f, a, e, b, d
custom_t* sort_keys_descending_db_custom_bits(custom_t* d_keys, custom_t* d_spare_keys,
                                              int num_items, cuda::stream_ref stream) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.

  check(cub::DeviceRadixSort::SortKeysDescending(keys, num_items, decomposer_t{}, begin_bit,
                                                 end_bit, stream));

  // The sort may end in either buffer.
  return keys.Current();
}
// example-end radix-sort-keys-descending-db-decomposer-bits-env

// example-begin radix-sort-keys-descending-db-decomposer-env
// A custom_t is {name, day, price}, and decomposer_t returns references to day and price.
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: f, c, a, e, b, d
custom_t* sort_keys_descending_db_custom(custom_t* d_keys, custom_t* d_spare_keys, int num_items,
                                         cuda::stream_ref stream) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);

  check(cub::DeviceRadixSort::SortKeysDescending(keys, num_items, decomposer_t{}, stream));

  // The sort may end in either buffer.
  return keys.Current();
}
// example-end radix-sort-keys-descending-db-decomposer-env

// example-begin radix-sort-keys-descending-decomposer-bits-env
// A custom_t is {name, day, price}, and decomposer_t returns references to day and price.
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: c, f, a, e, b, d
void sort_keys_descending_custom_bits(const custom_t* d_keys_in, custom_t* d_keys_out,
                                      int num_items, cuda::stream_ref stream) {
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.
  check(cub::DeviceRadixSort::SortKeysDescending(d_keys_in, d_keys_out, num_items, decomposer_t{},
                                                 begin_bit, end_bit, stream));
}
// example-end radix-sort-keys-descending-decomposer-bits-env

// example-begin radix-sort-keys-descending-decomposer-env
// A custom_t is {name, day, price}, and decomposer_t returns references to day and price.
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: f, c, a, e, b, d
void sort_keys_descending_custom(const custom_t* d_keys_in, custom_t* d_keys_out, int num_items,
                                 cuda::stream_ref stream) {
  check(cub::DeviceRadixSort::SortKeysDescending(d_keys_in, d_keys_out, num_items, decomposer_t{},
                                                 stream));
}
// example-end radix-sort-keys-descending-decomposer-env

// example-begin radix-sort-pairs-db-decomposer-bits-env
// A custom_t is {name, day, price}, and decomposer_t returns references to day and price.
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: b, d, a, e, c, f
// The values 0, 1, 2, 3, 4, 5 become 1, 3, 0, 4, 2, 5.
std::pair<custom_t*, int*> sort_pairs_db_custom_bits(custom_t* d_keys, custom_t* d_spare_keys,
                                                     int* d_values, int* d_spare_values,
                                                     int num_items, cuda::stream_ref stream) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);
  cub::DoubleBuffer<int> values(d_values, d_spare_values);
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.

  check(cub::DeviceRadixSort::SortPairs(keys, values, num_items, decomposer_t{}, begin_bit, end_bit,
                                        stream));

  // The sort may end in either buffer.
  return {keys.Current(), values.Current()};
}
// example-end radix-sort-pairs-db-decomposer-bits-env

// example-begin radix-sort-pairs-db-decomposer-env
// A custom_t is {name, day, price}, and decomposer_t returns references to day and price.
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: d, b, e, a, c, f
// The values 0, 1, 2, 3, 4, 5 become 3, 1, 4, 0, 2, 5.
std::pair<custom_t*, int*> sort_pairs_db_custom(custom_t* d_keys, custom_t* d_spare_keys,
                                                int* d_values, int* d_spare_values, int num_items,
                                                cuda::stream_ref stream) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);
  cub::DoubleBuffer<int> values(d_values, d_spare_values);

  check(cub::DeviceRadixSort::SortPairs(keys, values, num_items, decomposer_t{}, stream));

  // The sort may end in either buffer.
  return {keys.Current(), values.Current()};
}
// example-end radix-sort-pairs-db-decomposer-env

// example-begin radix-sort-pairs-decomposer-bits-env
// A custom_t is {name, day, price}, and decomposer_t returns references to day and price.
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: b, d, a, e, c, f
// The values 0, 1, 2, 3, 4, 5 become 1, 3, 0, 4, 2, 5.
void sort_pairs_custom_bits(const custom_t* d_keys_in, custom_t* d_keys_out, const int* d_values_in,
                            int* d_values_out, int num_items, cuda::stream_ref stream) {
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.
  check(cub::DeviceRadixSort::SortPairs(d_keys_in, d_keys_out, d_values_in, d_values_out, num_items,
                                        decomposer_t{}, begin_bit, end_bit, stream));
}
// example-end radix-sort-pairs-decomposer-bits-env

// example-begin radix-sort-pairs-decomposer-env
// A custom_t is {name, day, price}, and decomposer_t returns references to day and price.
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: d, b, e, a, c, f
// The values 0, 1, 2, 3, 4, 5 become 3, 1, 4, 0, 2, 5.
void sort_pairs_custom(const custom_t* d_keys_in, custom_t* d_keys_out, const int* d_values_in,
                       int* d_values_out, int num_items, cuda::stream_ref stream) {
  check(cub::DeviceRadixSort::SortPairs(d_keys_in, d_keys_out, d_values_in, d_values_out, num_items,
                                        decomposer_t{}, stream));
}
// example-end radix-sort-pairs-decomposer-env

// example-begin radix-sort-pairs-descending-db-decomposer-bits-env
// A custom_t is {name, day, price}, and decomposer_t returns references to day and price.
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: c, f, a, e, b, d
// The values 0, 1, 2, 3, 4, 5 become 2, 5, 0, 4, 1, 3.
std::pair<custom_t*, int*> sort_pairs_descending_db_custom_bits(custom_t* d_keys,
                                                                custom_t* d_spare_keys,
                                                                int* d_values, int* d_spare_values,
                                                                int num_items,
                                                                cuda::stream_ref stream) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);
  cub::DoubleBuffer<int> values(d_values, d_spare_values);
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.

  check(cub::DeviceRadixSort::SortPairsDescending(keys, values, num_items, decomposer_t{},
                                                  begin_bit, end_bit, stream));

  // The sort may end in either buffer.
  return {keys.Current(), values.Current()};
}
// example-end radix-sort-pairs-descending-db-decomposer-bits-env

// example-begin radix-sort-pairs-descending-db-decomposer-env
// A custom_t is {name, day, price}, and decomposer_t returns references to day and price.
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: f, c, a, e, b, d
// The values 0, 1, 2, 3, 4, 5 become 5, 2, 0, 4, 1, 3.
std::pair<custom_t*, int*> sort_pairs_descending_db_custom(custom_t* d_keys, custom_t* d_spare_keys,
                                                           int* d_values, int* d_spare_values,
                                                           int num_items, cuda::stream_ref stream) {
  cub::DoubleBuffer<custom_t> keys(d_keys, d_spare_keys);
  cub::DoubleBuffer<int> values(d_values, d_spare_values);

  check(cub::DeviceRadixSort::SortPairsDescending(keys, values, num_items, decomposer_t{}, stream));

  // The sort may end in either buffer.
  return {keys.Current(), values.Current()};
}
// example-end radix-sort-pairs-descending-db-decomposer-env

// example-begin radix-sort-pairs-descending-decomposer-bits-env
// A custom_t is {name, day, price}, and decomposer_t returns references to day and price.
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: c, f, a, e, b, d
// The values 0, 1, 2, 3, 4, 5 become 2, 5, 0, 4, 1, 3.
void sort_pairs_descending_custom_bits(const custom_t* d_keys_in, custom_t* d_keys_out,
                                       const int* d_values_in, int* d_values_out, int num_items,
                                       cuda::stream_ref stream) {
  constexpr int begin_bit = 32, end_bit = 48;  // Compare the day alone. Ties keep their order.
  check(cub::DeviceRadixSort::SortPairsDescending(d_keys_in, d_keys_out, d_values_in, d_values_out,
                                                  num_items, decomposer_t{}, begin_bit, end_bit,
                                                  stream));
}
// example-end radix-sort-pairs-descending-decomposer-bits-env

// example-begin radix-sort-pairs-descending-decomposer-env
// A custom_t is {name, day, price}, and decomposer_t returns references to day and price.
// Keys in:  {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5},
//           {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}
// Keys out: f, c, a, e, b, d
// The values 0, 1, 2, 3, 4, 5 become 5, 2, 0, 4, 1, 3.
void sort_pairs_descending_custom(const custom_t* d_keys_in, custom_t* d_keys_out,
                                  const int* d_values_in, int* d_values_out, int num_items,
                                  cuda::stream_ref stream) {
  check(cub::DeviceRadixSort::SortPairsDescending(d_keys_in, d_keys_out, d_values_in, d_values_out,
                                                  num_items, decomposer_t{}, stream));
}
// example-end radix-sort-pairs-descending-decomposer-env

bool operator==(const custom_t& a, const custom_t& b) {
  return std::tie(a.name, a.day, a.price) == std::tie(b.name, b.day, b.price);
}

void verify_int_keys(cuda::stream_ref stream) {
  const std::vector<int> ints{40, -7, 13, 0, 25, 13};
  const SortCase<int> ints_up{ints, std::less<>{}, {1, 3, 2, 5, 4, 0}};
  const SortCase<int> ints_down{ints, std::greater<>{}, {0, 4, 2, 5, 3, 1}};

  verify("sort_keys_db", sort_keys_db, ints_up, stream);
  verify("sort_keys_descending_db", sort_keys_descending_db, ints_down, stream);
  verify("sort_keys_descending", sort_keys_descending, ints_down, stream);
  verify("sort_keys", sort_keys, ints_up, stream);
  verify("sort_pairs_descending", sort_pairs_descending, ints_down, stream);
  verify("sort_pairs", sort_pairs, ints_up, stream);
  verify("sort_keys_tuned", sort_keys_tuned, ints_up);

  // Only an input of several tiles reaches the policy's onesweep kernels.
  std::vector<int> many(std::getenv("DOXPROOF_SANITIZER") ? 500 : 5000);
  for (int i = 0; i < int(many.size()); ++i) many[i] = i * 7919 % 100003 - 50000;
  verify("sort_keys_tuned", sort_keys_tuned, SortCase<int>{many, std::less<>{}, {}});
}

void verify_custom_keys(cuda::stream_ref stream) {
  const std::vector<custom_t> keys{{'a', 2, 4.5f},  {'b', 1, 9.0f}, {'c', 3, 0.5f},
                                   {'d', 1, -2.0f}, {'e', 2, 1.5f}, {'f', 3, 7.0f}};
  const SortCase<custom_t> day_down{keys, descending(by_day), {2, 5, 0, 4, 1, 3}};
  const SortCase<custom_t> day_up{keys, by_day, {1, 3, 0, 4, 2, 5}};
  const SortCase<custom_t> whole_down{keys, descending(by_day_and_price), {5, 2, 0, 4, 1, 3}};
  const SortCase<custom_t> whole_up{keys, by_day_and_price, {3, 1, 4, 0, 2, 5}};

  verify("sort_keys_db_custom_bits", sort_keys_db_custom_bits, day_up, stream);
  verify("sort_keys_db_custom", sort_keys_db_custom, whole_up, stream);
  verify("sort_keys_custom_bits", sort_keys_custom_bits, day_up, stream);
  verify("sort_keys_custom", sort_keys_custom, whole_up, stream);
  verify("sort_keys_descending_db_custom_bits", sort_keys_descending_db_custom_bits, day_down,
         stream);
  verify("sort_keys_descending_db_custom", sort_keys_descending_db_custom, whole_down, stream);
  verify("sort_keys_descending_custom_bits", sort_keys_descending_custom_bits, day_down, stream);
  verify("sort_keys_descending_custom", sort_keys_descending_custom, whole_down, stream);
  verify("sort_pairs_db_custom_bits", sort_pairs_db_custom_bits, day_up, stream);
  verify("sort_pairs_db_custom", sort_pairs_db_custom, whole_up, stream);
  verify("sort_pairs_custom_bits", sort_pairs_custom_bits, day_up, stream);
  verify("sort_pairs_custom", sort_pairs_custom, whole_up, stream);
  verify("sort_pairs_descending_db_custom_bits", sort_pairs_descending_db_custom_bits, day_down,
         stream);
  verify("sort_pairs_descending_db_custom", sort_pairs_descending_db_custom, whole_down, stream);
  verify("sort_pairs_descending_custom_bits", sort_pairs_descending_custom_bits, day_down, stream);
  verify("sort_pairs_descending_custom", sort_pairs_descending_custom, whole_down, stream);
}

int main() {
  cudaStream_t stream;
  check(cudaStreamCreate(&stream));
  verify_int_keys(stream);
  verify_custom_keys(stream);
  check(cudaStreamDestroy(stream));
}
