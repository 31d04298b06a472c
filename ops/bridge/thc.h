// Calls THC's ops on thaw's CUDA tensors, in place and on the current stream. `out` must already
// have its final shape. A THC error arrives as thaw::Error. This header needs none of CUDA's.

#ifndef THAW_OPS_BRIDGE_THC_H_
#define THAW_OPS_BRIDGE_THC_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "thaw/core/generator.h"
#include "thaw/legacy_thc/THC.h"
#include "thaw/ops/bridge/common.h"

namespace thaw::thc {

template <typename ThcTensor>
using Borrowed = bridge::Borrowed<ThcTensor, Backend::kCuda>;

// THC's generator, as an engine of a thaw::Generator.
struct Mtgp32 {
  explicit Mtgp32(uint64_t seed) : state(THCGenerator_new(seed), THCGenerator_free) {}
  std::unique_ptr<THCGenerator, void (*)(THCGenerator*)> state;
};

// A THCState for one call: `device`, the current stream, and thaw's caching allocator.
class Context {
 public:
  explicit Context(Device device, THCGenerator* generator = nullptr);

  THCState* state() { return &state_; }

 private:
  int device_;
  internal::CudaDeviceGuard device_guard_;
  bridge::Scope scope_;
  THCState state_;
};

// These queue the store of `value` in a tensor of one element: rounded once in a floating tensor,
// and as it is in one of its own dtype.
void StoreScalar(const TensorBase& out, double value);
void StoreElement(const TensorBase& out, const void* value);

// An op whose tensors all have the shape of `out`, or broadcast to it. The operands are in THC's
// order.
template <typename ThcTensor, typename... Parameters>
void call(void (*op)(THCState*, ThcTensor*, Parameters...), const TensorBase& out,
          const bridge::Given<Parameters>&... operands) {
  Borrowed<ThcTensor> result(out);
  op(Context(out.device()).state(), result.get(),
     bridge::Operand<Parameters, Backend::kCuda>(operands).broadcast_to(out)...);
}

// The next four are as in th.h.

template <typename Result, typename ThcTensor, typename... Parameters>
Result run(Result (*op)(THCState*, ThcTensor*, Parameters...), const TensorBase& first,
           const bridge::Given<Parameters>&... operands) {
  Borrowed<ThcTensor> borrowed(first);
  return op(Context(first.device()).state(), borrowed.get(),
            bridge::Operand<Parameters, Backend::kCuda>(operands).get()...);
}

template <typename ThcTensor>
void run(void (*op)(THCState*, ThcTensor*, ThcTensor**, int, int), const TensorBase& out,
         const std::vector<TensorBase>& tensors, int dim) {
  bridge::BorrowedList<ThcTensor, Backend::kCuda> list(tensors);
  op(Context(out.device()).state(), Borrowed<ThcTensor>(out).get(), list.data(), list.size(), dim);
}

template <typename ThcTensor, typename... Parameters>
void update(void (*op)(THCState*, ThcTensor*, Parameters...), const TensorBase& out,
            const TensorBase& self, const bridge::Given<Parameters>&... operands) {
  [&](const auto&... apart) {
    run(op, out.copy_(self), apart...);
  }(bridge::Apart(out, operands)...);
}

template <typename ThcTensor, typename... Parameters>
int64_t count(void (*op)(THCState*, ThcTensor*, Parameters...), const TensorBase& out,
              const bridge::Given<Parameters>&... operands) {
  return bridge::FillPacked(out, [&](const TensorBase& memory) {
    Borrowed<ThcTensor> result(memory);
    op(Context(out.device()).state(), result.get(),
       bridge::Operand<Parameters, Backend::kCuda>(operands).get()...);
    return result.get()->shape.size[0];
  });
}

// A random fill.
template <typename ThcTensor, typename... Parameters>
void call(void (*op)(THCState*, ThcTensor*, Parameters...), const TensorBase& self,
          const Generator& generator, std::type_identity_t<Parameters>... parameters) {
  Borrowed<ThcTensor> result(self);
  const auto engine = generator.engine<Mtgp32>();
  op(Context(self.device(), engine->state.get()).state(), result.get(), parameters...);
}

// A reduction: `along` if `dim` names exactly one dimension, and `all` if it names none or all.
// `all` returns its result to the host, and so waits for the stream. Both are of out's dtype, to
// which `self` is converted.
template <typename ThcTensor, typename Result, typename... Parameters>
void reduce(Result (*all)(THCState*, ThcTensor*),
            void (*along)(THCState*, ThcTensor*, Parameters...), const TensorBase& out,
            const TensorBase& self, const OptionalIntArrayRef& dim) {
  const auto [dimension, keepdim] = bridge::TranslateReduction(out, self, dim);
  const TensorBase converted = self.to(out.dtype());
  Borrowed<ThcTensor> result(out);
  Borrowed<ThcTensor> source(converted);
  Context context(self.device());
  if constexpr (std::is_invocable_v<decltype(along), THCState*, ThcTensor*, ThcTensor*, int, int>) {
    if (dimension) return along(context.state(), result.get(), source.get(), *dimension, keepdim);
  } else {
    if (dimension)
      return along(context.state(), result.get(), nullptr, source.get(), *dimension, keepdim);
  }
  const Result total = all(context.state(), source.get());
  if constexpr (std::is_same_v<Result, bridge::ElementOf<ThcTensor>>) {
    StoreElement(out, &total);
  } else {
    StoreScalar(out, total);
  }
}

// Likewise for var or std.
template <typename ThcTensor, typename Sum>
void moments(Sum (*all)(THCState*, ThcTensor*, int),
             void (*along)(THCState*, ThcTensor*, ThcTensor*, int, int, int), const TensorBase& out,
             const TensorBase& self, const OptionalIntArrayRef& dim, double correction) {
  const int biased = bridge::IsBiased(correction);
  const auto [dimension, keepdim] = bridge::TranslateReduction(out, self, dim);
  Borrowed<ThcTensor> result(out);
  Borrowed<ThcTensor> source(self);
  Context context(self.device());
  if (dimension) {
    return along(context.state(), result.get(), source.get(), *dimension, biased, keepdim);
  }
  StoreScalar(out, all(context.state(), source.get(), biased));
}

// THC had no such op, and its callers made two calls.
void var_mean(auto varall, auto var, auto meanall, auto mean, const TensorBase& variance_out,
              const TensorBase& mean_out, const TensorBase& self, const OptionalIntArrayRef& dim,
              double correction) {
  moments(varall, var, variance_out, self, dim, correction);
  reduce(meanall, mean, mean_out, self, dim);
}

template <typename ThcTensor, typename Element>
void renorm(void (*op)(THCState*, ThcTensor*, ThcTensor*, Element, int, Element),
            const TensorBase& out, const TensorBase& self, const Scalar& p, int64_t dim,
            const Scalar& maxnorm) {
  call(op, out, self, p, internal::WrapDim("renorm", dim, self.dim()), maxnorm);
}

// `out` has an element for each bin.
template <typename ThcTensor, typename Element>
void histogram(void (*op)(THCState*, ThcTensor*, ThcTensor*, int64_t, Element, Element),
               const TensorBase& out, const TensorBase& self, const Scalar& low,
               const Scalar& high) {
  Borrowed<ThcTensor> result(out);
  Borrowed<ThcTensor> source(self);
  op(Context(self.device()).state(), result.get(), source.get(), out.numel(),
     bridge::ToElement<Element>(low), bridge::ToElement<Element>(high));
}

}  // namespace thaw::thc

#endif  // THAW_OPS_BRIDGE_THC_H_
