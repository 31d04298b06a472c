#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "thaw/check/report/formats.h"
#include "thaw/check/report/words.h"

namespace thaw::check {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// It has every field that a report can.
Report Full() {
  const Site site = {.call = "f(x=float32[2])",
                     .settings = "function form",
                     .output = "out",
                     .index = Dims{1},
                     .inputs = {{"x[1]", internal::Element::Of(Dtype::kFloat32, -0.75)}},
                     .results = {{"true", internal::kInfinity}}};
  const SideReport native = {.worst = WorstError{INFINITY, site, {{Isa::kAvx2, 3}}},
                             .worst_finite = WorstError{3},
                             .tolerance_used = 0.25};
  const Finding finding = {.symptom = Symptom::kValue,
                           .side = Side::kNative,
                           .message = "is far off",
                           .site = site,
                           .cases = 2,
                           .case_path = "f.case.json",
                           .replay = "thaw replay f.case.json"};
  const RowReport row = {.name = {"f", Backend::kCpu, Dtype::kFloat32},
                         .verdict = Verdict::kNativeWrong,
                         .note = "a note",
                         .remarks = {"a remark"},
                         .isas = {Isa::kBaseline, Isa::kAvx2},
                         .saved_cases = "17",
                         .cases = 9,
                         .undecided = 1,
                         .swept = 256,
                         .sides = {.native = native},
                         .worst_distance = 1.5,
                         .findings = {finding, {Symptom::kDisagreement, std::nullopt, "differs"}},
                         .waivers = {{0, Side::kLegacy, "It overflows."}}};
  return {.name_space = "demo", .seed = UINT64_MAX, .rows = {row}, .build = "0123"};
}

Report Reread(const Report& report) { return ParseReport("report.json", ToJson(report)); }

TEST(ReportJson, IsWrittenBackAsItWasRead) { EXPECT_EQ(ToJson(Reread(Full())), ToJson(Full())); }

TEST(ReportJson, GivesFindingsInTheSameWords) {
  const RowReport before = Full().rows[0];
  const RowReport after = Reread(Full()).rows.at(0);
  ASSERT_EQ(after.findings.size(), 2);
  for (size_t i = 0; i < 2; ++i) {
    EXPECT_EQ(Explain(after, after.findings[i]), Explain(before, before.findings[i]));
  }
  EXPECT_EQ(after.findings[0].site.inputs.at(0).point().real, -0.75);
  EXPECT_EQ(after.findings[1].side, std::nullopt);
}

TEST(ReportJson, SpellsInfinityAndGivesNoFigureForNaN) {
  Report report = Full();
  report.rows[0].worst_distance = NAN;
  EXPECT_THAT(ToJson(report), HasSubstr(R"("native_error": "inf")"));
  const RowReport row = Reread(report).rows.at(0);
  EXPECT_EQ(row.sides.native.worst.value().error, INFINITY);
  EXPECT_EQ(row.worst_distance, std::nullopt);
}

TEST(ReportJson, ReplacesBytesThatAreNotUtf8) {
  Report report = Full();
  report.rows[0].findings[0].message = "says \"\xff\n\u00e9\"";
  EXPECT_EQ(Reread(report).rows.at(0).findings.at(0).message, "says \"\ufffd\n\u00e9\"");
}

TEST(ReportJson, KeepsAFailureWhoseCauseItLeavesOut) {
  Report report = {.rows = {{.verdict = Verdict::kMatch}, {.name = {"f", Backend::kCuda}}}};
  EXPECT_TRUE(Reread(report).passed());
  report.require_cuda = true;
  EXPECT_FALSE(Reread(report).passed());
}

TEST(ReportJson, IsRefusedWithItsCause) {
  for (const auto& [from, to, cause] :
       {std::tuple("native_wrong", "native_wrang", R"(did you mean "native_wrong")"),
        {R"("findings")", R"("foundlings")", "'findings' not found"},
        {R"("waivers": [)", R"("waivers": 0, "others": [)", "a list was expected"},
        {R"("inf")", R"("nan")", "expected inf"}}) {
    std::string text = ToJson(Full());
    text.replace(text.find(from), std::string_view(from).size(), to);
    EXPECT_THAT([&] { ParseReport("report.json", text); },
                ThrowsMessage<Error>(AllOf(HasSubstr("report.json: "), HasSubstr(cause))));
  }
}

}  // namespace
}  // namespace thaw::check
