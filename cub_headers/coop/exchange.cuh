//! @file
//! Moving items between the threads of a group.

#pragma once

#include <coop/groups.cuh>
#include <coop/operands.cuh>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_shuffle.cuh>
#include <cub/warp/warp_exchange.cuh>

namespace coop {
namespace detail {

template <class G, class T, int N, bool TimeSliced, bool = G::is_block>
struct CubExchange {
  using type = cub::BlockExchange<T, G::x, N, TimeSliced, G::y, G::z>;
};

template <class G, class T, int N, bool TimeSliced>
struct CubExchange<G, T, N, TimeSliced, false> {
  using type = cub::WarpExchange<T, N, G::size>;
};

}  // namespace detail

//! The rearrangements of a tile.
enum class ExchangeMode {
  striped_to_blocked,       //!< From a striped to a blocked arrangement.
  blocked_to_striped,       //!< From a blocked to a striped arrangement.
  warp_striped_to_blocked,  //!< From a warp-striped to a blocked arrangement. Blocks only.
  blocked_to_warp_striped,  //!< From a blocked to a warp-striped arrangement. Blocks only.
  scatter_to_blocked,       //!< Each item to its rank in a blocked arrangement. Blocks only.
  scatter_to_striped,       //!< Each item to its rank in a striped arrangement.
};

//! Rearranges a tile among the threads of a group.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockExchange` or :cpp:class:`cub::WarpExchange`.
//! @endrst
//!
//! @tparam Group A block or a warp.
//! @tparam T The item type.
//! @tparam N Items per thread.
//! @tparam Mode The rearrangement.
//! @tparam TimeSliced Whether a block's warps take turns in one warp's worth of storage.
template <class Group, class T, int N, ExchangeMode Mode, bool TimeSliced = false>
class Exchange {
  using Cub = typename detail::CubExchange<Group, T, N, TimeSliced>::type;

 public:
  //! The shared memory of one group.
  using Storage = typename Cub::TempStorage;

  //! Rearranges the tile.
  //!
  //! @param storage The group's shared memory.
  //! @param items The calling thread's items.
  //! @param ranks For a scatter, an array with each item's new position. Otherwise `None`.
  //! @param result Receives the calling thread's new items.
  template <class Ranks>
  static __device__ __forceinline__ void run(Storage& storage, const T (&items)[N],
                                             const Ranks& ranks, T (&result)[N]) {
    Cub exchange(storage);
    detail::copy(items, result);
    [[maybe_unused]] int positions[N];
    if constexpr (detail::given<Ranks>) detail::copy(ranks, positions);
    if constexpr (Mode == ExchangeMode::striped_to_blocked) {
      exchange.StripedToBlocked(result, result);
    } else if constexpr (Mode == ExchangeMode::blocked_to_striped) {
      exchange.BlockedToStriped(result, result);
    } else if constexpr (Mode == ExchangeMode::warp_striped_to_blocked) {
      exchange.WarpStripedToBlocked(result, result);
    } else if constexpr (Mode == ExchangeMode::blocked_to_warp_striped) {
      exchange.BlockedToWarpStriped(result, result);
    } else if constexpr (Mode == ExchangeMode::scatter_to_blocked) {
      exchange.ScatterToBlocked(result, positions);
    } else {
      exchange.ScatterToStriped(result, positions);
    }
  }
};

//! The shifts of a tile.
enum class ShuffleMode {
  up,      //!< Each item moves to the next position.
  down,    //!< Each item moves to the previous position.
  offset,  //!< Each thread takes the item of the thread `distance` ranks above it.
  rotate,  //!< As `offset`, wrapping around the block.
};

//! Shifts a tile along a block. A position that nothing moves to keeps its item.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockShuffle`.
//! @endrst
//!
//! @tparam Group A block.
//! @tparam T The item type.
//! @tparam N Items per thread: 1 for `offset` and `rotate`.
//! @tparam Mode The shift.
template <class Group, class T, int N, ShuffleMode Mode>
class Shuffle {
  using Cub = cub::BlockShuffle<T, Group::x, Group::y, Group::z>;

 public:
  //! The shared memory of one block.
  using Storage = typename Cub::TempStorage;

  //! Shifts the tile.
  //!
  //! @param storage The block's shared memory.
  //! @param items The calling thread's items.
  //! @param distance For `offset` and `rotate`, the distance in threads. It may be negative.
  //! @param result Receives the calling thread's new items.
  static __device__ __forceinline__ void run(Storage& storage, const T (&items)[N],
                                             long long distance, T (&result)[N]) {
    constexpr int size = Group::size;
    T input[N];
    detail::copy(items, input);
    detail::copy(input, result);
    if constexpr (Mode == ShuffleMode::up) {
      Cub(storage).Up(input, result);
    } else if constexpr (Mode == ShuffleMode::down) {
      Cub(storage).Down(input, result);
    } else if constexpr (Mode == ShuffleMode::offset) {
      Cub(storage).Offset(input[0], result[0], detail::clamp<2 * size>(distance + size) - size);
    } else {
      Cub(storage).Rotate(input[0], result[0], (distance % size + size) % size);
    }
  }
};

}  // namespace coop
