//! @file
//! Placement of the shared memory that primitives work in.

#pragma once

#include <cuda/std/cstddef>

namespace coop {

//! Whether a primitive touches its storage. CUB gives one byte to those that do not.
//!
//! @tparam Primitive A class with a `Storage` type.
template <class Primitive>
inline constexpr bool uses_storage = sizeof(typename Primitive::Storage) > 1;

//! The block's one instance of `Layout` in shared memory.
//!
//! A layout that fits in `StaticBytes` is a static allocation. A larger one lies at the end of
//! dynamic shared memory, so the kernel's own dynamic array keeps its address.
//!
//! @tparam Layout A trivial type that holds the storage of the kernel's primitives.
//! @tparam StaticBytes The static shared memory that the rest of the kernel leaves free.
template <class Layout, int StaticBytes = 48 * 1024>
struct Scratch {
  //! The bytes that the launch must add to its dynamic shared memory: 0 if the layout is static.
  static constexpr int dynamic_bytes =
      sizeof(Layout) <= StaticBytes ? 0 : sizeof(Layout) + alignof(Layout);

  //! Returns the instance, which is not initialised.
  static __device__ __forceinline__ Layout& get() {
    if constexpr (dynamic_bytes == 0) {
      __shared__ Layout layout;
      return layout;
    } else {
      // Each dynamic array starts at its own alignment, and the size counts from the last of them.
      extern __shared__ __align__(1024) char coop_dynamic_memory[];
      unsigned size;
      asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(size));
      char* first = coop_dynamic_memory + (size - dynamic_bytes);
      const unsigned padding = -__cvta_generic_to_shared(first) % alignof(Layout);
      return *reinterpret_cast<Layout*>(first + padding);
    }
  }
};

namespace detail {

// The mangled name of an instance tells the host a number that only the compiler knows.
template <cuda::std::size_t Value>
__device__ char report;

}  // namespace detail
}  // namespace coop
