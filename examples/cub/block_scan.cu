// The snippets that the comments of cub::BlockScan include, checked against those comments.
//
// An include takes the first line that contains its marker, so a snippet whose name is the start of
// another's must come first.
#include <algorithm>
#include <climits>
#include <numeric>
#include <random>

#include <cub/block/block_load.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cuda/functional>

#include "check.cuh"

// example-begin block-prefix-callback-op
// Carries a sum from one tile to the next. The block's first warp calls it once for each scan,
// and what lane 0 returns is the prefix of the whole tile.
struct RunningSum {
  int total;

  __device__ int operator()(int block_aggregate) {
    int prefix = total;
    total += block_aggregate;
    return prefix;
  }
};
// example-end block-prefix-callback-op

// example-begin block-prefix-callback-max-op
// Carries a maximum from one tile to the next. The block's first warp calls it once for each scan,
// and what lane 0 returns is the prefix of the whole tile.
struct RunningMax {
  int largest;

  __device__ int operator()(int block_aggregate) {
    int prefix = largest;
    largest = max(largest, block_aggregate);
    return prefix;
  }
};
// example-end block-prefix-callback-max-op

// example-begin exclusive-sum-single
__global__ void exclusive_sum_single(int* d_data) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data = d_data[threadIdx.x];

  BlockScan(temp_storage).ExclusiveSum(thread_data, thread_data);

  d_data[threadIdx.x] = thread_data;
}
// example-end exclusive-sum-single

// example-begin exclusive-sum-aggregate
__global__ void exclusive_sum_aggregate(int* d_data, int* d_aggregates) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data = d_data[threadIdx.x];

  int block_aggregate;
  BlockScan(temp_storage).ExclusiveSum(thread_data, thread_data, block_aggregate);

  d_data[threadIdx.x] = thread_data;
  d_aggregates[threadIdx.x] = block_aggregate;
}
// example-end exclusive-sum-aggregate

// example-begin exclusive-sum-single-prefix-callback
// One block scans the whole of d_data. num_items is a multiple of the tile size, 128.
__global__ void exclusive_sum_single_tiles(int* d_data, int num_items) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  RunningSum prefix_op{0};
  for (int tile = 0; tile < num_items; tile += 128) {
    int thread_data = d_data[tile + threadIdx.x];

    BlockScan(temp_storage).ExclusiveSum(thread_data, thread_data, prefix_op);
    __syncthreads();  // The next tile reuses temp_storage.

    d_data[tile + threadIdx.x] = thread_data;
  }
}
// example-end exclusive-sum-single-prefix-callback

// example-begin exclusive-sum-array
__global__ void exclusive_sum_array(int* d_data) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data[4];
  cub::LoadDirectBlocked(threadIdx.x, d_data, thread_data);

  BlockScan(temp_storage).ExclusiveSum(thread_data, thread_data);

  cub::StoreDirectBlocked(threadIdx.x, d_data, thread_data);
}
// example-end exclusive-sum-array

// example-begin exclusive-sum-array-aggregate
__global__ void exclusive_sum_array_aggregate(int* d_data, int* d_aggregates) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data[4];
  cub::LoadDirectBlocked(threadIdx.x, d_data, thread_data);

  int block_aggregate;
  BlockScan(temp_storage).ExclusiveSum(thread_data, thread_data, block_aggregate);

  cub::StoreDirectBlocked(threadIdx.x, d_data, thread_data);
  d_aggregates[threadIdx.x] = block_aggregate;
}
// example-end exclusive-sum-array-aggregate

// example-begin exclusive-sum-prefix-callback
// One block scans the whole of d_data. num_items is a multiple of the tile size, 512.
__global__ void exclusive_sum_array_tiles(int* d_data, int num_items) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  RunningSum prefix_op{0};
  for (int tile = 0; tile < num_items; tile += 128 * 4) {
    int thread_data[4];
    cub::LoadDirectBlocked(threadIdx.x, d_data + tile, thread_data);

    BlockScan(temp_storage).ExclusiveSum(thread_data, thread_data, prefix_op);
    __syncthreads();  // The next tile reuses temp_storage.

    cub::StoreDirectBlocked(threadIdx.x, d_data + tile, thread_data);
  }
}
// example-end exclusive-sum-prefix-callback

