#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "thaw/check/cases/case_file.h"
#include "thaw/check/cases/testing.h"

namespace thaw::check {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;

constexpr char kUnary[] = "f(Tensor x) -> Tensor";

// The values that a size has in the last samples, where the ends are.
std::set<int64_t> LastSizes(const TestRow& row, const std::string& key) {
  std::set<int64_t> sizes;
  int left = 12;
  row.FromTheLast([&](const Sample& sample) {
    EXPECT_TRUE(SizesAreInDomain(sample));
    sizes.insert(SizeNamed(sample, key).value());
    return --left > 0 && sample.size() != (1 << 20) + 37;
  });
  return sizes;
}

int64_t Integer(const Sample& sample, int argument) {
  return std::get<int64_t>(sample.inputs[argument].value);
}

TEST(DomainEndsTest, ReachesBothEndsOfASize) {
  const struct {
    const char* keys;
    const char* size;
    int64_t low;
    int64_t high;
  } cases[] = {
      {"kind: elementwise, domain: {x.numel: [77, 2000003]}", "x.numel", 77, 2000003},
      {"kind: reduction, domain: {x.numel: [5000000, 6000001]}", "x.numel", 5000000, 6000001},
      {"kind: custom, shapes: {x: [M, N]}, domain: {N: [3, 5000011]}", "N", 3, 5000011},
      {"kind: custom, shapes: {x: [N, 3]}, domain: {x.numel: [6, 3000000]}", "x.numel", 6, 3000000},
      {"kind: custom, shapes: {x: [N], out: [N, N]}, domain: {N: [1, 3000]}", "N", 1, 3000},
      {"kind: custom, shapes: {x: [M, N]}, requires: M == N, domain: {N: [1, 2500]}", "N", 1, 2500},
      {"kind: elementwise, requires: x.dim == 2, domain: {x.numel: [0, 2097152]}", "x.numel", 0,
       2097152},
  };
  for (const auto& [keys, size, low, high] : cases) {
    const TestRow row(kUnary, "uint8", keys);
    EXPECT_THAT(LastSizes(row, size), IsSupersetOf({low, high})) << keys;
    EXPECT_THAT(row.sampler().Shortfalls(), IsEmpty()) << keys;
  }
}

TEST(DomainEndsTest, TriesTheGreatestSizesTogether) {
  const TestRow row(kUnary, "uint8",
                    "kind: custom, shapes: {x: [M, N]}, domain: {M: [1, 1500], N: [1, 1700]}");
  bool found = false;
  row.FromTheLast([&](const Sample& sample) { return !(found = sample.size() == 1500 * 1700); });
  EXPECT_TRUE(found);
}

TEST(DomainEndsTest, SaysHowFarItGotAndWhy) {
  const auto shortfalls = [](const char* dtype, const std::string& keys) {
    return TestRow("f(Tensor x, Tensor y, int k) -> Tensor", dtype,
                   "kind: custom, shapes: {x: [N], y: [N], out: [N]}, " + keys)
        .sampler()
        .Shortfalls();
  };
  EXPECT_THAT(shortfalls("float32", "domain: {N: [0, 4000000000]}"),
              ElementsAre("N was tried up to 16777216, of the 4000000000 that its domain allows: a "
                          "tensor would pass the cap of 16777216 elements"));
  EXPECT_THAT(shortfalls("float64", "domain: {N: [0, 16000000]}"),
              ElementsAre(AllOf(HasSubstr("up to 11184810,"), HasSubstr("cap of 256 MiB"))));
  EXPECT_THAT(shortfalls("uint8", "requires: N % 12 == 0, domain: {N: [1, 3000001]}"),
              ElementsAre(HasSubstr("down to 12, of the 1 "), HasSubstr("up to 3000000,")));
  EXPECT_THAT(shortfalls("uint8", "domain: {N: [1, inf]}"),
              ElementsAre("N was tried up to 1048613, and its domain has no end"));
  EXPECT_THAT(
      shortfalls("uint8", "requires: k > 4, domain: {k: [1, 8]}"),
      ElementsAre("k was tried down to 5, of the 1 that its domain allows: the op requires k > 4"));
}

TEST(DomainEndsTest, ReachesTheEndOfAScalarThatNeedsALongTensor) {
  const TestRow row("f(Tensor x, int k) -> Tensor", "uint8",
                    "kind: elementwise, requires: k <= x.numel, domain: {k: [1, 1500000]}");
  int64_t last = 0;
  row.FromTheLast([&](const Sample& sample) { return (last = Integer(sample, 1)) == 0; });
  EXPECT_EQ(last, 1500000);
}

TEST(DomainEndsTest, ReachesTheEndsOfEachParameterOfADistribution) {
  const TestRow row(
      "f(Tensor mean, float sd) -> Tensor", "float32",
      "kind: random, reference: 'normal(mean, sd)', domain: {mean: [-3, 5], sd: [0.5, 2]}");
  std::set<double> seen;
  int left = 4;
  row.FromTheLast([&](const Sample& sample) {
    seen.insert({sample.inputs[0].tensor()->to_vector<float>().at(0),
                 std::get<double>(sample.inputs[1].value)});
    return --left > 0;
  });
  EXPECT_THAT(seen, IsSupersetOf({-3.0, 5.0, 0.5, 2.0}));
}

TEST(DomainEndsTest, TheLongestSampleCanBeSaved) {
  const TestRow row(kUnary, "float64", "kind: elementwise, domain: {x.numel: [0, 16777216]}");
  const Sample sample = row.sampler().Make(row.sampler().size() - 1).value();
  ASSERT_EQ(sample.size(), 16777216);
  const Trial trial = Trial::Plain(sample, Isa::kBaseline);
  EXPECT_LT(ToJson(ToSavedCase(sample, trial, Backend::kCpu)).size(), 16U << 20);
}

TEST(DomainTest, KeepsAFlagToItsDomain) {
  const TestRow row("f(Tensor x, bool flag) -> Tensor", "uint8",
                    "kind: elementwise, domain: {flag: [1, 1], x.numel: [0, 8]}");
  std::set<bool> seen;
  row.FromTheLast([&](const Sample& sample) {
    seen.insert(std::get<bool>(sample.inputs[1].value));
    return true;
  });
  EXPECT_THAT(seen, ElementsAre(true));
}

TEST(DomainTest, ReachesASizeThatIsComputedFromALaterTensor) {
  const TestRow row("f(Tensor edges, Tensor x) -> Tensor", "uint8",
                    "kind: custom, shapes: {edges: [x.numel + 1], x: [N]}, domain: {N: [1, 900]}");
  EXPECT_THAT(LastSizes(row, "edges.numel"), IsSupersetOf({2, 901}));
}

TEST(DomainTest, SaysWhyThereIsNoCase) {
  const auto why = [](const std::string& keys) {
    return TestRow(kUnary, "uint8", keys).sampler().WhyNoCases();
  };
  EXPECT_EQ(why("kind: elementwise"), "");
  EXPECT_THAT(why("kind: elementwise, requires: x.numel < 0"),
              HasSubstr("the op requires x.numel < 0"));
  EXPECT_THAT(why("kind: custom, shapes: {x: [50000, 5000]}"),
              HasSubstr("the cap of 4194304 elements"));
  EXPECT_THAT(why("kind: custom, shapes: {x: [N], out: [-1 - N]}"),
              HasSubstr("-1 - N is no valid size"));
  EXPECT_THAT(why("kind: custom, shapes: {x: [3]}, domain: {x.numel: [4, 5]}"),
              HasSubstr("x.numel would be outside its domain"));
}

// Calls `visit` on the samples of the small domains.
template <typename Visit>
void ForEachBrief(const TestRow& row, const Visit& visit) {
  row.FromTheLast([&](const Sample& sample) {
    if (sample.brief) visit(sample);
    return sample.brief || sample.index + 16 > row.sampler().size();  // The ends come after them.
  });
}

TEST(SmallDomainTest, MeetsEachValueWithEachElement) {
  for (const auto& [schema, keys] :
       {std::pair("f(Tensor x, int k) -> Tensor", ", domain: {k: [0, 255]}"),
        std::pair("f(Tensor x, int k) -> Tensor", ", domain: {k: [0, 255], x.numel: [0, 100]}"),
        std::pair("f(Tensor x, Scalar k) -> Tensor", "")}) {
    std::set<std::pair<int64_t, int>> pairs;
    ForEachBrief(TestRow(schema, "uint8", std::string("kind: elementwise") + keys),
                 [&](const Sample& sample) {
                   for (const uint8_t x : sample.inputs[0].tensor()->to_vector<uint8_t>())
                     pairs.emplace(Integer(sample, 1), x);
                 });
    EXPECT_EQ(pairs.size(), 256U * 256) << schema << keys;
  }
}

TEST(SmallDomainTest, TriesEveryCombinationOfSeveral) {
  const TestRow row("f(Tensor x, int a, int b, bool flag) -> Tensor", "uint8",
                    "kind: elementwise, requires: a <= b, domain: {a: [1, 20], b: [1, 20]}");
  std::set<std::tuple<int64_t, int64_t, bool>> seen;
  ForEachBrief(row, [&](const Sample& sample) {
    seen.emplace(Integer(sample, 1), Integer(sample, 2), std::get<bool>(sample.inputs[3].value));
  });
  EXPECT_EQ(seen.size(), 20U * 21);
  EXPECT_THAT(row.sampler().Shortfalls(), IsEmpty());
}

TEST(SmallDomainTest, TriesEachWholeIfTheCombinationsAreTooMany) {
  const TestRow row("f(Tensor x, int a, int b) -> Tensor", "uint8",
                    "kind: elementwise, domain: {a: [1, 3000], b: [1, 300]}");
  std::set<int64_t> a;
  std::set<int64_t> b;
  ForEachBrief(row, [&](const Sample& sample) {
    a.insert(Integer(sample, 1));
    b.insert(Integer(sample, 2));
  });
  EXPECT_EQ(a.size(), 3000U);
  EXPECT_EQ(b.size(), 300U);
  EXPECT_THAT(row.sampler().Shortfalls(),
              ElementsAre("of the 900000 combinations of a, b, only 4096 were planned"));
}

TEST(SmallDomainTest, PutsAWideIntegerJustBelowItsGreatestMultiple) {
  const TestRow row("f(Tensor x, int k) -> Tensor", "uint32",
                    "kind: elementwise, domain: {k: [2, 50]}");
  std::set<int64_t> met;
  ForEachBrief(row, [&](const Sample& sample) {
    const int64_t k = Integer(sample, 1);
    const std::vector<uint32_t> x = sample.inputs[0].tensor()->to_vector<uint32_t>();
    if (std::ranges::count(x, UINT32_MAX / k * k - 1) > 0) met.insert(k);
  });
  EXPECT_EQ(met.size(), 49U);
}

TEST(SmallDomainTest, StopsWhereTheScalarMakesTheResultsTooLarge) {
  const TestRow row("f(Tensor x, int k) -> Tensor", "uint8",
                    "kind: custom, shapes: {x: [N], out: [k, k]}, domain: {k: [1, 4000]}");
  EXPECT_THAT(row.sampler().Shortfalls(), ElementsAre(HasSubstr("of the 4000 values of k, only ")));
}

}  // namespace
}  // namespace thaw::check
