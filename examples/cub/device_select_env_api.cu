// The snippets of cub::DeviceSelect's overloads that take an environment.
#include <algorithm>

#include <cub/device/device_select.cuh>
#include <cuda/execution>
#include <cuda/stream>

#include "check.cuh"

struct IsEven {
  __host__ __device__ bool operator()(int x) const { return x % 2 == 0; }
};

// Takes items as equal when they differ only in their last digit.
struct SameTens {
  __host__ __device__ bool operator()(int a, int b) const { return a / 10 == b / 10; }
};

// example-begin select-if-policy-selector
struct SmallTiles {
  __host__ __device__ constexpr cub::SelectPolicy operator()(cuda::compute_capability cc) const {
    cub::SelectPolicy policy{};
    policy.algorithm = cub::SelectAlgorithm::lookback;
    policy.lookback.threads_per_block = 128;
    policy.lookback.items_per_thread = cc >= cuda::compute_capability{9, 0} ? 7 : 5;
    policy.lookback.load_algorithm = cub::BLOCK_LOAD_WARP_TRANSPOSE;
    policy.lookback.load_modifier = cub::LOAD_DEFAULT;
    policy.lookback.scan_algorithm = cub::BLOCK_SCAN_WARP_SCANS;
    policy.lookback.lookback_delay = {cub::LookbackDelayAlgorithm::fixed_delay, 350, 450};
    return policy;
  }
};
// example-end select-if-policy-selector

// example-begin select-if-tuning
// d_in:               12, 12, 17, 30, 30, 35, 12, 41
// d_out:              12, 12, 30, 30, 12
// d_num_selected_out: 5
void tuned_select_if(const int* d_in, int* d_out, int* d_num_selected_out, int num_items) {
  const auto env = cuda::execution::tune(SmallTiles{});
  // IsEven{}(x) is x % 2 == 0.
  check(cub::DeviceSelect::If(d_in, d_out, d_num_selected_out, num_items, IsEven{}, env));
}
// example-end select-if-tuning

// example-begin select-flagged-env
// d_in:               12, 12, 17, 30, 30, 35, 12, 41
// d_flags:            1, 0, 0, 1, 0, 1, 1, 0
// d_out:              12, 30, 35, 12
// d_num_selected_out: 4
void select_flagged(const int* d_in, const int* d_flags, int* d_out, int* d_num_selected_out,
                    int num_items, cuda::stream_ref stream) {
  check(cub::DeviceSelect::Flagged(d_in, d_flags, d_out, d_num_selected_out, num_items, stream));
}
// example-end select-flagged-env

// example-begin select-flagged-inplace-env
// d_data before:      12, 12, 17, 30, 30, 35, 12, 41
// d_flags:            1, 0, 0, 1, 0, 1, 1, 0
// d_data after:       12, 30, 35, 12, ...
// d_num_selected_out: 4
void select_flagged_in_place(int* d_data, const int* d_flags, int* d_num_selected_out,
                             int num_items, cuda::stream_ref stream) {
  check(cub::DeviceSelect::Flagged(d_data, d_flags, d_num_selected_out, num_items, stream));
}
// example-end select-flagged-inplace-env

// example-begin select-if-env
// d_in:               12, 12, 17, 30, 30, 35, 12, 41
// d_out:              12, 12, 30, 30, 12
// d_num_selected_out: 5
void select_if(const int* d_in, int* d_out, int* d_num_selected_out, int num_items,
               cuda::stream_ref stream) {
  // IsEven{}(x) is x % 2 == 0.
  check(cub::DeviceSelect::If(d_in, d_out, d_num_selected_out, num_items, IsEven{}, stream));
}
// example-end select-if-env

// example-begin select-if-inplace-env
// d_data before:      12, 12, 17, 30, 30, 35, 12, 41
// d_data after:       12, 12, 30, 30, 12, ...
// d_num_selected_out: 5
void select_if_in_place(int* d_data, int* d_num_selected_out, int num_items,
                        cuda::stream_ref stream) {
  // IsEven{}(x) is x % 2 == 0.
  check(cub::DeviceSelect::If(d_data, d_num_selected_out, num_items, IsEven{}, stream));
}
// example-end select-if-inplace-env

