//! @file
//! Moving a tile between memory and the threads of a group.

#pragma once

#include <coop/direct.cuh>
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

// Both algorithms have each thread move its own items, which direct.cuh does in wider accesses.
constexpr __device__ bool is_direct(cub::BlockLoadAlgorithm algorithm) {
  return algorithm == cub::BLOCK_LOAD_DIRECT || algorithm == cub::BLOCK_LOAD_VECTORIZE;
}

constexpr __device__ bool is_direct(cub::WarpLoadAlgorithm algorithm) {
  return algorithm == cub::WARP_LOAD_DIRECT || algorithm == cub::WARP_LOAD_VECTORIZE;
}

constexpr __device__ bool is_direct(cub::BlockStoreAlgorithm algorithm) {
  return algorithm == cub::BLOCK_STORE_DIRECT || algorithm == cub::BLOCK_STORE_VECTORIZE;
}

constexpr __device__ bool is_direct(cub::WarpStoreAlgorithm algorithm) {
  return algorithm == cub::WARP_STORE_DIRECT || algorithm == cub::WARP_STORE_VECTORIZE;
}

// CUB assigns each item that it moves. These make that assignment our conversion.
template <class T, class Iterator>
struct ConvertingSource {
  Iterator stored;

  __device__ T operator[](int i) const { return convert<T>(stored[i]); }
};

template <class Iterator>
struct ConvertingDestination {
  Iterator stored;

  __device__ ConvertingDestination operator+(int i) const { return {stored + i}; }
  __device__ ConvertingDestination operator[](int i) const { return {stored + i}; }

  template <class T>
  __device__ void operator=(const T& item) const {
    *stored = convert<Item<Iterator>>(item);
  }
};

}  // namespace detail

//! Reads a tile of consecutive items into the threads of a group.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockLoad` or :cpp:class:`cub::WarpLoad`, with guards only in a partial
//! tile. With the direct and vectorised algorithms, each thread whose items are all valid reads up to
//! 16 bytes at once, if the tile is contiguous and aligned. This kernel copies an array whose length
//! is not a multiple of the tile, and fills the rest of the last tile with -1:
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
    auto tile = source.from(offset);
    if constexpr (detail::given<Default>) {
#pragma unroll
      for (int i = 0; i < N; ++i) items[i] = detail::convert<T>(oob_default);
    }
    if constexpr (detail::is_direct(Algorithm)) {
      detail::load_direct<Group>(tile, items, valid_items);
    } else {
      const detail::ConvertingSource<T, decltype(tile)> converted{tile};
      detail::full_or_partial<Group::size * N>(valid_items, [&](auto valid) {
        if constexpr (detail::given<decltype(valid)>) {
          Cub(storage).Load(converted, items, valid);
        } else {
          Cub(storage).Load(converted, items);
        }
      });
    }
  }
};

//! Writes the items of a group's threads to a tile of consecutive items.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockStore` or :cpp:class:`cub::WarpStore`, with guards and wide accesses
//! as in :cpp:class:`coop::Load`.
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
    auto tile = destination.from(offset);
    if constexpr (detail::is_direct(Algorithm)) {
      detail::store_direct<Group>(tile, items, valid_items);
    } else {
      const detail::ConvertingDestination<decltype(tile)> converted{tile};
      T copy[N];  // CUB transposes in place.
      detail::copy(items, copy);
      detail::full_or_partial<Group::size * N>(valid_items, [&](auto valid) {
        if constexpr (detail::given<decltype(valid)>) {
          Cub(storage).Store(converted, copy, valid);
        } else {
          Cub(storage).Store(converted, copy);
        }
      });
    }
  }
};

}  // namespace coop
