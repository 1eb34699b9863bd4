// The snippets that the comments of cub::WarpReduceBatched include.
//
// An include takes the first line that contains its marker, so a snippet whose name is the start of
// another's must come first.
#include <algorithm>

#include <cub/warp/warp_reduce_batched.cuh>
#include <cuda/functional>
#include <cuda/std/array>
#include <cuda/std/span>

#include "check.cuh"

// example-begin warp-reduce-batched-overview
// For a block of 64 threads.
// Warp 0 stores 496, 3696, 6896.
// Warp 1 stores 1520, 4720, 7920.
__global__ void sum_in_two_warps(int* d_out) {
  using WarpReduceBatched = cub::WarpReduceBatched<int, 3>;
  __shared__ WarpReduceBatched::TempStorage temp_storage[2];  // One for each warp.
  const int t = threadIdx.x, warp_id = t / 32, lane = t % 32;

  const int inputs[3] = {t, t + 100, t + 200};  // One item of each batch.
  const int result = WarpReduceBatched(temp_storage[warp_id]).Sum(inputs);

  // Lane i holds the result of batch i.
  if (lane < 3) d_out[warp_id * 3 + lane] = result;
}
// example-end warp-reduce-batched-overview

// example-begin warp-reduce-batched-reduce
// For a block of 32 threads.
// Logical warp 0 stores 15, 115, 215.
__global__ void max_in_first_warp(int* d_out) {
  using WarpReduceBatched = cub::WarpReduceBatched<int, 3, 16>;
  __shared__ WarpReduceBatched::TempStorage temp_storage[2];  // One for each logical warp.
  const int t = threadIdx.x, warp_id = t / 16, lane = t % 16;

  if (warp_id == 0) {
    const cuda::std::array<int, 3> inputs{t, t + 100, t + 200};  // One item of each batch.
    const int result = WarpReduceBatched(temp_storage[warp_id]).Reduce(inputs, cuda::maximum<>{});

    // Lane i holds the result of batch i.
    if (lane < 3) d_out[lane] = result;
  }
}
// example-end warp-reduce-batched-reduce

// example-begin warp-reduce-batched-reduce-to-blocked
// For a block of 8 threads.
// Logical warp 0 stores 1, 101, 201.
// Logical warp 2 stores 5, 105, 205.
__global__ void max_to_blocked(int* d_out) {
  using WarpReduceBatched = cub::WarpReduceBatched<int, 3, 2>;
  __shared__ WarpReduceBatched::TempStorage temp_storage[4];  // One for each logical warp.
  const int t = threadIdx.x, warp_id = t / 2, lane = t % 2;

  if (warp_id % 2 == 0) {
    const cuda::std::array<int, 3> inputs{t, t + 100, t + 200};  // One item of each batch.
    cuda::std::array<int, 2> outputs;
    WarpReduceBatched(temp_storage[warp_id]).ReduceToBlocked(inputs, outputs, cuda::maximum<>{});

    for (int i = 0; i < 2; ++i) {
      const int batch = lane * 2 + i;
      if (batch < 3) d_out[warp_id * 3 + batch] = outputs[i];
    }
  }
}
// example-end warp-reduce-batched-reduce-to-blocked

// example-begin warp-reduce-batched-reduce-to-striped
// For a block of 8 threads.
// Logical warp 0 stores 1, 101, 201.
// Logical warp 2 stores 5, 105, 205.
__global__ void max_to_striped(int* d_out) {
  using WarpReduceBatched = cub::WarpReduceBatched<int, 3, 2>;
  __shared__ WarpReduceBatched::TempStorage temp_storage[4];  // One for each logical warp.
  const int t = threadIdx.x, warp_id = t / 2, lane = t % 2;

  if (warp_id % 2 == 0) {
    const cuda::std::array<int, 3> inputs{t, t + 100, t + 200};  // One item of each batch.
    cuda::std::array<int, 2> outputs;
    WarpReduceBatched(temp_storage[warp_id]).ReduceToStriped(inputs, outputs, cuda::maximum<>{});

    for (int i = 0; i < 2; ++i) {
      const int batch = lane + i * 2;
      if (batch < 3) d_out[warp_id * 3 + batch] = outputs[i];
    }
  }
}
// example-end warp-reduce-batched-reduce-to-striped

// example-begin warp-reduce-batched-sum
// For a block of 8 threads.
// Logical warp 0 stores 6, 406, 806.
// Logical warp 1 stores 22, 422, 822.
__global__ void sum_in_logical_warps(int* d_out) {
  using WarpReduceBatched = cub::WarpReduceBatched<int, 3, 4>;
  __shared__ WarpReduceBatched::TempStorage temp_storage[2];  // One for each logical warp.
  const int t = threadIdx.x, warp_id = t / 4, lane = t % 4;

  const int inputs[3] = {t, t + 100, t + 200};  // One item of each batch.
  const int result = WarpReduceBatched(temp_storage[warp_id]).Sum(inputs);

  // Lane i holds the result of batch i.
  if (lane < 3) d_out[warp_id * 3 + lane] = result;
}
// example-end warp-reduce-batched-sum

