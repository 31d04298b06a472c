#include "thaw/check/cases/bind.h"

#include <algorithm>
#include <optional>

#include "thaw/check/cases/conform.h"
#include "thaw/check/cases/decided.h"
#include "thaw/check/oracle/front_value.h"
#include "thaw/dispatch/list_shapes.h"
#include "thaw/spec/lists.h"

namespace thaw::check {
namespace {

using internal::AxesOf;
using internal::Concat;
using internal::ShapeSolver;
using spec::Argument;
using spec::Extent;
using spec::Kind;

bool IsBlank(const spec::Op& op, const Argument& argument) {
  if (std::ranges::count(op.scratch, argument.name) > 0) return true;
  const auto may_read = [&](const spec::Postcondition& entry) {
    return !entry.condition || entry.condition->reads.arguments.contains(argument.name);
  };
  return argument.mutated && !op.reference.empty() && std::ranges::none_of(op.ensures, may_read) &&
         std::ranges::count(op.without_reference, argument.name) == 0 &&
         std::ranges::none_of(op.reference, [&](const spec::Expr& reference) {
           return !spec::IsDistribution(reference) ||
                  reference.reads.arguments.contains(argument.name);
         });
}

// Unless every result has a shape of its own, the inputs are broadcast together.
bool BroadcastsInputs(const spec::Op& op) {
  const auto is_shaped = [](const spec::Result& result) { return result.shape.has_value(); };
  return op.kind != Kind::kCustom &&
         (op.results.empty() || !std::ranges::all_of(op.results, is_shaped));
}

void SetExpressions(const spec::Shape& shape, const Sample& sample, ShapeSolver& solver) {
  for (const Extent& extent : shape) {
    if (extent.kind != Extent::Kind::kExpr) continue;
    solver.Set(extent.variable, {FrontSize(sample, extent.expr)});
  }
}

// Whether only absent tensors and empty lists have that symbol, whose 0 then means nothing.
bool IsSizeOfNothing(const Sample& sample, const std::string& symbol) {
  const spec::Op& op = *sample.op;
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    const Input& input = sample.inputs[i];
    const bool is_there = input.members ? !input.members->empty() : input.tensor() != nullptr;
    const auto is_it = [&](const Extent& extent) { return extent.source.text == symbol; };
    if (is_there && std::ranges::any_of(op.arguments[i].shape.value_or(spec::Shape()), is_it))
      return false;
  }
  const auto variable = std::ranges::find(op.shape_variables, symbol) - op.shape_variables.begin();
  return SizesOfNothing(op).contains(static_cast<int>(variable));
}

// Takes a sample through the steps of a generated front.
class Binder {
 public:
  Binder(Sample& sample, int64_t most) : sample_(sample), op_(*sample.op), most_(most) {}

  std::optional<Refusal> Bind() && {
    if (!BindInputs()) return Refusal{"the arguments do not fit the op's shapes"};
    sample_.outputs.clear();
    for (const spec::Result& result : op_.results) {
      Output& output = sample_.outputs.emplace_back();
      output.name = result.name;
      output.dtype = DtypeOf(result);
      output.is_number = result.type != spec::Type::kTensor;
      if (auto refusal = result.shape ? Declared(*result.shape, output) : Usual(output)) {
        return refusal;
      }
    }
    for (int i = 0; i < std::ssize(sample_.inputs); ++i) {
      if (!op_.arguments[i].mutated) continue;
      const std::string& name = op_.arguments[i].name;
      const TensorBase* tensor = sample_.inputs[i].tensor();
      sample_.outputs.push_back({.name = name,
                                 .dtype = op_.DtypeOf(name, sample_.dtype),
                                 .sizes = tensor != nullptr ? Dims(tensor->sizes()) : Dims{0},
                                 .axes = tensor != nullptr ? sample_.inputs[i].axes : AxesOf({0}),
                                 .argument = i});
    }
    MarkOutputs(sample_);
    for (const spec::Requirement& requirement : op_.requirements) {
      const std::optional<internal::Real> holds =
          FrontValue(sample_, requirement.condition, count_);
      if (holds && *holds) continue;
      return Refusal{"the op requires " + requirement.source.text, &requirement};
    }
    return std::nullopt;
  }

 private:
  // None if the op has no such argument.
  const Value& ValueNamed(std::string_view name) const {
    static const Value kNone;
    const Argument* argument = op_.FindArgument(name);
    return argument == nullptr ? kNone : sample_.inputs[argument - op_.arguments.data()].value;
  }

  Dtype DtypeOf(const spec::Result& result) const {
    const int chooser = result.dtype_argument.value_or(-1);
    const auto* place =
        chooser < 0 ? nullptr : std::get_if<int64_t>(&sample_.inputs[chooser].value);
    if (place == nullptr) return result.DtypeIn(sample_.dtype);
    return internal::ParseDtype(op_.arguments[chooser].choices[*place]).value();
  }

