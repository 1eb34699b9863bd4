// Selects the largest scores with DeviceTopK, assuming nothing of their order or of ties.
#include <algorithm>
#include <functional>
#include <numeric>

#include <cub/device/device_topk.cuh>
#include <cuda/execution>

#include "check.cuh"

void best(const int* d_scores, const int* d_ids, int num_items, int* d_top_scores, int* d_top_ids,
          int k) {
  // example-begin max-pairs
  namespace ex = cuda::execution;
  const auto env = ex::require(ex::determinism::not_guaranteed, ex::tie_break::unspecified,
                               ex::output_ordering::unsorted);

  // d_scores = 5, 9, 7, 1, 7, 8, 7, 2 with d_ids = 0, 1, ..., 7 and k = 3.
  check(cub::DeviceTopK::MaxPairs(d_scores, d_top_scores, d_ids, d_top_ids, num_items, k, env));
  // d_top_scores holds 9, 8 and 7, in any order. The id of that 7 is 2, 4 or 6.
  // example-end max-pairs
}

int main() {
  constexpr int kK = 3;
  const std::vector<int> scores{5, 9, 7, 1, 7, 8, 7, 2};
  const int num_items = scores.size();
  std::vector<int> ids(num_items);
  std::iota(ids.begin(), ids.end(), 0);

  std::vector<int> expected(kK);
  std::partial_sort_copy(scores.begin(), scores.end(), expected.begin(), expected.end(),
                         std::greater<>{});
  expect_equal("figures in the comment", expected, {9, 8, 7});

  DeviceArray<int> d_scores(scores);
  DeviceArray<int> d_ids(ids);
  DeviceArray<int> d_top_scores{std::vector<int>(kK)};
  DeviceArray<int> d_top_ids{std::vector<int>(kK)};
  best(d_scores.data(), d_ids.data(), num_items, d_top_scores.data(), d_top_ids.data(), kK);

  std::vector<int> top_scores = d_top_scores.read();
  const std::vector<int> top_ids = d_top_ids.read();
  for (int i = 0; i < kK; ++i) {
    expect(scores.at(top_ids[i]) == top_scores[i], "a score came with another item's id");
  }
  std::sort(top_scores.begin(), top_scores.end(), std::greater<>{});
  expect_equal("top scores", top_scores, expected);
  std::cout << "top " << kK << " of " << num_items << " scores: ok\n";
}
