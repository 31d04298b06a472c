// What the cases of products, masks, gathers and factorisations must reach.

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "thaw/check/cases/testing.h"
#include "thaw/dispatch/has_structure.h"

namespace thaw::check {
namespace {

using internal::Number;

constexpr char kProductKeys[] =
    "shapes: {a: [M, K], b: [K, N], out: [M, N]}, "
    "reference: {'out[i, j]': 'sum(k < K, a[i, k] * b[k, j])'}";

// The sizes M, N and K of every sample.
std::vector<Dims> ProductShapes(const std::string& more_keys = "") {
  const TestRow row("f(Tensor a, Tensor b) -> Tensor", "float32", kProductKeys + more_keys);
  std::vector<Dims> shapes;
  for (int64_t index = 0; index < row.sampler().size(); ++index) {
    if (const std::optional<Sample> sample = row.sampler().MakeSketch(index).sample) {
      shapes.push_back({sample->symbols.at("M"), sample->symbols.at("N"), sample->symbols.at("K")});
    }
  }
  return shapes;
}

// Whether some sample's argument, as numbers, is one that `wanted` holds for.
bool Draws(const TestRow& row, size_t argument,
           const std::function<bool(const std::vector<Number>&, const Sample&)>& wanted) {
  constexpr int64_t kLargest = 5000;
  for (int64_t index = 0; index < row.sampler().size(); ++index) {
    const std::optional<Sample> sketch = row.sampler().MakeSketch(index).sample;
    if (!sketch || sketch->size() > kLargest) continue;
    const Sample sample = row.sampler().Make(index).value();
    std::vector<Number> values(sample.inputs[argument].tensor()->numel());
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = NumberAt(*sample.inputs[argument].tensor(), i);
    if (wanted(values, sample)) return true;
  }
  return false;
}

TEST(Reach, AProductHasWholeTilesRaggedOnesAndLopsidedShapes) {
  const std::vector<Dims> shapes = ProductShapes();
  const auto count = [&](int sizes, bool (*holds)(int64_t)) {
    return std::ranges::count_if(
        shapes, [&](const Dims& shape) { return std::ranges::count_if(shape, holds) == sizes; });
  };
  EXPECT_GE(count(3, [](int64_t n) { return n >= 64; }), 20);
  EXPECT_GE(count(3, [](int64_t n) { return n > 0 && n % 64 == 0; }), 3);
  EXPECT_GE(count(3, [](int64_t n) { return n > 64 && n % 2 == 1; }), 3);
  EXPECT_GE(count(3, [](int64_t n) { return n > 256; }), 1);
  EXPECT_GE(count(2, [](int64_t n) { return n > 128; }), 3);
}

TEST(Reach, DeclaredSizesAndTheCornerOfTheDomainAreDrawn) {
  using ::testing::Contains;
  EXPECT_THAT(ProductShapes(", sizes: [{M: 3, N: 5000, K: 4099}]"), Contains(Dims{3, 5000, 4099}));
  EXPECT_THAT(ProductShapes(", domain: {M: [1, 1024], N: [1, 1000], K: [1, 900]}"),
              Contains(Dims{1024, 1000, 900}));
}

TEST(Reach, MasksHideTheStartTheEndAndAWholeRow) {
  const TestRow row(
      "f(Tensor x) -> Tensor", "float32",
      "shapes: {x: [N], out: [N]}, domain: {x: [-inf, 9]}, reference: exp(x) / sum(exp(x))");
  const auto is_masked = [](Number x) { return std::isinf(x); };
  const auto has_run = [&](const auto& values) {
    const auto end = std::ranges::find_if_not(values, is_masked);
    return end - values.begin() >= 64 && end != values.end() &&
           std::none_of(end, values.end(), is_masked);
  };
  EXPECT_TRUE(Draws(row, 0, [&](const auto& x, const Sample&) { return has_run(x); }));
  EXPECT_TRUE(Draws(row, 0, [&](const auto& x, const Sample&) {
    return has_run(std::vector(x.rbegin(), x.rend()));
  }));
  EXPECT_TRUE(Draws(row, 0, [&](const auto& x, const Sample&) {
    return x.size() > 64 && std::ranges::all_of(x, is_masked);
  }));
}

TEST(Reach, IndicesAreValidAndComeSortedRepeatedAndAtTheEnds) {
  const TestRow row(
      "f(Tensor table, Tensor index) -> Tensor", "float32",
      "types: {index: int64}, shapes: {table: [V], index: [N], out: [N]}, "
      "domain: {index: [0, V - 1], V: [1, 1000]}, reference: {'out[n]': 'table[index[n]]'}");
  const auto last = [](const Sample& sample) { return sample.symbols.at("V") - 1; };
  EXPECT_FALSE(Draws(row, 1, [&](const auto& index, const Sample& sample) {
    return std::ranges::any_of(index, [&](Number i) { return i < 0 || i > last(sample); });
  }));
  EXPECT_TRUE(Draws(row, 1, [](const auto& index, const Sample&) {
    return index.size() > 64 && index.front() < index.back() && std::ranges::is_sorted(index);
  }));
  EXPECT_TRUE(Draws(row, 1, [&](const auto& index, const Sample& sample) {
    return index.size() > 64 && last(sample) > 0 &&
           std::ranges::count(index, last(sample)) == std::ssize(index);
  }));
}

TEST(Reach, EverySampleHasItsStructure) {
  for (const std::string traits : {"symmetric", "lower, well_conditioned", "positive_definite",
                                   "sorted, distinct", "permutation", "unit"}) {
    const TestRow row(
        "f(Tensor a) -> Tensor", "float32",
        "shapes: {a: [N, N]}, domain: {a: [-20, 20], N: [1, 9]}, structure: {a: [" + traits + "]}");
    int64_t largest = 0;
    EXPECT_FALSE(Draws(row, 0, [&](const auto& /*values*/, const Sample& sample) {
      largest = std::max(largest, sample.symbols.at("N"));
      return !internal::HasStructure(*sample.inputs[0].tensor(), row.op().arguments[0].structure);
    })) << traits;
    EXPECT_EQ(largest, 9) << traits;
  }
}

}  // namespace
}  // namespace thaw::check
