// The native kernels convert their tensors as they go. Each call here must give the bits that it
// gives on copies that were converted and packed first.

#include <cmath>
#include <cstring>
#include <limits>
#include <random>

#include "compat_tests/testing.h"
#include "thaw/core/cpu.h"
#include "thaw/dispatch/call.h"
#include "thaw/dispatch/promotion.h"

namespace thaw::compat {
namespace {

using enum Dtype;

constexpr Dtype kDtypes[] = {kBool,  kUInt8,   kInt8,     kInt16,   kInt32,
                             kInt64, kFloat16, kBFloat16, kFloat32, kFloat64};

struct Shapes {
  Dims self;
  Dims other;
  int64_t step = 1;  // Along the last dimension of `other`.
};

// Long enough for a GPU's whole blocks and a partial one, with rows that fill groups and rows that
// do not.
const Shapes kShapes[] = {
    {{2500}, {2500}},           {{2500}, {2500}, 2}, {{30, 100}, {30, 1}},
    {{30, 77}, {77}},           {{900, 3}, {3}},     {{3, 20, 49}, {20, 1}},
    {{4, 1, 36}, {5, 1, 3, 1}}, {{3, 1100}, {3, 1}}, {{7}, {7}},
};

class MixedDtypes : public BackendTest {
 protected:
  // Some lie just beside a tie between two halves, where rounding twice would show.
  Tensor Drawn(IntArrayRef sizes, Dtype dtype) {
    constexpr int64_t kIntegers[] = {0,
                                     1,
                                     -1,
                                     2,
                                     100,
                                     -100,
                                     257,
                                     2049,
                                     32767,
                                     -70000,
                                     (1 << 30) + (1 << 22) + 1,
                                     (int64_t{257} << 40) + 1};
    constexpr double kReals[] = {0,
                                 -0.0,
                                 0.3,
                                 -1.7,
                                 1e-7,
                                 250.5,
                                 1 + 0x1p-8 + 0x1p-40,
                                 1 + 0x1p-11 + 0x1p-40,
                                 1e30,
                                 std::numeric_limits<double>::infinity()};
    const Tensor values = Tensor::empty(sizes, is_floating_point(dtype) ? kFloat64 : kInt64);
    for (int64_t i = 0; i < values.numel(); ++i) {
      if (is_floating_point(dtype)) {
        values.data_ptr<double>()[i] = kReals[random_() % std::size(kReals)];
      } else {
        values.data_ptr<int64_t>()[i] = kIntegers[random_() % std::size(kIntegers)];
      }
    }
    return values.to(dtype).to(GetParam());
  }

  static ::testing::AssertionResult AreAlike(const Tensor& got, const Tensor& wanted) {
    if (got.dtype() != wanted.dtype() || got.sizes() != wanted.sizes()) {
      return ::testing::AssertionFailure() << "a " << to_string(got.dtype()) << " tensor";
    }
    const Dtype wide = is_floating_point(got.dtype()) ? kFloat64 : kInt64;
    const Tensor a = got.to(Backend::kCpu).to(wide).contiguous();
    const Tensor b = wanted.to(Backend::kCpu).to(wide).contiguous();
    for (int64_t i = 0; i < a.numel(); ++i) {
      const double* x = static_cast<const double*>(a.data_ptr()) + i;
      const double* y = static_cast<const double*>(b.data_ptr()) + i;
      if (wide == kFloat64 && std::isnan(*x) && std::isnan(*y)) continue;
      if (std::memcmp(x, y, sizeof(double)) != 0) {  // NOLINT(*-memory-comparison)
        return ::testing::AssertionFailure() << "they differ at element " << i;
      }
    }
    return ::testing::AssertionSuccess();
  }

  void ExpectAlike(const Tensor& a, const Tensor& b, Dtype row) {
    const Tensor got = mul(a, b);
    const Tensor x = a.expand(got.sizes()).to(row).contiguous();
    const Tensor y = b.to(GetParam()).expand(got.sizes()).to(row).contiguous();
    EXPECT_TRUE(AreAlike(got, mul(x, y)));
    EXPECT_TRUE(AreAlike(lt(a, b), lt(x, y)));
    const Tensor mask = Drawn(a.sizes(), kBool);
    EXPECT_TRUE(AreAlike(where(mask, b, a), where(mask.expand(got.sizes()).contiguous(), y, x)));
    if (is_floating_point(row)) {
      EXPECT_TRUE(AreAlike(fmod(b, a), fmod(y, x)));
    }
  }

