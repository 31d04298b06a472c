// When a kept context is made, shared and torn down.

#include "thaw/dispatch/plans.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <optional>
#include <vector>

namespace thaw::internal {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// Each context is the number of those that were made before it.
class PlansTest : public ::testing::Test {
 protected:
  int Use(PlanLease& lease) {
    const auto setup = [&] { return std::make_shared<int>(made_++); };
    return lease.Context(setup, [this](int context) { torn_down_.push_back(context); });
  }

  int Call(int64_t size, std::vector<PlanLease::Shown> shown = {}) {
    PlanLease lease(shelf_, PlanKey(Device(), size), std::move(shown));
    return Use(lease);
  }

  int made_ = 0;
  std::vector<int> torn_down_;
  PlanShelf shelf_;
  std::optional<PlanShelf::Closer> closer_{shelf_};
};

TEST_F(PlansTest, CallsWithOneKeyShareAPlanUntilTheEnd) {
  EXPECT_THAT((std::vector{Call(8), Call(16), Call(8), Call(16)}), ElementsAre(0, 1, 0, 1));
  EXPECT_THAT(torn_down_, IsEmpty());
  closer_.reset();
  EXPECT_THAT(torn_down_, ElementsAre(0, 1));
}

TEST_F(PlansTest, APlanServesOneCallAtATime) {
  Call(8);
  PlanLease first(shelf_, PlanKey(Device(), int64_t{8}), {});
  EXPECT_EQ(Use(first), 0);
  EXPECT_EQ(Call(8), 1);
}

TEST_F(PlansTest, TheOneThatWasUsedLongestAgoMakesWay) {
  for (size_t size = 0; size < PlanShelf::kMostPlans; ++size) Call(static_cast<int64_t>(size));
  Call(0);
  Call(-1);
  EXPECT_THAT(torn_down_, ElementsAre(1));
}

TEST_F(PlansTest, ACallThatFailsLeavesNoPlanBehind) {
  const auto fail = [&] {
    PlanLease lease(shelf_, PlanKey(Device(), int64_t{8}), {});
    Use(lease);
    throw Error("the kernel has failed");
  };
  EXPECT_THROW(fail(), Error);
  EXPECT_THAT(torn_down_, ElementsAre(0));
  EXPECT_EQ(Call(8), 1);
}

TEST_F(PlansTest, APlanIsForTensorsThatLieAsItsOwnDid) {
  const TensorBase memory = TensorBase::empty({64});
  const auto at = [&](int64_t first, int64_t second) {
    return Call(8, {{memory.narrow(0, first, 8), 0}, {memory.narrow(0, second, 8), 0}});
  };
  EXPECT_THAT((std::vector{at(0, 16), at(32, 48), at(1, 16), at(0, 0)}), ElementsAre(0, 0, 1, 2));
}

TEST_F(PlansTest, APlannerGetsACopyThatIsAlignedLikeTheTensor) {
  const TensorBase x = TensorBase::from_vector<float>({1, 2, 3}).narrow(0, 1, 2);
  PlanLease lease(shelf_, PlanKey(Device()), {{x, 0}});
  Use(lease);
  const TensorBase& copy = lease.stand_in(0);
  EXPECT_THAT(copy.to_vector<float>(), ElementsAre(2, 3));
  EXPECT_NE(copy.data_ptr(), x.data_ptr());
  EXPECT_EQ((copy.data_ptr<float>() - x.data_ptr<float>()) % 64, 0);
}

}  // namespace
}  // namespace thaw::internal
