#include "thaw/spec/complex.h"

#include "thaw/core/testing.h"

namespace thaw::spec {
namespace {

Op ComplexOp(const std::string& dtypes, const std::string& keys) {
  return *ParseDeclarations(
              {{"t.yaml",
                "{namespace: t, ops: [{func: 'f(Tensor x, Scalar s, float r) -> Tensor', dtypes: " +
                    dtypes + ", shapes: {x: [N], out: [N]}, dispatch: {CPU: {native: f()}},\n" +
                    keys + "}]}"}})
              .ops()[0];
}

TEST(ComplexRewriting, ANameIsComplexOnlyInAComplexRow) {
  const Op op = ComplexOp("[float32, complex64]", "reference: r * conj(x) + s");
  std::vector<Part> where;
  const Parts real = Realiser(op, Dtype::kFloat32, where).RewriteReference(0);
  EXPECT_EQ(to_string(real.real), "(r * x) + s");
  EXPECT_FALSE(real.imag);
  const Parts complex = Realiser(op, Dtype::kComplex64, where).RewriteReference(0);
  EXPECT_EQ(to_string(complex.real), "(x.real * r) + s.real");
  EXPECT_EQ(to_string(complex.ImagOrZero()), "((-x.imag) * r) + s.imag");
}

TEST(ComplexRewriting, RefusesWhatOnlyRealNumbersHaveAtItsPlace) {
  const auto refuses = [](const std::string& keys, const std::string& message) {
    THAW_EXPECT_ERROR(ComplexOp("[float32, complex64]", keys), message);
  };
  refuses("reference: 'x < 0'", "t.yaml:2:15: \"<\" takes real numbers");
  refuses("where: {y: floor(s)}, reference: y", "\"floor\" takes real numbers");
  refuses("reference: 'abs(complex(x, 1))'", "\"complex\" takes real numbers");
  refuses("reference: x, types: {out: float32}", "the reference of the float32 out must be real");
  refuses("contract: {ulp: 1, scale: x}", "a scale must be real");
  refuses("reference: {'out[i]': 'x[s]'}", "an index must be real");
  refuses("requires: ['s > 0']", "\">\" takes real numbers");
  refuses("ensures: ['out[0] >= 0']", "\">=\" takes real numbers");
  ComplexOp("[float32, complex64]",
            "divergences: [{side: native, dtype: float32, when: 'x < 0', reason: only}]");
}

TEST(ComplexRewriting, GrowsInProportionToTheExpression) {
  const auto length = [](int depth) {
    std::string formula = "x";
    for (int i = 0; i < depth; ++i) formula = "sqrt(s * " + formula + ")";
    const Op op = ComplexOp("complex64", "reference: " + formula);
    std::vector<Part> where;
    size_t total =
        to_string(Realiser(op, Dtype::kComplex64, where).RewriteReference(0).real).size();
    for (const Part& part : where) total += to_string(part.expr).size();
    return total;
  };
  EXPECT_LT(length(40), 3 * length(20));
}

}  // namespace
}  // namespace thaw::spec