// example-begin warp-reduce-batched-sum-to-blocked
// For a block of 8 threads.
// Logical warp 0 stores 1, 201, 401, 601, 801.
// Logical warp 1 stores 5, 205, 405, 605, 805.
// Logical warp 2 stores 9, 209, 409, 609, 809.
// Logical warp 3 stores 13, 213, 413, 613, 813.
__global__ void sum_to_blocked(int* d_out) {
  using WarpReduceBatched = cub::WarpReduceBatched<int, 5, 2>;
  __shared__ WarpReduceBatched::TempStorage temp_storage[4];  // One for each logical warp.
  const int t = threadIdx.x, warp_id = t / 2, lane = t % 2;

  int items[5] = {t, t + 100, t + 200, t + 300, t + 400};  // One item of each batch.
  int results[3];
  cuda::std::span<int, 5> inputs(items);
  cuda::std::span<int, 3> outputs(results);
  WarpReduceBatched(temp_storage[warp_id]).SumToBlocked(inputs, outputs);

  for (int i = 0; i < 3; ++i) {
    const int batch = lane * 3 + i;
    if (batch < 5) d_out[warp_id * 5 + batch] = outputs[i];
  }
}
// example-end warp-reduce-batched-sum-to-blocked

// example-begin warp-reduce-batched-sum-to-striped
// For a block of 8 threads.
// Logical warp 0 stores 1, 201, 401, 601, 801.
// Logical warp 1 stores 5, 205, 405, 605, 805.
// Logical warp 2 stores 9, 209, 409, 609, 809.
// Logical warp 3 stores 13, 213, 413, 613, 813.
__global__ void sum_to_striped(int* d_out) {
  using WarpReduceBatched = cub::WarpReduceBatched<int, 5, 2>;
  __shared__ WarpReduceBatched::TempStorage temp_storage[4];  // One for each logical warp.
  const int t = threadIdx.x, warp_id = t / 2, lane = t % 2;

  int items[5] = {t, t + 100, t + 200, t + 300, t + 400};  // One item of each batch.
  int results[3];
  cuda::std::span<int, 5> inputs(items);
  cuda::std::span<int, 3> outputs(results);
  WarpReduceBatched(temp_storage[warp_id]).SumToStriped(inputs, outputs);

  for (int i = 0; i < 3; ++i) {
    const int batch = lane + i * 2;
    if (batch < 5) d_out[warp_id * 5 + batch] = outputs[i];
  }
}
// example-end warp-reduce-batched-sum-to-striped

using Ints = std::vector<int>;

struct Shape {
  enum { kSum, kMax } op;
  int batches, warp_threads, warps;
  int warp_step;  // 2 if only every second logical warp takes part.
};

constexpr int kUnwritten = -1;

Ints reference(const Shape& shape) {
  Ints results(shape.warps * shape.batches, kUnwritten);
  for (int warp = 0; warp < shape.warps; warp += shape.warp_step) {
    for (int batch = 0; batch < shape.batches; ++batch) {
      int result = 0;
      for (int lane = 0; lane < shape.warp_threads; ++lane) {
        const int item = warp * shape.warp_threads + lane + 100 * batch;
        result = shape.op == Shape::kSum ? result + item : std::max(result, item);
      }
      results[warp * shape.batches + batch] = result;
    }
  }
  return results;
}

void verify(const std::string& name, void (*kernel)(int*), const Shape& shape,
            const Ints& figures) {
  DeviceArray<int> d_out(Ints(shape.warps * shape.batches, kUnwritten));
  kernel<<<1, shape.warps * shape.warp_threads>>>(d_out.data());
  Ints got = d_out.read();
  expect_equal(name, got, reference(shape));
  got.erase(std::remove(got.begin(), got.end(), kUnwritten), got.end());
  expect_equal(name + " figures", got, figures);
  std::cout << name << ": " << got.size() << " batches reduced\n";
}

int main() {
  verify("sum_in_two_warps", sum_in_two_warps, {Shape::kSum, 3, 32, 2, 1},
         {496, 3696, 6896, 1520, 4720, 7920});
  verify("max_in_first_warp", max_in_first_warp, {Shape::kMax, 3, 16, 2, 2}, {15, 115, 215});
  verify("max_to_blocked", max_to_blocked, {Shape::kMax, 3, 2, 4, 2}, {1, 101, 201, 5, 105, 205});
  verify("max_to_striped", max_to_striped, {Shape::kMax, 3, 2, 4, 2}, {1, 101, 201, 5, 105, 205});
  verify("sum_in_logical_warps", sum_in_logical_warps, {Shape::kSum, 3, 4, 2, 1},
         {6, 406, 806, 22, 422, 822});
  verify("sum_to_blocked", sum_to_blocked, {Shape::kSum, 5, 2, 4, 1},
         {1, 201, 401, 601, 801, 5,  205, 405, 605, 805,
          9, 209, 409, 609, 809, 13, 213, 413, 613, 813});
  verify("sum_to_striped", sum_to_striped, {Shape::kSum, 5, 2, 4, 1},
         {1, 201, 401, 601, 801, 5,  205, 405, 605, 805,
          9, 209, 409, 609, 809, 13, 213, 413, 613, 813});
}
