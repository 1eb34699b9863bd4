//! @file
//! The types in which operands reach a primitive.

#pragma once

#include <cuda/std/cstddef>
#include <cuda/std/iterator>
#include <cuda/std/type_traits>

namespace coop {

//! Stands for an option that is not given.
struct None {};

//! An item that CUB moves but never looks into, such as a pair or a NumPy record.
//!
//! @tparam Word An unsigned integer type with the item's alignment.
//! @tparam Words The item's size in words.
template <class Word, int Words>
struct Record {
  Word words[Words];  //!< The item's bytes.
};

namespace detail {

template <class T>
inline constexpr bool given = !cuda::std::is_same_v<cuda::std::remove_cvref_t<T>, None>;

template <class T>
struct StridedIterator {
  using iterator_category = cuda::std::random_access_iterator_tag;
  using value_type = cuda::std::remove_const_t<T>;
  using difference_type = long long;
  using pointer = T*;
  using reference = T&;

  T* first;
  long long stride;

  __device__ T& operator*() const { return *first; }
  __device__ T& operator[](long long i) const { return *(*this + i); }
  __device__ StridedIterator operator+(long long i) const {
    using Byte = cuda::std::conditional_t<cuda::std::is_const_v<T>, const char, char>;
    return {reinterpret_cast<T*>(reinterpret_cast<Byte*>(first) + i * stride), stride};
  }
};

template <class To, class From>
__device__ __forceinline__ To convert(const From& from) {
  return static_cast<To>(from);
}

template <class From, class To, int N>
__device__ __forceinline__ void copy(const From (&from)[N], To (&to)[N]) {
#pragma unroll
  for (int i = 0; i < N; ++i) to[i] = convert<To>(from[i]);
}

// Callers pass "all that is left", which may be negative or exceed both the tile and an int.
template <int Tile>
__device__ __forceinline__ int clamp(long long count) {
  return count < 0 ? 0 : count > Tile ? Tile : static_cast<int>(count);
}

template <int Tile>
__device__ __forceinline__ int clamp(None) {
  return Tile;
}

// Overwrites the positions past `valid_items` of a tile in a blocked arrangement.
template <class Group, class T, int N, class Valid>
__device__ __forceinline__ void pad(T (&items)[N], Valid valid_items, T padding) {
  if constexpr (given<Valid>) {
    if (valid_items >= Group::size * N) return;
    const int own = clamp<Group::size * N>(valid_items) - Group::rank() * N;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (i >= own) items[i] = padding;
    }
  }
}

// Calls `work` with None for a full tile, and otherwise with the number of valid items. So only a
// partial tile pays for guards. The whole group takes the same branch.
template <int Tile, class Valid, class Work>
__device__ __forceinline__ void full_or_partial(Valid valid_items, Work work) {
  if constexpr (!given<Valid>) {
    work(None{});
  } else if (valid_items >= Tile) {
    work(None{});
  } else {
    work(valid_items < 0 ? 0 : static_cast<int>(valid_items));
  }
}

}  // namespace detail

//! A one-dimensional array in global, shared or local memory.
//!
//! @tparam T The item type, `const` for an array that is only read.
//! @tparam Contiguous Whether items are adjacent. If so, `stride` is ignored.
template <class T, bool Contiguous = true>
struct Span {
  T* data;                       //!< The first item.
  long long size;                //!< The number of items.
  long long stride = sizeof(T);  //!< Bytes from one item to the next.

  //! Returns an iterator to the item at `offset`: a pointer if the array is contiguous.
  __device__ auto from(long long offset) const {
    if constexpr (Contiguous) {
      return data + offset;
    } else {
      return detail::StridedIterator<T>{data, stride} + offset;
    }
  }
};

//! Makes a functor of a device function that was compiled from another language.
//!
//! Operands and result go through pointers, so the two compilers need not agree on how structs
//! are passed. Link-time optimisation removes the pointers.
//!
//! @tparam T The operand type.
//! @tparam Result The result type.
//! @tparam Function Takes the addresses of the result and of the two operands.
template <class T, class Result, void (*Function)(void*, void*, void*)>
struct ForeignOperator {
  //! Applies the function to copies of `left` and `right`.
  __device__ __forceinline__ Result operator()(T left, T right) const {
    Result result;
    Function(&result, &left, &right);
    return result;
  }
};

}  // namespace coop
