#include <bit>
#include <cmath>
#include <limits>

#include "thaw/core/tensor_base.h"
#include "thaw/core/testing.h"

namespace thaw {
namespace {

using ::testing::ElementsAre;

class Convert : public ::testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam() == Backend::kCuda) {
      THAW_SKIP_WITHOUT_CUDA();
    }
  }

  template <typename To, typename From>
  static std::vector<To> As(const std::vector<From>& values) {
    return TensorBase::from_vector(values).to(GetParam()).to(dtype_of<To>).template to_vector<To>();
  }
};

TEST_P(Convert, RealsTruncateAndSaturate) {
  EXPECT_THAT((As<int8_t, double>({-1.9, 1.9, 127.5, -1e9, NAN, INFINITY})),
              ElementsAre(-1, 1, 127, -128, 0, 127));
  EXPECT_THAT((As<int64_t, float>({0x1p63F, -0x1p63F})), ElementsAre(INT64_MAX, INT64_MIN));
  EXPECT_THAT((As<uint64_t, double>({-1, 0x1p63, 0x1p64})),
              ElementsAre(0, uint64_t{1} << 63, UINT64_MAX));
}

TEST_P(Convert, IntegersWrap) {
  EXPECT_THAT((As<uint8_t, int64_t>({-1, 257, INT64_MAX})), ElementsAre(255, 1, 255));
}

TEST_P(Convert, AnythingButZeroIsTrue) {
  EXPECT_THAT((As<bool, float>({-0.0F, 0.5F, NAN})), ElementsAre(false, true, true));
  EXPECT_THAT((As<bool, int16_t>({0, 256})), ElementsAre(false, true));
}

TEST_P(Convert, ABoolOfAnyByteButZeroIsOne) {
  uint8_t bytes[] = {255, 0, 2};
  const TensorBase mask = TensorBase::from_blob(bytes, {3}, Dtype::kBool).to(GetParam());
  EXPECT_THAT(mask.to(Dtype::kInt32).to_vector<int32_t>(), ElementsAre(1, 0, 1));
  EXPECT_THAT(mask.to(Dtype::kFloat32).to_vector<float>(), ElementsAre(1, 0, 1));
}

TEST_P(Convert, FloatsRoundOnce) {
  EXPECT_EQ((As<Float16, double>({1 + 0x1p-11 + 0x1p-40})[0]), 1 + 0x1p-10F);
  EXPECT_EQ((As<float, int64_t>({(int64_t{1} << 60) + (int64_t{1} << 36) + 1})[0]),
            0x1p60F + 0x1p37F);
  EXPECT_EQ((As<double, uint64_t>({UINT64_MAX})[0]), 0x1p64);
}

// Whole tensors take other code than single values do.
template <typename Half>
void ExpectHalvesConvertAsOneByOne(Backend backend) {
  std::vector<Half> halves;
  std::vector<float>
      floats;  // Every half, the point midway to the next, and that one's neighbours.
  for (int bits = 0; bits < 1 << 16; ++bits) {
    const float exact = halves.emplace_back(Half::from_bits(bits));
    const auto tie = static_cast<float>((double{exact} + Half::from_bits(bits + 1)) / 2);
    floats.insert(floats.end(),
                  {exact, std::nextafter(tie, 0.0F), tie, std::nextafter(tie, 2 * tie)});
  }
  floats.insert(floats.end(), {65519.996F, 65520, std::numeric_limits<float>::max(),
                               std::bit_cast<float>(0x7f800001), std::bit_cast<float>(0xffffffff)});
  const auto same = [](float a, float b) {
    return std::isnan(a) ? std::isnan(b) : std::bit_cast<uint32_t>(a) == std::bit_cast<uint32_t>(b);
  };
  const auto widened =
      TensorBase::from_vector(halves).to(backend).to(Dtype::kFloat32).template to_vector<float>();
  for (size_t i = 0; i < halves.size(); ++i) ASSERT_TRUE(same(widened[i], halves[i])) << i;
  const auto narrowed =
      TensorBase::from_vector(floats).to(backend).to(dtype_of<Half>).template to_vector<Half>();
  for (size_t i = 0; i < floats.size(); ++i) {
    ASSERT_TRUE(same(narrowed[i], Half(floats[i]))) << std::hexfloat << floats[i];
  }
}

TEST_P(Convert, HalvesRoundToNearestEven) {
  ExpectHalvesConvertAsOneByOne<Float16>(GetParam());
  ExpectHalvesConvertAsOneByOne<BFloat16>(GetParam());
}

TEST_P(Convert, EveryPairOfDtypesKeepsSmallNumbersInAnyLayout) {
  std::vector<int32_t> numbers(size_t{3} * 300);
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<int32_t>(i % 7 % 2);
  const TensorBase source = TensorBase::from_vector(numbers).to(GetParam()).view({3, 300});
  for (const Dtype from : internal::kAllDtypes) {
    for (const Dtype to : internal::kAllDtypes) {
      if (is_complex(from) || is_complex(to)) continue;  // See parts_test.cc.
      const TensorBase target = TensorBase::empty({300, 3}, to, GetParam()).transpose(0, 1);
      target.copy_(source.to(from));
      ASSERT_EQ(target.to(Dtype::kInt32).to_vector<int32_t>(), numbers)
          << to_string(from) << " to " << to_string(to);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Convert, ::testing::ValuesIn(internal::kAllBackends),
                         [](const auto& test) { return std::string(to_string(test.param)); });

}  // namespace
}  // namespace thaw