// example-begin select-flaggedif-env
// d_in:               12, 12, 17, 30, 30, 35, 12, 41
// d_flags:            3, 8, 6, 1, 5, 2, 9, 4
// d_out:              12, 17, 35, 41
// d_num_selected_out: 4
void select_flagged_if(const int* d_in, const int* d_flags, int* d_out, int* d_num_selected_out,
                       int num_items, cuda::stream_ref stream) {
  // IsEven{}(x) is x % 2 == 0.
  check(cub::DeviceSelect::FlaggedIf(d_in, d_flags, d_out, d_num_selected_out, num_items, IsEven{},
                                     stream));
}
// example-end select-flaggedif-env

// example-begin select-flaggedif-inplace-env
// d_data before:      12, 12, 17, 30, 30, 35, 12, 41
// d_flags:            3, 8, 6, 1, 5, 2, 9, 4
// d_data after:       12, 17, 35, 41, ...
// d_num_selected_out: 4
void select_flagged_if_in_place(int* d_data, const int* d_flags, int* d_num_selected_out,
                                int num_items, cuda::stream_ref stream) {
  // IsEven{}(x) is x % 2 == 0.
  check(cub::DeviceSelect::FlaggedIf(d_data, d_flags, d_num_selected_out, num_items, IsEven{},
                                     stream));
}
// example-end select-flaggedif-inplace-env

// example-begin select-unique-env
// d_in:               12, 12, 17, 30, 30, 35, 12, 41
// d_out:              12, 17, 30, 35, 12, 41
// d_num_selected_out: 6
void select_unique(const int* d_in, int* d_out, int* d_num_selected_out, int num_items,
                   cuda::stream_ref stream) {
  check(cub::DeviceSelect::Unique(d_in, d_out, d_num_selected_out, num_items, stream));
}
// example-end select-unique-env

// example-begin select-unique-inplace-env
// d_data before:      12, 12, 17, 30, 30, 35, 12, 41
// d_data after:       12, 17, 30, 35, 12, 41, ...
// d_num_selected_out: 6
void select_unique_in_place(int* d_data, int* d_num_selected_out, int num_items,
                            cuda::stream_ref stream) {
  check(cub::DeviceSelect::Unique(d_data, d_num_selected_out, num_items, stream));
}
// example-end select-unique-inplace-env

// example-begin select-unique-eqop-env
// d_in:               12, 12, 17, 30, 30, 35, 12, 41
// d_out:              12, 30, 12, 41
// d_num_selected_out: 4
void select_unique_tens(const int* d_in, int* d_out, int* d_num_selected_out, int num_items,
                        cuda::stream_ref stream) {
  // SameTens{}(a, b) is a / 10 == b / 10.
  check(cub::DeviceSelect::Unique(d_in, d_out, d_num_selected_out, num_items, SameTens{}, stream));
}
// example-end select-unique-eqop-env

// example-begin select-unique-inplace-eqop-env
// d_data before:      12, 12, 17, 30, 30, 35, 12, 41
// d_data after:       12, 30, 12, 41, ...
// d_num_selected_out: 4
void select_unique_tens_in_place(int* d_data, int* d_num_selected_out, int num_items,
                                 cuda::stream_ref stream) {
  // SameTens{}(a, b) is a / 10 == b / 10.
  check(cub::DeviceSelect::Unique(d_data, d_num_selected_out, num_items, SameTens{}, stream));
}
// example-end select-unique-inplace-eqop-env

// example-begin unique-by-key-policy-selector
struct SmallByKeyTiles {
  __host__ __device__ constexpr cub::UniqueByKeyPolicy operator()(
      cuda::compute_capability cc) const {
    cub::UniqueByKeyPolicy policy{};
    policy.threads_per_block = 128;
    policy.items_per_thread = cc >= cuda::compute_capability{9, 0} ? 7 : 5;
    policy.load_algorithm = cub::BLOCK_LOAD_WARP_TRANSPOSE;
    policy.load_modifier = cub::LOAD_DEFAULT;
    policy.scan_algorithm = cub::BLOCK_SCAN_WARP_SCANS;
    policy.lookback_delay = {cub::LookbackDelayAlgorithm::fixed_delay, 350, 450};
    return policy;
  }
};
// example-end unique-by-key-policy-selector

