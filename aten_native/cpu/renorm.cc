// renorm. norms-inl.h has the method.

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "thaw/aten_native/cpu/foreach_isa.h"
// Headers that are compiled for each instruction set come after it.
#include "thaw/aten_native/cpu/reduce-inl.h"
#include "thaw/aten_native/cpu/runs.h"
#include "thaw/aten_native/math/exp-inl.h"
#include "thaw/aten_native/math/log-inl.h"
#include "thaw/aten_native/math/sleef-inl.h"
#include "thaw/aten_native/norms-inl.h"
#include "thaw/aten_native/prototypes/renorm.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {
namespace {

using Doubles = hn::ScalableTag<double>;

struct Logarithm {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return HWY_NATIVE_FMA ? Log(x) : THAW_SLEEF(log, x);
  }
};

struct Exponential {
  template <class V>
  HWY_INLINE V operator()(V x) const {
    return HWY_NATIVE_FMA ? Exp(x) : THAW_SLEEF(exp, x);
  }
};

// Replaces `x`. It is too long to repeat at each place where a reducer takes a power.
template <class V>
HWY_NOINLINE void Raise(V& x, const V& unit, const V& p) {
  x = math::PowerOfRatio(x, unit, p, Logarithm(), Exponential());
}

// The logarithm and the exponential take whole vectors.
template <class U, int N>
HWY_INLINE auto Padded(const math::Lanes<U, N>& x) {
  math::Lanes<hn::Vec<Doubles>, N> whole;
  for (int i = 0; i < N; ++i) {
    whole.units[i] = hn::ZeroExtendResizeBitCast(Doubles(), hn::DFromV<U>(), x.units[i]);
  }
  return whole;
}

// Scales `count` packed elements. factor(i, n) gives the factors of up to n from element i on.
template <class T, class Factor>
HWY_INLINE void ScalePacked(T* out, const T* self, int64_t count, const Factor& factor) {
  constexpr int64_t kLanes = Vectors<double>::kLanes;
  const auto scale = [&](int64_t i, int64_t n) HWY_ATTR {
    const auto x = math::AsLanes(LoadPromoted(Doubles(), self + i, n));
    const auto product = math::ApplyFactor<T>(x, math::AsLanes(factor(i, n))).units[0];
    if constexpr (std::is_same_v<T, double>) {
      Vectors<T>::StoreFirst(product, out + i, n);
    } else {
      using Floats = hn::Rebind<float, Doubles>;
      Vectors<T, Floats>::StoreFirst(hn::DemoteTo(Floats(), product), out + i, n);
    }
  };
  int64_t i = 0;
#pragma GCC unroll 4
  for (; i + kLanes <= count; i += kLanes) scale(i, kLanes);
  if (i < count) scale(i, count - i);
}

// For a run whose third operand has each element's factor.
template <class T>
void ScaleEach(const void* /*context*/, const Run& run) {
  const auto* factors = reinterpret_cast<const double*>(run.data[2]);
  ScalePacked(reinterpret_cast<T*>(run.data[0]), reinterpret_cast<const T*>(run.data[1]), run.count,
              [factors](int64_t i, int64_t n)
                  HWY_ATTR { return LoadPromoted(Doubles(), factors + i, n); });
}

// In row-major order, each slice in turn has `length` elements, over and over.
struct Stretches {
  const double* factors;
  int64_t slices;
  int64_t length;
};

// For a run in that order. It spares the factors a pass through the tiles' buffers.
template <class T>
void ScaleStretches(const void* context, const Run& run) {
  const auto [factors, slices, length] = *static_cast<const Stretches*>(context);
  auto* out = reinterpret_cast<T*>(run.data[0]);
  const auto* self = reinterpret_cast<const T*>(run.data[1]);
  const int64_t count = run.count;
  int64_t slice = run.index / length % slices;
  for (int64_t begin = 0, end = length - run.index % length; begin < count; end += length) {
    const auto factor = hn::Set(Doubles(), factors[slice]);
    ScalePacked(out + begin, self + begin, std::min(end, count) - begin,
                [factor](int64_t, int64_t) HWY_ATTR { return factor; });
    begin = end;
    if (++slice == slices) slice = 0;
  }
}

struct Loops {
  struct Power {
    template <class U, int N>
    static HWY_INLINE math::Lanes<U, N> Of(math::Lanes<U, N> x, math::Lanes<U, N> unit,
                                           math::Lanes<U, N> p) {
      auto power = Padded(x);
      Raise(power, Padded(unit), Padded(p));
      for (int i = 0; i < N; ++i) x.units[i] = hn::ResizeBitCast(hn::DFromV<U>(), power.units[i]);
      return x;
    }
  };

  template <class T, class Reducer>
  static void Reduce(const Reducer& reducer, const TensorBase& factors, const TensorBase& self,
                     IntArrayRef dims) {
    HWY_NAMESPACE::Reduce<T>(self, dims, Into{factors, reducer});
  }

  template <class T>
  static void Scale(const TensorBase& out, const TensorBase& self, const TensorBase& factors,
                    int64_t stretch) {
    constexpr int64_t kGrain = 24 << 10;
    constexpr int64_t kShortestStretch = 16;
    if (stretch < kShortestStretch) {
      return ForEachRun(TensorIterator(out, {&self, &factors}), kGrain,
                        ErasedKernel{ScaleEach<T>, nullptr});
    }
    const Stretches stretches{factors.data_ptr<double>(), factors.numel(), stretch};
    ForEachRun(TensorIterator(out, {&self}, Order::kLogical), kGrain,
               ErasedKernel{ScaleStretches<T>, &stretches});
  }
};

void Renorm(const TensorBase& out, const TensorBase& self, double p, int64_t dim, double maxnorm) {
  math::Renorm<Loops>(out, self, p, dim, maxnorm);
}

}  // namespace
}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thaw::native::cpu {

void renorm(const TensorBase& out, const TensorBase& self, double p, int64_t dim, double maxnorm) {
  THAW_FOR_CURRENT_ISA(Renorm)(out, self, p, dim, maxnorm);
}

}  // namespace thaw::native::cpu
#endif