  bool MatchLists() try {
    for (const spec::ListGroup& group : ListGroups(op_)) {
      std::vector<std::vector<internal::ShapeEntry>> shapes;
      std::vector<internal::ShapedList> lists;
      for (const int i : group.arguments) {
        if (!sample_.inputs[i].members) return false;
        lists.push_back({op_.arguments[i].name,
                         shapes.emplace_back(EntriesOf(*op_.arguments[i].shape)),
                         SizesOfEach(*sample_.inputs[i].members)});
      }
      CheckLists(solver_, lists, group.by_member);
      for (size_t k = 0; k < lists.size(); ++k) {
        sample_.inputs[group.arguments[k]].axes =
            AxesOfList(lists[k].shape, lists[k].members, sample_.axis());
      }
    }
    return true;
  } catch (const Error&) {
    return false;
  }

  // Sets the symbols that stand alone in no shape, and records them all.
  void BindSymbols() {
    const int alone =
        op_.inferences.empty()
            ? static_cast<int>(op_.symbols.size())
            : std::ranges::min_element(op_.inferences, {}, &spec::Inference::symbol)->symbol;
    for (int symbol = 0; symbol < alone; ++symbol) {
      sample_.symbols[op_.symbols[symbol]] = solver_.size(symbol);
    }
    for (const auto& [symbol, argument, entry, when, at_zero, at_one] : op_.inferences) {
      if (when && !FrontValue(sample_, *when).value_or(internal::Real(1))) continue;
      solver_.Infer(symbol, EntriesOf(*op_.arguments[argument].shape),
                    sample_.inputs[argument].tensor()->sizes(), entry, FrontSize(sample_, at_zero),
                    FrontSize(sample_, at_one));
      sample_.symbols[op_.symbols[symbol]] = solver_.size(symbol);
    }
  }

  // The front would broadcast a tensor that has a product's elements in other dimensions.
  bool WouldStayAsItIs(const Argument& argument, IntArrayRef sizes) const {
    return !argument.accepts.contains(spec::Leniency::kBroadcast) ||
           IntArrayRef(solver_.Resolve(EntriesOf(*argument.shape))) == sizes;
  }

  bool BindInputs() {
    // The front flattens the tensors of a call with no axis, so that no kernel meets one.
    if (op_.axis && !std::holds_alternative<int64_t>(sample_.inputs[*op_.axis].value)) return false;
    solver_.SetAxis("", sample_.axis());
    for (int variable = 0; variable < std::ssize(variables_); ++variable) {
      const std::string& name = op_.shape_variables[variable];
      const auto* given = std::get_if<int64_t>(&ValueNamed(name));
      if (given == nullptr) continue;
      if (*given < 0) return false;
      solver_.Set(variable, {sample_.symbols[name] = *given});
    }
    for (size_t i = 0; i < sample_.inputs.size(); ++i) {
      Input& input = sample_.inputs[i];
      const Argument& argument = op_.arguments[i];
      if (argument.type != spec::Type::kTensor) continue;
      if (input.tensor() == nullptr && !argument.optional) return false;
      input.blank = IsBlank(op_, argument);
      if (input.tensor() == nullptr || argument.is_list) continue;
      const IntArrayRef sizes = input.tensor()->sizes();
      if (argument.shape && !solver_.Match(EntriesOf(*argument.shape), sizes)) return false;
      if (!WouldStayAsItIs(argument, sizes)) return false;
      if (broadcasts_ && !internal::Broadcast(common_, sizes)) return false;
      input.axes = argument.shape ? Axes(*argument.shape, sizes) : AxesOf(sizes);
    }
    if (!MatchLists()) return false;
    for (const auto& [variable, dims] : SizesOfNothing(op_)) solver_.SetIfUnset(variable, dims);
    BindSymbols();
    for (size_t i = 0; i < sample_.inputs.size(); ++i) {
      const Argument& argument = op_.arguments[i];
      if (argument.shape) SetExpressions(*argument.shape, sample_, solver_);
      if (sample_.inputs[i].tensor() == nullptr || argument.is_list) continue;
      const IntArrayRef sizes = sample_.inputs[i].tensor()->sizes();
      if (argument.mutated && broadcasts_ && sizes != IntArrayRef(common_)) return false;
      if (argument.shape && !solver_.Match(EntriesOf(*argument.shape), sizes)) return false;
    }
    return MatchLists();
  }

  std::vector<Axis> Axes(const spec::Shape& shape, IntArrayRef sizes) const {
    return broadcasts_ ? AxesOf(sizes) : AxesOf(EntriesOf(shape), sizes, sample_.axis());
  }

