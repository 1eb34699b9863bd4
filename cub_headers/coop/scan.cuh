//! @file
//! Prefix scans of a tile.

#pragma once

#include <coop/groups.cuh>
#include <coop/operands.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/thread/thread_reduce.cuh>
#include <cub/thread/thread_scan.cuh>
#include <cub/warp/warp_scan.cuh>

namespace coop {
namespace detail {

// `seed` is empty or one value, and `aggregate` empty or one reference, as CUB's overloads go.
template <class G, class T, int N, bool Inclusive, cub::BlockScanAlgorithm Algorithm,
          bool = G::is_block>
struct TileScan {
  using Cub = cub::BlockScan<T, G::x, Algorithm, G::y, G::z>;

  template <class Op, class... Seed>
  static __device__ __forceinline__ T with_aggregate(Cub scan, T (&items)[N], Op op, Seed... seed) {
    T aggregate;
    if constexpr (Inclusive) {
      scan.InclusiveScan(items, items, seed..., op, aggregate);
    } else {
      scan.ExclusiveScan(items, items, seed..., op, aggregate);
    }
    return aggregate;
  }

  template <class Op, class... Seed>
  static __device__ __forceinline__ void alone(Cub scan, T (&items)[N], Op op, Seed... seed) {
    if constexpr (Inclusive) {
      scan.InclusiveScan(items, items, seed..., op);
    } else {
      scan.ExclusiveScan(items, items, seed..., op);
    }
  }
};

// WarpScan takes one item a thread, so it scans the threads' totals, as BlockScan does inside.
template <class G, class T, int N, bool Inclusive, cub::BlockScanAlgorithm Algorithm>
struct TileScan<G, T, N, Inclusive, Algorithm, false> {
  using Cub = cub::WarpScan<T, G::size>;

  template <class Op, class... Seed>
  static __device__ __forceinline__ T with_aggregate(Cub scan, T (&items)[N], Op op, Seed... seed) {
    T before, aggregate;
    scan.ExclusiveScan(static_cast<T>(cub::ThreadReduce(items, op)), before, seed..., op,
                       aggregate);
    const bool has_prefix = sizeof...(Seed) > 0 || G::rank() > 0;
    if constexpr (Inclusive) {
      cub::detail::ThreadScanInclusive(items, items, op, before, has_prefix);
    } else {
      cub::detail::ThreadScanExclusive(items, items, op, before, has_prefix);
    }
    return aggregate;
  }

  template <class Op, class... Seed>
  static __device__ __forceinline__ void alone(Cub scan, T (&items)[N], Op op, Seed... seed) {
    if constexpr (Inclusive && N == 1) {
      scan.InclusiveScan(items[0], items[0], seed..., op);
    } else {
      with_aggregate(scan, items, op, seed...);
    }
  }
};

}  // namespace detail

//! Computes the prefix scan of a tile in a blocked arrangement.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockScan` or :cpp:class:`cub::WarpScan`. With a running prefix, one
//! block scans an array of any length, tile by tile:
//!
//! .. literalinclude:: ../../examples/cub_headers/running_sum.cu
//!    :language: cuda
//!    :start-after: example-begin running-sum
//!    :end-before: example-end running-sum
//!    :dedent:
//! @endrst
//!
//! @tparam Group A block or a warp.
//! @tparam T The item type.
//! @tparam N Items per thread.
//! @tparam Inclusive Whether result `i` includes item `i`.
//! @tparam Algorithm How a block scans. A warp ignores it.
template <class Group, class T, int N, bool Inclusive,
          cub::BlockScanAlgorithm Algorithm = cub::BLOCK_SCAN_RAKING>
class Scan {
  using Tile = detail::TileScan<Group, T, N, Inclusive, Algorithm>;
  using Cub = typename Tile::Cub;

 public:
  //! The shared memory of one group.
  using Storage = typename Cub::TempStorage;

  //! Scans the tile.
  //!
  //! An exclusive scan with neither an initial value nor a running prefix starts from 0 if `op`
  //! is `cuda::std::plus<>`. With any other operator its first result is undefined.
  //!
  //! @param storage The group's shared memory.
  //! @param items The calling thread's items.
  //! @param op An associative operator.
  //! @param initial_value The value that comes before the first item, or `None`.
  //! @param running_prefix An array of one item that serves as the initial value and is then advanced past this tile, or `None`.
  //! @param aggregate An array of one item that receives the reduction of this tile's items in every thread, or `None`.
  //! @param result Receives the calling thread's results. It may be `items`.
  template <class Op, class Initial, class Prefix, class Aggregate>
  static __device__ __forceinline__ void run(Storage& storage, const T (&items)[N], Op op,
                                             Initial initial_value, Prefix&& running_prefix,
                                             Aggregate&& aggregate, T (&result)[N]) {
    detail::copy(items, result);
    if constexpr (detail::given<Prefix>) {
      const T total = Tile::with_aggregate(Cub(storage), result, op, running_prefix[0]);
      running_prefix[0] = op(running_prefix[0], total);
      if constexpr (detail::given<Aggregate>) aggregate[0] = total;
    } else if constexpr (detail::given<Initial>) {
      seeded(storage, result, op, aggregate, static_cast<T>(initial_value));
    } else if constexpr (!Inclusive && cuda::std::is_same_v<Op, cuda::std::plus<>>) {
      seeded(storage, result, op, aggregate, T{});
    } else {
      seeded(storage, result, op, aggregate);
    }
  }

 private:
  template <class Op, class Aggregate, class... Seed>
  static __device__ __forceinline__ void seeded(Storage& storage, T (&items)[N], Op op,
                                                Aggregate& aggregate, Seed... seed) {
    if constexpr (detail::given<Aggregate>) {
      aggregate[0] = Tile::with_aggregate(Cub(storage), items, op, seed...);
    } else {
      Tile::alone(Cub(storage), items, op, seed...);
    }
  }
};

}  // namespace coop