// example-begin exclusive-scan-single
__global__ void exclusive_scan_single(int* d_data) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data = d_data[threadIdx.x];

  BlockScan(temp_storage).ExclusiveScan(thread_data, thread_data, INT_MIN, cuda::maximum<>{});

  d_data[threadIdx.x] = thread_data;
}
// example-end exclusive-scan-single

// example-begin exclusive-scan-aggregate
__global__ void exclusive_scan_aggregate(int* d_data, int* d_aggregates) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data = d_data[threadIdx.x];

  int block_aggregate;
  BlockScan(temp_storage)
      .ExclusiveScan(thread_data, thread_data, INT_MIN, cuda::maximum<>{}, block_aggregate);

  d_data[threadIdx.x] = thread_data;
  d_aggregates[threadIdx.x] = block_aggregate;
}
// example-end exclusive-scan-aggregate

// example-begin exclusive-scan-array
__global__ void exclusive_scan_array(int* d_data) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data[4];
  cub::LoadDirectBlocked(threadIdx.x, d_data, thread_data);

  BlockScan(temp_storage).ExclusiveScan(thread_data, thread_data, INT_MIN, cuda::maximum<>{});

  cub::StoreDirectBlocked(threadIdx.x, d_data, thread_data);
}
// example-end exclusive-scan-array

// example-begin exclusive-scan-prefix-callback
// One block scans the whole of d_data. num_items is a multiple of the tile size, 512.
__global__ void exclusive_scan_array_tiles(int* d_data, int num_items) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  RunningMax prefix_op{INT_MIN};
  for (int tile = 0; tile < num_items; tile += 128 * 4) {
    int thread_data[4];
    cub::LoadDirectBlocked(threadIdx.x, d_data + tile, thread_data);

    BlockScan(temp_storage).ExclusiveScan(thread_data, thread_data, cuda::maximum<>{}, prefix_op);
    __syncthreads();  // The next tile reuses temp_storage.

    cub::StoreDirectBlocked(threadIdx.x, d_data + tile, thread_data);
  }
}
// example-end exclusive-scan-prefix-callback

// example-begin inclusive-sum-single
__global__ void inclusive_sum_single(int* d_data) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data = d_data[threadIdx.x];

  BlockScan(temp_storage).InclusiveSum(thread_data, thread_data);

  d_data[threadIdx.x] = thread_data;
}
// example-end inclusive-sum-single

// example-begin inclusive-sum-single-aggregate
__global__ void inclusive_sum_single_aggregate(int* d_data, int* d_aggregates) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data = d_data[threadIdx.x];

  int block_aggregate;
  BlockScan(temp_storage).InclusiveSum(thread_data, thread_data, block_aggregate);

  d_data[threadIdx.x] = thread_data;
  d_aggregates[threadIdx.x] = block_aggregate;
}
// example-end inclusive-sum-single-aggregate

// example-begin inclusive-sum-array
__global__ void inclusive_sum_array(int* d_data) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data[4];
  cub::LoadDirectBlocked(threadIdx.x, d_data, thread_data);

  BlockScan(temp_storage).InclusiveSum(thread_data, thread_data);

  cub::StoreDirectBlocked(threadIdx.x, d_data, thread_data);
}
// example-end inclusive-sum-array

// example-begin inclusive-sum-array-aggregate
__global__ void inclusive_sum_array_aggregate(int* d_data, int* d_aggregates) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data[4];
  cub::LoadDirectBlocked(threadIdx.x, d_data, thread_data);

  int block_aggregate;
  BlockScan(temp_storage).InclusiveSum(thread_data, thread_data, block_aggregate);

  cub::StoreDirectBlocked(threadIdx.x, d_data, thread_data);
  d_aggregates[threadIdx.x] = block_aggregate;
}
// example-end inclusive-sum-array-aggregate

// example-begin inclusive-scan-prefix-callback
// One block scans the whole of d_data. num_items is a multiple of the tile size, 512.
__global__ void inclusive_sum_array_tiles(int* d_data, int num_items) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  RunningSum prefix_op{0};
  for (int tile = 0; tile < num_items; tile += 128 * 4) {
    int thread_data[4];
    cub::LoadDirectBlocked(threadIdx.x, d_data + tile, thread_data);

    BlockScan(temp_storage).InclusiveSum(thread_data, thread_data, prefix_op);
    __syncthreads();  // The next tile reuses temp_storage.

    cub::StoreDirectBlocked(threadIdx.x, d_data + tile, thread_data);
  }
}
// example-end inclusive-scan-prefix-callback

