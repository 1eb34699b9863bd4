//! @file
//! Selecting the smallest or largest keys of a tile.

#pragma once

#include <coop/groups.cuh>
#include <coop/operands.cuh>
#include <cub/block/block_topk.cuh>

namespace coop {

//! Moves the `k` smallest or largest keys to the front of a tile, in no particular order.
//!
//! Calls the block-wide radix selection in `cub/block/block_topk.cuh`.
//!
//! @tparam Group A one-dimensional block.
//! @tparam Key An integer or floating-point type.
//! @tparam Value The value type, or `cub::NullType` to select keys alone.
//! @tparam N Items per thread.
//! @tparam Largest Whether to select the largest keys, not the smallest.
template <class Group, class Key, class Value, int N, bool Largest>
class TopK {
  static_assert(Group::y == 1 && Group::z == 1, "CUB selects in one-dimensional blocks only");
  using Cub = cub::detail::block_topk<Key, Group::x, N, Value>;

 public:
  //! The shared memory of one block.
  using Storage = typename Cub::TempStorage;

  //! Selects from the tile.
  //!
  //! @param storage The block's shared memory.
  //! @param keys The calling thread's keys, in a blocked arrangement.
  //! @param values An array of the calling thread's values, or `None`.
  //! @param k How many keys to select.
  //! @param valid_items How many items take part, or `None` for all.
  //! @param top_keys Receives the calling thread's share of the selection.
  //! @param top_values An array that receives their values. Left out if there are none.
  template <class Values, class Valid, class... Top>
  static __device__ __forceinline__ void run(Storage& storage, const Key (&keys)[N],
                                             const Values& values, long long k, Valid valid_items,
                                             Key (&top_keys)[N], Top&... top_values) {
    const int count = detail::clamp<Group::size * N>(k);
    detail::copy(keys, top_keys);
    (detail::copy(values, top_values), ...);
    detail::full_or_partial<Group::size * N>(valid_items, [&](auto valid_or_none) {
      constexpr bool full = !detail::given<decltype(valid_or_none)>;
      const int valid = detail::clamp<Group::size * N>(valid_or_none);
      Cub select(storage);
      if constexpr (Largest && detail::given<Values>) {
        select.template max_pairs<full>(top_keys, top_values..., count, valid);
      } else if constexpr (Largest) {
        select.template max_keys<full>(top_keys, count, valid);
      } else if constexpr (detail::given<Values>) {
        select.template min_pairs<full>(top_keys, top_values..., count, valid);
      } else {
        select.template min_keys<full>(top_keys, count, valid);
      }
    });
  }
};

}  // namespace coop
