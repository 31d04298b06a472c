#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <string>
#include <utility>

#include "thaw/core/text.h"
#include "thaw/spec/fingerprint.h"
#include "thaw/spec/model.h"

namespace thaw::spec {
namespace {

using ::testing::HasSubstr;

constexpr char kProductOp[] = R"(
func: f(Tensor a, Tensor b, Tensor bias, Tensor pick, int[] stride, float p) -> Tensor
types: {pick: int64}
shapes: {a: [..., M, K], b: [K, N], bias: [N], pick: [M], out: [..., M, N]})";

// The keys start on line 1 of the file, in its first column.
Op DeclareOne(const std::string& keys) {
  std::string text = "{namespace: t, ops: [{dtypes: float32, dispatch: {CPU: {native: f()}}";
  for (const std::string_view line : internal::Split(keys, '\n')) {
    if (line.empty()) continue;
    const bool is_schema = line.starts_with("func: ");
    text += is_schema ? internal::Concat({", func: '", line.substr(6), "'"})
                      : internal::Concat({",\n", line});
  }
  return *ParseDeclarations({{"t.yaml", text + "}]}"}}).ops()[0];
}

std::string MistakeIn(const std::string& keys) {
  try {
    DeclareOne(keys);
    return "no mistake";
  } catch (const DeclarationError& error) {
    return error.what();
  }
}

// As the reference of out[i, j] in kProductOp, once it is explicit. It starts at 4:27.
std::string Formula(const std::string& text, const std::string& more = "") {
  const std::string keys = kProductOp + ("\nreference: {'out[i, j]': '" + text + "'}\n" + more);
  const std::string mistake = MistakeIn(keys);
  return mistake != "no mistake" ? mistake : to_string(DeclareOne(keys).reference[0]);
}

TEST(IndexNotationTest, SeveralRangesNestAndMayUseEachOther) {
  EXPECT_EQ(Formula("sum(k < K, k + 1 <= l < K, a[i, k] * b[l, j])"),
            "sum(k < K, sum((k + 1) <= l < K, a[i, k] * b[l, j]))");
  EXPECT_EQ(Formula("b[pick[i] * stride[0], j]"), "b[pick[i] * stride[0], j]");
}

TEST(IndexNotationTest, AComparisonOfAKnownNameIsNoRange) {
  EXPECT_EQ(Formula("min(p < 1, 2) + max(i < 3, p) + sum(k < K, k < 2)"),
            "(min(p < 1, 2) + max(i < 3, p)) + sum(k < K, k < 2)");
  EXPECT_FALSE(DeclareOne(kProductOp + std::string("\nreference: 'min(p < pi, bias)'"))
                   .reference[0]
                   .reads.indexed);
}

TEST(IndexNotationTest, BareTensorsLineUpWithTheKeyAndWithWholeRanges) {
  EXPECT_EQ(Formula("sum(k < K, a * b) + bias"), "sum(k < K, a[i, k] * b[k, j]) + bias[j]");
  EXPECT_EQ(Formula("twice + i", "where: {twice: 2 * bias}"), "(2 * bias[j]) + i");
  EXPECT_EQ(Formula("mean(a * b)"), "sum(along K < K, a[i, along K] * b[along K, j]) / K");
  EXPECT_THAT(Formula("a"), HasSubstr("a needs indices here: no index runs over its K"));
  EXPECT_THAT(Formula("sum(n < N, bias)"), HasSubstr("it is unclear which index is its N"));
  EXPECT_THAT(Formula("sum(bias[j])"), HasSubstr("say what this sum runs over"));
}

TEST(IndexNotationTest, ACopiedNameKeepsItsRangesApartFromTheKey) {
  const Op op = DeclareOne(kProductOp + std::string(R"(
where: {row: 'sum(i < K, b[i, 0]) * bias'}
reference: {'out[i, j]': row})"));
  const Expr& sum = op.reference[0].operands[0];
  EXPECT_EQ(sum.operands[0].index, 2);
  EXPECT_EQ(sum.operands[3].operands[1].index, 2);
}

TEST(IndexNotationTest, PointsAtEachMistakeInAFormula) {
  EXPECT_EQ(Formula("1 + a[i]"), "t.yaml:4:31: a takes 2 indices (M, K), got 1");
  EXPECT_EQ(
      Formula("bias[j + p]"),
      "t.yaml:4:36: an index must be a whole number, and p is real; round it, as with floor()");
  EXPECT_EQ(Formula("bais[j]"), "t.yaml:4:27: unknown name \"bais\"; did you mean \"bias\"?");
  const std::pair<const char*, const char*> mistakes[] = {
      {"a[i][j]", "write them all in one [ ]"},
      {"a(i, j)", "write its indices as a[...]"},
      {"bias[a[i, 0]]", "must be a whole number"},
      {"p[0]", "p is a number, and takes no index"},
      {"stride", "write stride[i] or stride.size()"},
      {"sum(i < K, a[i, i])", "i is already an index here"},
      {"max(j < N, bias[j])", "j is already an index here"},
      {"sum(k < K, N < 3, 1)", "N is already a name here"},
      {"sum(k <= i, 1)", "a range is written k < END"},
      {"all(bias > 0)", "all takes a range and a body"},
      {"min(strde < 1, 2)", "did you mean \"stride\"?"},
      {"sum(k < K, 1) + k", "unknown name \"k\""},
      {"after(a)", "an argument that the op writes"},
      {"out[i, j] + 1", "out is defined by the very element that it defines"},
      {"out[i, j - 1] + 1", "none can be the first"}};
  for (const auto& [text, message] : mistakes) EXPECT_THAT(Formula(text), HasSubstr(message));
}

TEST(IndexNotationTest, PointsAtEachMistakeInAKey) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"reference: {'out[i]': 0}", "4:14: out takes 2 indices (M, N), got 1"},
      {"reference: {'out[i, K]': 0}", "4:21: expected a new name for this index, but K is taken"},
      {"reference: {'out[i, i]': 0}", "i is taken"},
      {"reference: {'out[..., i, j]': 0}", "leave ... out of a key"},
      {"reference: {'out[0, j]': 0}", "expected a name for each index"},
      {"reference: {out[i, j]: 0}", "a name with indices must be in quotes"},
      {"where: {'s[i]': 1, t: s}", "s needs its indices, as in s[i]"},
      {"where: {'s[i]': 1, s: 2}", "s is defined twice"},
      {"contract: {ulp: 'out[0, 0]'}", "it has no formula there"},
      {"contract: any", "every result would pass"},
      {"ensures: ['all(j < N, bias[j] > 0)']", "this condition uses no result"},
      {"requires: ['all(j < N, bias[j] > 0)']", "expected only scalar arguments"},
      {"domain: {pick: [0, min(K, N)]}", "put it in quotes"},
      {"sizes: [{L: 3}]", "unknown shape symbol \"L\""},
      {"axis: p", "must name an argument of type int"}};
  for (const auto& [keys, message] : mistakes) {
    EXPECT_THAT(MistakeIn(kProductOp + ("\n" + std::string(keys))), HasSubstr(message));
  }
}

