// The rewritten formulas, against the standard library's complex arithmetic.

#include <gtest/gtest.h>

#include <complex>

#include "thaw/check/cases/testing.h"
#include "thaw/check/oracle/oracle.h"

namespace thaw::check {
namespace {

using Exact = std::complex<long double>;
using Numbers = std::vector<std::complex<double>>;

// The true values of an op of x, whose result has its shape.
std::vector<Exact> ComplexValuesOf(const std::string& keys, const Numbers& x) {
  const TestRow row("f(Tensor x) -> Tensor", "complex128", "shapes: {x: [N], out: [N]}, " + keys);
  const Sample sample = row.SampleOf({TensorBase::from_vector(x)});
  const Truth truth(sample, 0, {}, Consult(sample, nullptr));
  std::vector<Exact> values;
  for (int64_t i = 0; i < std::ssize(x); ++i) {
    const internal::Point z = truth.oracle->ValueAt({i, 0});
    values.emplace_back(z.real, z.imag);
  }
  return values;
}

void ExpectClose(Exact got, Exact wanted) {
  EXPECT_LE(std::abs(got - wanted), 1e-16L * std::abs(wanted)) << got << " for " << wanted;
}

TEST(ComplexOracleTest, FunctionsAreThoseOfCInEachQuadrantAndOnBothSidesOfEachCut) {
  Numbers points;
  for (const double a : {0.0, 0.3, 2.5}) {
    for (const double b : {0.0, 0.7, 3.0}) {
      if (a + b > 0) points.insert(points.end(), {{a, b}, {a, -b}, {-a, b}, {-a, -b}});
    }
  }
  static constexpr Exact kW(1.5, -2);
  const std::pair<const char*, Exact (*)(Exact)> functions[] = {
#define THAW_X(name)                                           \
  {                                                            \
    #name "(x)", [](Exact x) -> Exact { return std::name(x); } \
  }
      THAW_X(sqrt),
      THAW_X(exp),
      THAW_X(log),
      THAW_X(log10),
      THAW_X(sin),
      THAW_X(cos),
      THAW_X(tan),
      THAW_X(sinh),
      THAW_X(cosh),
      THAW_X(tanh),
      THAW_X(asin),
      THAW_X(acos),
      THAW_X(atan),
      THAW_X(asinh),
      THAW_X(acosh),
      THAW_X(atanh),
      THAW_X(abs),
      THAW_X(arg),
      THAW_X(conj),
#undef THAW_X
      {"exp2(x)", [](Exact x) { return std::pow(2.0L, x); }},
      {"expm1(x)", [](Exact x) { return std::exp(x) - 1.0L; }},
      {"log1p(x)", [](Exact x) { return std::log(x + 1.0L); }},
      {"pow(x, 2) - pow(x, 0.25)", [](Exact x) { return x * x - std::pow(x, 0.25L); }},
      {"pow(x, complex(1.5, -2))", [](Exact x) { return std::pow(x, Exact(kW)); }},
      {"(3 - x) / complex(1.5, -2) + 2 / x",
       [](Exact x) { return (3.0L - x) / Exact(kW) + 2.0L / x; }},
      {"x == conj(x) ? 7 : x", [](Exact x) { return x.imag() == 0 ? 7 : x; }},
  };
  for (const auto& [formula, function] : functions) {
    SCOPED_TRACE(formula);
    const std::vector<Exact> values =
        ComplexValuesOf("reference: '" + std::string(formula) + "'", points);
    for (size_t i = 0; i < points.size(); ++i) ExpectClose(values[i], function(points[i]));
  }
}

TEST(ComplexOracleTest, RangesAndRecurrencesCarryBothParts) {
  const Numbers x = {{1, 2}, {-3, 0.5}, {0.25, -1}, {2, 2}};
  for (const char* keys : {
           "reference: {'out[i]': 'prod(k < i + 1, x[k])'}",
           "reference: {'out[i]': 'i > 0 ? out[i - 1] * x[i] : x[0]'}",
           "where: {'p[j]': 'j < 0 ? 1 : p[j - 1] * x[j]'}, reference: {'out[i]': 'p[i]'}",
           // The operands of these are too long to repeat.
           "reference: {'out[i]': 'exp(sum(k < i + 1, 4 * log(sqrt(sqrt(x[k])))))'}",
           "reference: {'out[i]': 'x[i] * (i > 0 ? pow(pow(sqrt(sqrt(out[i - 1])), 2), 2) : 1)'}",
       }) {
    SCOPED_TRACE(keys);
    const std::vector<Exact> values = ComplexValuesOf(keys, x);
    Exact product = 1;
    for (size_t i = 0; i < x.size(); ++i) ExpectClose(values[i], product *= x[i]);
  }
}

}  // namespace
}  // namespace thaw::check
