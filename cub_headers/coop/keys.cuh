//! @file
//! The order of numeric keys, which the sorts share.

#pragma once

#include <cub/util_type.cuh>
#include <cuda/std/bit>
#include <cuda/std/limits>

namespace coop::detail {

// No key sorts after this one. The sorts are stable, so it also stays behind a key that equals it.
template <class Key, bool Descending>
__device__ __forceinline__ Key last_key() {
  using Traits = cub::Traits<Key>;
  using Bits = typename Traits::UnsignedBits;
  constexpr int ones = cuda::std::is_same_v<Key, bool> ? 1 : -1;
  const Bits last = Traits::TwiddleOut(static_cast<Bits>(Descending ? 0 : ones));
  return cuda::std::bit_cast<Key>(last);
}

// A float's sign and magnitude as one integer, which orders as in a radix sort: both zeros are
// equal, and a NaN lies beyond the infinity of its sign. They subtract, because compilers turn a
// mask into a floating-point absolute value, which leaves a NaN's sign as it is.
__device__ __forceinline__ int ordinal(float key) {
  const int bits = __float_as_int(key);
  return bits < 0 ? cuda::std::numeric_limits<int>::min() - bits : bits;
}

__device__ __forceinline__ long long ordinal(double key) {
  const long long bits = __double_as_longlong(key);
  return bits < 0 ? cuda::std::numeric_limits<long long>::min() - bits : bits;
}

template <class Key>
inline constexpr bool is_float16 = cuda::is_floating_point_v<Key> && sizeof(Key) == 2;

template <class Key, cuda::std::enable_if_t<is_float16<Key>, int> = 0>
__device__ __forceinline__ int ordinal(Key key) {
  const int bits = cuda::std::bit_cast<short>(key);
  return bits < 0 ? cuda::std::numeric_limits<short>::min() - bits : bits;
}

}  // namespace coop::detail
