#include "thaw/core/half.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

namespace thaw {
namespace {

template <typename T>
class HalfTest : public ::testing::Test {};
using Halves = ::testing::Types<Float16, BFloat16>;
TYPED_TEST_SUITE(HalfTest, Halves);

TYPED_TEST(HalfTest, RoundsToNearestWithTiesToEvenBetweenEveryPair) {
  for (uint16_t bits = 0; std::isfinite(static_cast<float>(TypeParam::from_bits(bits + 1)));
       ++bits) {
    const double low = TypeParam::from_bits(bits);
    const double high = TypeParam::from_bits(bits + 1);
    const double middle = (low + high) / 2;
    ASSERT_EQ(TypeParam(low).bits, bits);
    ASSERT_EQ(TypeParam(-low).bits, bits | 0x8000);
    ASSERT_EQ(TypeParam(std::nextafter(middle, low)).bits, bits);
    ASSERT_EQ(TypeParam(middle).bits, bits + bits % 2);
    ASSERT_EQ(TypeParam(std::nextafter(middle, high)).bits, bits + 1);
  }
}

TYPED_TEST(HalfTest, KeepsNanAndOverflowsToInfinity) {
  EXPECT_TRUE(std::isnan(static_cast<float>(TypeParam(std::numeric_limits<double>::quiet_NaN()))));
  EXPECT_EQ(TypeParam(-1e300), -std::numeric_limits<float>::infinity());
}

TEST(Float16Test, HasTheIeeeValues) {
  EXPECT_EQ(Float16::from_bits(0x3c00), 1);
  EXPECT_EQ(Float16::from_bits(0x0001), 0x1p-24);
  EXPECT_EQ(Float16(65519.9), 65504);
  EXPECT_EQ(Float16(65520).bits, 0x7c00);
  EXPECT_EQ(BFloat16::from_bits(0x3f80), 1);
}

// The numbers are those of the Open Compute Project's tables.
TEST(Float8Test, HasTheSpecifiedValues) {
  EXPECT_EQ(Float8E4M3Fn::from_bits(0x7e), 448);
  EXPECT_EQ(Float8E4M3Fn::from_bits(0x78), 256);  // Where IEEE 754 would have its infinity.
  EXPECT_EQ(Float8E4M3Fn::from_bits(0x08), 0x1p-6);
  EXPECT_EQ(Float8E4M3Fn::from_bits(0x81), -0x1p-9);
  EXPECT_TRUE(std::isnan(static_cast<float>(Float8E4M3Fn::from_bits(0xff))));
  EXPECT_EQ(Float8E5M2::from_bits(0x7b), 57344);
  EXPECT_EQ(Float8E5M2::from_bits(0x04), 0x1p-14);
  EXPECT_EQ(Float8E5M2::from_bits(0x01), 0x1p-16);
  EXPECT_EQ(Float8E5M2::from_bits(0xfc), -INFINITY);
}

TEST(Float8Test, OverflowsToInfinityOrElseToNan) {
  EXPECT_EQ(Float8E4M3Fn(464), 448);
  EXPECT_EQ(Float8E4M3Fn(464.1).bits, 0x7f);
  EXPECT_EQ(Float8E4M3Fn(-INFINITY).bits, 0xff);
  EXPECT_EQ(Float8E5M2(61439), 57344);
  EXPECT_EQ(Float8E5M2(61440), INFINITY);
}

}  // namespace
}  // namespace thaw