// example-begin unique-by-key-tuning
// d_keys_in:          7, 7, 3, 3, 3, 7, 5
// d_values_in:        1, 2, 3, 4, 5, 6, 7
// d_keys_out:         7, 3, 7, 5
// d_values_out:       1, 3, 6, 7
// d_num_selected_out: 4
void tuned_unique_by_key(const int* d_keys_in, const int* d_values_in, int* d_keys_out,
                         int* d_values_out, int* d_num_selected_out, int num_items) {
  const auto env = cuda::execution::tune(SmallByKeyTiles{});
  check(cub::DeviceSelect::UniqueByKey(d_keys_in, d_values_in, d_keys_out, d_values_out,
                                       d_num_selected_out, num_items, env));
}
// example-end unique-by-key-tuning

// example-begin select-uniquebykey-env
// d_keys_in:          7, 7, 3, 3, 3, 7, 5
// d_values_in:        1, 2, 3, 4, 5, 6, 7
// d_keys_out:         7, 3, 7, 5
// d_values_out:       1, 3, 6, 7
// d_num_selected_out: 4
void unique_by_key_with_operator(const int* d_keys_in, const int* d_values_in, int* d_keys_out,
                                 int* d_values_out, int* d_num_selected_out, int num_items,
                                 cuda::stream_ref stream) {
  check(cub::DeviceSelect::UniqueByKey(d_keys_in, d_values_in, d_keys_out, d_values_out,
                                       d_num_selected_out, num_items, cuda::std::equal_to<>{},
                                       stream));
}
// example-end select-uniquebykey-env

// example-begin select-uniquebykey-default-eq-env
// d_keys_in:          7, 7, 3, 3, 3, 7, 5
// d_values_in:        1, 2, 3, 4, 5, 6, 7
// d_keys_out:         7, 3, 7, 5
// d_values_out:       1, 3, 6, 7
// d_num_selected_out: 4
void unique_by_key(const int* d_keys_in, const int* d_values_in, int* d_keys_out, int* d_values_out,
                   int* d_num_selected_out, int num_items, cuda::stream_ref stream) {
  check(cub::DeviceSelect::UniqueByKey(d_keys_in, d_values_in, d_keys_out, d_values_out,
                                       d_num_selected_out, num_items, stream));
}
// example-end select-uniquebykey-default-eq-env

using Ints = std::vector<int>;

// The inputs that the snippets state.
const Ints kItems{12, 12, 17, 30, 30, 35, 12, 41};
const Ints kFlags{1, 0, 0, 1, 0, 1, 1, 0};
const Ints kCounts{3, 8, 6, 1, 5, 2, 9, 4};

bool is_set(int flag) {
  return flag != 0;
}

bool is_even(int flag) {
  return flag % 2 == 0;
}

Ints flagged(const Ints& items, const Ints& flags, bool (*keeps)(int)) {
  Ints kept;
  for (size_t i = 0; i < items.size(); ++i) {
    if (keeps(flags[i])) kept.push_back(items[i]);
  }
  return kept;
}

// Items are in one run if they give the same quotient.
Ints first_of_runs(Ints items, int divisor) {
  const auto same = [=](int a, int b) { return a / divisor == b / divisor; };
  items.erase(std::unique(items.begin(), items.end(), same), items.end());
  return items;
}

// The memory of one selection.
struct Selection {
  explicit Selection(const Ints& items) : in(items), out(Ints(items.size())), count(Ints(1)) {}

  Ints selected(const DeviceArray<int>& from) const {
    Ints items = from.read();
    const size_t size = count.read()[0];
    expect(size <= items.size(), "more items were selected than given");
    items.resize(size);
    return items;
  }

  DeviceArray<int> in, out, count;
};

// One overload for each form of selection: copying or in place, without flags or with.
template <typename... Env>
Ints run(void (*select)(const int*, int*, int*, int, Env...), const Ints& items, Env... env) {
  Selection d(items);
  select(d.in.data(), d.out.data(), d.count.data(), items.size(), env...);
  return d.selected(d.out);
}

template <typename... Env>
Ints run(void (*select)(int*, int*, int, Env...), const Ints& items, Env... env) {
  Selection d(items);
  select(d.in.data(), d.count.data(), items.size(), env...);
  return d.selected(d.in);
}

template <typename... Env>
Ints run(void (*select)(const int*, const int*, int*, int*, int, Env...), const Ints& items,
         const Ints& flags, Env... env) {
  Selection d(items);
  DeviceArray<int> d_flags(flags);
  select(d.in.data(), d_flags.data(), d.out.data(), d.count.data(), items.size(), env...);
  return d.selected(d.out);
}

