#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "thaw/check/judge/testing.h"

namespace thaw::check {
namespace {

using enum Side;

class LedgerTest : public ::testing::Test {
 protected:
  void Report(std::optional<Side> side, int64_t index = 0) {
    Sample sample = hearing_.sample;
    sample.index = index;
    ledger_.Report({Symptom::kValue, side}, sample, trials_,
                   [&](Finding& finding) { finding.message = std::to_string(index); });
  }
  void NoteError(Side side, double error) {
    ledger_.NoteError(side, 0, error, hearing_.sample, trials_, [](Finding&) {});
  }
  void Compare() { ledger_.NoteProbe({0, 1, true, Obstacle::kNone}, trials_); }
  Verdict Decide() { return ledger_.Finish(Fold(ledger_.Leads())).verdict; }

  Hearing hearing_{"reference: x, contract: no_worse_than_legacy", {1}};
  Ledger& ledger_ = hearing_.ledger;
  const Trials trials_ = {&hearing_.trial};
};

TEST_F(LedgerTest, VouchesForNativeOnlyOnceItHasBeenCompared) {
  EXPECT_EQ(Decide(), Verdict::kUnchecked);
  Report(kLegacy);
  EXPECT_EQ(Decide(), Verdict::kUnchecked);
  Compare();
  EXPECT_EQ(Decide(), Verdict::kLegacyWrong);
}

TEST_F(LedgerTest, BlameOutweighsADisagreementAndThatAPass) {
  Compare();
  EXPECT_EQ(Decide(), Verdict::kMatch);
  Report(std::nullopt);
  EXPECT_EQ(Decide(), Verdict::kDiffer);
  Report(kNative);
  EXPECT_EQ(Decide(), Verdict::kNativeWrong);
  Report(kLegacy);
  EXPECT_EQ(Decide(), Verdict::kBothWrong);
}

TEST_F(LedgerTest, KeepsTheEarliestSampleOfAChargeAndCountsThemAll) {
  for (const int64_t index : {7, 3, 9, 3}) Report(kNative, index);
  const std::vector<Lead> leads = ledger_.Leads();
  ASSERT_EQ(leads.size(), 1);
  EXPECT_EQ(leads[0].finding.message, "3");
  EXPECT_EQ(leads[0].finding.cases, 3);
}

TEST_F(LedgerTest, HoldsARivalsWorstErrorToLegacysFiniteOne) {
  NoteError(kLegacy, 2);
  NoteError(kLegacy, INFINITY);
  NoteError(kNative, 2);
  EXPECT_TRUE(ledger_.Leads().empty());
  NoteError(kNative, 2.5);
  ASSERT_EQ(ledger_.Leads().size(), 1);
  EXPECT_TRUE(ledger_.Leads()[0].needs_row);
}

TEST_F(LedgerTest, ABlankOneKnowsLegacysWorstAndWhoIsSlowButNoFinding) {
  NoteError(kLegacy, 2);
  Report(kNative);
  ledger_.pace().Note(Party::kLegacy, {.work = 100}, 1, 1);
  const std::unique_ptr<Ledger> blank = ledger_.Blank();
  EXPECT_EQ(blank->Worst(kLegacy, 0, trials_), 2);
  EXPECT_TRUE(blank->pace().IsSlow(Party::kLegacy, {.work = 100}));
  EXPECT_TRUE(blank->Leads().empty());
}

}  // namespace
}  // namespace thaw::check
