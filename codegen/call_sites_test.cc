#include "thaw/codegen/call_sites.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace thaw::codegen {
namespace {

using ::testing::ElementsAre;

TEST(CallSitesTest, ALaunchIsACallOfItsKernel) {
  const std::vector<CallSite> sites = FindCallSites(R"(ns::k<T><<<(n + 1), 32>>>(g(a, b), ","))");
  ASSERT_EQ(sites.size(), 2);
  EXPECT_EQ(sites[0].function, "ns::k<T>");
  EXPECT_EQ(sites[0].name, "k");
  EXPECT_THAT(sites[0].arguments, ElementsAre("g(a, b)", R"(",")"));
  EXPECT_FALSE(sites[0].is_nested);
  EXPECT_TRUE(sites[1].is_nested);
}

TEST(CallSitesTest, MethodsKeywordsAndBrokenCodeAreNoCalls) {
  EXPECT_THAT(FindCallSites("if (x.size(0) < int(n)) ctx->run(a); f(a"), ElementsAre());
}

}  // namespace
}  // namespace thaw::codegen
