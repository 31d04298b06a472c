#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cfenv>
#include <cmath>

#include "thaw/check/judge/testing.h"

namespace thaw::check {
namespace {

using ::testing::HasSubstr;
using enum Verdict;

// So many ULP above 2.
float Above2(int ulps) { return 2 + static_cast<float>(ulps) * 0x1p-22F; }

TEST(JudgeValuesTest, BlamesTheSideThatBreaksItsContract) {
  const auto verdict = [](int legacy, int native) {
    Hearing hearing("reference: 2 * x, contract: {ulp: 2}", {1});
    return hearing.Legacy({Above2(legacy)}).Native({Above2(native)}).Judge().verdict;
  };
  EXPECT_EQ(verdict(2, 2), kMatch);
  EXPECT_EQ(verdict(2, 3), kNativeWrong);
  EXPECT_EQ(verdict(3, 0), kLegacyWrong);
  EXPECT_EQ(verdict(3, 3), kBothWrong);
}

TEST(JudgeValuesTest, FindsOneWrongElementPastTheFirstRunAndSaysWhere) {
  std::vector<float> y(Run::kLongest + 2, 2);
  y.back() = Above2(5);
  const RowReport report =
      Hearing("reference: 2 * x", std::vector<float>(y.size(), 1), kOneSide).Native(y).Judge();
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_EQ(report.findings[0].message, "is 5 ULP off; the contract is exact");
  EXPECT_EQ(report.findings[0].site.index, Dims{Run::kLongest + 1});
}

TEST(JudgeValuesTest, WithNoReferenceTheSidesAreHeldToEachOther) {
  EXPECT_EQ(Hearing("contract: {ulp: 1}", {1}).Legacy({2}).Native({Above2(1)}).Judge().verdict,
            kMatch);
  EXPECT_EQ(Hearing("contract: {ulp: 1}", {1}).Legacy({2}).Native({Above2(2)}).Judge().verdict,
            kDiffer);
  EXPECT_EQ(Hearing("contract: exact", {1}).Legacy({0.0F}).Native({-0.0F}).Judge().verdict,
            kDiffer);
}

TEST(JudgeValuesTest, BlamesNobodyWhereTheReferenceBreaksDown) {
  EXPECT_EQ(Hearing("reference: x / x", {0}).Legacy({1}).Native({1}).Judge().verdict, kMatch);
  const RowReport report = Hearing("reference: x / x", {0}).Legacy({1}).Native({2}).Judge();
  ASSERT_EQ(report.verdict, kDiffer);
  EXPECT_THAT(report.findings[0].message, HasSubstr("breaks down here"));
}

TEST(JudgeValuesTest, AShakyReferenceYieldsOnlyToASecondSide) {
  for (const bool both : {true, false}) {
    Hearing hearing("kind: custom, shapes: {x: [N], out: [N]}, reference: {call: f()}", {1},
                    both ? kTwoSides : kOneSide);
    hearing.reference = [](const Sample&) {
      return Returned{{TensorBase::from_vector<double>({2})}, FE_OVERFLOW};
    };
    if (both) hearing.Legacy({3});
    EXPECT_EQ(hearing.Native({3}).Judge().verdict, both ? kMatch : kNativeWrong);
  }
}

TEST(JudgeValuesTest, ADivergenceAllowsOnlyItsOwnValueWhereItApplies) {
  const auto verdict = [](const std::vector<float>& legacy) {
    Hearing hearing(
        "reference: x, divergences: [{side: legacy, reason: r, when: x < 0, reference: 0}]",
        {-1, 1});
    return hearing.Legacy(legacy).Native({-1, 1}).Judge().verdict;
  };
  EXPECT_EQ(verdict({0, 1}), kWaived);
  EXPECT_EQ(verdict({5, 1}), kLegacyWrong);
  EXPECT_EQ(verdict({-1, 0}), kLegacyWrong);
}

TEST(JudgeValuesTest, AResultThatCouldNotHaveFailedIsUnchecked) {
  const RowReport report =
      Hearing("reference: x, divergences: [{side: native, reason: r}]", {1}, kOneSide)
          .Native({1})
          .Judge();
  EXPECT_EQ(report.verdict, kUnchecked);
  EXPECT_THAT(report.note, HasSubstr("a divergence allows any value"));
}

TEST(JudgeValuesTest, ARivalIsBlamedUnlessLegacyErrsAsMuchNearby) {
  const auto leads = [](float factor) {
    Hearing hearing("reference: x, contract: no_worse_than_legacy", {2});
    hearing.legacy = [=](const Sample& near) {
      return Outcome{{}, {Floats({near.inputs[0].tensor()->to_vector<float>()[0] * factor})}};
    };
    hearing.Legacy({2}).Native({Above2(1000)}).Judge();
    return std::ranges::count(hearing.ledger.Leads(), false, &Lead::needs_row);
  };
  EXPECT_EQ(leads(1), 1);
  EXPECT_EQ(leads(Above2(1000) / 2), 0);
}

TEST(JudgeValuesTest, OneTruthServesSeveralVerdicts) {
  Hearing hearing("reference: 2 * x", {1}, kOneSide);
  Truth truth(hearing.sample, 0, ClausesOf(hearing.ledger, 0), Consult(hearing.sample, nullptr));
  for (const float y : {2.0F, 3.0F, 2.0F}) {
    const std::unique_ptr<Ledger> ledger = hearing.ledger.Blank();
    JudgeValues(truth, {{Side::kNative, {{}, {Floats({y})}}, {&hearing.trial}}}, nullptr, *ledger);
    EXPECT_EQ(ledger->Leads().size(), y == 2 ? 0 : 1);
  }
}

}  // namespace
}  // namespace thaw::check
