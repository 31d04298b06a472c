#ifndef THAW_ATEN_NATIVE_SUITE_SUITE_H_
#define THAW_ATEN_NATIVE_SUITE_SUITE_H_

#include <cstdint>
#include <functional>
#include <ostream>
#include <random>
#include <vector>

#include "thaw/core/promoted.h"
#include "thaw/core/testing.h"

namespace thaw::native::suite {

struct Kernels {
  using Unary = void (*)(Promoted, Promoted);
  using Reduction = void (*)(const TensorBase&, const TensorBase&, const OptionalIntArrayRef&,
                             double);
  using PlainReduction = void (*)(const TensorBase&, const TensorBase&, const OptionalIntArrayRef&);

  friend std::ostream& operator<<(std::ostream& stream, const Kernels& kernels) {
    return stream << to_string(kernels.device);
  }

  Device device;
  Unary neg;
  Unary bitwise_not;
  Reduction var;
  Reduction std;
  PlainReduction sum;
  PlainReduction mean;
  PlainReduction amax;
  PlainReduction amin;
  void (*var_mean)(const TensorBase& var, const TensorBase& mean, const TensorBase& self,
                   const OptionalIntArrayRef& dim, double correction);
  // out = a - b in a floating-point dtype, through the elementwise loop.
  void (*subtract)(const TensorBase& out, const TensorBase& a, const TensorBase& b);
};

// Runs `check` with each instruction set and 1, 2 and 5 threads; `first` is true for the first
// count.
void ForEachCpuSetting(const std::function<void(bool first)>& check);

class KernelSuite : public ::testing::TestWithParam<Kernels> {
 protected:
  void SetUp() override;

  // On the CPU this is ForEachCpuSetting. On a GPU, it runs `check` once.
  static void ForEachSetting(const std::function<void(bool first)>& check);

  // In [low, high].
  int64_t Draw(int64_t low, int64_t high);

  std::mt19937_64 random_{2019};  // NOLINT(*-random-generator-seed): a failure must repeat.
};

// Where a tensor's elements lie in a one-dimensional buffer.
struct Layout {
  // Row-major, `offset` elements in.
  static Layout Contiguous(IntArrayRef sizes, int64_t offset = 0);
  // Permuted, padded, stepped and reversed at random; with `broadcast`, some strides may be 0.
  static Layout Random(IntArrayRef sizes, std::mt19937_64& random, bool broadcast = false);

  // Of size 2 in each dimension, with gaps, so that no two dimensions can be walked as one.
  static Layout Unmergeable(size_t rank);

  Layout Transposed(size_t a, size_t b) const;
  TensorBase View(const TensorBase& buffer) const {
    return buffer.as_strided(sizes, strides, offset);
  }
  // The place in the buffer of each element, in row-major order.
  std::vector<int64_t> Places() const;

  friend std::ostream& operator<<(std::ostream& stream, const Layout& layout) {
    return stream << "sizes " << to_string(layout.sizes) << " strides " << to_string(layout.strides)
                  << " offset " << layout.offset;
  }

  Dims sizes;
  Dims strides;
  int64_t offset = 0;
  int64_t buffer_size = 0;
};

inline constexpr Dtype kFloatingDtypes[] = {Dtype::kFloat16, Dtype::kBFloat16, Dtype::kFloat32,
                                            Dtype::kFloat64};

// A CPU tensor of the values, each rounded to a floating-point dtype; and the way back.
TensorBase FromDoubles(const std::vector<double>& values, Dtype dtype);
std::vector<double> ToDoubles(const TensorBase& tensor);

// How many ULP of `dtype` lie between `got` and the true variance of `values`, or with `root` its
// square root. Where that is 0, NaN or beyond the dtype, anything but the right value is infinitely
// far.
class ExactVariance {
 public:
  ExactVariance(const std::vector<double>& values, double correction, bool root);
  double UlpError(double got, Dtype dtype) const;

 private:
  long double value_;
};

}  // namespace thaw::native::suite

#endif  // THAW_ATEN_NATIVE_SUITE_SUITE_H_
