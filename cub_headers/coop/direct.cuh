//! @file
//! Moving a thread's own items to and from memory, in accesses of up to 16 bytes.

#pragma once

#include <coop/operands.cuh>
#include <cuda/std/cstdint>

namespace coop::detail {

// The widest access that divides a thread's bytes, so that all threads are aligned if the tile is.
template <class T, int N>
inline constexpr int access_bytes = sizeof(T) * N % 16 == 0  ? 16
                                    : sizeof(T) * N % 8 == 0 ? 8
                                    : sizeof(T) * N % 4 == 0 ? 4
                                    : sizeof(T) * N % 2 == 0 ? 2
                                                             : 1;

template <int Bytes>
struct alignas(Bytes) __attribute__((may_alias)) Access {
  using Part =
      cuda::std::conditional_t<Bytes == 1, unsigned char,
                               cuda::std::conditional_t<Bytes == 2, unsigned short, unsigned>>;
  Part parts[Bytes / sizeof(Part)];
};

template <class Iterator>
using Item = typename cuda::std::iterator_traits<Iterator>::value_type;

// Whether wide accesses can move more at once than the items' own type does.
template <class Iterator, int N>
inline constexpr bool can_widen = cuda::std::is_pointer_v<Iterator> &&
                                  access_bytes<Item<Iterator>, N> > alignof(Item<Iterator>);

template <int N, class Stored>
__device__ __forceinline__ bool is_aligned(const Stored* tile) {
  return reinterpret_cast<cuda::std::uintptr_t>(tile) % access_bytes<Stored, N> == 0;
}

// Reads the items of the thread of that rank. Those past `valid` keep their values.
template <class Iterator, class T, int N>
__device__ __forceinline__ void load_direct(int rank, Iterator tile, T (&items)[N], int valid) {
  using Stored = Item<Iterator>;
  const Iterator own = tile + rank * N;
  const int count = valid - rank * N;
  if constexpr (can_widen<Iterator, N>) {
    if (count >= N && is_aligned<N>(tile)) {
      using Wide = Access<access_bytes<Stored, N>>;
      Wide wide[sizeof(Stored) * N / sizeof(Wide)];
#pragma unroll
      for (int i = 0; i < sizeof(wide) / sizeof(Wide); ++i) {
        wide[i] = reinterpret_cast<const Wide*>(own)[i];
      }
      Stored stored[N];
      memcpy(stored, wide, sizeof(stored));
      copy(stored, items);
      return;
    }
  }
#pragma unroll
  for (int i = 0; i < N; ++i) {
    if (i < count) items[i] = convert<T>(own[i]);
  }
}

// Writes the items of the thread of that rank, as far as they are within `valid`.
template <class Iterator, class T, int N>
__device__ __forceinline__ void store_direct(int rank, Iterator tile, const T (&items)[N],
                                             int valid) {
  using Stored = Item<Iterator>;
  const Iterator own = tile + rank * N;
  const int count = valid - rank * N;
  Stored stored[N];
  copy(items, stored);
  if constexpr (can_widen<Iterator, N>) {
    if (count >= N && is_aligned<N>(tile)) {
      using Wide = Access<access_bytes<Stored, N>>;
      Wide wide[sizeof(stored) / sizeof(Wide)];
      memcpy(wide, stored, sizeof(stored));
#pragma unroll
      for (int i = 0; i < sizeof(wide) / sizeof(Wide); ++i) {
        reinterpret_cast<Wide*>(own)[i] = wide[i];
      }
      return;
    }
  }
#pragma unroll
  for (int i = 0; i < N; ++i) {
    if (i < count) own[i] = stored[i];
  }
}

}  // namespace coop::detail
