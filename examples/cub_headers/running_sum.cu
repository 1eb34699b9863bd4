// One block scans an array of any length.

#include <coop/scan.cuh>
#include <numeric>

#include "check.cuh"

// example-begin running-sum
__global__ void running_sum(const int* source, int* result, int size) {
  using Block = coop::Block<128>;
  using Scan = coop::Scan<Block, int, 1, /*Inclusive=*/true>;
  __shared__ Scan::Storage storage;

  int prefix[1] = {0};
  for (int offset = 0; offset < size; offset += Block::size) {
    const int index = offset + Block::rank();
    int item[1] = {index < size ? source[index] : 0};
    Scan::run(storage, item, cuda::std::plus<>{}, coop::None{}, prefix, coop::None{}, item);
    if (index < size) result[index] = item[0];
    Block::sync();  // The next tile uses the same storage.
  }
}
// example-end running-sum

int main() {
  const std::vector<int> input = scrambled(700);
  std::vector<int> expected(input.size());
  std::partial_sum(input.begin(), input.end(), expected.begin());
  return expect_output(input, expected, [](const int* source, int* result) {
    running_sum<<<1, 128>>>(source, result, 700);
  });
}
