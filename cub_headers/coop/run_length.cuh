//! @file
//! Expanding runs, each a value and a length, into items.

#pragma once

#include <coop/direct.cuh>
#include <coop/groups.cuh>
#include <coop/operands.cuh>
#include <cub/block/block_run_length_decode.cuh>

namespace coop {

//! Decodes one window of a tile of runs. Runs of length 0 may only come last.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockRunLengthDecode`.
//! @endrst
//!
//! @tparam Group A block.
//! @tparam T The value type.
//! @tparam Runs Runs per thread.
//! @tparam N Decoded items per thread.
template <class Group, class T, int Runs, int N>
class RunLengthDecode {
 public:
  //! The CUB class that decodes.
  using Cub = cub::BlockRunLengthDecode<T, Group::x, Runs, N, unsigned, Group::y, Group::z>;

  //! The shared memory of one block.
  using Storage = typename Cub::TempStorage;

  //! Decodes the window.
  //!
  //! @param storage The block's shared memory.
  //! @param run_values The calling thread's values, in a blocked arrangement.
  //! @param run_lengths How often each value repeats.
  //! @param window_offset The position in the decoded sequence at which the window starts.
  //! @param total An array of one item that receives the sum of all lengths, or `None`.
  //! @param relative_offsets An array that receives each item's position in its run, or `None`.
  //! @param result Receives the calling thread's items. Those past the total are undefined.
  template <class Length, class Total, class Offsets>
  static __device__ __forceinline__ void run(Storage& storage, const T (&run_values)[Runs],
                                             const Length (&run_lengths)[Runs],
                                             long long window_offset, Total&& total,
                                             Offsets&& relative_offsets, T (&result)[N]) {
    unsigned size, offsets[N];
    prepare(storage, run_values, run_lengths, size).RunLengthDecode(result, offsets, window_offset);
    if constexpr (detail::given<Total>) detail::copy({size}, total);
    if constexpr (detail::given<Offsets>) detail::copy(offsets, relative_offsets);
  }

  //! Puts the runs in shared memory, and returns a decoder for any number of windows.
  //!
  //! @param storage The block's shared memory.
  //! @param run_values The calling thread's values, in a blocked arrangement.
  //! @param run_lengths How often each value repeats.
  //! @param total Receives the sum of all lengths.
  template <class Length>
  static __device__ __forceinline__ Cub prepare(Storage& storage, const T (&run_values)[Runs],
                                                const Length (&run_lengths)[Runs],
                                                unsigned& total) {
    T values[Runs];
    unsigned lengths[Runs];
    detail::copy(run_values, values);
    detail::copy(run_lengths, lengths);
    return Cub(storage, values, lengths, total);
  }
};

//! Decodes a whole tile of runs into memory, window by window.
//!
//! @rst
//! Calls :cpp:class:`cub::BlockRunLengthDecode`.
//! @endrst
//!
//! @tparam Group A block.
//! @tparam T The value type.
//! @tparam Runs Runs per thread.
//! @tparam N Decoded items per thread in each window.
template <class Group, class T, int Runs, int N>
class RunLengthDecodeInto {
  using Window = RunLengthDecode<Group, T, Runs, N>;

 public:
  //! The shared memory of one block.
  using Storage = typename Window::Storage;

  //! Decodes the runs. Items past the end of `destination` are not written.
  //!
  //! @param storage The block's shared memory.
  //! @param run_values The calling thread's values, in a blocked arrangement.
  //! @param run_lengths How often each value repeats.
  //! @param destination The span to write.
  //! @param offset The index in `destination` of the first decoded item.
  //! @param total Receives the sum of all lengths.
  template <class Length, class Destination>
  static __device__ __forceinline__ void run(Storage& storage, const T (&run_values)[Runs],
                                             const Length (&run_lengths)[Runs],
                                             Destination destination, long long offset,
                                             long long (&total)[1]) {
    constexpr int window = Group::size * N;
    unsigned size;
    auto decoder = Window::prepare(storage, run_values, run_lengths, size);
    const long long room = destination.size - offset;
    const long long end = size < room ? size : room;
    for (long long first = 0; first < end; first += window) {
      T items[N];
      decoder.RunLengthDecode(items, static_cast<unsigned>(first));
      detail::store_direct<Group>(destination.from(offset + first), items,
                                  detail::clamp<window>(end - first));
    }
    total[0] = size;
  }
};

}  // namespace coop