  // These shape a result: one that is under `shapes`, and one that is not.
  std::optional<Refusal> Declared(const spec::Shape& shape, Output& output) {
    SetExpressions(shape, sample_, solver_);
    for (const Extent& extent : shape) {
      if (solver_.size(extent.variable) >= 0) continue;
      return Refusal{extent.source.text + " is no valid size"};
    }
    output.sizes = solver_.Resolve(EntriesOf(shape));
    if (!solver_.AxisFits(EntriesOf(shape), output.sizes.size())) {
      return Refusal{output.name + " has no such axis"};
    }
    if (IsLarger(output.sizes, most_)) return Refusal::TooLarge(most_);
    output.axes = Axes(shape, output.sizes);
    if (const auto kept = sample_.KeptAxis(output.name, std::ssize(output.sizes))) {
      output.sizes.insert(*kept, 1);
      output.axes.insert(output.axes.begin() + *kept, {"the kept axis", 1});
    }
    return std::nullopt;
  }

  std::optional<Refusal> Usual(Output& output) try {
    if (IsLarger(common_, most_)) return Refusal::TooLarge(most_);
    if (op_.kind != Kind::kReduction) {
      output.sizes = common_;
      output.axes = AxesOf(common_);
      return std::nullopt;
    }
    const IntArrayRef dims = internal::IntsOf(ValueNamed("dim"));
    const bool* keepdim = std::get_if<bool>(&ValueNamed("keepdim"));
    const internal::ReducedShape reduced(op_.name, common_, dims);
    output.sizes = reduced.sizes(keepdim != nullptr && *keepdim);
    output.axes = reduced.axes();
    Dims seen = common_;
    for (int64_t& size : seen) size = sample_.Seen(size);
    count_ = internal::ReducedShape(op_.name, seen, dims).count();
    return std::nullopt;
  } catch (const Error& error) {
    return Refusal{error.what()};
  }

  Sample& sample_;
  const spec::Op& op_;
  int64_t most_;
  bool broadcasts_ = BroadcastsInputs(op_);
  std::vector<ShapeSolver::Variable> variables_ =
      std::vector<ShapeSolver::Variable>(op_.shape_variables.size());
  ShapeSolver solver_{op_.name, variables_};
  Dims common_;
  int64_t count_ = 1;  // The elements that go into one result of a reduction.
};

}  // namespace

Refusal Refusal::TooLarge(int64_t most) {
  return {Concat({"a tensor would pass the cap of ", most, " elements"})};
}

std::optional<Refusal> BindOrRefuse(Sample& sample, int64_t most) {
  return Binder(sample, most).Bind();
}

bool Bind(Sample& sample, int64_t most) {
  return !BindOrRefuse(sample, sample.declared ? kMostDeclared : most);
}

Dims ResolveShape(const spec::Shape& shape, const std::map<std::string, Dims>& variables,
                  const Sample& sample) {
  std::vector<ShapeSolver::Variable> storage(sample.op->shape_variables.size());
  ShapeSolver solver(sample.op->name, storage);
  solver.SetAxis("", sample.axis());
  for (const Extent& extent : shape) {
    if (extent.kind == Extent::Kind::kExpr) continue;
    solver.Set(extent.variable, variables.at(extent.source.text));
  }
  SetExpressions(shape, sample, solver);
  return solver.Resolve(EntriesOf(shape));
}

std::optional<int64_t> SizeNamed(const Sample& sample, const std::string& key) {
  if (const auto symbol = sample.symbols.find(key); symbol != sample.symbols.end()) {
    if (symbol->second == 0 && IsSizeOfNothing(sample, key)) return std::nullopt;
    return sample.Seen(symbol->second);
  }
  if (!key.ends_with(".numel")) return std::nullopt;
  const Argument* argument = sample.op->FindArgument(key.substr(0, key.find('.')));
  const TensorBase* tensor = sample.inputs[argument - sample.op->arguments.data()].tensor();
  return tensor == nullptr ? std::nullopt : std::optional(sample.Seen(tensor->numel()));
}

std::optional<Refusal> OutsideDomain(const Sample& sample) {
  for (const auto& [key, range] : sample.op->domain) {
    const std::optional<int64_t> size = SizeNamed(sample, key);
    if (size &&
        (static_cast<double>(*size) < range.low || static_cast<double>(*size) > range.high)) {
      return Refusal{key + " would be outside its domain"};
    }
  }
  return OutsideComputedDomain(sample);
}

bool SizesAreInDomain(const Sample& sample) { return !OutsideDomain(sample); }

bool IsReducedDims(const spec::Op& op, const Argument& argument) {
  return op.kind == Kind::kReduction && argument.name == "dim";
}

bool IsDimension(const spec::Op& op, const Argument& argument) {
  return IsReducedDims(op, argument) || (op.axis && op.arguments[*op.axis].name == argument.name);
}

}  // namespace thaw::check
