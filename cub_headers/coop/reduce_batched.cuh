//! @file
//! Several reductions at once across a warp.

#pragma once

#include <coop/groups.cuh>
#include <coop/operands.cuh>
#include <cub/warp/warp_reduce_batched.cuh>

namespace coop {

//! Reduces item `i` of every thread to result `i`, and spreads the results over the warp.
//!
//! @rst
//! Calls :cpp:class:`cub::WarpReduceBatched`.
//! @endrst
//!
//! @tparam Group A warp.
//! @tparam T The item type.
//! @tparam N Items per thread, which is the number of reductions.
//! @tparam Striped Whether the results are in a striped arrangement, not a blocked one.
template <class Group, class T, int N, bool Striped = false>
class ReduceBatched {
  using Cub = cub::WarpReduceBatched<T, N, Group::size>;

 public:
  //! The shared memory of one warp.
  using Storage = typename Cub::TempStorage;

  //! Results per thread.
  static constexpr int results = (N + Group::size - 1) / Group::size;

  //! Runs the reductions.
  //!
  //! @param storage The warp's shared memory.
  //! @param items The calling thread's contribution to each reduction.
  //! @param op An associative and commutative operator.
  //! @param result Receives the calling thread's share of the results.
  template <class Op>
  static __device__ __forceinline__ void run(Storage& storage, const T (&items)[N], Op op,
                                             T (&result)[results]) {
    if constexpr (Striped) {
      Cub(storage).ReduceToStriped(items, result, op);
    } else {
      Cub(storage).ReduceToBlocked(items, result, op);
    }
  }
};

}  // namespace coop
