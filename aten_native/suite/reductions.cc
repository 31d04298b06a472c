// What `thaw check` does not show of sum, mean, amax, amin and var_mean: that any number of threads
// gives the same bits, and the paths that only tensors larger than its own take.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <vector>

#include "thaw/aten_native/suite/suite.h"

namespace thaw::native::suite {
namespace {

// Its 64 digits hold any element.
using Number = long double;
using Numbers = std::vector<Number>;
using Values = std::vector<double>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kMax = std::numeric_limits<double>::max();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

Numbers ToNumbers(const TensorBase& tensor) {
  const TensorBase packed = tensor.to(Backend::kCpu).contiguous();
  return internal::VisitRealDtype(tensor.dtype(), [&]<class T>(std::type_identity<T>) {
    return Numbers(packed.data_ptr<T>(), packed.data_ptr<T>() + packed.numel());
  });
}

// Floating-point numbers of either sign, or integers from their whole range.
TensorBase RandomTensor(int64_t count, Dtype dtype, std::mt19937_64& random) {
  if (is_floating_point(dtype)) {
    Values values(count);
    for (double& x : values) x = std::ldexp(static_cast<int64_t>(random()), -66);
    return FromDoubles(values, dtype);
  }
  std::vector<uint64_t> words(count);
  std::ranges::generate(words, std::ref(random));
  TensorBase tensor = TensorBase::empty({count}, dtype);
  std::memcpy(tensor.data_ptr(), words.data(), count * tensor.element_size());
  return tensor;
}

// Of the elements of one output.
struct Tally {
  void Add(Number x) {
    // Neumaier's sum.
    const Number next = sum + x;
    sum_low += std::abs(sum) > std::abs(x) ? (sum - next) + x : (x - next) + sum;
    sum = next;
    wrapped += static_cast<uint64_t>(static_cast<int64_t>(x));
    magnitudes += std::abs(x);
    squares += x * x;
    least = std::min(least, x);
    greatest = std::max(greatest, x);
    ++count;
  }

  // How far the sum over `divisor` may be off.
  Number Allowance(Dtype dtype, Number divisor) const {
    if (dtype == Dtype::kFloat64) return 0x1p-51 * magnitudes / divisor;
    const bool is_half = dtype == Dtype::kFloat16;
    const Number magnitude = std::max<Number>(std::abs(sum / divisor), is_half ? 0x1p-14 : 0);
    return std::ldexp(0.501, std::ilogb(magnitude) - (is_half ? 10 : 23)) +
           0x1p-53 * count * magnitudes / divisor;
  }

  Number count = 0;
  Number sum = 0;
  Number sum_low = 0;
  uint64_t wrapped = 0;
  Number magnitudes = 0;
  Number squares = 0;
  Number least = kInfinity;
  Number greatest = -kInfinity;
};

class ReductionCase {
 public:
  // `buffer` holds the input as `in` says. The outputs' layouts are drawn at random.
  ReductionCase(const TensorBase& buffer, const Layout& in, const Dims& dims, Device device,
                std::mt19937_64& random)
      : in_(in), self_(in.View(buffer.to(device))), dims_(dims) {
    const uint64_t mask = internal::ReducedDims("sum", dims, std::ssize(in.sizes));
    Layout kept{{}, {}, in.offset};
    Layout reduced;
    for (size_t d = 0; d < in.sizes.size(); ++d) {
      Layout& part = (mask >> d & 1) != 0 ? reduced : kept;
      part.sizes.push_back(in.sizes[d]);
      part.strides.push_back(in.strides[d]);
    }
    for (Layout& out : outs_) out = Layout::Random(kept.sizes, random);
    const Numbers all = ToNumbers(buffer);
    const std::vector<int64_t> steps = reduced.Places();
    for (const int64_t start : kept.Places()) {
      Tally& tally = tallies_.emplace_back();
      for (const int64_t step : steps) tally.Add(all[start + step]);
    }
  }

