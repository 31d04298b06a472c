#include "thaw/dispatch/shadow/evaluator.h"

#include <algorithm>
#include <utility>

#include "thaw/dispatch/list_shapes.h"

namespace thaw::internal::shadow {

TermEvaluator::TermEvaluator(const OpTable& op, const Operands& values, int output)
    : op_(op),
      values_(values),
      output_(output),
      dtype_(DtypeInfo::Of(AsTensor(values[output])->dtype())) {}

TermEvaluator::TermEvaluator(const OpTable& op, const Operands& values, Dtype dtype)
    : op_(op), values_(values), output_(-1), dtype_(DtypeInfo::Of(dtype)) {}

void TermEvaluator::AddTensor(size_t slot, const std::vector<Axis>& shape) {
  int64_t stride = 1;
  for (size_t d = shape.size(); d-- > 0;) {
    const auto& [name, size] = shape[d];
    const size_t axis = std::ranges::find(axes_, name, &NamedAxis::name) - axes_.begin();
    if (axis == axes_.size()) axes_.push_back({.name = name, .size = size});
    THAW_CHECK(
        axes_[axis].size == size && std::ranges::count(steps_[slot], axis, &AxisStride::axis) == 0,
        op_.name, ": the tensors of an expression do not line up");
    steps_[slot].insert(steps_[slot].begin(), {axis, stride});
    stride *= size;
  }
  THAW_CHECK(stride == AsTensor(values_[slot])->numel(), op_.name, ": ", NameAt(op_, slot),
             " does not line up with the inputs");
}

void TermEvaluator::AlignReduction() {
  IntArrayRef whole;
  IntArrayRef dims;
  for (size_t slot = 0; slot < values_.size(); ++slot) {
    if (IsInput(op_, values_, slot)) {
      whole = AsTensor(values_[slot])->sizes();
      AddTensor(slot, AxesOf(whole));
    } else if (ParameterAt(op_, slot) != nullptr && NameAt(op_, slot) == "dim") {
      dims = IntsOf(values_[slot]);
    }
  }
  if (!IsInput(op_, values_, output_))
    AddTensor(output_, ReducedShape(op_.name, whole, dims).axes());
}

void TermEvaluator::AlignCustom() {
  std::vector<std::vector<Axis>> earlier;
  for (const auto& [output, slot, shape] : op_.promises->alignments) {
    const TensorBase* tensor = AsTensor(values_[slot]);
    if (output != output_ || tensor == nullptr || !tensor->defined()) continue;
    const auto list = values_.members.find(slot);
    const std::vector<Axis> axes =
        list == values_.members.end()
            ? AxesOf(shape, tensor->sizes(), AxisOf(op_, values_))
            : AxesOfList(shape, cases::SizesOfEach(list->second), AxisOf(op_, values_));
    for (const std::vector<Axis>& other : earlier) {
      THAW_CHECK(FindAmbiguousAxis(axes, other) == nullptr, op_.name,
                 ": the tensors of an expression line up in more than one way");
    }
    earlier.push_back(axes);
    AddTensor(slot, Distinguished(axes));
    if (slot == output_ && !shape.empty() && shape.back().on_axis) last_ = AxisOf(op_, values_);
  }
}

void TermEvaluator::Align() {
  const Promises& promises = *op_.promises;
  steps_.resize(values_.size());
  if (promises.kind == Promises::Kind::kReduction) {
    AlignReduction();
  } else if (promises.kind == Promises::Kind::kCustom) {
    AlignCustom();
  } else {
    for (size_t slot = 0; slot < values_.size(); ++slot) {
      if (const TensorBase* tensor = AsTensor(values_[slot])) {
        AddTensor(slot, {{"", tensor->numel()}});
      }
    }
  }
  const std::vector<AxisStride>& own = steps_[output_];
  for (const AxisStride& step : own) axes_[step.axis].reduced = false;
  reduces_own_axes_ =
      !own.empty() && own.size() == axes_.size() && promises.kind != Promises::Kind::kReduction;
  if (reduces_own_axes_)
    axes_[own[last_ < 0 ? last_ + std::ssize(own) : last_].axis].reduced = true;
}

void TermEvaluator::Seek(int64_t element) {
  if (steps_.empty()) Align();
  for (const AxisStride& step : steps_[output_]) {
    NamedAxis& axis = axes_[step.axis];
    const int64_t index = element / step.stride % axis.size;
    if (index != axis.index && !axis.reduced) reduced_.clear();
    axis.index = index;
  }
}

template <typename Visit>
void TermEvaluator::ForEachReduced(const Visit& visit) {
  Dims before;
  int64_t points = 1;
  for (NamedAxis& axis : axes_) {
    before.push_back(axis.index);
    if (!axis.reduced) continue;
    points *= axis.size;
    axis.index = 0;
  }
  for (; points > 0 && visit(); --points) {
    for (NamedAxis& axis : axes_) {
      if (!axis.reduced) continue;
      if (++axis.index < axis.size) break;
      axis.index = 0;
    }
  }
  for (size_t i = 0; i < axes_.size(); ++i) axes_[i].index = before[i];
}

IndexedView& TermEvaluator::indexed() {
  if (!indexed_) indexed_.emplace(op_, values_, *this);
  return *indexed_;
}

Number TermEvaluator::IndexedAt(const Term& term, int64_t element) {
  if (std::exchange(recent_element_, element) != element) recent_.clear();
  for (const auto& [formula, value] : recent_) {
    if (formula == term.evaluate) return value;
  }
  indexed();
  const Number value = indexed_->At(term.evaluate, output_, term.varies() ? element : -1);
  recent_.emplace_back(term.evaluate, value);
  return value;
}

Number TermEvaluator::At(const Term& term, int64_t element) {
  if (term.is_indexed) return IndexedAt(term, element);
  if (term.varies()) Seek(element);
  return term.evaluate(*this);
}

bool TermEvaluator::Holds(const Term& condition, int64_t element) {
  if (!condition) return true;
  if (condition.is_indexed) return std::fabs(IndexedAt(condition, element)) > 0;
  if (condition.varies()) Seek(element);
  const auto holds = [&] { return std::fabs(condition.evaluate(*this)) > 0; };
  if (holds()) return true;
  if (condition.variation != Term::Varies::kByElement || reduces_own_axes_) return false;
  bool found = false;
  ForEachReduced([&] {
    found = holds();
    return !found;
  });
  return found;
}

Point TermEvaluator::value(int slot) {
  const TensorBase* tensor = AsTensor(values_[slot]);
  if (tensor == nullptr) return AsPoint(values_[slot]);
  if (tensor->numel() == 0) return kNaN;
  int64_t offset = 0;
  for (const AxisStride& step : steps_[slot]) offset += axes_[step.axis].index * step.stride;
  return Element(*tensor, offset);
}

bool TermEvaluator::has_value(int slot) const {
  return !std::holds_alternative<std::monostate>(values_[slot]);
}

std::span<const int64_t> TermEvaluator::sizes(int slot) const {
  const TensorBase* tensor = AsTensor(values_[slot]);
  return tensor != nullptr ? tensor->sizes() : IntArrayRef();
}

Number TermEvaluator::length(int slot) const {
  const auto* list = std::get_if<TensorList>(&values_[slot]);
  return static_cast<Number>(list != nullptr ? std::ssize(*list) : LengthOf(values_[slot]));
}

Number TermEvaluator::Reduce(Operation reduction, Formula term) {
  for (const Reduced& known : reduced_) {
    if (known.reduction == reduction && known.term == term) return known.value;
  }
  const bool least = reduction == Operation::kLeast;
  const bool greatest = reduction == Operation::kGreatest;
  Number value = least ? kInfinity : greatest ? -kInfinity : 0;
  Number count = 0;
  ForEachReduced([&] {
    const Number x = term(*this);
    value = least ? OnNumbers::Min(value, x) : greatest ? OnNumbers::Max(value, x) : value + x;
    count += 1;
    return true;
  });
  if (reduction == Operation::kMean) value /= count;
  reduced_.push_back({reduction, term, value});
  return value;
}

}  // namespace thaw::internal::shadow
