// The snippets of cub::BlockRadixSort that sort a user-defined key through a decomposer.
//
// An include takes the first line that contains its marker, so a snippet whose name is the start of
// another's must come first.
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_store.cuh>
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
// Thread 0 starts with {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5}.
// Thread 1 starts with {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}.
// Thread 0 ends with keys d, b, e.
// Thread 1 ends with keys a, c, f.
__global__ void sort_keys(custom_t* d_keys) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 3>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[3];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);

  BlockRadixSort(temp_storage).Sort(keys, decomposer_t{});

  cub::StoreDirectBlocked(threadIdx.x, d_keys, keys);
}
// example-end keys

// example-begin keys-bits
// Thread 0 starts with {'a', 1, 9.0}.
// Thread 1 starts with {'b', 2, 4.5}.
// Thread 0 ends with key b.
// Thread 1 ends with key a.
__global__ void sort_keys_bits(custom_t* d_keys) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 1>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[1];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);

  constexpr int begin_bit = 0, end_bit = 32;  // Compare the price alone.
  BlockRadixSort(temp_storage).Sort(keys, decomposer_t{}, begin_bit, end_bit);

  cub::StoreDirectBlocked(threadIdx.x, d_keys, keys);
}
// example-end keys-bits

// example-begin keys-descending
// Thread 0 starts with {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5}.
// Thread 1 starts with {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}.
// Thread 0 ends with keys f, c, a.
// Thread 1 ends with keys e, b, d.
__global__ void sort_keys_descending(custom_t* d_keys) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 3>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[3];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);

  BlockRadixSort(temp_storage).SortDescending(keys, decomposer_t{});

  cub::StoreDirectBlocked(threadIdx.x, d_keys, keys);
}
// example-end keys-descending

// example-begin keys-descending-bits
// Thread 0 starts with {'a', 2, 4.5}.
// Thread 1 starts with {'b', 1, 9.0}.
// Thread 0 ends with key b.
// Thread 1 ends with key a.
__global__ void sort_keys_descending_bits(custom_t* d_keys) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 1>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[1];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);

  constexpr int begin_bit = 0, end_bit = 32;  // Compare the price alone.
  BlockRadixSort(temp_storage).SortDescending(keys, decomposer_t{}, begin_bit, end_bit);

  cub::StoreDirectBlocked(threadIdx.x, d_keys, keys);
}
// example-end keys-descending-bits

// example-begin keys-striped
// Thread 0 starts with {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5}.
// Thread 1 starts with {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}.
// Thread 0 ends with keys d, e, c.
// Thread 1 ends with keys b, a, f.
__global__ void sort_keys_striped(custom_t* d_keys) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 3>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[3];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);

  BlockRadixSort(temp_storage).SortBlockedToStriped(keys, decomposer_t{});

  cub::StoreDirectStriped<2>(threadIdx.x, d_keys, keys);
}
// example-end keys-striped

// example-begin keys-striped-bits
// Thread 0 starts with {'a', 2, 4.5}, {'b', 1, 9.0}.
// Thread 1 starts with {'c', 3, 0.5}, {'d', 1, -2.0}.
// Thread 0 ends with keys d, a.
// Thread 1 ends with keys c, b.
__global__ void sort_keys_striped_bits(custom_t* d_keys) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 2>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[2];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);

  constexpr int begin_bit = 0, end_bit = 32;  // Compare the price alone.
  BlockRadixSort(temp_storage).SortBlockedToStriped(keys, decomposer_t{}, begin_bit, end_bit);

  cub::StoreDirectStriped<2>(threadIdx.x, d_keys, keys);
}
// example-end keys-striped-bits

