//! @file
//! Moving a thread's own items to and from memory, in accesses of up to 16 bytes.

#pragma once

#include <coop/operands.cuh>
#include <cuda/std/cstdint>

namespace coop::detail {

template <class Iterator>
using Item = typename cuda::std::iterator_traits<Iterator>::value_type;

// The widest type that divides a thread's bytes, so that all threads are aligned if the tile is.
template <int Bytes>
using Word = cuda::std::conditional_t<
    Bytes % 8 == 0, cuda::std::conditional_t<Bytes % 16 == 0, uint4, uint2>,
    cuda::std::conditional_t<Bytes % 2 == 0,
                             cuda::std::conditional_t<Bytes % 4 == 0, unsigned, unsigned short>,
                             unsigned char>>;

__device__ __forceinline__ uint4 swap_with_neighbour(uint4 word, int step) {
  return {__shfl_xor_sync(~0u, word.x, step), __shfl_xor_sync(~0u, word.y, step),
          __shfl_xor_sync(~0u, word.z, step), __shfl_xor_sync(~0u, word.w, step)};
}

// With `?:`, the compiler would make two stores of half a warp each.
__device__ __forceinline__ uint4 choose(int odd, uint4 if_even, uint4 if_odd) {
  const unsigned bytes = 0x3210 + odd * 0x4444;
  return {__byte_perm(if_even.x, if_odd.x, bytes), __byte_perm(if_even.y, if_odd.y, bytes),
          __byte_perm(if_even.z, if_odd.z, bytes), __byte_perm(if_even.w, if_odd.w, bytes)};
}

// A thread's items as the words in which they move.
template <class T, int N>
struct Packed {
  using Word = detail::Word<sizeof(T) * N>;
  static constexpr int count = sizeof(T) * N / sizeof(Word);

  Word words[count];

  __device__ __forceinline__ void pack(const T (&items)[N]) { memcpy(words, items, sizeof(words)); }
  __device__ __forceinline__ void unpack(T (&items)[N]) { memcpy(items, words, sizeof(words)); }

  // These count words from the tile. Given the address that the guarded path uses too, the
  // optimiser may split the first word into four.
  __device__ __forceinline__ void read(const T* tile, int rank) {
    const Word* const own = reinterpret_cast<const Word*>(tile) + rank * count;
#pragma unroll
    for (int i = 0; i < count; ++i) words[i] = own[i];
  }

  __device__ __forceinline__ void write(T* tile, int rank) {
    Word* const own = reinterpret_cast<Word*>(tile) + rank * count;
#pragma unroll
    for (int i = 0; i < count; ++i) own[i] = words[i];
  }

  // Memory is written in sectors of 32 bytes, two at a time at best, and a word is half of one. So
  // two or four neighbours transpose their words, and each store of theirs fills whole sectors. The
  // whole warp must take part.
  __device__ __forceinline__ void write_with_neighbours(T* tile, int rank) {
    constexpr int lanes = count % 4 == 0 ? 4 : 2;
#pragma unroll
    for (int step = 1; step < lanes; step *= 2) {
      const int odd = (rank & step) / step;
#pragma unroll
      for (int i = 0; i < count; ++i) {
        if (i & step) continue;
        const Word received = swap_with_neighbour(choose(odd, words[i + step], words[i]), step);
        words[i] = choose(odd, words[i], received);
        words[i + step] = choose(odd, received, words[i + step]);
      }
    }
    const int lane = rank & (lanes - 1);
    Word* const first = reinterpret_cast<Word*>(tile) + (rank - lane) * count + lane;
    __syncwarp();  // A thread may have used its own items in memory, and may do so afterwards.
#pragma unroll
    for (int i = 0; i < count; ++i) first[i % lanes * count + i / lanes * lanes] = words[i];
    __syncwarp();
  }
};

// Whether words move more at once than the items' own type does.
template <class Iterator, int N>
inline constexpr bool can_pack = cuda::std::is_pointer_v<Iterator> &&
                                 sizeof(Word<sizeof(Item<Iterator>) * N>) > alignof(Item<Iterator>);

// Whether the thread of that rank may move words: the tile is aligned, and its items are all valid.
template <int N, class Stored, class Valid>
__device__ __forceinline__ bool takes_words(int rank, const Stored* tile, Valid valid_items) {
  const auto address = reinterpret_cast<cuda::std::uintptr_t>(tile);
  const bool is_aligned = address % sizeof(Word<sizeof(Stored) * N>) == 0;
  if constexpr (given<Valid>) {
    return is_aligned && valid_items >= (rank + 1) * N;
  } else {
    return is_aligned;
  }
}

// How many of a thread's items are valid. It may be below 0 or above N.
template <class Group, int N, class Valid>
__device__ __forceinline__ int own_count(Valid valid_items) {
  return given<Valid> ? clamp<Group::size * N>(valid_items) - Group::rank() * N : N;
}

template <class Iterator, class T, int N>
__device__ __forceinline__ void read_each(Iterator own, T (&items)[N], int count) {
#pragma unroll
  for (int i = 0; i < N; ++i) {
    if (i < count) items[i] = convert<T>(own[i]);
  }
}

// Reads the calling thread's items. Those past `valid_items` keep their values.
template <class Group, class Iterator, class T, int N, class Valid>
__device__ __forceinline__ void load_direct(Iterator tile, T (&items)[N], Valid valid_items) {
  using Stored = Item<Iterator>;
  const int rank = Group::rank();
  const Iterator own = tile + rank * N;
  if constexpr (!can_pack<Iterator, N>) {
    read_each(own, items, own_count<Group, N>(valid_items));
  } else if constexpr (cuda::std::is_same_v<Stored, T>) {
    // The paths meet in words, so narrow items are taken apart only if the kernel needs that.
    Packed<T, N> packed;
    if (takes_words<N>(rank, tile, valid_items)) {
      packed.read(tile, rank);
    } else {
      read_each(own, items, own_count<Group, N>(valid_items));
      packed.pack(items);
    }
    packed.unpack(items);
  } else if (takes_words<N>(rank, tile, valid_items)) {
    Packed<Stored, N> packed;
    Stored stored[N];
    packed.read(tile, rank);
    packed.unpack(stored);
    copy(stored, items);
  } else {
    read_each(own, items, own_count<Group, N>(valid_items));
  }
}

// Writes the calling thread's items, as far as they are within `valid_items`.
template <class Group, class Iterator, class T, int N, class Valid>
__device__ __forceinline__ void store_direct(Iterator tile, const T (&items)[N],
                                             Valid valid_items) {
  using Stored = Item<Iterator>;
  const int rank = Group::rank();
  const Iterator own = tile + rank * N;
  Stored stored[N];
  copy(items, stored);
  if constexpr (can_pack<Iterator, N>) {
    constexpr bool swaps = sizeof(stored) % 32 == 0 && Group::size % 32 == 0;
    // Where neighbours swap, the warp's last thread decides for all.
    if (takes_words<N>(swaps ? rank | 31 : rank, tile, valid_items)) {
      Packed<Stored, N> packed;
      packed.pack(stored);
      if constexpr (swaps) {
        packed.write_with_neighbours(tile, rank);
      } else {
        packed.write(tile, rank);
      }
      return;
    }
  }
  const int count = own_count<Group, N>(valid_items);
#pragma unroll
  for (int i = 0; i < N; ++i) {
    if (i < count) own[i] = stored[i];
  }
}

}  // namespace coop::detail