TEST(IndexNotationTest, ARecurrenceKnowsWhatItReads) {
  const Op op = DeclareOne(kProductOp + std::string(R"(
where: {'run[n]': 'n < 0 ? 0 : run[n - 1] + bias[n]'})"));
  EXPECT_TRUE(op.where[0].recurs);
  const Expr& earlier = op.where[0].expr.operands[2].operands[0];
  EXPECT_EQ(earlier.type, ValueType::kReal);
  EXPECT_TRUE(earlier.reads.arguments.contains("bias"));
}

constexpr char kTopOp[] = R"(
func: top(Tensor x, Tensor(a!) seen, int dim) -> (Tensor values, Tensor places)
shapes: {x: [..., N], seen: [N], values: [..., 2], places: [..., 2]}
)";

TEST(IndexNotationTest, OnlyAResultThatMayBeAnythingNeedsNoReference) {
  const std::string keys = kTopOp + std::string("reference: {values: 0, seen: 0}\n");
  EXPECT_THAT(MistakeIn(keys), HasSubstr("expected the key \"places\" in the reference"));
  EXPECT_THAT(DeclareOne(keys + "contract: {places: any, default: exact}").without_reference,
              ::testing::ElementsAre("places"));
}

TEST(IndexNotationTest, AClaimHoldsForEveryElementOfItsBareTensors) {
  const Op op = DeclareOne(kTopOp + std::string("ensures: [after(seen) >= seen]"));
  EXPECT_EQ(to_string(*op.ensures[0].condition),
            "all(along N < N, after(seen)[along N] >= seen[along N])");
}