// example-begin keys-striped-descending
// Thread 0 starts with {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5}.
// Thread 1 starts with {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0}.
// Thread 0 ends with keys f, a, b.
// Thread 1 ends with keys c, e, d.
__global__ void sort_keys_striped_descending(custom_t* d_keys) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 3>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[3];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);

  BlockRadixSort(temp_storage).SortDescendingBlockedToStriped(keys, decomposer_t{});

  cub::StoreDirectStriped<2>(threadIdx.x, d_keys, keys);
}
// example-end keys-striped-descending

// example-begin keys-striped-descending-bits
// Thread 0 starts with {'a', 2, 4.5}, {'b', 1, 9.0}.
// Thread 1 starts with {'c', 3, 0.5}, {'d', 1, -2.0}.
// Thread 0 ends with keys b, c.
// Thread 1 ends with keys a, d.
__global__ void sort_keys_striped_descending_bits(custom_t* d_keys) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 2>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[2];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);

  constexpr int begin_bit = 0, end_bit = 32;  // Compare the price alone.
  BlockRadixSort(temp_storage)
      .SortDescendingBlockedToStriped(keys, decomposer_t{}, begin_bit, end_bit);

  cub::StoreDirectStriped<2>(threadIdx.x, d_keys, keys);
}
// example-end keys-striped-descending-bits

// example-begin pairs
// Thread 0 starts with {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5} and values 0, 1, 2.
// Thread 1 starts with {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0} and values 3, 4, 5.
// Thread 0 ends with keys d, b, e and values 3, 1, 4.
// Thread 1 ends with keys a, c, f and values 0, 2, 5.
__global__ void sort_pairs(custom_t* d_keys, int* d_values) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 3, int>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[3];
  int values[3];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);
  cub::LoadDirectBlocked(threadIdx.x, d_values, values);

  BlockRadixSort(temp_storage).Sort(keys, values, decomposer_t{});

  cub::StoreDirectBlocked(threadIdx.x, d_keys, keys);
  cub::StoreDirectBlocked(threadIdx.x, d_values, values);
}
// example-end pairs

// example-begin pairs-bits
// Thread 0 starts with {'a', 1, 9.0} and value 0.
// Thread 1 starts with {'b', 2, 4.5} and value 1.
// Thread 0 ends with key b and value 1.
// Thread 1 ends with key a and value 0.
__global__ void sort_pairs_bits(custom_t* d_keys, int* d_values) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 1, int>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[1];
  int values[1];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);
  cub::LoadDirectBlocked(threadIdx.x, d_values, values);

  constexpr int begin_bit = 0, end_bit = 32;  // Compare the price alone.
  BlockRadixSort(temp_storage).Sort(keys, values, decomposer_t{}, begin_bit, end_bit);

  cub::StoreDirectBlocked(threadIdx.x, d_keys, keys);
  cub::StoreDirectBlocked(threadIdx.x, d_values, values);
}
// example-end pairs-bits

// example-begin pairs-descending
// Thread 0 starts with {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5} and values 0, 1, 2.
// Thread 1 starts with {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0} and values 3, 4, 5.
// Thread 0 ends with keys f, c, a and values 5, 2, 0.
// Thread 1 ends with keys e, b, d and values 4, 1, 3.
__global__ void sort_pairs_descending(custom_t* d_keys, int* d_values) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 3, int>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[3];
  int values[3];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);
  cub::LoadDirectBlocked(threadIdx.x, d_values, values);

  BlockRadixSort(temp_storage).SortDescending(keys, values, decomposer_t{});

  cub::StoreDirectBlocked(threadIdx.x, d_keys, keys);
  cub::StoreDirectBlocked(threadIdx.x, d_values, values);
}
// example-end pairs-descending

