#include "thaw/spec/read_memory.h"

#include "thaw/core/testing.h"
#include "thaw/spec/fingerprint.h"

namespace thaw::spec {
namespace {

using ::testing::ElementsAre;

Op BoundOp(const std::string& binding) {
  return *ParseDeclarations({{"t.yaml", R"(
namespace: t
ops:
  - func: f(Tensor q, Tensor scale, Tensor gain) -> Tensor
    kind: custom
    dtypes: float32
    shapes: {q: [B, 4], scale: [B], gain: [], out: [B, 4]}
    dispatch:
      CPU:
        native: )" + binding}})
              .ops()[0];
}

Binding BindingOf(const std::string& text) { return BoundOp(text).rows[0].sides[0].binding; }

TEST(ReadMemoryTest, AValueWalksItsTensorUnlessThatIsSingle) {
  EXPECT_THAT(BindingOf("out = f(q.value, gain.value, scale.data)").by_element,
              ElementsAre("out", "q"));
  EXPECT_THAT(BindingOf("f(q.data, gain.value, out.data)").by_element, ElementsAre());
  THAW_EXPECT_ERROR(BindingOf("out = f(scale.value)"), "scale needs the shape of out");
  THAW_EXPECT_ERROR(BindingOf("out = f(q.value, q.numel)"), "10:34: `.value` makes one call");
}

TEST(ReadMemoryTest, AVariableIsMadeOnlyForANameThatIsFilledInAndRead) {
  EXPECT_THAT(BindingOf("f(&table, &info, &r, &B); g(&table, r.val)").variables,
              ElementsAre("info", "r"));
  EXPECT_THAT(BindingOf("{setup: int e = 0;, call: 'f(&e, &status)', ok: e + status}").variables,
              ElementsAre("status"));
}

TEST(ReadMemoryTest, NothingThatIsDeclaredIsIgnored) {
  const std::pair<const char*, const char*> kRefused[] = {
      {"{call: f(q.data), layout: {q: {negative_step: true}}}", "a call that passes q.step"},
      {"{call: f(q.step), layout: {q: {order: column}}}", "write q.stride(1)"},
      {"{call: out = q.value, layout: {q: {align: 8}}}", "`layout` cannot apply"},
      {"{call: f(out.data), clobbers: [out]}", "the op writes out anyway"},
      {"{call: f(q.data), packed: {b: [scale, q]}}", "pass b.data, not q.data"},
      {"{call: f(b.data), packed: {b: [gain, q]}}", "must start alike"},
      {"{call: f(), workspace: {B: 4}}", "already means something"}};
  for (const auto& refused : kRefused) THAW_EXPECT_ERROR(BoundOp(refused.first), refused.second);
}

TEST(ReadMemoryTest, AnArrangedResultCanBePassedInAndChangesTheFingerprint) {
  const Op rows = BoundOp("{call: f(out.data), layout: {out: {order: row}}}");
  const Op columns = BoundOp("{call: f(out.data), layout: {out: {order: column}}}");
  EXPECT_FALSE(rows.has(Form::kOut));
  EXPECT_TRUE(columns.has(Form::kOut));
  EXPECT_NE(Fingerprint(rows), Fingerprint(columns));
}

}  // namespace
}  // namespace thaw::spec
