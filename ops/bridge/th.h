// Calls TH's ops on thaw's CPU tensors, in place. `out` must already have its final shape. A TH
// error arrives as thaw::Error. Only a tensor that TH cannot take as it is gets copied.

#ifndef THAW_OPS_BRIDGE_TH_H_
#define THAW_OPS_BRIDGE_TH_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "thaw/core/generator.h"
#include "thaw/legacy_th/THOps.h"
#include "thaw/ops/bridge/common.h"

namespace thaw::th {

template <typename ThTensor>
using Borrowed = bridge::Borrowed<ThTensor, Backend::kCpu>;

// TH's generator, as an engine of a thaw::Generator.
struct Mt19937 {
  explicit Mt19937(uint64_t seed) { THRandom_manualSeed(&state, seed); }
  THGenerator state;
};

// What passes between TH and one of its own callers who comes through the dispatcher, and does not
// fit the op's schema.
struct Caller {
  // If set, the next random fill takes this for its first parameter.
  std::optional<double> parameter;
  // The last reduction of a whole floating tensor, before it was rounded to the dtype.
  std::optional<double> unrounded;
};

Caller& ThisThreadsCaller();

// An op whose tensors all have the shape of `out`, or broadcast to it. The operands are in TH's
// order.
template <typename ThTensor, typename... Parameters>
void call(void (*op)(ThTensor*, Parameters...), const TensorBase& out,
          const bridge::Given<Parameters>&... operands) {
  const bridge::Scope scope;
  op(Borrowed<ThTensor>(out).get(),
     bridge::Operand<Parameters, Backend::kCpu>(operands).broadcast_to(out)...);
}

// Any other op, whose tensors go as they are.
template <typename Result, typename... Parameters>
Result run(Result (*op)(Parameters...), const bridge::Given<Parameters>&... operands) {
  const bridge::Scope scope;
  return op(bridge::Operand<Parameters, Backend::kCpu>(operands).get()...);
}

// One that takes a list.
template <typename ThTensor>
void run(void (*op)(ThTensor*, ThTensor**, int, int), const TensorBase& out,
         const std::vector<TensorBase>& tensors, int dim) {
  const bridge::Scope scope;
  bridge::BorrowedList<ThTensor, Backend::kCpu> list(tensors);
  op(Borrowed<ThTensor>(out).get(), list.data(), list.size(), dim);
}

// One that changes its first tensor in place. That is `out`, once it has the elements of `self`.
template <typename ThTensor, typename... Parameters>
void update(void (*op)(ThTensor*, Parameters...), const TensorBase& out, const TensorBase& self,
            const bridge::Given<Parameters>&... operands) {
  [&](const auto&... apart) {
    run(op, out.copy_(self), apart...);
  }(bridge::Apart(out, operands)...);
}

// One that decides the first size of its result, which this returns.
template <typename ThTensor, typename... Parameters>
int64_t count(void (*op)(ThTensor*, Parameters...), const TensorBase& out,
              const bridge::Given<Parameters>&... operands) {
  const bridge::Scope scope;
  return bridge::FillPacked(out, [&](const TensorBase& memory) {
    Borrowed<ThTensor> result(memory);
    op(result.get(), bridge::Operand<Parameters, Backend::kCpu>(operands).get()...);
    return result.get()->shape.size[0];
  });
}

// A random fill.
template <typename ThTensor, typename... More>
void call(void (*op)(ThTensor*, THGenerator*, double, More...), const TensorBase& self,
          const Generator& generator, double first, std::type_identity_t<More>... more) {
  const bridge::Scope scope;
  const auto engine = generator.engine<Mt19937>();
  first = std::exchange(ThisThreadsCaller().parameter, std::nullopt).value_or(first);
  op(Borrowed<ThTensor>(self).get(), &engine->state, first, more...);
}

// Stores the result of a whole tensor's reduction.
template <typename ThTensor, typename Result>
void StoreTotal(const TensorBase& out, Result result) {
  if constexpr (std::is_floating_point_v<Result>) ThisThreadsCaller().unrounded = result;
  using Element = bridge::ElementOf<ThTensor>;
  *out.data_ptr<Element>() = static_cast<Element>(result);
}

// A reduction: `along` if `dim` names exactly one dimension, and `all` if it names none or all.
// `along` is of out's dtype, to which `self` is converted for it. It may take indices, and gets
// none.
template <typename Result, typename Source, typename ThTensor, typename... Parameters>
void reduce(Result (*all)(Source*), void (*along)(ThTensor*, Parameters...), const TensorBase& out,
            const TensorBase& self, const OptionalIntArrayRef& dim) {
  const auto [dimension, keepdim] = bridge::TranslateReduction(out, self, dim);
  const bridge::Scope scope;
  if (!dimension) return StoreTotal<ThTensor>(out, all(Borrowed<Source>(self).get()));
  const TensorBase converted = self.to(out.dtype());
  Borrowed<ThTensor> result(out);
  Borrowed<ThTensor> source(converted);
  if constexpr (std::is_invocable_v<decltype(along), ThTensor*, ThTensor*, int, int>) {
    along(result.get(), source.get(), *dimension, keepdim);
  } else {
    along(result.get(), nullptr, source.get(), *dimension, keepdim);
  }
}

// Likewise for var or std.
template <typename ThTensor>
void moments(double (*all)(ThTensor*, int), void (*along)(ThTensor*, ThTensor*, int, int, int),
             const TensorBase& out, const TensorBase& self, const OptionalIntArrayRef& dim,
             double correction) {
  const int biased = bridge::IsBiased(correction);
  const auto [dimension, keepdim] = bridge::TranslateReduction(out, self, dim);
  const bridge::Scope scope;
  Borrowed<ThTensor> result(out);
  Borrowed<ThTensor> source(self);
  if (dimension) return along(result.get(), source.get(), *dimension, biased, keepdim);
  StoreTotal<ThTensor>(out, all(source.get(), biased));
}

// TH had no such op, and its callers made two calls.
void var_mean(auto varall, auto var, auto meanall, auto mean, const TensorBase& variance_out,
              const TensorBase& mean_out, const TensorBase& self, const OptionalIntArrayRef& dim,
              double correction) {
  moments(varall, var, variance_out, self, dim, correction);
  reduce(meanall, mean, mean_out, self, dim);
}

template <typename ThTensor, typename Element>
void renorm(void (*op)(ThTensor*, ThTensor*, Element, int, Element), const TensorBase& out,
            const TensorBase& self, const Scalar& p, int64_t dim, const Scalar& maxnorm) {
  call(op, out, self, p, internal::WrapDim("renorm", dim, self.dim()), maxnorm);
}

// `out` has an element for each bin.
template <typename ThTensor, typename Element>
void histogram(void (*op)(ThTensor*, ThTensor*, int64_t, Element, Element), const TensorBase& out,
               const TensorBase& self, const Scalar& low, const Scalar& high) {
  const bridge::Scope scope;
  op(Borrowed<ThTensor>(out).get(), Borrowed<ThTensor>(self).get(), out.numel(),
     bridge::ToElement<Element>(low), bridge::ToElement<Element>(high));
}

}  // namespace thaw::th

#endif  // THAW_OPS_BRIDGE_TH_H_