// example-begin inclusive-scan-single
__global__ void inclusive_scan_single(int* d_data) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data = d_data[threadIdx.x];

  BlockScan(temp_storage).InclusiveScan(thread_data, thread_data, cuda::maximum<>{});

  d_data[threadIdx.x] = thread_data;
}
// example-end inclusive-scan-single

// example-begin inclusive-scan-prefix-callback-max
// One block scans the whole of d_data. num_items is a multiple of the tile size, 128.
__global__ void inclusive_scan_single_tiles(int* d_data, int num_items) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  RunningMax prefix_op{INT_MIN};
  for (int tile = 0; tile < num_items; tile += 128) {
    int thread_data = d_data[tile + threadIdx.x];

    BlockScan(temp_storage).InclusiveScan(thread_data, thread_data, cuda::maximum<>{}, prefix_op);
    __syncthreads();  // The next tile reuses temp_storage.

    d_data[tile + threadIdx.x] = thread_data;
  }
}
// example-end inclusive-scan-prefix-callback-max

// example-begin inclusive-scan-array
__global__ void inclusive_scan_array(int* d_data) {
  using BlockScan = cub::BlockScan<int, 128>;
  __shared__ BlockScan::TempStorage temp_storage;

  int thread_data[4];
  cub::LoadDirectBlocked(threadIdx.x, d_data, thread_data);

  BlockScan(temp_storage).InclusiveScan(thread_data, thread_data, cuda::maximum<>{});

  cub::StoreDirectBlocked(threadIdx.x, d_data, thread_data);
}
// example-end inclusive-scan-array

constexpr int kThreads = 128;
using Items = std::vector<int>;

// A sequential scan on the host, and the kind of input that the comments give it.
struct Scan {
  enum Operator { kSum, kMax } op;
  enum Form { kExclusive, kInclusive } form;

  // 1, 1, 1, ... for a sum, and 0, -1, 2, -3, ... for a maximum.
  Items documented_input(int size) const {
    Items items(size, 1);
    if (op == kMax) {
      for (int i = 0; i < size; ++i) items[i] = i % 2 ? -i : i;
    }
    return items;
  }

  int identity() const { return op == kSum ? 0 : INT_MIN; }
  int operator()(int a, int b) const { return op == kSum ? a + b : std::max(a, b); }

  Items output(Items items) const {
    if (form == kExclusive) {
      std::exclusive_scan(items.begin(), items.end(), items.begin(), identity(), *this);
    } else {
      std::inclusive_scan(items.begin(), items.end(), items.begin(), *this);
    }
    return items;
  }

  int aggregate(const Items& items) const {
    return std::accumulate(items.begin(), items.end(), identity(), *this);
  }
};

// The output of one tile as a comment gives it: "first, ..., last".
struct Tile {
  int size;
  Items first;
  Items last;
};

// The documented inputs are so regular that a kernel which read the wrong item would pass on them.
Items irregular_input(int size) {
  std::minstd_rand random(size);
  Items items(size);
  for (int i = 0; i < size; ++i) items[i] = i - static_cast<int>(random() % 200);
  return items;
}

// Checks the reference against the comment's figures, then the kernel against the reference.
template <typename Launch>
void verify(const std::string& name, Scan scan, const std::vector<Tile>& tiles, Launch launch) {
  const int size = tiles.size() * tiles[0].size;
  const Items reference = scan.output(scan.documented_input(size));
  auto begin = reference.begin();
  for (const Tile& tile : tiles) {
    const auto end = begin + tile.size;
    expect_equal(name + ", first figures", Items(begin, begin + tile.first.size()), tile.first);
    expect_equal(name + ", last figures", Items(end - tile.last.size(), end), tile.last);
    begin = end;
  }
  for (const Items& input : {scan.documented_input(size), irregular_input(size)}) {
    DeviceArray<int> data(input);
    launch(data.data(), input);
    expect_equal(name, data.read(), scan.output(input));
  }
  std::cout << name << ": ok\n";
}

void verify_plain(const std::string& name, void (*kernel)(int*), Scan scan, const Tile& tile) {
  verify(name, scan, {tile}, [&](int* d_data, const Items&) { kernel<<<1, kThreads>>>(d_data); });
}

