// The main of a generated parity test. It checks the rows of all the tests that will run, on every
// core, and each test then looks up its own.

#include "thaw/check/gtest.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <set>

#include "thaw/check/case_store.h"
#include "thaw/check/check.h"
#include "thaw/check/report/words.h"
#include "thaw/check/run/worker.h"

namespace thaw::check {
namespace {

using internal::Concat;

const Subject& LinkedSubject() {
  static const Subject subject = Subject::Prebuilt();
  return subject;
}

// "var_overload_dim" for "var.dim", since a dot would end the suite's name.
std::string SuiteOf(std::string_view full_name) {
  std::string suite(full_name);
  const size_t dot = suite.find('.');
  return dot == std::string::npos ? suite : suite.replace(dot, 1, "_overload_");
}

// "var.cpu_float32_", which the names of a row's tests start with.
std::string Prefix(const RowKey& key) {
  return Concat({SuiteOf(key.op->full_name), ".", key.row->backend, "_", key.row->dtype, "_"});
}

std::vector<RowKey> RowsToRun() {
  std::set<std::string> tests;
  const ::testing::UnitTest& program = *::testing::UnitTest::GetInstance();
  for (int s = 0; s < program.total_test_suite_count(); ++s) {
    const ::testing::TestSuite& suite = *program.GetTestSuite(s);
    for (int t = 0; t < suite.total_test_count(); ++t) {
      if (suite.GetTestInfo(t)->should_run()) {
        tests.insert(Concat({suite.name(), ".", suite.GetTestInfo(t)->name()}));
      }
    }
  }
  std::vector<RowKey> keys = Select(LinkedSubject(), {});
  std::erase_if(keys, [&](const RowKey& key) {
    const auto next = tests.lower_bound(Prefix(key));
    return next == tests.end() || !next->starts_with(Prefix(key));
  });
  return keys;
}

// GoogleTest would deal out the forms of a row, and so run the row in every shard.
void ShardByRow() {
  const std::vector<RowKey> all = Select(LinkedSubject(), {});
  // A test speaks for all of a row's candidates, so they stay together.
  std::vector<RowKey> tests = all;
  tests.erase(std::ranges::unique(tests, {}, Prefix).begin(), tests.end());
  std::set<const spec::Row*> own;
  for (const RowKey& key : RowsOf(ShardOfTest(), tests)) own.insert(key.row);
  unsetenv("GTEST_TOTAL_SHARDS");
  unsetenv("GTEST_SHARD_INDEX");
  if (own.size() == tests.size()) return;
  std::string filter = GTEST_FLAG_GET(filter);
  if (filter.find('-') == std::string::npos) filter += "-";
  for (const RowKey& key : tests) {
    if (!own.contains(key.row)) filter += ":" + Prefix(key) + "*";
  }
  GTEST_FLAG_SET(filter, filter);
}

void Expect(const RowReport& row, internal::Form form) {
  ::testing::Test::RecordProperty(Concat({"verdict of ", row.name}), Concat({row.verdict}));
  if (row.verdict == Verdict::kNotRun) {
    static const bool any_runs = std::ranges::any_of(Select(LinkedSubject(), {}), CanRunHere);
    ASSERT_TRUE(any_runs) << "nothing was checked, since no row can run here: " << row.note;
    GTEST_SKIP() << "not_run: " << row.note;
  }
  const auto f = static_cast<size_t>(form);
  for (const Finding& finding : row.findings) {
    if (finding.forms[f]) ADD_FAILURE() << Explain(row, finding);
  }
  if (row.stopped) ADD_FAILURE() << row.note;
  if (::testing::Test::HasFailure()) return;
  if (row.verdict == Verdict::kUnchecked) {
    static const bool any_checkable =
        std::ranges::any_of(Select(LinkedSubject(), {}), [](const RowKey& key) {
          return key.row->has(Side::kNative) || key.op->has_reference() || !key.op->ensures.empty();
        });
    ASSERT_TRUE(!row.sides.native.present && any_checkable) << "unchecked: " << row.note;
    GTEST_SKIP() << "unchecked: " << row.note;
  }
  if (row.cases_by_form[f] == 0) GTEST_SKIP() << "unchecked: no case can take this form";
  ::testing::Test::RecordProperty("cases", std::to_string(row.cases_by_form[f]));
}

// A passing test is silent, but what limits its verdict must be in the log.
void Publish(const RowReport& row) {
  for (const std::string& remark : row.remarks) {
    std::cout << Concat({row.name, ": ", remark, "\n"});
  }
}

class Test : public ::testing::Test {
 public:
  explicit Test(const ParityTest& test) : test_(test) {}

  void TestBody() override {
    static const Report report =
        Check(LinkedSubject(), RowsToRun(),
              {.case_directory = DefaultCaseDirectory(), .on_row = Publish});
    const RowName name = {std::string(test_.full_name), test_.backend, test_.dtype};
    const auto is_own = [&](const RowReport& row) { return row.name.declared() == name; };
    ASSERT_TRUE(std::ranges::any_of(report.rows, is_own))
        << "no row " << to_string(name) << " was checked";
    for (const RowReport& row : report.rows) {
      if (is_own(row)) Expect(row, test_.form);
    }
  }

 private:
  ParityTest test_;
};

}  // namespace

bool RegisterTests(std::span<const ParityTest> tests) {
  for (const ParityTest& test : tests) {
    const std::string name = Concat({test.backend, "_", test.dtype, "_", test.form});
    ::testing::RegisterTest(SuiteOf(test.full_name).c_str(), name.c_str(), nullptr, nullptr,
                            __FILE__, __LINE__, [test] { return new Test(test); });
  }
  return true;
}

}  // namespace thaw::check

int main(int argc, char** argv) try {
  if (argc > 1 && argv[1] == thaw::check::kWorkerVerb) {
    return thaw::check::ServeAsWorker(argc > 2 ? argv[2] : "");
  }
  ::testing::InitGoogleTest(&argc, argv);
  thaw::check::ShardByRow();
  return RUN_ALL_TESTS();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
