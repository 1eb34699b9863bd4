//! @file
//! Moving a tile between memory and the threads of a group.

#pragma once

#include <coop/groups.cuh>
#include <coop/operands.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_store.cuh>

namespace coop {
namespace detail {

template <class G, class T, int N, auto Algorithm, bool = G::is_block>
struct CubLoad {
  using type = cub::BlockLoad<T, G::x, N, Algorithm, G::y, G::z>;
};

template <class G, class T, int N, auto Algorithm>
struct CubLoad<G, T, N, Algorithm, false> {
  using type = cub::WarpLoad<T, N, Algorithm, G::size>;
};

template <class G, class T, int N, auto Algorithm, bool = G::is_block>
struct CubStore {
  using type = cub::BlockStore<T, G::x, N, Algorithm, G::y, G::z>;
};

template <class G, class T, int N, auto Algorithm>
struct CubStore<G, T, N, Algorithm, false> {
  using type = cub::WarpStore<T, N, Algorithm, G::size>;
};

}  // namespace detail

//! Reads a tile of consecutive items into the threads of a group.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockLoad` or :cpp:class:`cub::WarpLoad`. This kernel copies an array
//! whose length is not a multiple of the tile, and fills the rest of the last tile with -1:
//!
//! .. literalinclude:: ../../examples/cub_headers/padded_copy.cu
//!    :language: cuda
//!    :start-after: example-begin padded-copy
//!    :end-before: example-end padded-copy
//!    :dedent:
//! @endrst
//!
//! @tparam Group A block or a warp.
//! @tparam T The item type.
//! @tparam N Items per thread.
//! @tparam Algorithm A `cub::BlockLoadAlgorithm` for a block, a `cub::WarpLoadAlgorithm` for a warp.
template <class Group, class T, int N, auto Algorithm>
class Load {
  using Cub = typename detail::CubLoad<Group, T, N, Algorithm>::type;

 public:
  //! The shared memory of one group.
  using Storage = typename Cub::TempStorage;

  //! Loads the tile.
  //!
  //! @param storage The group's shared memory.
  //! @param source The span to read.
  //! @param items Receives the calling thread's items.
  //! @param offset The index in `source` of the tile's first item.
  //! @param valid_items How many items to read, clamped to the tile, or `None` for all.
  //! @param oob_default The value of the items past `valid_items`, or `None`.
  template <class Source, class Valid = None, class Default = None>
  static __device__ __forceinline__ void run(Storage& storage, Source source, T (&items)[N],
                                             long long offset, Valid valid_items = {},
                                             Default oob_default = {}) {
    [[maybe_unused]] const int valid = detail::clamp<Group::size * N>(valid_items);
    if constexpr (!detail::given<Valid>) {
      Cub(storage).Load(source.from(offset), items);
    } else if constexpr (!detail::given<Default>) {
      Cub(storage).Load(source.from(offset), items, valid);
    } else {
      Cub(storage).Load(source.from(offset), items, valid, oob_default);
    }
  }
};

//! Writes the items of a group's threads to a tile of consecutive items.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockStore` or :cpp:class:`cub::WarpStore`.
//! @endrst
//!
//! @tparam Group A block or a warp.
//! @tparam T The item type.
//! @tparam N Items per thread.
//! @tparam Algorithm A `cub::BlockStoreAlgorithm` for a block, a `cub::WarpStoreAlgorithm` for a warp.
template <class Group, class T, int N, auto Algorithm>
class Store {
  using Cub = typename detail::CubStore<Group, T, N, Algorithm>::type;

 public:
  //! The shared memory of one group.
  using Storage = typename Cub::TempStorage;

  //! Stores the tile.
  //!
  //! @param storage The group's shared memory.
  //! @param destination The span to write.
  //! @param items The calling thread's items.
  //! @param offset The index in `destination` of the tile's first item.
  //! @param valid_items How many items to write, clamped to the tile, or `None` for all.
  template <class Destination, class Valid = None>
  static __device__ __forceinline__ void run(Storage& storage, Destination destination,
                                             const T (&items)[N], long long offset,
                                             Valid valid_items = {}) {
    T copy[N];  // CUB transposes in place.
    detail::copy(items, copy);
    if constexpr (detail::given<Valid>) {
      Cub(storage).Store(destination.from(offset), copy,
                         detail::clamp<Group::size * N>(valid_items));
    } else {
      Cub(storage).Store(destination.from(offset), copy);
    }
  }
};

}  // namespace coop
