//! @file
//! Prefix scans of a tile.

#pragma once

#include <cuda/__functional/operator_properties.h>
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
  using Storage = typename Cub::TempStorage;

  template <class Op, class... Seed>
  static __device__ __forceinline__ T with_aggregate(Storage& storage, T (&items)[N], Op op,
                                                     Seed... seed) {
    Cub scan(storage);
    T aggregate;
    if constexpr (Inclusive) {
      scan.InclusiveScan(items, items, seed..., op, aggregate);
    } else {
      scan.ExclusiveScan(items, items, seed..., op, aggregate);
    }
    return aggregate;
  }

  template <class Op, class... Seed>
  static __device__ __forceinline__ void alone(Storage& storage, T (&items)[N], Op op,
                                               Seed... seed) {
    Cub scan(storage);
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
  using Storage = typename Cub::TempStorage;

  template <class Op, class... Seed>
  static __device__ __forceinline__ T with_aggregate(Storage& storage, T (&items)[N], Op op,
                                                     Seed... seed) {
    Cub scan(storage);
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
  static __device__ __forceinline__ void alone(Storage& storage, T (&items)[N], Op op,
                                               Seed... seed) {
    if constexpr (Inclusive && N == 1) {
      Cub(storage).InclusiveScan(items[0], items[0], seed..., op);
    } else {
      with_aggregate(storage, items, op, seed...);
    }
  }
};

// An item of a partial tile. For an operator with no known neutral value to fill the rest with.
template <class T>
struct Marked {
  T item;
  bool is_valid;
};

// Valid items come first, so the left operand is valid wherever the right one is.
template <class Op>
struct WhileValid {
  Op op;

  template <class T>
  __device__ __forceinline__ Marked<T> operator()(Marked<T> left, Marked<T> right) const {
    if (right.is_valid) left.item = op(left.item, right.item);
    return left;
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
//! @tparam Partial Whether the storage also serves a partial tile with any operator.
template <class Group, class T, int N, bool Inclusive,
          cub::BlockScanAlgorithm Algorithm = cub::BLOCK_SCAN_RAKING, bool Partial = false>
class Scan {
  using Marked = detail::Marked<T>;
  using Tile = detail::TileScan<Group, T, N, Inclusive, Algorithm>;
  using MarkedTile = detail::TileScan<Group, Marked, N, Inclusive, Algorithm>;

  union Either {
    typename Tile::Storage full;
    typename MarkedTile::Storage partial;
  };
  struct FullOnly {
    typename Tile::Storage full;
  };

 public:
  //! The shared memory of one group.
  using Storage = cuda::std::conditional_t<Partial, Either, FullOnly>;

  //! Scans a full tile.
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
    run(storage, items, op, initial_value, running_prefix, aggregate, None{}, result);
  }

  //! Scans the first items of a tile. An operator of your own is not applied to the others.
  //!
  //! @param storage The group's shared memory.
  //! @param items The calling thread's items.
  //! @param op An associative operator.
  //! @param initial_value The value that comes before the first item, or `None`.
  //! @param running_prefix An array of one item that serves as the initial value and is then advanced past the valid items, or `None`.
  //! @param aggregate An array of one item that receives the reduction of the valid items in every thread, or `None`.
  //! @param valid_items How many items take part, or `None` for all. An operator with no `cuda::identity_element` needs `Partial` for it.
  //! @param result Receives the calling thread's results. Those past `valid_items` are undefined.
  template <class Op, class Initial, class Prefix, class Aggregate, class Valid>
  static __device__ __forceinline__ void run(Storage& storage, const T (&items)[N], Op op,
                                             Initial initial_value, Prefix&& running_prefix,
                                             Aggregate&& aggregate, Valid valid_items,
                                             T (&result)[N]) {
    detail::copy(items, result);
    if constexpr (detail::given<Prefix>) {
      T total[1];
      seeded(storage, result, op, total, valid_items, running_prefix[0]);
      if (detail::clamp<1>(valid_items)) running_prefix[0] = op(running_prefix[0], total[0]);
      if constexpr (detail::given<Aggregate>) aggregate[0] = total[0];
    } else if constexpr (detail::given<Initial>) {
      seeded(storage, result, op, aggregate, valid_items, static_cast<T>(initial_value));
    } else if constexpr (!Inclusive && is_sum<Op>) {
      seeded(storage, result, op, aggregate, valid_items, T{});
    } else {
      seeded(storage, result, op, aggregate, valid_items);
    }
  }

 private:
  template <class Op>
  static constexpr bool is_sum = cuda::std::is_same_v<Op, cuda::std::plus<>>;

  template <class Op>
  static __device__ __forceinline__ T neutral() {
    if constexpr (is_sum<Op>) {
      return T{};
    } else {
      return cuda::identity_element<Op, T>();
    }
  }

  template <class Op, class Aggregate, class Valid, class... Seed>
  static __device__ __forceinline__ void seeded(Storage& storage, T (&items)[N], Op op,
                                                Aggregate& aggregate, Valid valid_items,
                                                Seed... seed) {
    if constexpr (is_sum<Op> || cuda::has_identity_element_v<Op, T>) {
      // No result depends on a later item, so only the aggregate needs the rest to be neutral.
      if constexpr (detail::given<Aggregate>) detail::pad<Group>(items, valid_items, neutral<Op>());
      unguarded(storage, items, op, aggregate, seed...);
    } else {
      detail::full_or_partial<Group::size * N>(valid_items, [&](auto valid) {
        if constexpr (detail::given<decltype(valid)>) {
          guarded(storage, items, op, aggregate, valid, seed...);
        } else {
          unguarded(storage, items, op, aggregate, seed...);
        }
      });
    }
  }

  template <class Op, class Aggregate, class... Seed>
  static __device__ __forceinline__ void unguarded(Storage& storage, T (&items)[N], Op op,
                                                   Aggregate& aggregate, Seed... seed) {
    if constexpr (detail::given<Aggregate>) {
      aggregate[0] = Tile::with_aggregate(storage.full, items, op, seed...);
    } else {
      Tile::alone(storage.full, items, op, seed...);
    }
  }

  template <class Op, class Aggregate, class... Seed>
  static __device__ __forceinline__ void guarded(Storage& storage, T (&items)[N], Op op,
                                                 Aggregate& aggregate, int valid, Seed... seed) {
    Marked marked[N];
#pragma unroll
    for (int i = 0; i < N; ++i) marked[i] = {items[i], Group::rank() * N + i < valid};
    const Marked total = MarkedTile::with_aggregate(
        storage.partial, marked, detail::WhileValid<Op>{op}, Marked{seed, true}...);
#pragma unroll
    for (int i = 0; i < N; ++i) items[i] = marked[i].item;
    if constexpr (detail::given<Aggregate>) aggregate[0] = total.item;
  }
};

}  // namespace coop
