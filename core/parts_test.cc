#include "thaw/core/parts.h"

#include <complex>

#include "thaw/core/scalar.h"
#include "thaw/core/testing.h"

namespace thaw {
namespace {

using Singles = std::vector<std::complex<float>>;
using Doubles = std::vector<std::complex<double>>;

class ComplexTensor : public ::testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::kCuda) {
      THAW_SKIP_WITHOUT_CUDA();
    }
  }

  // 2 by 2, and transposed.
  static TensorBase Square() {
    const Doubles values = {{1, -2}, {3, 4}, {0.1, 6}, {7, 1e300}};
    return TensorBase::from_vector(values).to(GetParam()).view({2, 2}).transpose(0, 1);
  }
};

TEST_P(ComplexTensor, CopiesAndRoundsBothPartsInAnyLayout) {
  EXPECT_EQ(Square().contiguous().to_vector<std::complex<double>>(),
            Doubles({{1, -2}, {0.1, 6}, {3, 4}, {7, 1e300}}));
  EXPECT_EQ(Square().to(Dtype::kComplex64).to_vector<std::complex<float>>(),
            Singles({{1, -2}, {0.1F, 6}, {3, 4}, {7, INFINITY}}));
}

TEST_P(ComplexTensor, TakesAnyRealDtypeAndClearsTheImaginaryParts) {
  const TensorBase numbers = TensorBase::from_vector<int32_t>({1, 0}).to(GetParam());
  for (const Dtype dtype : internal::kAllDtypes) {
    EXPECT_EQ(Square().copy_(numbers.to(dtype)).to_vector<std::complex<double>>(),
              Doubles({1, 0, 1, 0}))
        << to_string(dtype);
  }
}

TEST_P(ComplexTensor, NeverLosesItsImaginaryParts) {
  THAW_EXPECT_ERROR(Square().to(Dtype::kFloat64), "would lose the imaginary parts");
}

TEST_P(ComplexTensor, ShowsItsPartsAsViews) {
  EXPECT_EQ(internal::RealParts(Square()).to_vector<double>(), std::vector({1., 0.1, 3., 7.}));
  EXPECT_EQ(internal::ImaginaryParts(Square()).to_vector<double>(),
            std::vector({-2., 6., 4., 1e300}));
  EXPECT_EQ(internal::PartsOf(Square().select(1, 1)).to_vector<double>(),
            std::vector({0.1, 6., 7., 1e300}));
}

INSTANTIATE_TEST_SUITE_P(, ComplexTensor, ::testing::ValuesIn(internal::kAllBackends),
                         [](const auto& test) { return std::string(to_string(test.param)); });

TEST(ComplexScalar, IsNeverTakenForARealNumber) {
  const Scalar z = std::complex(1.5F, -2.0F);
  EXPECT_EQ(z.to<std::complex<double>>(), std::complex(1.5, -2.0));
  EXPECT_EQ(Scalar(3).to<Complex64>(), Complex64(3, 0));
  THAW_EXPECT_ERROR(z.to<float>(), "expected a real number, got 1.5-2i");
  THAW_EXPECT_ERROR(z.to<int>(), "expected an integer, got 1.5-2i");
}

}  // namespace
}  // namespace thaw