  // The `first` call is held to the truth, and later ones to its bits.
  void Check(const Kernels& k, bool first) {
    SCOPED_TRACE(::testing::Message()
                 << to_string(self_.dtype()) << ", " << in_ << ", dims " << to_string(dims_));
    const bool floating = is_floating_point(self_.dtype());
    Results got{.sum = Run(k.sum, floating ? self_.dtype() : Dtype::kInt64),
                .amax = Run(k.amax, self_.dtype()),
                .amin = Run(k.amin, self_.dtype())};
    if (floating) {
      got.mean = Run(k.mean, self_.dtype());
      const TensorBase var = Output(0, self_.dtype());
      const TensorBase mean = Output(1, self_.dtype());
      k.var_mean(var, mean, self_, dims_, 0);
      got.var = ToNumbers(var);
      got.second_mean = ToNumbers(mean);
    }
    if (!first) {
      ASSERT_TRUE(got == first_);
      return;
    }
    first_ = got;
    for (size_t i = 0; i < tallies_.size() && !::testing::Test::HasFailure(); ++i) CheckOutput(i);
  }

 private:
  struct Results {
    bool operator==(const Results&) const = default;

    Numbers sum, amax, amin;
    Numbers mean = {}, var = {}, second_mean = {};
  };

  TensorBase Output(int which, Dtype dtype) const {
    return outs_[which].View(TensorBase::empty({outs_[which].buffer_size}, dtype, self_.device()));
  }

  Numbers Run(Kernels::PlainReduction kernel, Dtype dtype) const {
    const TensorBase out = Output(0, dtype);
    kernel(out, self_, dims_);
    return ToNumbers(out);
  }

  void CheckOutput(size_t i) const {
    const Tally& tally = tallies_[i];
    const Dtype dtype = self_.dtype();
    ASSERT_EQ(first_.amax[i], tally.greatest) << "output " << i;
    ASSERT_EQ(first_.amin[i], tally.least) << "output " << i;
    if (!is_floating_point(dtype)) {
      ASSERT_EQ(first_.sum[i], static_cast<int64_t>(tally.wrapped)) << "output " << i;
      return;
    }
    const Number sum = tally.sum + tally.sum_low;
    const Number mean = sum / tally.count;
    ASSERT_LE(std::abs(first_.sum[i] - sum), tally.Allowance(dtype, 1)) << "output " << i;
    for (const Number got : {first_.mean[i], first_.second_mean[i]}) {
      ASSERT_LE(std::abs(got - mean), tally.Allowance(dtype, tally.count)) << "output " << i;
    }
    // var.cc holds the variance's own kernel to its bound. Here it must get the right elements.
    const Number square = tally.squares / tally.count;
    ASSERT_LE(std::abs(first_.var[i] - (square - mean * mean)),
              dtype == Dtype::kFloat16 ? 0x1p-11 * square + 0x1p-25 : 0x1p-23 * square)
        << "output " << i;
  }

