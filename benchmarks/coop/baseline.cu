// The kernels of steps.py as a careful CUB user writes them: one path for a full tile, and a guarded
// one for the last. baseline.py defines ITEM_TYPE, THREADS, ITEMS, TOP and TRANSPOSES.

#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_exchange.cuh>
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_rank.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_run_length_decode.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_shuffle.cuh>
#include <cub/block/block_store.cuh>
#include <cub/block/block_topk.cuh>
#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_reduce_batched.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cub/warp/warp_store.cuh>

#define INLINE __device__ __forceinline__

using T = ITEM_TYPE;
using Items = T[ITEMS];
constexpr T largest = cuda::std::numeric_limits<T>::max();

template <int Width>
struct Transfers {
  using Load =
      cub::WarpLoad<T, ITEMS, TRANSPOSES ? cub::WARP_LOAD_TRANSPOSE : cub::WARP_LOAD_VECTORIZE,
                    Width>;
  using Store =
      cub::WarpStore<T, ITEMS, TRANSPOSES ? cub::WARP_STORE_TRANSPOSE : cub::WARP_STORE_VECTORIZE,
                     Width>;
  static INLINE void sync() { __syncwarp(); }
};

template <>
struct Transfers<THREADS> {
  using Load =
      cub::BlockLoad<T, THREADS, ITEMS,
                     TRANSPOSES ? cub::BLOCK_LOAD_WARP_TRANSPOSE : cub::BLOCK_LOAD_VECTORIZE>;
  using Store =
      cub::BlockStore<T, THREADS, ITEMS,
                      TRANSPOSES ? cub::BLOCK_STORE_WARP_TRANSPOSE : cub::BLOCK_STORE_VECTORIZE>;
  static INLINE void sync() { __syncthreads(); }
};

struct NoPrimitive {
  struct TempStorage {};
};

template <int Width, class Primitive>
union Storage {
  typename Transfers<Width>::Load::TempStorage load;
  typename Primitive::TempStorage work;
  typename Transfers<Width>::Store::TempStorage store;
};

// A group's tile, and the place for its results.
template <int Width, class Primitive, bool Full>
struct Tile {
  static constexpr bool full = Full;
  using Transfer = Transfers<Width>;

  Storage<Width, Primitive>& storage;
  T* result;
  long long index;
  int valid;

  INLINE int rank() const { return threadIdx.x % Width; }
  INLINE Primitive primitive() const { return Primitive(storage.work); }

  INLINE void load(const T* source, Items& items, T padding) const {
    typename Transfer::Load load(storage.load);
    if constexpr (Full) {
      load.Load(source + index * Width * ITEMS, items);
    } else {
      load.Load(source + index * Width * ITEMS, items, valid, padding);
    }
    if constexpr (TRANSPOSES) Transfer::sync();
  }

  template <class Result>
  INLINE void store(const Result (&results)[ITEMS]) const {
    Items items;
    for (int i = 0; i < ITEMS; ++i) items[i] = static_cast<T>(results[i]);
    if constexpr (TRANSPOSES && !cuda::std::is_same_v<Primitive, NoPrimitive>) Transfer::sync();
    typename Transfer::Store store(storage.store);
    if constexpr (Full) {
      store.Store(result + index * Width * ITEMS, items);
    } else {
      store.Store(result + index * Width * ITEMS, items, valid);
    }
  }
};

template <int Width, class Primitive, class Work>
INLINE void run(const T* source, T* result, long long length, T padding, Work work) {
  __shared__ Storage<Width, Primitive> storages[THREADS / Width];
  const unsigned group = Width == THREADS ? 0 : threadIdx.x / Width;
  const long long index = 1LL * blockIdx.x * (THREADS / Width) + group;
  const long long remaining = length - index * Width * ITEMS;
  Items items;
  if (remaining >= Width * ITEMS) {
    const Tile<Width, Primitive, true> tile{storages[group], result, index, Width * ITEMS};
    tile.load(source, items, padding);
    work(tile, items);
  } else {
    const Tile<Width, Primitive, false> tile{storages[group], result, index, int(remaining)};
    tile.load(source, items, padding);
    work(tile, items);
  }
}