// example-begin pairs-descending-bits
// Thread 0 starts with {'a', 2, 4.5} and value 0.
// Thread 1 starts with {'b', 1, 9.0} and value 1.
// Thread 0 ends with key b and value 1.
// Thread 1 ends with key a and value 0.
__global__ void sort_pairs_descending_bits(custom_t* d_keys, int* d_values) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 1, int>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[1];
  int values[1];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);
  cub::LoadDirectBlocked(threadIdx.x, d_values, values);

  constexpr int begin_bit = 0, end_bit = 32;  // Compare the price alone.
  BlockRadixSort(temp_storage).SortDescending(keys, values, decomposer_t{}, begin_bit, end_bit);

  cub::StoreDirectBlocked(threadIdx.x, d_keys, keys);
  cub::StoreDirectBlocked(threadIdx.x, d_values, values);
}
// example-end pairs-descending-bits

// example-begin pairs-striped
// Thread 0 starts with {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5} and values 0, 1, 2.
// Thread 1 starts with {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0} and values 3, 4, 5.
// Thread 0 ends with keys d, e, c and values 3, 4, 2.
// Thread 1 ends with keys b, a, f and values 1, 0, 5.
__global__ void sort_pairs_striped(custom_t* d_keys, int* d_values) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 3, int>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[3];
  int values[3];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);
  cub::LoadDirectBlocked(threadIdx.x, d_values, values);

  BlockRadixSort(temp_storage).SortBlockedToStriped(keys, values, decomposer_t{});

  cub::StoreDirectStriped<2>(threadIdx.x, d_keys, keys);
  cub::StoreDirectStriped<2>(threadIdx.x, d_values, values);
}
// example-end pairs-striped

// example-begin pairs-striped-bits
// Thread 0 starts with {'a', 2, 4.5}, {'b', 1, 9.0} and values 0, 1.
// Thread 1 starts with {'c', 3, 0.5}, {'d', 1, -2.0} and values 2, 3.
// Thread 0 ends with keys d, a and values 3, 0.
// Thread 1 ends with keys c, b and values 2, 1.
__global__ void sort_pairs_striped_bits(custom_t* d_keys, int* d_values) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 2, int>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[2];
  int values[2];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);
  cub::LoadDirectBlocked(threadIdx.x, d_values, values);

  constexpr int begin_bit = 0, end_bit = 32;  // Compare the price alone.
  BlockRadixSort(temp_storage)
      .SortBlockedToStriped(keys, values, decomposer_t{}, begin_bit, end_bit);

  cub::StoreDirectStriped<2>(threadIdx.x, d_keys, keys);
  cub::StoreDirectStriped<2>(threadIdx.x, d_values, values);
}
// example-end pairs-striped-bits

// example-begin pairs-striped-descending
// Thread 0 starts with {'a', 2, 4.5}, {'b', 1, 9.0}, {'c', 3, 0.5} and values 0, 1, 2.
// Thread 1 starts with {'d', 1, -2.0}, {'e', 2, 1.5}, {'f', 3, 7.0} and values 3, 4, 5.
// Thread 0 ends with keys f, a, b and values 5, 0, 1.
// Thread 1 ends with keys c, e, d and values 2, 4, 3.
__global__ void sort_pairs_striped_descending(custom_t* d_keys, int* d_values) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 3, int>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[3];
  int values[3];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);
  cub::LoadDirectBlocked(threadIdx.x, d_values, values);

  BlockRadixSort(temp_storage).SortDescendingBlockedToStriped(keys, values, decomposer_t{});

  cub::StoreDirectStriped<2>(threadIdx.x, d_keys, keys);
  cub::StoreDirectStriped<2>(threadIdx.x, d_values, values);
}
// example-end pairs-striped-descending

