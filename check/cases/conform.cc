#include "thaw/check/cases/conform.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "thaw/check/cases/scalars.h"
#include "thaw/check/oracle/front_value.h"
#include "thaw/check/structure/impose.h"
#include "thaw/core/parts.h"
#include "thaw/dispatch/has_structure.h"

namespace thaw::check {
namespace {

using internal::Number;
using spec::Argument;

// HasStructure is for a program's own values, and so allows them far more.
bool IsUnitButForRounding(const TensorBase& tensor) {
  const TensorBase parts = internal::PartsOf(tensor);
  const int64_t length = is_complex(tensor.dtype()) ? 2 : tensor.dim() == 0 ? 1 : tensor.size(-1);
  const Number most = 2 * internal::DtypeInfo::Of(parts.dtype()).epsilon;
  for (int64_t first = 0; first < parts.numel(); first += length) {
    Number squares = 0;
    for (int64_t i = first; i < first + length; ++i)
      squares += NumberAt(parts, i) * NumberAt(parts, i);
    if (std::fabs(std::sqrt(squares) - 1) > most) return false;
  }
  return true;
}

// That of a tensor argument; nothing if its domain holds no value.
std::optional<Mould> MouldOf(const Sample& sample, size_t index) {
  const spec::Op& op = *sample.op;
  const Argument& argument = op.arguments[index];
  const auto [low, high] = Values::EndsOf(sample.inputs[index].tensor()->dtype(),
                                          op.domain.contains(argument.name)
                                              ? std::optional(DomainIn(sample, argument.name))
                                              : std::nullopt);
  return low <= high ? std::optional(Mould{argument.structure, low, high}) : std::nullopt;
}

// Whether the argument is a tensor with elements, and has a computed end or a structure.
bool IsConstrained(const Sample& sample, size_t index) {
  const Argument& argument = sample.op->arguments[index];
  const Input& input = sample.inputs[index];
  return input.tensor() != nullptr && input.tensor()->numel() > 0 && !input.blank &&
         (!argument.structure.empty() || sample.op->computed_ends.contains(argument.name));
}

bool HighEndReads(const spec::Op& op, const std::string& key, const std::string& name) {
  const auto ends = op.computed_ends.find(key);
  return ends != op.computed_ends.end() && ends->second.high &&
         std::ranges::count(spec::VariablesOf(*ends->second.high), name, &spec::Expr::text) > 0;
}

}  // namespace

spec::Range DomainIn(const Sample& sample, const std::string& key) {
  spec::Range range = sample.op->domain.at(key);
  const auto ends = sample.op->computed_ends.find(key);
  if (ends == sample.op->computed_ends.end()) return range;
  const auto compute = [&](const std::optional<spec::Expr>& expr, double& end) {
    if (!expr) return;
    const std::optional<internal::Real> value = FrontValue(sample, *expr);
    end = value ? static_cast<double>(*value) : std::numeric_limits<double>::quiet_NaN();
  };
  compute(ends->second.low, range.low);
  compute(ends->second.high, range.high);
  return range;
}

std::optional<Values> ComputedValues(const Sample& sample, size_t argument) {
  const Argument& declared = sample.op->arguments[argument];
  if (!sample.op->computed_ends.contains(declared.name)) return std::nullopt;
  const spec::Range range = DomainIn(sample, declared.name);
  return ValuesWithin(*sample.op, declared, sample.dtype,
                      range.low <= range.high ? range : spec::Range{1, 0});
}

bool IsIndex(const spec::Op& op, size_t argument, Dtype row) {
  const Argument& declared = op.arguments[argument];
  return declared.type == spec::Type::kTensor &&
         internal::IsIntegral(declared.dtype.value_or(row)) &&
         (op.computed_ends.contains(declared.name) || declared.structure.is_ordered() ||
          (op.kind == spec::Kind::kCustom && declared.dtype && element_size(*declared.dtype) > 1 &&
           op.domain.contains(declared.name)));
}

std::optional<Refusal> OutsideComputedDomain(const Sample& sample) {
  const spec::Op& op = *sample.op;
  for (const auto& [key, ends] : op.computed_ends) {
    std::optional<Number> x = SizeNamed(sample, key);
    if (const Argument* argument = op.FindArgument(key)) {
      const Value& value = sample.inputs[argument - op.arguments.data()].value;
      if (IsNumber(value)) x = internal::AsNumber(value);
    }
    const spec::Range range = DomainIn(sample, key);
    if (x && !(*x >= range.low && *x <= range.high)) {
      return Refusal{key + " would be outside its domain"};
    }
  }
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    if (!IsConstrained(sample, i)) continue;
    const std::optional<Mould> mould = MouldOf(sample, i);
    if (!mould) return Refusal{"the domain of " + op.arguments[i].name + " would hold no value"};
    const TensorBase& tensor = *sample.inputs[i].tensor();
    if (!mould->Admits(tensor.dtype(), tensor.dim() == 0 ? 1 : tensor.size(AxisOf(sample, i)))) {
      return Refusal{op.arguments[i].name + " would have too few values for its structure"};
    }
  }
  return std::nullopt;
}

