#include "thaw/dispatch/fitting.h"

#include "thaw/core/testing.h"

namespace thaw::internal {
namespace {

struct LibrarysHalf {
  uint16_t bits;
};
struct LibrarysComplex {
  float parts[2];
};

TEST(FittingTest, APointerConvertsOnlyToWhatMeansTheSame) {
  static_assert(CanPointAt<const char, uint8_t> && CanPointAt<long long, int64_t>);
  static_assert(CanPointAt<uint16_t, Float16> && CanPointAt<LibrarysHalf, BFloat16>);
  static_assert(CanPointAt<float[2], Complex64> && CanPointAt<const float, Complex64>);
  static_assert(!CanPointAt<int, float> && !CanPointAt<uint64_t, int64_t>);
  static_assert(!CanPointAt<Float16, BFloat16> && !CanPointAt<double, Complex64>);
  EXPECT_EQ(ElementFrom<Complex128>(LibrarysComplex{{1, 2}}), Complex128(1, 2));
}

TEST(FittingTest, ANumberByAddressTakesTheParametersType) {
  const auto real = [](const float* alpha) { return *alpha; };
  const auto pair = [](const void* alpha) { return *static_cast<const Complex64*>(alpha); };
  const Scalar alpha = Complex128(1, 2);
  EXPECT_EQ(real(AddressOf<float>("op", 0.5)), 0.5F);
  EXPECT_EQ(pair(AddressOf<Complex64>("op", alpha)), Complex64(1, 2));
  const auto narrow = [](const int* n) { return *n; };
  THAW_EXPECT_ERROR(narrow(AddressOf<float>("op", int64_t{1} << 40)), "does not fit");
}

TEST(FittingTest, AResultByAddressIsWrittenBackWhateverItHeld) {
  int64_t info = int64_t{1} << 40;
  [](int* out) { *out = 0; }(ByAddress<int64_t, float, Access::kWrite>("op", info));
  EXPECT_EQ(info, 0);
}

}  // namespace
}  // namespace thaw::internal
