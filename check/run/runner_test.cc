// This program is its own plugin, with a table made by hand that has more sides than two.

#include "thaw/check/run/runner.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "thaw/check/bundle.h"
#include "thaw/check/run/worker.h"
#include "thaw/dispatch/boxed.h"
#include "thaw/dispatch/select.h"

namespace thaw::check {
namespace {

using internal::kKernel;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using Adapter = void(const TensorBase& out);

template <int kValue>
void Store(const TensorBase& out) {
  out.data_ptr<float>()[0] = kValue;
}

void Count(const TensorBase& out) {
  static float calls = 0;
  out.data_ptr<float>()[0] = ++calls;
}

void Overrun(const TensorBase& out) { out.data_ptr<float>()[1] = 0; }
void Abort(const TensorBase& /*out*/) { std::abort(); }

void CallOut(const internal::Arguments& arguments, std::span<TensorBase> results);

constexpr std::initializer_list<const char*> kResults = {"out"};
constexpr internal::TableSide kSides[] = {
    {"legacy", Side::kLegacy, kKernel<Store<1>>},     {"native", Side::kNative, kKernel<Store<2>>},
    {"blocked", Side::kNative, kKernel<Store<3>>},    {"counting", Side::kNative, kKernel<Count>},
    {"overrunning", Side::kNative, kKernel<Overrun>}, {"aborting", Side::kNative, kKernel<Abort>}};
constexpr internal::TableRow kRows[] = {{Backend::kCpu, Dtype::kFloat32, Side::kLegacy, kSides}};
constinit internal::RouteCache route_cache;
extern const internal::Library kLibrary;
const internal::OpTable kOp = {.library = &kLibrary,
                               .name = "f",
                               .full_name = "f",
                               .schema = "f() -> Tensor",
                               .parameters = {},
                               .results = kResults,
                               .rows = kRows,
                               .hints = {},
                               .cache = &route_cache,
                               .forms = {nullptr, nullptr, nullptr, nullptr, CallOut}};
const internal::OpTable* const kOps[] = {&kOp};
const internal::Library kLibrary = {.name = "lab", .ops = kOps};

void CallOut(const internal::Arguments& /*arguments*/, std::span<TensorBase> results) {
  internal::Detour detour{};
  const internal::Kernel kernel = SelectKernel(kOp, Backend::kCpu, Dtype::kFloat32, detour);
  (*static_cast<Adapter* const*>(kernel))(results[0]);
}

std::vector<Reply> RunOn(Runner& runner, size_t calls = 1) {
  const Call call = {.dtype = Dtype::kFloat32, .outputs = {{"out", Dtype::kFloat32, {1}}}};
  const Passing passing = {.form = internal::Form::kOut, .layouts = {cases::Arrangement{{1}}}};
  return runner.Run("f", Backend::kCpu, call, std::vector(calls, passing), /*timeout=*/60);
}

float ResultOf(Runner& runner) {
  return RunOn(runner)[0].outcome->outputs[0].to_vector<float>()[0];
}

TEST(Runner, CallsAnySideByItsName) {
  std::vector<float> results;
  for (const char* side : {"blocked", "legacy", "native"}) {
    Runner runner({""}, side);
    EXPECT_EQ(runner.WhyNotRun({"f", {side}, Backend::kCpu, Dtype::kFloat32}), "");
    results.push_back(ResultOf(runner));
  }
  EXPECT_THAT(results, ElementsAre(3, 1, 2));
}

TEST(Runner, SaysThatASideIsMissing) {
  EXPECT_EQ(
      Runner({""}, "tiled").WhyNotRun({"f", {"legacy", "tiled"}, Backend::kCpu, Dtype::kFloat32}),
      "built without the tiled kernel");
}

TEST(Runner, SendsAnOutcomeOnlyTheFirstTime) {
  Runner runner({""}, "native");
  const std::vector<Reply> replies = RunOn(runner, 2);
  EXPECT_TRUE(replies[0].outcome);
  EXPECT_FALSE(replies[1].outcome);
  EXPECT_EQ(replies[1].distinct, 0);
}

TEST(Runner, KeepsASidesStateUntilItIsDismissed) {
  Runner runner({""}, "counting");
  EXPECT_EQ(ResultOf(runner), 1);
  EXPECT_EQ(ResultOf(runner), 2);
  runner.Dismiss();
  EXPECT_EQ(ResultOf(runner), 1);
}

TEST(Runner, FindsAWritePastTheEnd) {
  Runner runner({""}, "overrunning");
  EXPECT_THAT(RunOn(runner)[0].outcome->fault->message, HasSubstr("past the end of out"));
}

TEST(Runner, StopsAtADeathAndStartsAgain) {
  Runner runner({""}, "aborting");
  for (const int deaths : {1, 2}) {
    const std::vector<Reply> replies = RunOn(runner, 3);
    ASSERT_EQ(replies.size(), 1);
    EXPECT_EQ(replies[0].outcome->fault->symptom, Symptom::kCrash);
    EXPECT_EQ(runner.deaths(), deaths);
  }
}

}  // namespace
}  // namespace thaw::check

void thaw_plugin_bundle(thaw::check::Bundle* bundle) { *bundle = {&thaw::check::kLibrary, {}}; }

int main(int argc, char** argv) {
  if (argc > 1 && argv[1] == thaw::check::kWorkerVerb) return thaw::check::ServeAsWorker("");
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