// example-begin pairs-striped-descending-bits
// Thread 0 starts with {'a', 2, 4.5}, {'b', 1, 9.0} and values 0, 1.
// Thread 1 starts with {'c', 3, 0.5}, {'d', 1, -2.0} and values 2, 3.
// Thread 0 ends with keys b, c and values 1, 2.
// Thread 1 ends with keys a, d and values 0, 3.
__global__ void sort_pairs_striped_descending_bits(custom_t* d_keys, int* d_values) {
  using BlockRadixSort = cub::BlockRadixSort<custom_t, 2, 2, int>;
  __shared__ BlockRadixSort::TempStorage temp_storage;

  custom_t keys[2];
  int values[2];
  cub::LoadDirectBlocked(threadIdx.x, d_keys, keys);
  cub::LoadDirectBlocked(threadIdx.x, d_values, values);

  constexpr int begin_bit = 0, end_bit = 32;  // Compare the price alone.
  BlockRadixSort(temp_storage)
      .SortDescendingBlockedToStriped(keys, values, decomposer_t{}, begin_bit, end_bit);

  cub::StoreDirectStriped<2>(threadIdx.x, d_keys, keys);
  cub::StoreDirectStriped<2>(threadIdx.x, d_values, values);
}
// example-end pairs-striped-descending-bits

bool operator==(const custom_t& a, const custom_t& b) {
  return std::tie(a.name, a.day, a.price) == std::tie(b.name, b.day, b.price);
}

void verify(const std::string& name, void (*kernel)(custom_t*), const SortCase<custom_t>& input) {
  DeviceArray<custom_t> d_keys(input.keys);
  kernel<<<1, 2>>>(d_keys.data());
  input.expect_keys(name, d_keys.read());
}

void verify(const std::string& name, void (*kernel)(custom_t*, int*),
            const SortCase<custom_t>& input) {
  DeviceArray<custom_t> d_keys(input.keys);
  DeviceArray<int> d_values(input.values());
  kernel<<<1, 2>>>(d_keys.data(), d_values.data());
  input.expect_pairs(name, d_keys.read(), d_values.read());
}

int main() {
  const std::vector<custom_t> six{{'a', 2, 4.5f},  {'b', 1, 9.0f}, {'c', 3, 0.5f},
                                  {'d', 1, -2.0f}, {'e', 2, 1.5f}, {'f', 3, 7.0f}};
  const std::vector<custom_t> four(six.begin(), six.begin() + 4);
  const SortCase<custom_t> four_down{four, descending(by_price), {1, 0, 2, 3}};
  const SortCase<custom_t> four_up{four, by_price, {3, 2, 0, 1}};
  const SortCase<custom_t> six_down{six, descending(by_day_and_price), {5, 2, 0, 4, 1, 3}};
  const SortCase<custom_t> six_up{six, by_day_and_price, {3, 1, 4, 0, 2, 5}};
  const SortCase<custom_t> two_down{{{'a', 2, 4.5f}, {'b', 1, 9.0f}}, descending(by_price), {1, 0}};
  const SortCase<custom_t> two_up{{{'a', 1, 9.0f}, {'b', 2, 4.5f}}, by_price, {1, 0}};

  verify("sort_keys", sort_keys, six_up);
  verify("sort_keys_bits", sort_keys_bits, two_up);
  verify("sort_keys_descending", sort_keys_descending, six_down);
  verify("sort_keys_descending_bits", sort_keys_descending_bits, two_down);
  verify("sort_keys_striped", sort_keys_striped, six_up);
  verify("sort_keys_striped_bits", sort_keys_striped_bits, four_up);
  verify("sort_keys_striped_descending", sort_keys_striped_descending, six_down);
  verify("sort_keys_striped_descending_bits", sort_keys_striped_descending_bits, four_down);
  verify("sort_pairs", sort_pairs, six_up);
  verify("sort_pairs_bits", sort_pairs_bits, two_up);
  verify("sort_pairs_descending", sort_pairs_descending, six_down);
  verify("sort_pairs_descending_bits", sort_pairs_descending_bits, two_down);
  verify("sort_pairs_striped", sort_pairs_striped, six_up);
  verify("sort_pairs_striped_bits", sort_pairs_striped_bits, four_up);
  verify("sort_pairs_striped_descending", sort_pairs_striped_descending, six_down);
  verify("sort_pairs_striped_descending_bits", sort_pairs_striped_descending_bits, four_down);
}
