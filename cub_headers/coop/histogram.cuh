//! @file
//! Counting the samples of a tile.

#pragma once

#include <coop/groups.cuh>
#include <coop/operands.cuh>
#include <cub/block/block_histogram.cuh>

namespace coop {

//! Counts how often each bin number occurs in a tile.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockHistogram`.
//! @endrst
//!
//! @tparam Group A block.
//! @tparam T An integer type.
//! @tparam N Items per thread.
//! @tparam Bins The number of bins.
//! @tparam Algorithm Whether to count with atomic additions or by sorting.
//! @tparam Partial Whether the tile may have fewer samples than positions.
template <class Group, class T, int N, int Bins, cub::BlockHistogramAlgorithm Algorithm,
          bool Partial = false>
class Histogram {
  template <class Sample, int Count>
  using Cub = cub::BlockHistogram<Sample, Group::x, N, Count, Algorithm, Group::y, Group::z>;
  using CubFull = Cub<T, Bins>;
  // The empty positions of a partial tile go to one more bin, whose number T may not hold.
  using CubPartial = cuda::std::conditional_t<Partial, Cub<unsigned, Bins + 1>, CubFull>;

  union Work {
    typename CubFull::TempStorage full;
    typename CubPartial::TempStorage partial;
  };

 public:
  //! The shared memory of one block.
  struct Storage {
    Work work;                   //!< CUB's own storage.
    int counts[Bins + Partial];  //!< The bins.
  };

  //! Counts per thread.
  static constexpr int results = (Bins + Group::size - 1) / Group::size;

  //! Counts the samples.
  //!
  //! @param storage The block's shared memory.
  //! @param samples The calling thread's samples, each at least 0 and below `Bins`.
  //! @param valid_items How many samples count if `Partial` is set. Otherwise `None`.
  //! @param counts Receives the counts in a blocked arrangement, with 0 past the last bin.
  template <class Valid>
  static __device__ __forceinline__ void run(Storage& storage, const T (&samples)[N],
                                             Valid valid_items, int (&counts)[results]) {
    static_assert(Partial == detail::given<Valid>, "valid_items needs a partial histogram");
    detail::full_or_partial<Group::size * N>(valid_items,
                                             [&](auto valid) { count(storage, samples, valid); });
    Group::sync();
#pragma unroll
    for (int i = 0; i < results; ++i) {
      const int bin = Group::rank() * results + i;
      counts[i] = Bins % Group::size == 0 || bin < Bins ? storage.counts[bin] : 0;
    }
  }

 private:
  template <class Valid>
  static __device__ __forceinline__ void count(Storage& storage, const T (&samples)[N],
                                               Valid valid) {
    cuda::std::conditional_t<detail::given<Valid>, unsigned, T> bins[N];
    detail::copy(samples, bins);
    if constexpr (sizeof(T) == 8) {
      // The upper halves are 0. If they go unused, ptxas splits a wide load into one for each item.
#pragma unroll
      for (int i = 0; i < N; ++i) bins[i] |= samples[i] >> 32;
    }
    if constexpr (detail::given<Valid>) {
      detail::pad<Group>(bins, valid, unsigned{Bins});
      CubPartial(storage.work.partial).Histogram(bins, storage.counts);
    } else {
      CubFull(storage.work.full).Histogram(bins, storage.counts);
    }
  }
};

}  // namespace coop
