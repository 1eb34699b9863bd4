// The kernels of kernels.py as a CUB user writes them. ITEM_TYPE, THREADS and ITEMS come from -D.

#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

using T = ITEM_TYPE;
using Load = cub::BlockLoad<T, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
using Store = cub::BlockStore<T, THREADS, ITEMS, cub::BLOCK_STORE_WARP_TRANSPOSE>;

#define KERNEL(name) \
  extern "C" __global__ __launch_bounds__(THREADS) void name(const T* source, T* result)

__device__ long long tile_offset() {
  return 1LL * blockIdx.x * THREADS * ITEMS;
}

template <class Primitive>
union Storage {
  Load::TempStorage load;
  typename Primitive::TempStorage work;
  Store::TempStorage store;
};

template <class Primitive>
__device__ __forceinline__ Storage<Primitive>& load(const T* source, T (&items)[ITEMS]) {
  __shared__ Storage<Primitive> storage;
  Load(storage.load).Load(source + tile_offset(), items);
  __syncthreads();
  return storage;
}

KERNEL(load_store) {
  T items[ITEMS];
  auto& storage = load<Load>(source, items);
  Store(storage.store).Store(result + tile_offset(), items);
}

KERNEL(reduce) {
  using Reduce = cub::BlockReduce<T, THREADS>;
  T items[ITEMS];
  auto& storage = load<Reduce>(source, items);
  const T total = Reduce(storage.work).Sum(items);
  if (threadIdx.x == 0) result[blockIdx.x] = total;
}

KERNEL(scan) {
  using Scan = cub::BlockScan<T, THREADS>;
  T items[ITEMS];
  auto& storage = load<Scan>(source, items);
  Scan(storage.work).ExclusiveSum(items, items);
  __syncthreads();
  Store(storage.store).Store(result + tile_offset(), items);
}

KERNEL(radix_sort) {
  using Sort = cub::BlockRadixSort<T, THREADS, ITEMS>;
  T items[ITEMS];
  auto& storage = load<Sort>(source, items);
  Sort(storage.work).Sort(items);
  __syncthreads();
  Store(storage.store).Store(result + tile_offset(), items);
}

KERNEL(merge_sort) {
  using Sort = cub::BlockMergeSort<T, THREADS, ITEMS>;
  T items[ITEMS];
  auto& storage = load<Sort>(source, items);
  Sort(storage.work).Sort(items, cuda::std::less<>{});
  __syncthreads();
  Store(storage.store).Store(result + tile_offset(), items);
}

KERNEL(histogram) {
  using Histogram = cub::BlockHistogram<T, THREADS, ITEMS, THREADS, cub::BLOCK_HISTO_ATOMIC>;
  __shared__ int counts[THREADS];
  T items[ITEMS];
  auto& storage = load<Histogram>(source, items);
  for (T& item : items) item &= THREADS - 1;
  Histogram(storage.work).Histogram(items, counts);
  __syncthreads();
  result[1LL * blockIdx.x * THREADS + threadIdx.x] = counts[threadIdx.x];
}
