// renorm. norms-inl.h has the method.

#include <array>
#include <cstdint>

#include "thaw/aten_native/cuda/indexer.cuh"
#include "thaw/aten_native/cuda/pack.cuh"
#include "thaw/aten_native/cuda/reduce.cuh"
#include "thaw/aten_native/norms-inl.h"
#include "thaw/aten_native/prototypes/renorm.h"

namespace thaw::native::cuda {
namespace {

using V = math::Lanes<double>;

// It is too long to repeat for each element of an unrolled leaf.
__device__ __noinline__ double Raise(double x, double unit, double p) {
  const auto log = [](V y) { return V(::log(y.units[0])); };
  const auto exp = [](V y) { return V(::exp(y.units[0])); };
  return math::PowerOfRatio<V>(x, unit, p, log, exp).units[0];
}

template <class T>
__device__ T Scaled(T x, double factor) {
  const V product = math::ApplyFactor<T>(V(Widen(x)), V(factor));
  return Narrow<T>(static_cast<Computed<T>>(product.units[0]));
}

// For contiguous tensors that start on a pack. A thread takes one, of which the last may be
// partial.
template <class T>
__global__ void __launch_bounds__(kBlockSize)
    ScalePacks(T* out, const T* self, const double* factors, int64_t count, Divisor stretch,
               Divisor slices) {
  constexpr int kSize = Pack<T>::kSize;
  const int64_t first = GlobalThread() * kSize;
  if (first + kSize > count) {
    for (int64_t i = first; i < count; ++i) {
      out[i] = Scaled(self[i], factors[slices.Remainder(stretch.Quotient(i))]);
    }
    return;
  }
  Pack<T> pack = Pack<T>::Load(self + first);
  const int64_t before = stretch.Quotient(first);
  int64_t left = (before + 1) * stretch.value() - first;
  int64_t slice = slices.Remainder(before);
  if (left >= kSize) {
    const double factor = factors[slice];
    for (T& x : pack.elements) x = Scaled(x, factor);
  } else {
    for (T& x : pack.elements) {
      x = Scaled(x, factors[slice]);
      if (--left > 0) continue;
      left = stretch.value();
      if (++slice == slices.value()) slice = 0;
    }
  }
  pack.Store(out + first);
}

// For any layout.
template <class T>
__global__ void __launch_bounds__(kBlockSize)
    ScaleElements(T* out, T* self, double* factors, int64_t count,
                  const __grid_constant__ Indexer<3> indexer) {
  constexpr int kUnits = kStridedUnits;
  const int64_t first = int64_t{blockIdx.x} * kUnits * kBlockSize + threadIdx.x;
  std::array<int64_t, 3> offsets[kUnits];
  FindSteps(indexer, first, offsets);

  // All loads come before the first store, which might alias them.
  T results[kUnits]{};
  for (int i = 0; i < kUnits; ++i) {
    if (first + i * kBlockSize >= count) continue;
    results[i] = Scaled(At(self, offsets[i][1]), At(factors, offsets[i][2]));
  }
  for (int i = 0; i < kUnits; ++i) {
    if (first + i * kBlockSize < count) At(out, offsets[i][0]) = results[i];
  }
}

struct Loops {
  struct Power {
    static __device__ V Of(V x, V unit, V p) {
      return Raise(x.units[0], unit.units[0], p.units[0]);
    }
  };

  template <class T, class Reducer>
  static void Reduce(const Reducer& reducer, const TensorBase& factors, const TensorBase& self,
                     IntArrayRef dims) {
    cuda::Reduce<T>(reducer, {factors, self, dims}, self.device());
  }

  template <class T>
  static void Scale(const TensorBase& out, const TensorBase& self, const TensorBase& factors,
                    int64_t stretch) {
    auto* to = static_cast<T*>(out.data_ptr());
    const auto* from = static_cast<const T*>(self.data_ptr());
    if (stretch > 0 && Misalignment(to) == 0 && Misalignment(from) == 0) {
      return Launch(ScalePacks<T>, {CeilDiv(out.numel(), kBlockSize * Pack<T>::kSize)}, to, from,
                    factors.data_ptr<double>(), out.numel(), Divisor(stretch),
                    Divisor(factors.numel()));
    }
    const TensorIterator iterator(out, {&self, &factors});
    const int64_t count = iterator.axes.count();
    Launch(ScaleElements<T>, {CeilDiv(count, kBlockSize * kStridedUnits)},
           reinterpret_cast<T*>(iterator.data[0]), reinterpret_cast<T*>(iterator.data[1]),
           reinterpret_cast<double*>(iterator.data[2]), count, HostIndexer<3>(iterator.axes));
  }
};

}  // namespace

void renorm(const TensorBase& out, const TensorBase& self, double p, int64_t dim, double maxnorm) {
  math::Renorm<Loops>(out, self, p, dim, maxnorm);
}

}  // namespace thaw::native::cuda
