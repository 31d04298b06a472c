// What shadow takes for a mismatch.

#include <bit>
#include <cfloat>
#include <random>

#include "thaw/dispatch/rules.h"
#include "thaw/dispatch/shadow/leeway.h"
#include "thaw/dispatch/tests/testing.h"

namespace thaw::testing {
namespace {

float Step(float x, int steps) { return std::bit_cast<float>(std::bit_cast<int32_t>(x) + steps); }

class ShadowJudgeTest : public DispatchTest {
 protected:
  ShadowJudgeTest() { set_routes("shadow@100%"); }

  // Whether it is a mismatch if native gives `value` for that element in `call`.
  template <typename Call>
  bool Objects(size_t element, float value, const Call& call) {
    kernels::spoil = [=](std::span<float> out) { out[element] = value; };
    (void)call();
    kernels::spoil = nullptr;
    return !Reports().empty();
  }

  bool ObjectsToTwice(float x, float native) {
    return Objects(0, native, [&] { return Floats({x}).twice(); });
  }
};

TEST_F(ShadowJudgeTest, AllowsTheSumOfBothBoundsAndNoMore) {
  for (const int sign : {-1, 1}) {
    EXPECT_FALSE(ObjectsToTwice(1.5, Step(3, 3 * sign)));
    EXPECT_TRUE(ObjectsToTwice(1.5, Step(3, 4 * sign)));
  }
  EXPECT_FALSE(ObjectsToTwice(FLT_MAX / 2, INFINITY));
  EXPECT_FALSE(ObjectsToTwice(0, -FLT_TRUE_MIN));
}

TEST_F(ShadowJudgeTest, NansInfinitiesAndZerosMustAgree) {
  EXPECT_FALSE(ObjectsToTwice(NAN, -NAN));
  EXPECT_TRUE(ObjectsToTwice(NAN, 1));
  EXPECT_TRUE(ObjectsToTwice(INFINITY, Step(INFINITY, 1)));
  EXPECT_TRUE(ObjectsToTwice(INFINITY, -INFINITY));
  EXPECT_TRUE(ObjectsToTwice(1, INFINITY));
  EXPECT_TRUE(ObjectsToTwice(0, -0.0F));
}

TEST_F(ShadowJudgeTest, ExactSidesMayNotDifferAtAll) {
  EXPECT_TRUE(Objects(0, Step(3, 1), [] { return lab::add(Floats({1}), Floats({2})); }));
}

TEST_F(ShadowJudgeTest, AReductionsBoundFollowsItsOwnGroup) {
  // Each side may be off by 3 ULP of the row's mass: 3 / 8 in the first, and far less in the
  // second.
  const auto call = [] {
    return lab::total(Floats({0x1p19, -0x1p19, 1, 1, -1, 1}).view({2, 3}), 1);
  };
  EXPECT_FALSE(Objects(0, 1.75, call));
  EXPECT_TRUE(Objects(0, 1.8, call));
  EXPECT_TRUE(Objects(1, 1.001, call));
}

TEST_F(ShadowJudgeTest, ACustomOpsTensorsLineUpByTheirShapes) {
  // Legacy may be off by 0.001, and native by an ULP of the row's products: 1 / 8 in the second.
  const auto call = [] {
    return lab::mv(Floats({0, 0, 1, 1, 1, 1}).view({2, 3}), Floats({0x1p19, -0x1p19, 1}));
  };
  EXPECT_FALSE(Objects(0, 1.0009, call));
  EXPECT_TRUE(Objects(0, 1.0011, call));
  EXPECT_FALSE(Objects(1, 1.125, call));
  EXPECT_TRUE(Objects(1, 1.13, call));
}

TEST_F(ShadowJudgeTest, AReductionOverAnEllipsisTakesItsLastDimensionOnly) {
  const auto call = [] { return lab::by_rows(Floats({1, 1, 0x1p20, 1}).view({2, 2})); };
  EXPECT_TRUE(Objects(1, 2.0625, call));
  EXPECT_FALSE(Objects(3, 2.0625, call));
}

TEST_F(ShadowJudgeTest, ADivergenceExcusesOnlyWhatItCovers) {
  const auto twice = [] { return Floats({13, 14}).twice(); };
  EXPECT_FALSE(Objects(0, 0, twice));
  EXPECT_TRUE(Objects(1, 0, twice));
  const Tensor rows = Floats({1, 13, 1, 1}).view({2, 2});
  EXPECT_FALSE(Objects(0, 0, [&] { return lab::total(rows, 1); }));
  EXPECT_TRUE(Objects(1, 0, [&] { return lab::total(rows, 1); }));
  EXPECT_TRUE(Objects(0, 0, [&] { return lab::total(rows); }));
  EXPECT_EQ(SideOf([] { (void)lab::add(Ramp({1}), Ramp({1}), 7); }), Side::kLegacy);

  kernels::spoil = [](std::span<float>) { throw Error("unlucky"); };
  (void)twice();
  EXPECT_THAT(Reports(), IsEmpty());
}

TEST_F(ShadowJudgeTest, NativeDoesNotRunOutsideTheDomain) {
  (void)lab::add(Floats({1}), Floats({1}), 11);
  (void)lab::add(Floats({101, NAN}), Floats({1}));
  (void)lab::add(Floats({1}), Ramp({1001}));
  (void)lab::total(Floats({1, 2e9}));
  (void)lab::mv(Ramp({9, 1}), Ramp({1}));
  EXPECT_EQ(kernels::trace.legacy_calls, 5);
  EXPECT_EQ(kernels::trace.native_calls, 0);
  EXPECT_EQ(call_counts().at(0).skipped, 3);
  for (const CallCounts& counts : call_counts()) {
    EXPECT_EQ(counts.outside_domain, counts.skipped) << counts.op;
    EXPECT_EQ(counts.compared, 0) << counts.op;
  }
}

TEST_F(ShadowJudgeTest, TheElementsThatAreInTheDomainAreStillCompared) {
  const Tensor x = Floats({500, 1, NAN});
  const auto call = [&] { return lab::add(x, Floats({0})); };
  EXPECT_FALSE(Objects(0, -1, call));
  EXPECT_TRUE(Objects(1, -1, call));
  kernels::spoil = [](std::span<float> out) { EXPECT_THAT(out, ElementsAre(1, 1, 1)); };
  EXPECT_EQ(Values(call())[0], 500);
  EXPECT_EQ(Values(x)[0], 500);
  const CallCounts counts = call_counts().at(0);
  EXPECT_EQ(counts.outside_domain, 3);
  EXPECT_EQ(counts.skipped, 2);
  EXPECT_EQ(counts.compared, 1);  // Only the mismatch.
}

TEST_F(ShadowJudgeTest, ACallThatCouldNotHaveFailedIsNotCountedAsCompared) {
  EXPECT_FALSE(ObjectsToTwice(13, 42));              // Every element is excused.
  lab::tickets_(Tensor::empty({3}, Dtype::kInt64));  // It has no distribution.
  (void)lab::total(Ramp({0, 3}), 1);                 // It has no result.
  ASSERT_EQ(call_counts().size(), 3);
  for (const CallCounts& counts : call_counts()) {
    EXPECT_EQ(counts.compared, 0) << counts.op;
    EXPECT_EQ(counts.skipped, 1) << counts.op;
  }
}

TEST_F(ShadowJudgeTest, SidesThatNoContractSeparatesAgreeOnlyIfTheyAreClose) {
  const auto call = [] { return lab::loose(Floats({1, 2})); };
  EXPECT_FALSE(Objects(1, Step(4, 1), call));
  EXPECT_EQ(call_counts().at(0).compared, 1);
  EXPECT_FALSE(Objects(1, 42, call));
  EXPECT_EQ(call_counts().at(0).compared, 1);
  EXPECT_EQ(call_counts().at(0).skipped, 1);
  EXPECT_TRUE(Objects(1, NAN, call));
}

TEST_F(ShadowJudgeTest, ABoundThatHasBrokenDownStillHoldsTheSidesToEachOther) {
  using internal::Bound;
  using enum internal::shadow::Ruling::Kind;
  const internal::shadow::Operands values = {Floats({0})};
  internal::shadow::TermEvaluator evaluator(internal::FindLoadedOp("add"), values, 0);
  const auto rule = [&](internal::Term ulps, internal::Term scale, float legacy, float native) {
    const Bound bound = {0, 0, {}, Bound::Kind::kUlp, ulps, scale};
    return internal::shadow::Leeway(bound, bound).Rule(legacy, native, evaluator, 0).kind;
  };
  const internal::Term two = {[](internal::CallView&) { return 2.0L; }};
  const internal::Term huge = {[](internal::CallView&) { return 1e39L; }};
  const internal::Term infinite = {[](internal::CallView&) { return HUGE_VALL; }};
  const internal::Term nan = {[](internal::CallView&) { return std::nanl(""); }};
  for (const internal::Term& scale : {infinite, nan}) {
    EXPECT_EQ(rule(two, scale, 1, Step(1, 4)), kAgree);
    EXPECT_EQ(rule(two, scale, 1, 42), kDiffer);
    EXPECT_EQ(rule(two, scale, INFINITY, 42), kDiffer);
  }
  EXPECT_EQ(rule(nan, {}, 1, 42), kDiffer);
  EXPECT_EQ(rule(infinite, {}, 1, 42), kUndecided);
  EXPECT_EQ(rule(two, infinite, INFINITY, NAN), kUndecided);
  EXPECT_EQ(rule(two, huge, INFINITY, 3e38), kUndecided);
}

#ifdef __x86_64__
TEST_F(ShadowJudgeTest, FlushingToZeroDoesNotBlindTheJudge) {
  constexpr unsigned kFlushToZero = 0x8040;
  kernels::spoil = [](std::span<float> out) {
    out[0] = FLT_MIN / 2;
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | kFlushToZero);
  };
  (void)lab::relative(Floats({0}));
  EXPECT_EQ(Reports().size(), 1);
}
#endif

TEST_F(ShadowJudgeTest, ARandomOpIsHeldToItsSupportOnly) {
  const auto call = [] { return Tensor(lab::trials_(Ramp({8}), 0.5)); };
  for (const float possible : {1.0F, 900.0F, -13.0F}) {
    EXPECT_FALSE(Objects(3, possible, call)) << possible;
  }
  for (const float impossible : {0.0F, 1.5F, 2000.0F, INFINITY, NAN}) {
    EXPECT_TRUE(Objects(3, impossible, call)) << impossible;
  }
}

// The sieve decides nearly every element, so it must never pass what the contracts would not.
TEST_F(ShadowJudgeTest, TheSieveIsNoLooserThanTheContracts) {
  using internal::Bound;
  const internal::Term two = {[](internal::CallView&) { return 2.0L; }};
  const internal::Term infinite = {[](internal::CallView&) { return HUGE_VALL; }};
  const Bound bounds[] = {{0, 0, {}, Bound::Kind::kExact},
                          {0, 0, {}, Bound::Kind::kUnknown},
                          {0, 0, {}, Bound::Kind::kUlp, two},
                          {0, 0, {}, Bound::Kind::kUlp, two, two},
                          {0, 0, {}, Bound::Kind::kUlp, infinite},
                          {0, 0, {}, Bound::Kind::kUlp, two, infinite},
                          {0, 0, {}, Bound::Kind::kTolerance, {}, {}, 0.01, 1e-6}};
  std::mt19937_64 random(1);
  int passed = 0;
  for (const Dtype dtype : internal::kAllDtypes) {
    const Dtype part = internal::PartDtype(dtype);
    for (int i = 0; i < 4000; ++i) {
      const uint64_t mask = random();
      uint64_t bits[2] = {random() & mask, random() % 13 - 6};
      if (i % 2 == 0) bits[0] = ~bits[0] << random() % (8 * element_size(part));
      bits[1] += bits[0];
      const TensorBase a = ElementOfBits(dtype, bits[0], bits[1]);
      const TensorBase b = ElementOfBits(dtype, bits[1], bits[0]);
      const internal::shadow::Operands values = {a};
      internal::shadow::TermEvaluator evaluator(internal::FindLoadedOp("add"), values, 0);
      const internal::shadow::Leeway leeway(bounds[random() % 7], bounds[random() % 7]);
      if (!AllPass(leeway.MakeSieve(evaluator), a, b)) continue;
      ++passed;
      const internal::shadow::Ruling ruling = leeway.Rule(
          internal::shadow::Element(a, 0), internal::shadow::Element(b, 0), evaluator, 0);
      ASSERT_EQ(ruling.kind, internal::shadow::Ruling::Kind::kAgree)
          << to_string(dtype) << " " << std::hex << bits[0] << " " << bits[1];
    }
  }
  EXPECT_GT(passed, 10'000);
}

}  // namespace
}  // namespace thaw::testing
