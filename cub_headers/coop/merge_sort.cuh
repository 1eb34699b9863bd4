//! @file
//! Sorting a tile by comparisons.

#pragma once

#include <coop/groups.cuh>
#include <coop/keys.cuh>
#include <coop/operands.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/warp/warp_merge_sort.cuh>

namespace coop {
namespace detail {

template <class G, class Key, class Value, int N, bool = G::is_block>
struct CubMergeSort {
  using type = cub::BlockMergeSort<Key, G::x, N, Value, G::y, G::z>;
};

template <class G, class Key, class Value, int N>
struct CubMergeSort<G, Key, Value, N, false> {
  using type = cub::WarpMergeSort<Key, N, G::size, Value>;
};

template <class Compare>
struct Reversed {
  Compare compare;

  template <class Key>
  __device__ __forceinline__ bool operator()(const Key& left, const Key& right) {
    return compare(right, left);
  }
};

// A NaN is neither less nor greater than any key, and merging by such an order loses keys.
template <class Compare>
struct ByOrdinal {
  Compare compare;

  template <class Key>
  __device__ __forceinline__ bool operator()(const Key& left, const Key& right) {
    return compare(ordinal(left), ordinal(right));
  }
};

template <class Group, class Key, int N>
__device__ __forceinline__ bool has_nan(const Key (&keys)[N]) {
  bool found = false;
#pragma unroll
  for (int i = 0; i < N; ++i) found |= keys[i] != keys[i];
  return Group::any(found);
}

}  // namespace detail

//! Sorts a tile in a blocked arrangement. Equal keys keep their order.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockMergeSort` or :cpp:class:`cub::WarpMergeSort`.
//! @endrst
//!
//! @tparam Group A block or a warp whose size is a power of two.
//! @tparam Key The key type.
//! @tparam Value The value type, or `cub::NullType` to sort keys alone.
//! @tparam N Items per thread.
//! @tparam Descending Whether to reverse the comparison.
template <class Group, class Key, class Value, int N, bool Descending = false>
class MergeSort {
  using Cub = typename detail::CubMergeSort<Group, Key, Value, N>::type;

 public:
  //! The shared memory of one group.
  using Storage = typename Cub::TempStorage;

  //! Sorts the tile.
  //!
  //! @param storage The group's shared memory.
  //! @param keys The calling thread's keys.
  //! @param values An array of the calling thread's values, or `None`.
  //! @param compare A strict weak ordering: whether its first operand goes before its second.
  //!   `cuda::std::less<>` and `cuda::std::greater<>` put NaNs where a radix sort does.
  //! @param valid_items How many items to sort, or `None` for all.
  //! @param sorted_keys Receives the calling thread's sorted keys.
  //! @param sorted_values An array that receives their values. Left out if there are none.
  template <class Values, class Compare, class Valid, class... Sorted>
  static __device__ __forceinline__ void run(Storage& storage, const Key (&keys)[N],
                                             const Values& values, Compare compare,
                                             Valid valid_items, Key (&sorted_keys)[N],
                                             Sorted&... sorted_values) {
    detail::copy(keys, sorted_keys);
    (detail::copy(values, sorted_values), ...);
    constexpr bool is_greater = cuda::std::is_same_v<Compare, cuda::std::greater<>>;
    if constexpr (is_greater || cuda::std::is_same_v<Compare, cuda::std::less<>>) {
      by_value<is_greater != Descending>(storage, valid_items, sorted_keys, sorted_values...);
    } else if constexpr (Descending) {
      by_comparator(storage, detail::Reversed<Compare>{compare}, valid_items, sorted_keys,
                    sorted_values...);
    } else {
      by_comparator(storage, compare, valid_items, sorted_keys, sorted_values...);
    }
  }

 private:
  template <bool LargestFirst, class Valid, class... Values>
  static __device__ __forceinline__ void by_value(Storage& storage, Valid valid_items,
                                                  Key (&keys)[N], Values&... values) {
    using Order = cuda::std::conditional_t<LargestFirst, cuda::std::greater<>, cuda::std::less<>>;
    if constexpr (detail::is_float16<Key>) {
      // Their ordinals cost no more than their values, which would have to be widened.
      detail::pad<Group>(keys, valid_items, detail::last_key<Key, LargestFirst>());
      Cub(storage).StableSort(keys, values..., detail::ByOrdinal<Order>{});
    } else if constexpr (cuda::std::is_arithmetic_v<Key>) {
      detail::pad<Group>(keys, valid_items, detail::last_key<Key, LargestFirst>());
      if constexpr (cuda::std::is_floating_point_v<Key>) {
        // Ordinals cost a tenth more, so only a tile with a NaN uses them. The padding is one.
        if (detail::has_nan<Group>(keys)) {
          Cub(storage).StableSort(keys, values..., detail::ByOrdinal<Order>{});
          return;
        }
      }
      Cub(storage).StableSort(keys, values..., Order{});
    } else {
      by_comparator(storage, Order{}, valid_items, keys, values...);
    }
  }

  template <class Order, class Valid, class... Values>
  static __device__ __forceinline__ void by_comparator(Storage& storage, Order order,
                                                       Valid valid_items, Key (&keys)[N],
                                                       Values&... values) {
    detail::full_or_partial<Group::size * N>(valid_items, [&](auto valid) {
      if constexpr (detail::given<decltype(valid)>) {
        // CUB pads a thread with the last in order of this key and the thread's other valid keys,
        // and merges valid keys only. So the caller need not know a key that follows all others.
        const Key padding = keys[0];
        Cub(storage).StableSort(keys, values..., order, valid, padding);
      } else {
        Cub(storage).StableSort(keys, values..., order);
      }
    });
  }
};

}  // namespace coop
