//! @file
//! The groups of threads that a primitive can run on.

#pragma once

#include <cub/util_ptx.cuh>

//! CUB's block and warp primitives behind one calling convention.
//!
//! @rst
//! Each primitive is a class template with a ``Storage`` type for its shared memory and a static
//! ``run`` function. Every thread of the group calls ``run``. Inputs are left unchanged, results
//! come last, and :cpp:struct:`coop::None` stands for an option that is not given. The Python
//! package ``cuda.coop`` generates calls to these templates.
//! @endrst
namespace coop {

//! All threads of a block whose shape is known at compile time.
//!
//! @tparam X Threads along x.
//! @tparam Y Threads along y.
//! @tparam Z Threads along z.
template <int X, int Y = 1, int Z = 1>
struct Block {
  static constexpr int x = X;             //!< Threads along x.
  static constexpr int y = Y;             //!< Threads along y.
  static constexpr int z = Z;             //!< Threads along z.
  static constexpr int size = X * Y * Z;  //!< Threads in the group.
  static constexpr bool is_block = true;  //!< Whether CUB's block classes serve this group.

  //! Returns the calling thread's position in the block. x varies fastest.
  static __device__ int rank() { return cub::RowMajorTid(X, Y, Z); }

  //! Returns the number of threads.
  static __device__ int count() { return size; }

  //! Returns the group's position in its block, which is 0.
  static __device__ int index() { return 0; }

  //! Waits for every thread of the block.
  static __device__ void sync() { __syncthreads(); }

  //! Returns whether any thread of the block passes `true`. All must call it.
  static __device__ bool any(bool vote) { return __syncthreads_or(vote); }

  //! Tells the optimiser the block's shape, for code that is compiled apart from its kernel.
  static __device__ __forceinline__ void assume_shape() {
    __builtin_assume(threadIdx.x < X);
    __builtin_assume(threadIdx.y < Y);
    __builtin_assume(threadIdx.z < Z);
  }
};

//! Consecutive threads of a block: a warp, a logical warp or one thread.
//!
//! @tparam Parent The block that is divided.
//! @tparam Size Threads in each group: a power of two, at most 32.
template <class Parent, int Size = 32>
struct Warp {
  static constexpr int size = Size;        //!< Threads in the group.
  static constexpr bool is_block = false;  //!< Whether CUB's block classes serve this group.

  //! Returns the calling thread's position in its group.
  static __device__ int rank() { return static_cast<unsigned>(Parent::rank()) % Size; }

  //! Returns the number of threads.
  static __device__ int count() { return Size; }

  //! Returns the group's position in its block.
  static __device__ int index() { return static_cast<unsigned>(Parent::rank()) / Size; }

  //! Waits for every thread of the group.
  static __device__ void sync() { __syncwarp(lanes()); }

  //! Returns whether any thread of the group passes `true`. All must call it.
  static __device__ bool any(bool vote) { return __any_sync(lanes(), vote); }

 private:
  static __device__ unsigned lanes() { return cub::WarpMask<Size>(index() % (32 / Size)); }
};

//! All threads of a thread block cluster. Needs compute capability 9.0.
//!
//! @tparam Parent The shape of each block.
template <class Parent>
struct Cluster {
  //! Returns the calling thread's position in the cluster.
  static __device__ int rank() {
    int block;
    asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(block));
    return block * Parent::size + Parent::rank();
  }

  //! Returns the number of threads.
  static __device__ int count() {
    int blocks;
    asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(blocks));
    return blocks * Parent::size;
  }

  //! Waits for every thread of the cluster.
  static __device__ void sync() {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
  }
};

//! All threads of a launch.
//!
//! @tparam Parent The shape of each block.
template <class Parent>
struct Grid {
  //! Returns the calling thread's position in the grid. A block's threads are consecutive.
  static __device__ long long rank() {
    const long long row = 1LL * blockIdx.z * gridDim.y + blockIdx.y;
    return (row * gridDim.x + blockIdx.x) * Parent::size + Parent::rank();
  }

  //! Returns the number of threads.
  static __device__ long long count() {
    return 1LL * gridDim.x * gridDim.y * gridDim.z * Parent::size;
  }

  //! Waits for every thread of the grid. Needs a cooperative launch and the device runtime.
  static __device__ void sync() { cudaCGSynchronize(cudaCGGetIntrinsicHandle(cudaCGScopeGrid), 0); }
};

}  // namespace coop