TEST(IndexNotationTest, TheImpliedDimensionsMustBeTheOutputsToo) {
  EXPECT_THAT(
      MistakeIn(kTopOp + std::string("reference: {'seen[n]': 'x[n]', values: 0, places: 0}")),
      HasSubstr("x has dimensions under ... that seen lacks"));
}

TEST(IndexNotationTest, TheAxisIsThatOfEveryTensorOfOneRank) {
  const Op op = DeclareOne(kTopOp + std::string("axis: dim"));
  EXPECT_TRUE(op.HasAxis("x") && op.HasAxis("values"));
  EXPECT_FALSE(op.HasAxis("seen"));
}

TEST(IndexNotationTest, ASymbolMustFollowFromTheSizesInEveryCall) {
  const auto shapes = [](const std::string& x) {
    return "func: f(Tensor x, Tensor w, bool t) -> Tensor\nshapes: {w: [K], out: [N], x: " + x +
           "}";
  };
  EXPECT_EQ(DeclareOne(shapes("['t ? N : K', '!t ? N : K']")).inferences.size(), 2);
  EXPECT_EQ(to_string(DeclareOne(shapes("[N + K - 1]")).inferences[0].at_one), "(1 + K) - 1");
  for (const char* x : {"['t ? N : K']", "[N * N]", "[floor(N / 2) * 2]", "[N + L]"}) {
    EXPECT_THAT(MistakeIn(shapes(x)), HasSubstr("does not follow from the arguments' sizes")) << x;
  }
}

TEST(IndexNotationTest, BoundsItsIndicesAndItsCopies) {
  std::string ranges;
  std::string doubling = "where: {d0: bias";
  for (int i = 0; i < 40; ++i) {
    ranges += internal::Concat({"k", i, " < 2, "});
    doubling += internal::Concat({", d", i + 1, ": d", i, " * d", i});
  }
  EXPECT_THAT(Formula("sum(" + ranges + "1)"), HasSubstr("limit of 16 indices"));
  EXPECT_THAT(Formula("d40", doubling + "}"), HasSubstr("give it indices under `where`"));
}

TEST(IndexNotationTest, EachNewKeyChangesTheFingerprint) {
  std::set<std::string> fingerprints;
  const char* const keys[] = {"",
                              "axis: dim",
                              "sizes: [{N: 4}]",
                              "sizes: [{N: 5}]",
                              "domain: {x: [0, inf]}",
                              "domain: {x: [0, N]}",
                              "ensures: [values > 0]",
                              "ensures: [{call: ok(values.data)}]",
                              "where: {'s[i, j]': i}",
                              "where: {'s[j, i]': i}"};
  for (const char* key : keys)
    fingerprints.insert(Fingerprint(DeclareOne(kTopOp + std::string(key))));
  EXPECT_EQ(fingerprints.size(), std::size(keys));
}

}  // namespace
}  // namespace thaw::spec
