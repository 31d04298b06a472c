#include <string>
#include <utility>

#include "thaw/core/testing.h"
#include "thaw/spec/model.h"

namespace thaw::spec {
namespace {

Op SumWith(const std::string& key) {
  return *ParseDeclarations({{"t.yaml", R"(
namespace: t
ops:
  - func: f(Tensor x, int seed=0) -> Tensor
    dtypes: [float32, float64]
    shapes: {x: [N], out: []}
    dispatch: {CPU: {legacy: out = old_sum(x.data)}}
    )" + key}})
              .ops()[0];
}

TEST(ReadExportTest, ThePointerChoosesTheRowAndTheResultIsReturned) {
  const Export function = SumWith("export: double total(long N, const double x[]);").exports.at(0);
  EXPECT_EQ(function.symbol, "total");
  EXPECT_EQ(function.dtype, Dtype::kFloat64);
  EXPECT_EQ(function.returned, "out");
}

TEST(ReadExportTest, NamesEachMistake) {
  const std::pair<const char*, const char*> kRefused[] = {
      {"export: total", "expected a C prototype"},
      {"export: float f(float* x, int N) { abort(); }", "expected a C prototype"},
      {"export: float f(float* x)", "expected a parameter called N"},
      {"export: float f(float* x, int N, int sead)", "seed"},
      {"export: float f(float* x, int N, int N)", "N is a parameter twice"},
      {"export: float f(void* x, int N)", "do not say which of the op's dtypes"},
      {"export: void f(float* x, int N)", "cannot return out"},
      {"export: int f(float* x, int N, float* out)", "for a status"},
      {"export: float old_sum(float* x, int N)", "is also the legacy kernel"},
      {"accepts: {x: empty}", "`empty` needs a Tensor[]"},
      {"accepts: {x: convertible}", "an integer dtype under `types`"},
      {"accepts: {x: [broadcast, larger]}", "cannot be both"},
      {"accepts: {seed: scalar}", "tensor argument"},
  };
  for (const auto& [key, message] : kRefused) THAW_EXPECT_ERROR(SumWith(key), message);
}

}  // namespace
}  // namespace thaw::spec
