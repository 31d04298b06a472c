#include "thaw/check/search/editor.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "thaw/check/cases/testing.h"

namespace thaw::check {
namespace {

using internal::Number;

Editor EditorOf(const TestRow& row) {
  return {row.sampler(), [](Sample&) { return true; }};
}

// A sample outside the declaration would be a false alarm.
TEST(Editor, NoRunOfEditsLeavesTheDeclaration) {
  const TestRow row("f(Tensor edges, Tensor index, int k, float scale) -> Tensor", "float32",
                    "types: {index: int32}, shapes: {edges: [V], index: [N], out: [N]}, "
                    "structure: {edges: [sorted]}, requires: [N % 4 == 0], "
                    "domain: {edges: [-3, 9], index: [0, V - 1], k: [1, N], scale: [0.5, 2], "
                    "V: [1, 40], N: [4, 64]}");
  Editor editor = EditorOf(row);
  Random random(0);
  Sample sample = editor.Plain(0, 7).value();
  int taken = 0;
  for (int i = 0; i < 400; ++i) {
    const Knob knob = random.Pick(editor.KnobsOf(sample));
    const Editor::Edited edited =
        editor.Turned(sample, knob, knob.Nearest(90 * random.Unit() - 10));
    if (!edited) continue;
    ++taken;
    sample = *edited;
    const int64_t n = sample.symbols.at("N");
    const int64_t k = std::get<int64_t>(sample.inputs[2].value);
    const double scale = std::get<double>(sample.inputs[3].value);
    const std::vector<float> edges = sample.inputs[0].tensor()->to_vector<float>();
    ASSERT_TRUE(n % 4 == 0 && n >= 4 && n <= 64 && k >= 1 && k <= n && scale >= 0.5 && scale <= 2);
    ASSERT_TRUE(std::ranges::is_sorted(edges) && edges.front() >= -3 && edges.back() <= 9);
    ASSERT_TRUE(AllNumbers(*sample.inputs[1].tensor(),
                           [&](Number x) { return x >= 0 && x < edges.size(); }));
  }
  EXPECT_GT(taken, 200);
}

TEST(Editor, OtherSizesFollowTheOneThatIsTurned) {
  const TestRow row("f(Tensor a) -> Tensor", "float32",
                    "shapes: {a: [M, N], out: [M]}, requires: [M == 2 * N]");
  Editor editor = EditorOf(row);
  const Sample sample = editor.Plain(0, 3).value();
  EXPECT_EQ(
      editor.Turned(sample, editor.KnobsOf(sample)[1], 37).value().inputs[0].tensor()->sizes(),
      (Dims{74, 37}));
}

TEST(Editor, ALongerSampleRepeatsTheValues) {
  const TestRow row("f(Tensor x) -> Tensor", "float32", "kind: elementwise");
  Editor editor = EditorOf(row);
  const Sample sample = row.SampleOf({Floats({1, 2})});
  EXPECT_EQ(editor.Turned(sample, editor.KnobsOf(sample)[0], 5)
                .value()
                .inputs[0]
                .tensor()
                ->to_vector<float>(),
            (std::vector<float>{1, 2, 1, 2, 1}));
}

TEST(Editor, ARowThatIsOnlyNearlyOfUnitLengthIsNotAdmitted) {
  const TestRow row("f(Tensor x) -> Tensor", "float32",
                    "shapes: {x: [N], out: [N]}, structure: {x: [unit]}");
  Editor editor = EditorOf(row);
  Sample sample = editor.Plain(0, 2).value();
  EXPECT_TRUE(editor.Admitted(sample));
  sample.inputs[0].value = Floats({0.6F, 0.8001F});
  EXPECT_FALSE(editor.Admitted(sample));
}

TEST(Editor, AKeptCaseThatHasLeftTheDomainIsNotAdmitted) {
  const TestRow row("f(Tensor x) -> Tensor", "float32", "kind: elementwise, domain: {x: [0, 1]}");
  EXPECT_TRUE(EditorOf(row).Admitted(row.SampleOf({Floats({0.5})})));
  EXPECT_FALSE(EditorOf(row).Admitted(row.SampleOf({Floats({0.5, 2})})));
}

}  // namespace
}  // namespace thaw::check