void verify_aggregate(const std::string& name, void (*kernel)(int*, int*), Scan scan,
                      const Tile& tile, int documented_aggregate) {
  expect(scan.aggregate(scan.documented_input(tile.size)) == documented_aggregate,
         name + ": the documented aggregate is wrong");
  verify(name, scan, {tile}, [&](int* d_data, const Items& input) {
    DeviceArray<int> aggregates{Items(kThreads)};
    kernel<<<1, kThreads>>>(d_data, aggregates.data());
    expect_equal(name + ", aggregate", aggregates.read(), Items(kThreads, scan.aggregate(input)));
  });
}

void verify_tiles(const std::string& name, void (*kernel)(int*, int), Scan scan,
                  const std::vector<Tile>& tiles) {
  verify(name, scan, tiles, [&](int* d_data, const Items& input) {
    kernel<<<1, kThreads>>>(d_data, static_cast<int>(input.size()));
  });
}

void verify_exclusive_sums() {
  const Scan scan{Scan::kSum, Scan::kExclusive};
  const Tile single{128, {0, 1}, {127}};
  const Tile array{512, {0, 1, 2, 3, 4, 5, 6, 7}, {508, 509, 510, 511}};
  verify_plain("exclusive_sum_single", exclusive_sum_single, scan, single);
  verify_aggregate("exclusive_sum_aggregate", exclusive_sum_aggregate, scan, single, 128);
  verify_tiles("exclusive_sum_single_tiles", exclusive_sum_single_tiles, scan,
               {single, {128, {128, 129}, {255}}});
  verify_plain("exclusive_sum_array", exclusive_sum_array, scan, array);
  verify_aggregate("exclusive_sum_array_aggregate", exclusive_sum_array_aggregate, scan, array,
                   512);
  verify_tiles("exclusive_sum_array_tiles", exclusive_sum_array_tiles, scan,
               {array, {512, {512, 513, 514, 515}, {1022, 1023}}});
}

void verify_exclusive_scans() {
  const Scan scan{Scan::kMax, Scan::kExclusive};
  const Tile single{128, {INT_MIN, 0, 0, 2}, {124, 126}};
  const Tile array{512, {INT_MIN, 0, 0, 2, 2, 4, 4, 6}, {506, 508, 508, 510}};
  verify_plain("exclusive_scan_single", exclusive_scan_single, scan, single);
  verify_aggregate("exclusive_scan_aggregate", exclusive_scan_aggregate, scan, single, 126);
  verify_plain("exclusive_scan_array", exclusive_scan_array, scan, array);
  // This one's comment speaks of tiles of 128 items, but its figures are for tiles of 512.
  verify_tiles("exclusive_scan_array_tiles", exclusive_scan_array_tiles, scan,
               {array, {512, {510, 512, 512, 514, 514, 516}, {1020, 1022}}});
}

void verify_inclusive_sums() {
  const Scan scan{Scan::kSum, Scan::kInclusive};
  const Tile single{128, {1, 2}, {128}};
  const Tile array{512, {1, 2, 3, 4, 5, 6, 7, 8}, {509, 510, 511, 512}};
  verify_plain("inclusive_sum_single", inclusive_sum_single, scan, single);
  verify_aggregate("inclusive_sum_single_aggregate", inclusive_sum_single_aggregate, scan, single,
                   128);
  verify_plain("inclusive_sum_array", inclusive_sum_array, scan, array);
  verify_aggregate("inclusive_sum_array_aggregate", inclusive_sum_array_aggregate, scan, array,
                   512);
  verify_tiles("inclusive_sum_array_tiles", inclusive_sum_array_tiles, scan,
               {array, {512, {513, 514, 515, 516}, {1023, 1024}}});
}

void verify_inclusive_scans() {
  const Scan scan{Scan::kMax, Scan::kInclusive};
  const Tile single{128, {0, 0, 2, 2}, {126, 126}};
  const Tile array{512, {0, 0, 2, 2, 4, 4, 6, 6}, {508, 508, 510, 510}};
  verify_plain("inclusive_scan_single", inclusive_scan_single, scan, single);
  verify_tiles("inclusive_scan_single_tiles", inclusive_scan_single_tiles, scan,
               {single, {128, {128, 128, 130, 130}, {254, 254}}});
  verify_plain("inclusive_scan_array", inclusive_scan_array, scan, array);
}

int main() {
  verify_exclusive_sums();
  verify_exclusive_scans();
  verify_inclusive_sums();
  verify_inclusive_scans();
}
