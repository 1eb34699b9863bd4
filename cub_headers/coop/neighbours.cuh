//! @file
//! Comparing each item of a tile with its neighbour.

#pragma once

#include <coop/groups.cuh>
#include <coop/operands.cuh>
#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_discontinuity.cuh>

namespace coop {

//! Combines each item with its left or right neighbour. An item without one is copied.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockAdjacentDifference`.
//! @endrst
//!
//! @tparam Group A block.
//! @tparam T The item type.
//! @tparam N Items per thread.
//! @tparam Left Whether the neighbour is the previous item, not the next.
template <class Group, class T, int N, bool Left = true>
class AdjacentDifference {
  using Cub = cub::BlockAdjacentDifference<T, Group::x, Group::y, Group::z>;

 public:
  //! The shared memory of one block.
  using Storage = typename Cub::TempStorage;

  //! Computes the differences.
  //!
  //! @param storage The block's shared memory.
  //! @param items The calling thread's items, in a blocked arrangement.
  //! @param op Takes an item and its neighbour.
  //! @param valid_items How many items take part, or `None` for all. The rest are copied.
  //! @param predecessor The left neighbour of the tile's first item, or `None`.
  //! @param successor The right neighbour of a full tile's last item, or `None`.
  //! @param result Receives the calling thread's differences.
  template <class Op, class Valid, class Predecessor, class Successor>
  static __device__ __forceinline__ void run(Storage& storage, const T (&items)[N], Op op,
                                             Valid valid_items, Predecessor predecessor,
                                             Successor successor, T (&result)[N]) {
    if constexpr (detail::given<Predecessor>) {
      subtract(Cub(storage), items, op, valid_items, result, predecessor);
    } else if constexpr (detail::given<Successor>) {
      subtract(Cub(storage), items, op, valid_items, result, successor);
    } else {
      subtract(Cub(storage), items, op, valid_items, result);
    }
  }

 private:
  template <class Op, class Valid, class... Edge>
  static __device__ __forceinline__ void subtract(Cub block, const T (&items)[N], Op op,
                                                  Valid valid_items, T (&result)[N], Edge... edge) {
    T input[N];
    detail::copy(items, input);
    detail::full_or_partial<Group::size * N>(valid_items, [&](auto valid) {
      constexpr bool partial = detail::given<decltype(valid)>;
      if constexpr (Left && partial) {
        block.SubtractLeftPartialTile(input, result, op, valid, edge...);
      } else if constexpr (Left) {
        block.SubtractLeft(input, result, op, edge...);
      } else if constexpr (partial) {
        block.SubtractRightPartialTile(input, result, op, valid, edge...);
      } else {
        block.SubtractRight(input, result, op, edge...);
      }
    });
  }
};

//! The ends of a run that are flagged.
enum class FlagMode {
  heads,            //!< The first item of each run.
  tails,            //!< The last item of each run.
  heads_and_tails,  //!< Both, in two arrays.
};

//! Flags the items at which runs begin or end.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockDiscontinuity`.
//! @endrst
//!
//! @tparam Group A block.
//! @tparam T The item type.
//! @tparam N Items per thread.
//! @tparam Mode Which ends to flag.
template <class Group, class T, int N, FlagMode Mode = FlagMode::heads>
class Discontinuity {
  using Cub = cub::BlockDiscontinuity<T, Group::x, Group::y, Group::z>;

 public:
  //! The shared memory of one block.
  using Storage = typename Cub::TempStorage;

  //! Computes the flags.
  //!
  //! @param storage The block's shared memory.
  //! @param items The calling thread's items, in a blocked arrangement.
  //! @param op Takes two adjacent items in order, and says whether a run ends between them.
  //! @param predecessor The item before the tile, or `None` to make the first item a head.
  //! @param successor The item after the tile, or `None` to make the last item a tail.
  //! @param flags Receives the heads, or the tails if only they are asked for.
  //! @param tails An array that receives the tails if both are asked for. Otherwise left out.
  template <class Op, class Predecessor, class Successor, class... Tails>
  static __device__ __forceinline__ void run(Storage& storage, const T (&items)[N], Op op,
                                             Predecessor predecessor, Successor successor,
                                             int (&flags)[N], Tails&... tails) {
    constexpr bool before = detail::given<Predecessor>, after = detail::given<Successor>;
    T input[N];
    detail::copy(items, input);
    Cub block(storage);
    if constexpr (Mode == FlagMode::heads && before) {
      block.FlagHeads(flags, input, op, predecessor);
    } else if constexpr (Mode == FlagMode::heads) {
      block.FlagHeads(flags, input, op);
    } else if constexpr (Mode == FlagMode::tails && after) {
      block.FlagTails(flags, input, op, successor);
    } else if constexpr (Mode == FlagMode::tails) {
      block.FlagTails(flags, input, op);
    } else if constexpr (before && after) {
      block.FlagHeadsAndTails(flags, predecessor, tails..., successor, input, op);
    } else if constexpr (before) {
      block.FlagHeadsAndTails(flags, predecessor, tails..., input, op);
    } else if constexpr (after) {
      block.FlagHeadsAndTails(flags, tails..., successor, input, op);
    } else {
      block.FlagHeadsAndTails(flags, tails..., input, op);
    }
  }
};

}  // namespace coop
