// Checks a radix sort against its snippet's figures and against std::stable_sort.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>
#include <utility>

#include "check.cuh"

// The values of a key-value sort are the keys' positions in the input: 0, 1, 2 and so on.
template <typename Key>
struct SortCase {
  std::vector<Key> keys;
  std::function<bool(Key, Key)> before;
  std::vector<int> figures;  // The sorted values, if a snippet states this case.

  std::vector<int> values() const {
    std::vector<int> positions(keys.size());
    std::iota(positions.begin(), positions.end(), 0);
    return positions;
  }

  std::vector<int> sorted_values() const {
    std::vector<int> order = values();
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return before(keys[a], keys[b]); });
    if (!figures.empty()) expect_equal("reference against figures", order, figures);
    return order;
  }

  void expect_keys(const std::string& name, const std::vector<Key>& got) const {
    const std::vector<int> order = sorted_values();
    for (size_t i = 0; i < order.size(); ++i) {
      expect(got[i] == keys[order[i]], name + ": wrong key at " + std::to_string(i));
    }
    std::cout << name << ": " << order.size() << " keys in order\n";
  }

  void expect_pairs(const std::string& name, const std::vector<Key>& got_keys,
                    const std::vector<int>& got_values) const {
    expect_equal(name + " values", got_values, sorted_values());
    expect_keys(name, got_keys);
  }
};

// Orders for the programs' custom_t. Each defines its own, since the type is a snippet too.
inline const auto by_day = [](auto a, auto b) { return a.day < b.day; };
inline const auto by_price = [](auto a, auto b) { return a.price < b.price; };
inline const auto by_day_and_price = [](auto a, auto b) {
  return std::tie(a.day, a.price) < std::tie(b.day, b.price);
};

template <typename Order>
auto descending(Order before) {
  return [=](auto a, auto b) { return before(b, a); };
}

// The input and the spare half of a device-wide sort.
template <typename T>
struct Buffers {
  explicit Buffers(const std::vector<T>& items) : in(items), out(std::vector<T>(items.size())) {}

  std::vector<T> read(const T* current) const {
    expect(current == in.data() || current == out.data(), "the result is in neither buffer");
    return current == in.data() ? in.read() : out.read();
  }

  DeviceArray<T> in, out;
};

// One overload for each form of device-wide sort. Env is nothing, or a stream.
template <typename Key, typename... Env>
void verify(const std::string& name, void (*sort)(const Key*, Key*, int, Env...),
            const SortCase<Key>& input, Env... env) {
  Buffers<Key> keys(input.keys);
  sort(keys.in.data(), keys.out.data(), input.keys.size(), env...);
  input.expect_keys(name, keys.out.read());
}

template <typename Key, typename... Env>
void verify(const std::string& name, void (*sort)(const Key*, Key*, const int*, int*, int, Env...),
            const SortCase<Key>& input, Env... env) {
  Buffers<Key> keys(input.keys);
  Buffers<int> values(input.values());
  sort(keys.in.data(), keys.out.data(), values.in.data(), values.out.data(), input.keys.size(),
       env...);
  input.expect_pairs(name, keys.out.read(), values.out.read());
}

template <typename Key, typename... Env>
void verify(const std::string& name, Key* (*sort)(Key*, Key*, int, Env...),
            const SortCase<Key>& input, Env... env) {
  Buffers<Key> keys(input.keys);
  const Key* d_sorted = sort(keys.in.data(), keys.out.data(), input.keys.size(), env...);
  input.expect_keys(name, keys.read(d_sorted));
}

template <typename Key, typename... Env>
void verify(const std::string& name,
            std::pair<Key*, int*> (*sort)(Key*, Key*, int*, int*, int, Env...),
            const SortCase<Key>& input, Env... env) {
  Buffers<Key> keys(input.keys);
  Buffers<int> values(input.values());
  const auto [d_keys, d_values] = sort(keys.in.data(), keys.out.data(), values.in.data(),
                                       values.out.data(), input.keys.size(), env...);
  input.expect_pairs(name, keys.read(d_keys), values.read(d_values));
}