// What follows the macro is the work on one loaded tile. The last arguments are CUB's class.
#define KERNEL(name, width, padding, ...)                                                      \
  template <class Tile>                                                                        \
  INLINE void name##_work(const Tile& tile, Items& items);                                     \
  extern "C" __global__ __launch_bounds__(THREADS) void name(const T* source, T* result,       \
                                                             long long length) {               \
    run<width, __VA_ARGS__>(source, result, length, padding,                                   \
                            [](const auto& tile, Items& items) { name##_work(tile, items); }); \
  }                                                                                            \
  template <class Tile>                                                                        \
  INLINE void name##_work(const Tile& tile, Items& items)

KERNEL(load_store, THREADS, 0, NoPrimitive) {
  tile.store(items);
}

KERNEL(reduce, THREADS, 0, cub::BlockReduce<T, THREADS>) {
  const T total = tile.primitive().Sum(items);
  if (tile.rank() == 0) tile.result[tile.index] = total;
}

KERNEL(scan, THREADS, 0, cub::BlockScan<T, THREADS>) {
  tile.primitive().ExclusiveSum(items, items);
  tile.store(items);
}

KERNEL(max_scan, THREADS, 0, cub::BlockScan<T, THREADS>) {
  tile.primitive().InclusiveScan(items, items, cuda::maximum<>{});
  tile.store(items);
}

KERNEL(radix_sort, THREADS, largest, cub::BlockRadixSort<T, THREADS, ITEMS>) {
  tile.primitive().Sort(items);
  tile.store(items);
}

KERNEL(radix_sort_pairs, THREADS, largest, cub::BlockRadixSort<T, THREADS, ITEMS, T>) {
  Items values;
  for (int i = 0; i < ITEMS; ++i) values[i] = items[i];
  tile.primitive().Sort(items, values);
  tile.store(values);
}

KERNEL(radix_rank, THREADS, 0, cub::BlockRadixRank<THREADS, 4, false, true>) {
  using Bits = cub::Traits<T>::UnsignedBits;
  Bits keys[ITEMS];
  for (int i = 0; i < ITEMS; ++i) {
    keys[i] = cub::Traits<T>::TwiddleIn(cuda::std::bit_cast<Bits>(items[i]));
  }
  int ranks[ITEMS];
  tile.primitive().RankKeys(keys, ranks, cub::BFEDigitExtractor<T>(0, 4));
  tile.store(ranks);
}

KERNEL(merge_sort, THREADS, largest, cub::BlockMergeSort<T, THREADS, ITEMS>) {
  tile.primitive().Sort(items, cuda::std::less<>{});
  tile.store(items);
}

KERNEL(topk, THREADS, 0, cub::detail::block_topk<T, THREADS, ITEMS>) {
  tile.primitive().template max_keys<Tile::full>(items, TOP, tile.valid);
  cub::StoreDirectBlocked(tile.rank(), tile.result + tile.index * TOP, items, TOP);
}

KERNEL(exchange, THREADS, 0, cub::BlockExchange<T, THREADS, ITEMS>) {
  tile.primitive().StripedToBlocked(items, items);
  tile.store(items);
}

KERNEL(shuffle, THREADS, 0, cub::BlockShuffle<T, THREADS>) {
  tile.primitive().Down(items, items);
  tile.store(items);
}

KERNEL(adjacent_difference, THREADS, 0, cub::BlockAdjacentDifference<T, THREADS>) {
  Items differences;
  tile.primitive().SubtractLeft(items, differences, cuda::std::minus<>{});
  tile.store(differences);
}

KERNEL(discontinuity, THREADS, 0, cub::BlockDiscontinuity<T, THREADS>) {
  int heads[ITEMS];
  tile.primitive().FlagHeads(heads, items, cuda::std::not_equal_to<>{});
  tile.store(heads);
}

// These two count, so a float kernel has no use for them.
using Count = cuda::std::conditional_t<cuda::std::is_integral_v<T>, T, int>;

KERNEL(histogram, THREADS, 0,
       cub::BlockHistogram<Count, THREADS, ITEMS, THREADS, cub::BLOCK_HISTO_ATOMIC>) {
  __shared__ int counts[THREADS];
  Count samples[ITEMS];
  for (int i = 0; i < ITEMS; ++i) samples[i] = items[i];
  tile.primitive().Histogram(samples, counts);
  __syncthreads();
  const int padding = tile.rank() == 0 ? THREADS * ITEMS - tile.valid : 0;
  tile.result[tile.index * THREADS + tile.rank()] = counts[tile.rank()] - padding;
}

using Decoder = cub::BlockRunLengthDecode<T, THREADS, ITEMS, ITEMS>;

KERNEL(run_length_decode, THREADS, 0, Decoder) {
  unsigned lengths[ITEMS], total;
  for (int i = 0; i < ITEMS; ++i) lengths[i] = items[i];
  Decoder(tile.storage.work, items, lengths, total).RunLengthDecode(items);
  tile.store(items);
}

KERNEL(warp_load_store, 32, 0, NoPrimitive) {
  tile.store(items);
}

KERNEL(warp_reduce, 32, 0, cub::WarpReduce<T>) {
  const T total = tile.primitive().Sum(items);
  if (tile.rank() == 0) tile.result[tile.index] = total;
}

KERNEL(warp_scan, 32, 0, cub::WarpScan<T>) {
  T before;
  tile.primitive().ExclusiveSum(cub::ThreadReduce(items, cuda::std::plus<>{}), before);
  cub::detail::ThreadScanExclusive(items, items, cuda::std::plus<>{}, before);
  tile.store(items);
}

KERNEL(warp_merge_sort, 32, largest, cub::WarpMergeSort<T, ITEMS>) {
  tile.primitive().Sort(items, cuda::std::less<>{});
  tile.store(items);
}

KERNEL(warp_exchange, 32, 0, cub::WarpExchange<T, ITEMS>) {
  tile.primitive().StripedToBlocked(items, items);
  tile.store(items);
}

KERNEL(warp_reduce_batched, ITEMS, 0, cub::WarpReduceBatched<T, ITEMS, ITEMS>) {
  T total[1];
  tile.primitive().ReduceToBlocked(items, total, cuda::std::plus<>{});
  tile.result[tile.index * ITEMS + tile.rank()] = total[0];
}
