//! @file
//! Reducing a tile to one value.

#pragma once

#include <coop/groups.cuh>
#include <coop/operands.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/thread/thread_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>

namespace coop {
namespace detail {

template <class G, class T, cub::BlockReduceAlgorithm Algorithm, bool = G::is_block>
struct CubReduce {
  using type = cub::BlockReduce<T, G::x, Algorithm, G::y, G::z>;
};

template <class G, class T, cub::BlockReduceAlgorithm Algorithm>
struct CubReduce<G, T, Algorithm, false> {
  using type = cub::WarpReduce<T, G::size>;
};

}  // namespace detail

//! Reduces a tile to one value, which only the thread of rank 0 receives.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockReduce` or :cpp:class:`cub::WarpReduce`. Here each logical warp
//! of eight threads finds the largest item of one row:
//!
//! .. literalinclude:: ../../examples/cub_headers/row_maxima.cu
//!    :language: cuda
//!    :start-after: example-begin row-maxima
//!    :end-before: example-end row-maxima
//!    :dedent:
//! @endrst
//!
//! @tparam Group A block or a warp.
//! @tparam T The item type.
//! @tparam N Items per thread.
//! @tparam Algorithm How a block reduces. A warp ignores it.
template <class Group, class T, int N,
          cub::BlockReduceAlgorithm Algorithm = cub::BLOCK_REDUCE_WARP_REDUCTIONS>
class Reduce {
  using Cub = typename detail::CubReduce<Group, T, Algorithm>::type;

 public:
  //! The shared memory of one group.
  using Storage = typename Cub::TempStorage;

  //! Reduces the tile.
  //!
  //! @param storage The group's shared memory.
  //! @param items The calling thread's items, in a blocked arrangement.
  //! @param op An associative operator.
  //! @param valid_items How many items take part, at least 1, or `None` for all.
  //! @param result Receives the reduction at rank 0.
  template <class Op, class Valid>
  static __device__ __forceinline__ void run(Storage& storage, const T (&items)[N], Op op,
                                             Valid valid_items, T (&result)[1]) {
    if constexpr (detail::given<Valid>) {
      detail::full_or_partial<Group::size * N>(valid_items, [&](auto valid) {
        if constexpr (detail::given<decltype(valid)>) {
          const T own = fold(items, op, valid - Group::rank() * N);
          result[0] = Cub(storage).Reduce(own, op, valid > N ? (valid + N - 1) / N : 1);
        } else {
          result[0] = Cub(storage).Reduce(fold(items, op, N), op);
        }
      });
    } else {
      result[0] = Cub(storage).Reduce(static_cast<T>(cub::ThreadReduce(items, op)), op);
    }
  }

 private:
  // From left to right in a full tile too, so that a float sum rounds alike in all tiles.
  template <class Op>
  static __device__ __forceinline__ T fold(const T (&items)[N], Op op, int count) {
    T total = items[0];
#pragma unroll
    for (int i = 1; i < N; ++i) {
      if (i < count) total = op(total, items[i]);
    }
    return total;
  }
};

}  // namespace coop
