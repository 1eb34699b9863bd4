//! @file
//! Sorting and ranking a tile by the bits of its keys.

#pragma once

#include <coop/groups.cuh>
#include <coop/keys.cuh>
#include <coop/operands.cuh>
#include <cub/block/block_radix_rank.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cuda/std/bit>

namespace coop {

//! Sorts a tile of numbers, given in a blocked arrangement. Equal keys keep their order.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockRadixSort`.
//! @endrst
//!
//! @tparam Group A block.
//! @tparam Key An integer or floating-point type.
//! @tparam Value The value type, or `cub::NullType` to sort keys alone.
//! @tparam N Items per thread.
//! @tparam Descending Whether the largest key comes first.
//! @tparam Striped Whether the result is in a striped arrangement, not a blocked one.
template <class Group, class Key, class Value, int N, bool Descending = false, bool Striped = false>
class RadixSort {
  using Cub = cub::BlockRadixSort<Key, Group::x, N, Value, 4, true, cub::BLOCK_SCAN_WARP_SCANS,
                                  cudaSharedMemBankSizeFourByte, Group::y, Group::z>;
  static constexpr int bits = 8 * sizeof(Key);

 public:
  //! The shared memory of one block.
  using Storage = typename Cub::TempStorage;

  //! Sorts the tile.
  //!
  //! @param storage The block's shared memory.
  //! @param keys The calling thread's keys.
  //! @param values An array of the calling thread's values, or `None`.
  //! @param begin_bit The least significant bit that is compared.
  //! @param end_bit One past the most significant bit that is compared, or `None` for the key's width.
  //! @param valid_items How many items to sort, or `None` for all.
  //! @param sorted_keys Receives the calling thread's sorted keys.
  //! @param sorted_values An array that receives their values. Left out if there are none.
  template <class Values, class End, class Valid, class... Sorted>
  static __device__ __forceinline__ void run(Storage& storage, const Key (&keys)[N],
                                             const Values& values, int begin_bit, End end_bit,
                                             Valid valid_items, Key (&sorted_keys)[N],
                                             Sorted&... sorted_values) {
    detail::copy(keys, sorted_keys);
    (detail::copy(values, sorted_values), ...);
    detail::pad<Group>(sorted_keys, valid_items, detail::last_key<Key, Descending>());
    const int end = detail::clamp<bits>(end_bit);
    Cub sort(storage);
    if constexpr (Descending && Striped) {
      sort.SortDescendingBlockedToStriped(sorted_keys, sorted_values..., begin_bit, end);
    } else if constexpr (Descending) {
      sort.SortDescending(sorted_keys, sorted_values..., begin_bit, end);
    } else if constexpr (Striped) {
      sort.SortBlockedToStriped(sorted_keys, sorted_values..., begin_bit, end);
    } else {
      sort.Sort(sorted_keys, sorted_values..., begin_bit, end);
    }
  }
};

//! Finds the position of each key in a stable sort by one digit.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockRadixRank`.
//! @endrst
//!
//! @tparam Group A block.
//! @tparam Key An integer or floating-point type.
//! @tparam N Items per thread.
//! @tparam BeginBit The digit's least significant bit.
//! @tparam Bits The digit's width.
//! @tparam Descending Whether the largest digit comes first.
template <class Group, class Key, int N, int BeginBit, int Bits, bool Descending = false>
class RadixRank {
  using Cub = cub::BlockRadixRank<Group::x, Bits, Descending, true, cub::BLOCK_SCAN_WARP_SCANS,
                                  cudaSharedMemBankSizeFourByte, Group::y, Group::z>;

 public:
  //! The shared memory of one block.
  using Storage = typename Cub::TempStorage;

  //! Ranks the tile.
  //!
  //! @param storage The block's shared memory.
  //! @param keys The calling thread's keys, in a blocked arrangement.
  //! @param ranks Receives their positions.
  static __device__ __forceinline__ void run(Storage& storage, const Key (&keys)[N],
                                             int (&ranks)[N]) {
    using Traits = cub::Traits<Key>;
    using Unsigned = typename Traits::UnsignedBits;
    Unsigned ordered[N];
#pragma unroll
    for (int i = 0; i < N; ++i)
      ordered[i] = Traits::TwiddleIn(cuda::std::bit_cast<Unsigned>(keys[i]));
    Cub(storage).RankKeys(ordered, ranks, cub::BFEDigitExtractor<Key>(BeginBit, Bits));
  }
};

}  // namespace coop