  std::mt19937_64 random_{7};  // NOLINT(*-random-generator-seed): a failure must repeat.
};

TEST_P(MixedDtypes, EveryPairInEveryLayout) {
  const internal::CpuSettingsGuard guard;
  int turn = 0;
  for (const Dtype first : kDtypes) {
    for (const Dtype second : kDtypes) {
      for (const auto& [self, other, step] : kShapes) {
        set_isa_ceiling(static_cast<Isa>(++turn / 2 % 3));
        SCOPED_TRACE(internal::Concat({first, IntArrayRef(self), " and ", second,
                                       IntArrayRef(other), " on ", current_isa()}));
        Dims padded = other;
        padded.back() *= step;
        ExpectAlike(Drawn(self, first), Drawn(padded, second).slice(-1, 0, padded.back(), step),
                    internal::CommonDtype(first, second).value());
      }
    }
  }
}

TEST_P(MixedDtypes, IntegersBecomeFloats) {
  for (const Dtype dtype : {kBool, kUInt8, kInt8, kInt16, kInt32, kInt64}) {
    const Tensor x = Drawn({40, 33}, dtype);
    for (const Tensor& view : {x, Tensor(x.transpose(0, 1))}) {
      EXPECT_TRUE(AreAlike(tanh(view), tanh(Tensor(view.to(kFloat32)))));
      EXPECT_TRUE(AreAlike(div(view, 255), div(Tensor(view.to(kFloat32)), 255)));
    }
  }
}

TEST_P(MixedDtypes, AZeroDimTensorMayBeWiderAndOnTheHost) {
  for (const Device device : {Device(Backend::kCpu), Device(GetParam())}) {
    const Tensor tie = Tensor::from_vector<double>({1 + 0x1p-8 + 0x1p-40}).view({}).to(device);
    const Tensor small = Tensor::from_vector<int64_t>({-3}).view({}).to(device);
    for (const int64_t length : {1, 2500}) {
      ExpectAlike(Drawn({length}, kFloat32), tie, kFloat32);
      ExpectAlike(Drawn({length}, kInt8), small, kInt8);
      for (const Dtype half : {kFloat16, kBFloat16}) {
        const Tensor x = Drawn({length}, half);
        const Tensor product = mul(Tensor(x.to(kFloat32)), Tensor(tie.to(kFloat32)));
        EXPECT_TRUE(AreAlike(mul(x, tie), product.to(half)));
        EXPECT_TRUE(AreAlike(lt(x, tie), lt(x, Tensor(tie.to(half)))));
      }
    }
  }
}

TEST_P(MixedDtypes, AResultIsRoundedToItsOut) {
  for (const Dtype dtype : {kFloat16, kBFloat16, kFloat64}) {
    for (const int64_t step : {1, 2}) {
      const Tensor a = Drawn({2500}, kFloat32);
      const Tensor b = Drawn({2500}, kBFloat16);
      const Tensor out = Empty({2500 * step}, dtype).slice(0, 0, 2500 * step, step);
      EXPECT_TRUE(AreAlike(add_out(out, a, b), add(a, b).to(dtype)));
      EXPECT_TRUE(AreAlike(exp_out(out, a), exp(a).to(dtype)));
      const Tensor wanted = add(b, a).to(kBFloat16);
      EXPECT_TRUE(AreAlike(b.add_(a), wanted));
    }
  }
}

TEST_P(MixedDtypes, ThreadsAndStreamingStoresChangeNothing) {
  const internal::CpuSettingsGuard guard;
  set_num_threads(3);
  const Tensor bytes = Drawn({3, 1, 2999}, kUInt8).expand({3, 1001, 2999}).contiguous();
  const Tensor scales = Drawn({1001, 1}, kFloat32);
  const Tensor got = mul(bytes, scales);
  for (const int64_t row : {0, 500, 1000}) {
    const Tensor floats = bytes.select(1, row).to(kFloat32);
    EXPECT_TRUE(AreAlike(got.select(1, row), mul(floats, Tensor(scales.select(0, row)))));
  }
}

TEST_P(MixedDtypes, AZeroDivisorIsFoundInItsOwnDtype) {
  const Tensor x = Make<int64_t>({4, 6});
  EXPECT_THAT(Values<int64_t>(fmod(x, Make<int8_t>({3, 4}))), ::testing::ElementsAre(1, 2));
  THAW_EXPECT_ERROR(std::ignore = fmod(x, Make<int8_t>({3, 0})), "integer division by zero");
  THAW_EXPECT_ERROR(std::ignore = fmod(x, Tensor(Tensor::from_vector<int8_t>({0}).view({}))),
                    "integer division by zero");
}

THAW_TEST_ON_BOTH_BACKENDS(MixedDtypes);

}  // namespace
}  // namespace thaw::compat
