// sum, mean, var, std and var_mean, which share their kernels. sums-inl.h and moments-inl.h have
// the methods and their errors.

#include <cstdint>
#include <limits>

#include "thaw/aten_native/cpu/foreach_isa.h"
// Headers that are compiled for each instruction set come after it.
#include "thaw/aten_native/converted.h"
#include "thaw/aten_native/cpu/reduce-inl.h"
#include "thaw/aten_native/moments-inl.h"
#include "thaw/aten_native/prototypes/reductions.h"
#include "thaw/aten_native/sums-inl.h"

HWY_BEFORE_NAMESPACE();
namespace thaw::native::cpu::HWY_NAMESPACE {
namespace {

void SumIntegers(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim) {
  if (self.dtype() == Dtype::kBool) return Reduce<uint8_t>(self, dim, Into{out, math::TrueCount()});
  VisitInteger(self.dtype(),
               [&]<class T>(T) { Reduce<T>(self, dim, Into{out, math::IntegerSum()}); });
}

void SumOver(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim,
             int64_t divisor) {
  VisitFloating(self.dtype(),
                [&]<class T>(T) { Reduce<T>(self, dim, Into{out, math::SumOver<T>(divisor)}); });
}

void SumHalvesAsFloats(const TensorBase& out, const TensorBase& self,
                       const OptionalIntArrayRef& dim, int64_t divisor) {
  const Into into = {out, math::SumAsFloat{math::SumOver<float>(divisor)}};
  self.dtype() == Dtype::kFloat16 ? Reduce<Float16>(self, dim, into)
                                  : Reduce<BFloat16>(self, dim, into);
}

void Var(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim,
         double correction, bool root) {
  VisitFloating(self.dtype(), [&]<class T>(T) {
    Reduce<T>(self, dim, Into{out, math::Variance<T>(ReducedCount(out, self), correction, root)});
  });
}

void VarMean(const TensorBase& var, const TensorBase& mean, const TensorBase& self,
             const OptionalIntArrayRef& dim, double correction) {
  const int64_t count = ReducedCount(var, self);
  VisitFloating(self.dtype(), [&]<class T>(T) {
    Reduce<T>(self, dim, Into{var, math::Variance<T>(count, correction, /*root=*/false)},
              Into{mean, math::SumOver<T>(count)});
  });
}

}  // namespace
}  // namespace thaw::native::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thaw::native::cpu {
namespace {

// Over one element, the variance and its root are both 0 / divisor, or NaN if it is not finite.
template <class T>
void VarOfEach(const TensorBase& out, const TensorBase& self, double correction) {
  const T finite = correction < 1 ? 0 : std::numeric_limits<T>::quiet_NaN();
  T* to = static_cast<T*>(out.data_ptr());
  const T* from = static_cast<const T*>(self.data_ptr());
  ParallelFor(out.numel(), GrainFor(/*light=*/true), [=](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) to[i] = from[i] * 0 + finite;
  });
}

void VarOrStd(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim,
              double correction, bool root) {
  if (AllContiguous(out, self)) {
    if (self.dtype() == Dtype::kFloat32) return VarOfEach<float>(out, self, correction);
    if (self.dtype() == Dtype::kFloat64) return VarOfEach<double>(out, self, correction);
  }
  THAW_FOR_CURRENT_ISA(Var)(out, self, dim, correction, root);
}

}  // namespace

void sum(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim) {
  if (!is_floating_point(self.dtype())) return THAW_FOR_CURRENT_ISA(SumIntegers)(out, self, dim);
  THAW_FOR_CURRENT_ISA(SumOver)(out, self, dim, /*divisor=*/1);
}

void mean(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim) {
  THAW_FOR_CURRENT_ISA(SumOver)(out, self, dim, ReducedCount(out, self));
}

void converted_sum(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim) {
  if (!WidensHalves(out, self)) return ReduceConverted(sum, out, self, dim);
  THAW_FOR_CURRENT_ISA(SumHalvesAsFloats)(out, self, dim, /*divisor=*/1);
}

void converted_mean(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim) {
  if (!WidensHalves(out, self)) return ReduceConverted(mean, out, self, dim);
  THAW_FOR_CURRENT_ISA(SumHalvesAsFloats)(out, self, dim, ReducedCount(out, self));
}

void var(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim,
         double correction) {
  VarOrStd(out, self, dim, correction, /*root=*/false);
}

void std(const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim,
         double correction) {
  VarOrStd(out, self, dim, correction, /*root=*/true);
}

void var_mean(const TensorBase& var, const TensorBase& mean, const TensorBase& self,
              const OptionalIntArrayRef& dim, double correction) {
  THAW_FOR_CURRENT_ISA(VarMean)(var, mean, self, dim, correction);
}

}  // namespace thaw::native::cpu
#endif
