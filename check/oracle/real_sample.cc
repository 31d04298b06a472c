#include "thaw/check/oracle/real_sample.h"

#include <algorithm>
#include <utility>

namespace thaw::check {
namespace {

Value ComponentOfValue(const Value& value, spec::Component component) {
  const bool is_real = component == spec::Component::kReal;
  if (std::holds_alternative<std::monostate>(value)) return value;
  if (const auto* tensor = std::get_if<TensorBase>(&value)) {
    const TensorBase view =
        is_real ? internal::RealParts(*tensor) : internal::ImaginaryParts(*tensor);
    return tensor->is_contiguous() ? view.contiguous() : view;  // An Outline stays one.
  }
  if (const auto* z = std::get_if<Complex128>(&value)) return is_real ? z->real : z->imag;
  return is_real ? value : Value(0.0);
}

}  // namespace

RealSample::RealSample(const Sample& sample, const std::vector<const spec::Expr*>& clauses,
                       const std::vector<TensorBase>* results)
    : declared_(*sample.op), results_(results), op_(declared_), sample_(sample) {
  using Results = spec::Realiser::Results;
  sample_.op = &op_;
  op_.has_complex = false;
  spec::Realiser realiser(declared_, sample.dtype, op_.where,
                          results == nullptr ? Results::kReference : Results::kGiven);
  for (size_t output = 0; results == nullptr && output < op_.reference.size(); ++output) {
    parts_[&declared_.reference[output]] = realiser.RewriteReference(output);
  }
  for (const spec::Expr* clause : clauses) {
    spec::Parts parts = realiser.Rewrite(*clause);
    parts_[clause] = {parts.real, parts.ImagOrZero()};
  }

  for (spec::Part& part : op_.where) Separate(part.expr);
  for (auto& [expr, parts] : parts_) {
    Separate(parts.real);
    if (parts.imag) Separate(*parts.imag);
  }
  for (size_t output = 0; results == nullptr && output < op_.reference.size(); ++output) {
    op_.reference[output] = RealPartOf(declared_.reference[output]);
  }
}

const spec::Expr& RealSample::RealPartOf(const spec::Expr& expr) const {
  return parts_.at(&expr).real;
}

const spec::Expr* RealSample::ImaginaryPartOf(const spec::Expr& expr) const {
  const auto found = parts_.find(&expr);
  return found != parts_.end() && found->second.imag ? &*found->second.imag : nullptr;
}

void RealSample::PlaceSources(Frame& frame) const {
  for (size_t i = 0; i < sources_.size(); ++i) {
    const Frame::Map& map = frame.inputs[declared_.arguments.size() + i];
    const auto [operation, index, component] = sources_[i];
    if (operation != spec::Operation::kResult && map.groups.count > 0) frame.inputs[index] = map;
  }
}

void RealSample::GatherParts(std::vector<std::vector<int64_t>>& offsets) const {
  for (size_t i = 0; i < sources_.size(); ++i) {
    const auto [operation, index, component] = sources_[i];
    if (operation == spec::Operation::kResult || !offsets[index].empty()) continue;
    offsets[index] = offsets[declared_.arguments.size() + i];
  }
}

void RealSample::Separate(spec::Expr& expr) {
  for (spec::Expr& operand : expr.operands) Separate(operand);
  if (expr.component == spec::Component::kWhole) return;
  const Source source = {expr.operation, expr.index, expr.component};
  const size_t place = std::ranges::find(sources_, source) - sources_.begin();
  if (place == sources_.size()) {
    sources_.push_back(source);
    AddArgument(expr);
  }
  if (expr.operation == spec::Operation::kResult) expr.operation = spec::Operation::kElement;
  expr.index = static_cast<int>(declared_.arguments.size() + place);
  expr.component = spec::Component::kWhole;
}

void RealSample::AddArgument(const spec::Expr& leaf) {
  spec::Argument argument;
  Input input;
  if (leaf.operation == spec::Operation::kResult) {
    const Output& output = sample_.outputs[leaf.index];
    if (output.argument >= 0) {
      argument = declared_.arguments[output.argument];
      input = sample_.inputs[output.argument];
    }
    argument.shape = declared_.ShapeOf(output.name);
    input.value = (*results_)[leaf.index];
    input.axes = output.axes;
    input.blank = false;
  } else {
    argument = declared_.arguments[leaf.index];
    input = sample_.inputs[leaf.index];
  }
  input.value = ComponentOfValue(input.value, leaf.component);
  // An argument that is written has one name before the call, and another after it.
  argument.name = leaf.text + (op_.FindArgument(leaf.text) == nullptr ? "" : "'");
  argument.mutated = false;
  if (input.tensor() != nullptr) argument.dtype = input.tensor()->dtype();
  op_.arguments.push_back(std::move(argument));
  sample_.inputs.push_back(std::move(input));
}

}  // namespace thaw::check