bool Conforms(const Sample& sample) {
  for (size_t i = 0; i < sample.inputs.size(); ++i) {
    if (!IsConstrained(sample, i)) continue;
    const std::optional<Mould> mould = MouldOf(sample, i);
    bool conforms = mould.has_value();
    AsWritten(sample, i, [&](const TensorBase& tensor) {
      const auto within = [&](Number x) { return !(x < mould->low || x > mould->high); };
      conforms =
          conforms && AllNumbers(internal::PartsOf(tensor), within) &&
          internal::HasStructure(tensor, mould->structure) &&
          (!mould->structure.has_any({internal::Trait::kUnit}) || IsUnitButForRounding(tensor));
    });
    if (!conforms) return false;
  }
  return true;
}

int64_t AxisOf(const Sample& sample, size_t argument) {
  const spec::Op& op = *sample.op;
  const bool moved = op.axis && op.HasAxis(op.arguments[argument].name);
  return moved ? std::get<int64_t>(sample.inputs[*op.axis].value) : -1;
}

void AsWritten(const Sample& sample, size_t argument,
               const std::function<void(const TensorBase&)>& change) {
  AlongAxis(*sample.inputs[argument].tensor(), AxisOf(sample, argument), change);
}

void ConformScalars(Sample& part) {
  for (size_t i = 0; i < part.inputs.size(); ++i) {
    const Argument& argument = part.op->arguments[i];
    Value& value = part.inputs[i].value;
    if (!IsNumber(value) || part.symbols.contains(argument.name)) continue;
    const std::optional<Values> values = ComputedValues(part, i);
    if (!values || values->empty()) continue;
    value =
        AsScalar(argument, std::clamp(internal::AsNumber(value), values->low(), values->high()));
  }
}

void ConformTensors(Sample& part, const std::string& axis, int64_t start) {
  for (size_t i = 0; i < part.inputs.size(); ++i) {
    if (!IsConstrained(part, i)) continue;
    const Mould mould = MouldOf(part, i).value();
    const bool shifts = IsIndex(*part.op, i, part.dtype) &&
                        HighEndReads(*part.op, part.op->arguments[i].name, axis);
    const auto shift = static_cast<Number>(shifts ? start : 0);
    part.inputs[i].value = part.inputs[i].tensor()->clone();
    part.inputs[i].repeated = 0;
    AsWritten(part, i, [&](const TensorBase& tensor) {
      const TensorBase parts = internal::PartsOf(tensor);
      for (int64_t k = 0; k < parts.numel(); ++k) {
        SetNumber(parts, k, std::clamp(NumberAt(parts, k) - shift, mould.low, mould.high));
      }
      Random random(part.seed);
      Restore(mould, tensor, random);
    });
  }
}

}  // namespace thaw::check
