// The largest item of each row of a matrix with 32 columns.

#include <algorithm>
#include <coop/reduce.cuh>

#include "check.cuh"

// example-begin row-maxima
__global__ void row_maxima(const int* matrix, int* maxima) {
  using Eight = coop::Warp<coop::Block<64>, 8>;
  using Reduce = coop::Reduce<Eight, int, 4>;
  __shared__ Reduce::Storage storage[64 / 8];

  const int row = Eight::index();
  int items[4], largest[1];
  for (int i = 0; i < 4; ++i) items[i] = matrix[row * 32 + Eight::rank() * 4 + i];
  Reduce::run(storage[row], items, cuda::maximum<>{}, coop::None{}, largest);
  if (Eight::rank() == 0) maxima[row] = largest[0];
}
// example-end row-maxima

int main() {
  const std::vector<int> input = scrambled(8 * 32);
  std::vector<int> expected;
  for (auto row = input.begin(); row != input.end(); row += 32) {
    expected.push_back(*std::max_element(row, row + 32));
  }
  return expect_output(input, expected, [](const int* matrix, int* maxima) {
    row_maxima<<<1, 64>>>(matrix, maxima);
  });
}
