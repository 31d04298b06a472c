#include "thaw/dispatch/shadow/domain.h"

#include <algorithm>

#include "thaw/core/overlap.h"
#include "thaw/dispatch/shadow/evaluator.h"
#include "thaw/dispatch/shadow/sieve.h"

namespace thaw::internal::shadow {
namespace {

Limit InThisCall(Limit limit, const OpTable& op, Dtype row, const Operands& values) {
  if (!limit.computed_low && !limit.computed_high) return limit;
  TermEvaluator evaluator(op, values, row);
  if (limit.computed_low) limit.low = static_cast<double>(evaluator.At(limit.computed_low));
  if (limit.computed_high) limit.high = static_cast<double>(evaluator.At(limit.computed_high));
  return limit;
}

bool Admits(const Limit& limit, const Value& value) {
  const auto within = [&](Number x) { return x >= limit.low && x <= limit.high; };
  if (const TensorBase* tensor = AsTensor(value)) return !limit.of_numel || within(tensor->numel());
  if (const auto* list = std::get_if<Dims>(&value)) return std::ranges::all_of(*list, within);
  if (const auto* list = std::get_if<std::vector<double>>(&value))
    return std::ranges::all_of(*list, within);
  if (const auto* z = std::get_if<Complex128>(&value)) return within(z->real) && within(z->imag);
  return std::holds_alternative<std::monostate>(value) || within(AsNumber(value));
}

// A copy of `tensor` that is all in the range, or an undefined tensor if none of it is.
TensorBase ReplaceOutliers(const TensorBase& tensor, const WithinRange& range, Copier& copier,
                           std::vector<bool>& outside) {
  const TensorBase host = copier.Copy(copier.ContiguousOnHost(tensor));
  const int64_t count = host.numel();
  int64_t inlier = 0;
  while (inlier < count && FindFailure(range, host, host, inlier) == inlier) ++inlier;
  if (inlier == count) return {};

  const Point replacement = Element(host, inlier);
  outside.resize(count);
  for (int64_t i = FindFailure(range, host, host, 0); i < count;
       i = FindFailure(range, host, host, i + 1)) {
    outside[i] = true;
    StorePoint(host.data_ptr(), host.dtype(), i, replacement);
  }
  if (tensor.is_cuda()) copier.Charge(Copier::Footprint(host));
  return host.to(tensor.device());
}

}  // namespace

bool AdmitScalars(const OpTable& op, Dtype row, const Operands& values, Outside& outside) {
  for (const Limit& declared : op.promises->domain) {
    const Limit limit = InThisCall(declared, op, row, values);
    if (!Admits(limit, values[limit.slot])) outside.limit = limit;
  }
  return !outside.limit;
}

bool AdmitElements(const OpTable& op, Dtype row, Copier& copier, Operands& values,
                   Outside& outside) {
  for (const Limit& declared : op.promises->domain) {
    const Limit limit = InThisCall(declared, op, row, values);
    const TensorBase* tensor = AsTensor(values[limit.slot]);
    if (tensor == nullptr || limit.of_numel) continue;
    const WithinRange range = {limit.low, limit.high};
    TensorBase elements = Unexpanded(*tensor);
    if (!HasNoGaps(elements)) elements = copier.Contiguous(elements);
    if (AllPass(range, elements, elements)) continue;
    outside.limit = limit;
    if (op.promises->kind != Promises::Kind::kSeparable) return false;
    TensorBase replaced = ReplaceOutliers(*tensor, range, copier, outside.elements);
    if (!replaced.defined()) return false;
    values[limit.slot] = std::move(replaced);
  }
  return outside.elements.empty() || std::ranges::count(outside.elements, false) > 0;
}

}  // namespace thaw::internal::shadow
