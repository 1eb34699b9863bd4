// Copies an array, and pads it to a whole number of tiles.

#include <coop/load_store.cuh>

#include "check.cuh"

// example-begin padded-copy
__global__ void padded_copy(coop::Span<const int> source, coop::Span<int> result) {
  using Load = coop::Load<coop::Block<64>, int, 4, cub::BLOCK_LOAD_TRANSPOSE>;
  using Store = coop::Store<coop::Block<64>, int, 4, cub::BLOCK_STORE_VECTORIZE>;
  __shared__ Load::Storage load_storage;
  __shared__ Store::Storage store_storage;

  const long long offset = blockIdx.x * 256LL;
  int items[4];
  Load::run(load_storage, source, items, offset, source.size - offset, -1);
  Store::run(store_storage, result, items, offset);
}
// example-end padded-copy

int main() {
  const std::vector<int> input = scrambled(600);
  std::vector<int> expected = input;
  expected.resize(768, -1);
  return expect_output(input, expected, [](const int* source, int* result) {
    padded_copy<<<3, 64>>>({source, 600}, {result, 768});
  });
}