  Layout in_;
  TensorBase self_;
  Dims dims_;
  Layout outs_[2];
  std::vector<Tally> tallies_;
  Results first_;
};

TEST_P(KernelSuite, ReductionsAreRightAndRepeatableWhenTheWorkIsShared) {
  const std::pair<Dims, Dims> cases[] = {
      {{300007}, {}},          {{3, 100001}, {1}},     {{100001, 3}, {0}},  {{8009, 37}, {0}},
      {{67, 4999}, {0}},       {{131, 2053}, {1}},     {{4, 8101, 9}, {2}}, {{2, 13001, 12}, {1}},
      {{1009, 56, 5}, {0, 2}}, {{67, 7, 601}, {0, 2}},
  };
  for (const auto& [sizes, dims] : cases) {
    for (const Dtype dtype :
         {Dtype::kInt8, Dtype::kFloat16, Dtype::kFloat32, Dtype::kFloat64, Dtype::kInt64}) {
      const Layout in =
          Draw(0, 3) == 0 ? Layout::Random(sizes, random_) : Layout::Contiguous(sizes, Draw(0, 1));
      ReductionCase test(RandomTensor(in.buffer_size, dtype, random_), in, dims, GetParam().device,
                         random_);
      ForEachSetting([&](bool first) { test.Check(GetParam(), first); });
    }
  }
}

TEST_P(KernelSuite, ReductionsAreRightWhenTheInputOutgrowsTheCache) {
  const Layout in = Layout::Contiguous({1051, 4001});
  const TensorBase buffer = RandomTensor(in.buffer_size, Dtype::kFloat64, random_);
  for (const Dims& dims : {Dims{}, Dims{0}}) {
    ReductionCase test(buffer, in, dims, GetParam().device, random_);
    ForEachSetting([&](bool first) { test.Check(GetParam(), first); });
  }
}

double ReduceAll(Device device, Kernels::PlainReduction kernel, Dtype dtype, const Values& values) {
  const TensorBase out = TensorBase::empty({}, dtype, device);
  kernel(out, FromDoubles(values, dtype).to(device), std::nullopt);
  return ToDoubles(out)[0];
}

TEST_P(KernelSuite, ExtremesOrderTheZerosAndPassOnNanOfEitherSign) {
  const Kernels& k = GetParam();
  ForEachSetting([&](bool) {
    for (const Dtype dtype : kFloatingDtypes) {
      for (const int place : {0, 17, 69}) {
        const auto reduce = [&](Kernels::PlainReduction kernel, double usual, double odd) {
          Values values(70, usual);
          values[place] = odd;
          return ReduceAll(k.device, kernel, dtype, values);
        };
        EXPECT_FALSE(std::signbit(reduce(k.amax, -0.0, 0.0)));
        EXPECT_TRUE(std::signbit(reduce(k.amin, 0.0, -0.0)));
        for (const double nan : {kNan, -kNan}) {
          EXPECT_THAT(reduce(k.amax, kInfinity, nan), ::testing::IsNan());
          EXPECT_THAT(reduce(k.amin, -kInfinity, nan), ::testing::IsNan());
        }
      }
    }
  });
}

TEST_P(KernelSuite, SumsNeitherOverflowOnTheWayNorLoseSmallTerms) {
  const Kernels& k = GetParam();
  const auto reduce = [&](Kernels::PlainReduction kernel, Dtype dtype, const Values& values) {
    return ReduceAll(k.device, kernel, dtype, values);
  };
  ForEachSetting([&](bool) {
    EXPECT_EQ(reduce(k.sum, Dtype::kFloat32, {0x1p127, 0x1p127, -0x1p127}), 0x1p127);
    EXPECT_EQ(reduce(k.sum, Dtype::kFloat32, {0x1p30, 1, -0x1p30}), 1);
    EXPECT_EQ(reduce(k.sum, Dtype::kFloat64, {0x1p80, 1, -0x1p80}), 1);
    EXPECT_EQ(reduce(k.sum, Dtype::kFloat64, {kMax, kMax, -kMax}), kMax);
    EXPECT_EQ(reduce(k.sum, Dtype::kFloat64, {kMax, kMax, -kInfinity}), -kInfinity);
    EXPECT_THAT(reduce(k.sum, Dtype::kFloat64, {kInfinity, -kInfinity}), ::testing::IsNan());
    EXPECT_THAT(reduce(k.mean, Dtype::kFloat64, {1, kNan}), ::testing::IsNan());
    for (const int count : {3, 49, 5003}) {
      for (const double constant : {0.1, kMax, 0x3p-1074}) {
        EXPECT_EQ(reduce(k.mean, Dtype::kFloat64, Values(count, constant)), constant) << count;
      }
    }
    for (const Dtype dtype : kFloatingDtypes) {
      EXPECT_FALSE(std::signbit(reduce(k.sum, dtype, {-0.0, -0.0})));
      EXPECT_FALSE(std::signbit(reduce(k.mean, dtype, {-0.0})));
    }
  });
}

}  // namespace
}  // namespace thaw::native::suite