template <typename... Env>
Ints run(void (*select)(int*, const int*, int*, int, Env...), const Ints& items, const Ints& flags,
         Env... env) {
  Selection d(items);
  DeviceArray<int> d_flags(flags);
  select(d.in.data(), d_flags.data(), d.count.data(), items.size(), env...);
  return d.selected(d.in);
}

void verify(const std::string& name, const Ints& got, const Ints& reference, const Ints& figures) {
  expect_equal(name, got, reference);
  expect_equal(name + " figures", got, figures);
  std::cout << name << ": " << got.size() << " items selected\n";
}

// Returns the keys and values that were selected, once they have matched a host loop's.
template <typename Unique, typename... Env>
std::vector<Ints> checked_by_key(const std::string& name, Unique unique, const Ints& keys,
                                 const Ints& values, Env... env) {
  Selection k(keys), v(values);
  unique(k.in.data(), v.in.data(), k.out.data(), v.out.data(), k.count.data(), keys.size(), env...);

  Ints starts_run(keys.size(), 1);
  for (size_t i = 1; i < keys.size(); ++i) starts_run[i] = keys[i] != keys[i - 1];
  const std::vector<Ints> got{k.selected(k.out), k.selected(v.out)};
  expect_equal(name + " keys", got[0], flagged(keys, starts_run, is_set));
  expect_equal(name + " values", got[1], flagged(values, starts_run, is_set));
  std::cout << name << ": " << got[0].size() << " pairs selected\n";
  return got;
}

template <typename Unique, typename... Env>
void verify_by_key(const std::string& name, Unique unique, Env... env) {
  const auto got =
      checked_by_key(name, unique, {7, 7, 3, 3, 3, 7, 5}, {1, 2, 3, 4, 5, 6, 7}, env...);
  expect_equal(name + " key figures", got[0], {7, 3, 7, 5});
  expect_equal(name + " value figures", got[1], {1, 3, 6, 7});
}

void verify_selections(cuda::stream_ref stream) {
  verify("tuned_select_if", run(tuned_select_if, kItems), flagged(kItems, kItems, is_even),
         {12, 12, 30, 30, 12});
  verify("select_flagged", run(select_flagged, kItems, kFlags, stream),
         flagged(kItems, kFlags, is_set), {12, 30, 35, 12});
  verify("select_flagged_in_place", run(select_flagged_in_place, kItems, kFlags, stream),
         flagged(kItems, kFlags, is_set), {12, 30, 35, 12});
  verify("select_if", run(select_if, kItems, stream), flagged(kItems, kItems, is_even),
         {12, 12, 30, 30, 12});
  verify("select_if_in_place", run(select_if_in_place, kItems, stream),
         flagged(kItems, kItems, is_even), {12, 12, 30, 30, 12});
  verify("select_flagged_if", run(select_flagged_if, kItems, kCounts, stream),
         flagged(kItems, kCounts, is_even), {12, 17, 35, 41});
  verify("select_flagged_if_in_place", run(select_flagged_if_in_place, kItems, kCounts, stream),
         flagged(kItems, kCounts, is_even), {12, 17, 35, 41});
  verify("select_unique", run(select_unique, kItems, stream), first_of_runs(kItems, 1),
         {12, 17, 30, 35, 12, 41});
  verify("select_unique_in_place", run(select_unique_in_place, kItems, stream),
         first_of_runs(kItems, 1), {12, 17, 30, 35, 12, 41});
  verify("select_unique_tens", run(select_unique_tens, kItems, stream), first_of_runs(kItems, 10),
         {12, 30, 12, 41});
  verify("select_unique_tens_in_place", run(select_unique_tens_in_place, kItems, stream),
         first_of_runs(kItems, 10), {12, 30, 12, 41});
}

void verify_tuning_over_several_tiles() {
  Ints keys, values;
  for (int i = 0; i < 3000; ++i) {
    keys.push_back(i / 11 % 5);
    values.push_back(i * 37 % 101);
  }
  expect_equal("tuned_select_if", run(tuned_select_if, values), flagged(values, values, is_even));
  checked_by_key("tuned_unique_by_key", tuned_unique_by_key, keys, values);
}

int main() {
  cudaStream_t stream;
  check(cudaStreamCreate(&stream));
  verify_selections(stream);
  verify_by_key("tuned_unique_by_key", tuned_unique_by_key);
  verify_by_key("unique_by_key_with_operator", unique_by_key_with_operator, stream);
  verify_by_key("unique_by_key", unique_by_key, stream);
  verify_tuning_over_several_tiles();
  check(cudaStreamDestroy(stream));
}
