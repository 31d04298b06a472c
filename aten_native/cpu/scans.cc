// cumsum and cumprod.

#include "thaw/aten_native/cpu/foreach_isa.h"
// Headers that are compiled for each instruction set come after it.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "hwy/highway.h"
#include "thaw/aten_native/axes.h"
#include "thaw/aten_native/cpu/copy.h"
#include "thaw/aten_native/cpu/parallel.h"
#include "thaw/aten_native/dtypes.h"
#include "thaw/aten_native/prototypes/scans.h"
#include "thaw/aten_native/scans.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {
namespace {

constexpr int64_t kGrain = 1 << 15;

// Four elements are combined among themselves first, so that only one step in four waits for the
// running total. Here and below, `out` may be `in`.
template <class Running, class T>
void ScanRow(T* out, const T* in, int64_t length) {
  auto total = Running::None();
  int64_t i = 0;
  for (; i + 4 <= length; i += 4) {
    if constexpr (std::is_same_v<Running, RunningProduct<double>> && std::is_same_v<T, float>) {
      // Four floats cannot take such a total out of a double's range.
      const double magnitude = std::fabs(total.fraction);
      if (total.exponent == 0 && magnitude > 0x1p-400 && magnitude < 0x1p400) {
        double part[4] = {in[i]};
        for (int k = 1; k < 4; ++k) part[k] = part[k - 1] * in[i + k];
        for (int k = 0; k < 4; ++k) out[i + k] = static_cast<T>(total.fraction * part[k]);
        total.fraction *= part[3];
        continue;
      }
    }
    typename Running::State part[4] = {Running::Of(in[i])};
    for (int k = 1; k < 4; ++k) part[k] = Running::Merge(part[k - 1], Running::Of(in[i + k]));
    for (auto& each : part) each = Running::Merge(total, each);
    for (int k = 0; k < 4; ++k) out[i + k] = static_cast<T>(Running::Finish(part[k]));
    total = part[3];
  }
  for (; i < length; ++i) {
    total = Running::Merge(total, Running::Of(in[i]));
    out[i] = static_cast<T>(Running::Finish(total));
  }
}

constexpr int64_t kColumns = 1024;

template <class Running, class T>
void ScanColumns(T* out, const T* in, int64_t columns, const Slices& slices) {
  typename Running::State totals[kColumns];
  std::fill_n(totals, columns, Running::None());
  for (int64_t row = 0; row < slices.length; ++row, in += slices.inner, out += slices.inner) {
#pragma GCC ivdep
    for (int64_t c = 0; c < columns; ++c) {
      totals[c] = Running::Merge(totals[c], Running::Of(in[c]));
      out[c] = static_cast<T>(Running::Finish(totals[c]));
    }
  }
}

template <class Running, class T>
void ScanSlices(T* out, const T* in, const Slices& slices) {
  const int64_t bands = CeilDiv(slices.inner, kColumns);
  const int64_t grain = CeilDiv(kGrain, slices.length * std::min(slices.inner, kColumns));
  ParallelFor(slices.outer * bands, grain, [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      if (slices.inner == 1) {
        ScanRow<Running>(out + task * slices.length, in + task * slices.length, slices.length);
        continue;
      }
      const int64_t column = task % bands * kColumns;
      const int64_t start = task / bands * slices.length * slices.inner + column;
      ScanColumns<Running>(out + start, in + start, std::min(kColumns, slices.inner - column),
                           slices);
    }
  });
}

// Halves are scanned as floats.
template <template <class> class Running>
void Scan(const TensorBase& out, const TensorBase& self, int64_t dim) {
  if (out.numel() == 0) return;
  const Dtype dtype = internal::IsIntegral(out.dtype()) ? Dtype::kInt64
                      : out.dtype() == Dtype::kFloat64  ? Dtype::kFloat64
                                                        : Dtype::kFloat32;
  const bool is_half = IsHalf(out.dtype()) && self.dtype() == out.dtype();
  const TensorBase source =
      is_half ? TensorBase::empty(self.sizes(), dtype) : Scanned(out, self, dtype);
  if (is_half) Copy(source, self);
  const PackedResult result(is_half ? source : out, dtype);
  const auto run = [&]<class T, class Number>(T, Number) {
    ScanSlices<Running<Number>>(result.data<T>(), static_cast<const T*>(source.data_ptr()),
                                Slices(self, dim));
  };
  dtype == Dtype::kInt64     ? run(uint64_t{}, uint64_t{})
  : dtype == Dtype::kFloat32 ? run(float{}, double{})
                             : run(double{}, double{});
  is_half ? Copy(out, source) : result.Deliver();
}

}  // namespace
}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thaw::native::cpu {

void cumsum(const TensorBase& out, const TensorBase& self, int64_t dim) {
  THAW_FOR_CURRENT_ISA(Scan<RunningSum>)(out, self, dim);
}

void cumprod(const TensorBase& out, const TensorBase& self, int64_t dim) {
  THAW_FOR_CURRENT_ISA(Scan<RunningProduct>)(out, self, dim);
}

}  // namespace thaw::native::cpu
#endif
