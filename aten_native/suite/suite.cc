#include "thaw/aten_native/suite/suite.h"

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "thaw/aten_native/dtypes.h"
#include "thaw/core/cpu.h"

namespace thaw::native::suite {

// Without nvcc, and in the iterator's test, no backend instantiates it.
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(KernelSuite);

void KernelSuite::SetUp() {
  if (GetParam().device.is_cuda()) {
    THAW_SKIP_WITHOUT_CUDA();
  }
}

void KernelSuite::ForEachSetting(const std::function<void(bool)>& check) {
  if (GetParam().device.is_cuda()) return check(true);
  ForEachCpuSetting(check);
}

void ForEachCpuSetting(const std::function<void(bool)>& check) {
  const internal::CpuSettingsGuard guard;
  for (const Isa isa : {Isa::kBaseline, Isa::kAvx2, Isa::kAvx512}) {
    for (const int threads : {1, 2, 5}) {
      if (isa > supported_isa() || ::testing::Test::HasFailure()) return;
      SCOPED_TRACE(internal::Concat({isa, ", ", threads, " threads"}));
      set_isa_ceiling(isa);
      set_num_threads(threads);
      check(threads == 1);
    }
  }
}

int64_t KernelSuite::Draw(int64_t low, int64_t high) {
  return low + static_cast<int64_t>(random_() % static_cast<uint64_t>(high - low + 1));
}

Layout Layout::Contiguous(IntArrayRef sizes, int64_t offset) {
  const int64_t count = std::accumulate(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies());
  return {sizes, internal::ContiguousStrides(sizes), offset, count + 2 * offset};
}

Layout Layout::Random(IntArrayRef sizes, std::mt19937_64& random, bool broadcast) {
  const auto sometimes = [&] { return random() % 5 == 0; };
  std::vector<size_t> order(sizes.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (random() % 2 == 0) std::shuffle(order.begin(), order.end(), random);

  Layout layout{sizes, Dims(sizes.size()), static_cast<int64_t>(random() % 17), 0};
  int64_t extent = 1;
  for (const size_t d : order) {
    if (broadcast && sometimes()) continue;
    const int64_t stride = sometimes() ? extent + 1 : extent;
    const int64_t size = std::max<int64_t>(sizes[d], 1);
    const bool reversed = sometimes();
    layout.strides[d] = reversed ? -stride : stride;
    if (reversed) layout.offset += (size - 1) * stride;
    extent = stride * size;
  }
  layout.buffer_size = extent + 32;
  return layout;
}

Layout Layout::Unmergeable(size_t rank) {
  Layout layout = Contiguous(Dims(rank, 3));
  layout.sizes = Dims(rank, 2);
  return layout;
}

Layout Layout::Transposed(size_t a, size_t b) const {
  Layout layout = *this;
  std::swap(layout.sizes[a], layout.sizes[b]);
  std::swap(layout.strides[a], layout.strides[b]);
  return layout;
}

std::vector<int64_t> Layout::Places() const {
  std::vector<int64_t> places = {offset};
  for (size_t d = 0; d < sizes.size(); ++d) {
    std::vector<int64_t> longer;
    for (const int64_t place : places) {
      for (int64_t i = 0; i < sizes[d]; ++i) longer.push_back(place + i * strides[d]);
    }
    places = std::move(longer);
  }
  return places;
}

TensorBase FromDoubles(const std::vector<double>& values, Dtype dtype) {
  TensorBase tensor = TensorBase::empty({std::ssize(values)}, dtype);
  VisitFloating(dtype, [&]<class T>(T) {
    std::ranges::transform(values, tensor.data_ptr<T>(),
                           [](double x) { return static_cast<T>(x); });
  });
  return tensor;
}

std::vector<double> ToDoubles(const TensorBase& tensor) {
  std::vector<double> values;
  VisitFloating(tensor.dtype(), [&]<class T>(T) {
    for (const T x : tensor.to_vector<T>()) values.push_back(x);
  });
  return values;
}

// Two passes in 192 bits, with no limit to the exponent.
ExactVariance::ExactVariance(const std::vector<double>& values, double correction, bool root) {
  constexpr mpfr_prec_t kBits = 192;
  MPFR_DECL_INIT(mean, kBits);
  MPFR_DECL_INIT(sum, kBits);
  MPFR_DECL_INIT(term, kBits);
  mpfr_set_zero(mean, 1);
  for (const double x : values) mpfr_add_d(mean, mean, x, MPFR_RNDN);
  mpfr_div_ui(mean, mean, values.size(), MPFR_RNDN);
  mpfr_set_zero(sum, 1);
  for (const double x : values) {
    mpfr_sub_d(term, mean, x, MPFR_RNDN);
    mpfr_fma(sum, term, term, sum, MPFR_RNDN);
  }
  mpfr_set_ui(term, values.size(), MPFR_RNDN);
  mpfr_sub_d(term, term, correction, MPFR_RNDN);
  if (mpfr_nan_p(term) == 0 && mpfr_sgn(term) < 0) mpfr_set_zero(term, 1);
  mpfr_div(sum, sum, term, MPFR_RNDN);
  if (root) mpfr_sqrt(sum, sum, MPFR_RNDN);
  value_ = values.empty() ? NAN : mpfr_get_ld(sum, MPFR_RNDN);
}

double ExactVariance::UlpError(double got, Dtype dtype) const {
  constexpr double kFar = std::numeric_limits<double>::infinity();
  const int digits = dtype == Dtype::kFloat64   ? 53
                     : dtype == Dtype::kFloat32 ? 24
                     : dtype == Dtype::kFloat16 ? 11
                                                : 8;
  const int max_exponent = dtype == Dtype::kFloat64 ? 1023 : dtype == Dtype::kFloat16 ? 15 : 127;
  if (std::isnan(value_)) return std::isnan(got) ? 0 : kFar;
  if (value_ == 0) return got == 0 && !std::signbit(got) ? 0 : kFar;
  if (value_ >= std::ldexp(2 - std::ldexp(1.0L, -digits), max_exponent)) {
    return got == kFar ? 0 : kFar;
  }
  if (!std::isfinite(got)) return kFar;
  const int exponent = std::max(std::ilogb(value_), 1 - max_exponent);
  return static_cast<double>(std::ldexp(std::abs(got - value_), digits - 1 - exponent));
}

}  // namespace thaw::native::suite
