// What `thaw check` does not ask of the transcendental ops: the inputs that a sweep of every float
// found hardest, and results that a bound in ULP would let be slightly wrong.

#include "thaw/aten_native/prototypes/unary.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "thaw/aten_native/formula_testing.h"

namespace thaw::native::formula_testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

using UnaryKernel = void(Promoted out, Promoted self);

template <class T>
std::vector<T> Apply(UnaryKernel* kernel, const std::vector<T>& values) {
  const TensorBase tensor = TensorBase::from_vector(values);
  kernel(tensor, tensor);
  return tensor.to_vector<T>();
}

struct Function {
  const char* name;
  UnaryKernel* kernel;
  long double (*truth)(long double);
  double ulps;
  std::vector<float> hardest;
};

std::vector<Function> Functions() {
  return {
      {"exp", cpu::exp, expl, 1, {-0x1.765026p+2, -0x1.762532p+2}},
      {"expm1", cpu::expm1, expm1l, 1, {0x1.646004p-2, -0x1.0a2b26p+4}},
      {"log", cpu::log, logl, 1, {0x1.7fc7p-2, 0x1.7fcb3ep-1}},
      {"log10", cpu::log10, log10l, 1, {0x1.82a416p+0, 0x1.7ffd9ep-1}},
      {"log1p", cpu::log1p, log1pl, 1, {-0x1.401c8p-1, -0x1.006984p-2, 0x1.fffffep-2}},
      {"sin", cpu::sin, sinl, 1, {0x1.9a0b68p+113, 0x1.d0f182p+5, 0x1.a43e8cp+0}},
      {"cos", cpu::cos, cosl, 1, {0x1.88f9dp+49, 0x1.5875fep-9, 0x1.88eb62p+1}},
      {"tanh", cpu::tanh, tanhl, 1, {0x1.00d10ep-1, 0x1.154248p+3}},
      {"erf", cpu::erf, erfl, 1, {0x1.b74b9ap-12, 0x1.c49474p-125, 0x1.2019fcp-126}},
      {"rsqrt",
       cpu::rsqrt,
       [](long double x) { return 1 / sqrtl(x); },
       2,
       {0x1.0197fp-128, 0x1.019566p-126}},
      {"sigmoid",
       cpu::sigmoid,
       [](long double x) { return 1 / (1 + expl(-x)); },
       2,
       {-0x1.1a9012p+0, -0x1.362c52p+2}},
  };
}

template <class T>
void ExpectWithinBound(const Function& function, const std::vector<T>& values) {
  const std::vector<T> results = Apply(function.kernel, values);
  for (size_t i = 0; i < values.size(); ++i) {
    ASSERT_LT(UlpError(results[i], function.truth(values[i])), function.ulps)
        << function.name << " of " << std::hexfloat << values[i];
  }
}

// The neighbours, of both signs, of each point where some formula changes its method.
template <class T>
std::vector<T> Seams() {
  using Limits = std::numeric_limits<T>;
  const T ln2 = std::log(T{2});
  std::vector<T> values;
  for (T x : std::vector<T>{
           0, Limits::min(), 0x1p-64, Limits::epsilon() / 4, std::sqrt(Limits::epsilon() / 2), 0.25,
           ln2 / 2, 0.5, 0.75, 1, 1.5, 2, 4, 9.25, 20, (Limits::max_exponent - 3) * ln2,
           Limits::max_exponent * ln2, (Limits::digits - Limits::min_exponent + 1) * ln2,
           (Limits::digits - Limits::min_exponent + 2) * ln2}) {
    for (int step = 0; step < 8; ++step) x = std::nextafter(x, T{0});
    for (int step = 0; step < 16; ++step, x = std::nextafter(x, Limits::max())) {
      values.insert(values.end(), {x, -x});
    }
  }
  return values;
}

using UnaryTest = KernelTest<void>;

TEST_P(UnaryTest, HoldsItsBoundOnTheHardestFloats) {
  for (const Function& function : Functions()) ExpectWithinBound(function, function.hardest);
}

TEST_P(UnaryTest, HoldsItsBoundAtTheSeams) {
  for (const Function& function : Functions()) {
    ExpectWithinBound(function, Seams<float>());
    ExpectWithinBound(function, Seams<double>());
  }
}

template <class T>
void ExpectRoundResults() {
  constexpr T kInfinity = std::numeric_limits<T>::infinity();
  constexpr T kLeast = std::numeric_limits<T>::denorm_min();
  EXPECT_THAT(Apply<T>(cpu::exp, {0, -kInfinity}), ElementsAre(1, 0));
  EXPECT_THAT(Apply<T>(cpu::expm1, {kLeast, -50, -kInfinity}), ElementsAre(kLeast, -1, -1));
  EXPECT_THAT(Apply<T>(cpu::log1p, {kLeast}), Each(kLeast));
  EXPECT_THAT(Apply<T>(cpu::cos, {0, 1e-10}), Each(1));
  EXPECT_THAT(Apply<T>(cpu::tanh, {kLeast, 25, -kInfinity}), ElementsAre(kLeast, 1, -1));
  EXPECT_THAT(Apply<T>(cpu::erf, {7, -kInfinity}), ElementsAre(1, -1));
  EXPECT_THAT(Apply<T>(cpu::sigmoid, {-kInfinity, 0, 50, kInfinity}), ElementsAre(0, 0.5, 1, 1));
  EXPECT_THAT(Apply<T>(cpu::rsqrt, {0.25, 1, 4, 16}), ElementsAre(2, 1, 0.5, 0.25));
  EXPECT_THAT(Apply<T>(cpu::log10, {1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10}),
              ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
}

TEST_P(UnaryTest, IsExactWhereTheResultIsARoundNumber) {
  ExpectRoundResults<float>();
  ExpectRoundResults<double>();
}

// Every other float is one of these times a power of four.
TEST_P(UnaryTest, SqrtIsCorrectlyRoundedFromOneToFour) {
  std::vector<float> values(1 << 16);
  for (uint32_t bits = 0x3f800000; bits < 0x40800000;) {
    for (float& value : values) value = std::bit_cast<float>(bits++);
    const std::vector<float> roots = Apply(cpu::sqrt, values);
    const auto wrong = std::ranges::mismatch(values, roots, {}, sqrtf).in1;
    ASSERT_EQ(wrong, values.end()) << std::hexfloat << *wrong;
  }
}

// 1 - tanh x is a whole ULP at 27 ln 2 = 18.7149738751185...
TEST_P(UnaryTest, TanhDoesNotSaturateEarly) {
  EXPECT_THAT(Apply<double>(cpu::tanh, {18.71497387505}), Each(1 - 0x1p-53));
}

// A NaN sends its whole group of vectors down the rare path.
template <class T>
void ExpectSameBesideNan(const Function& function) {
  std::vector<T> values(999);
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<T>(i + 1) / 57;
  const std::vector<T> alone = Apply(function.kernel, values);
  for (size_t i = 0; i < values.size(); i += 2) values[i] = NAN;
  const std::vector<T> beside = Apply(function.kernel, values);
  for (size_t i = 1; i < values.size(); i += 2) {
    ASSERT_EQ(beside[i], alone[i]) << function.name << " of " << values[i];
  }
}

TEST_P(UnaryTest, IgnoresSpecialNeighbours) {
  for (const Function& function : Functions()) {
    ExpectSameBesideNan<float>(function);
    ExpectSameBesideNan<double>(function);
  }
}

INSTANTIATE_TEST_SUITE_P(Cpu, UnaryTest, OnEveryIsa<void>(nullptr),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace thaw::native::formula_testing
