#include "thaw/check/cases/workload.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/complex_values.h"
#include "thaw/check/cases/conform.h"
#include "thaw/check/cases/fit.h"
#include "thaw/check/cases/lists.h"
#include "thaw/check/cases/plans.h"
#include "thaw/check/cases/recipes.h"
#include "thaw/check/cases/row_choice.h"
#include "thaw/check/cases/scalars.h"
#include "thaw/check/cases/trial.h"
#include "thaw/check/oracle/distribution.h"
#include "thaw/check/oracle/oracle.h"
#include "thaw/core/text.h"
#include "thaw/spec/complex.h"

namespace thaw::check {
namespace {

using internal::Form;
using spec::Argument;
using spec::Type;

constexpr auto kMostAsReal = static_cast<double>(kMostTimed);
constexpr int kWorkloadAttempts = 96;
constexpr int64_t kTimedMembers = 4;  // Of a Tensor[], if its domain allows.

// The largest n in [low, high] that `fits`, which holds up to some n; `low` if there is none.
template <typename F>
int64_t Largest(int64_t low, int64_t high, const F& fits) {
  while (low < high) {
    const int64_t middle = high - (high - low) / 2;
    if (fits(middle)) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

// Whether the value of `expr` at an element depends on no other element, and on no size.
bool IsLocal(const spec::Expr& expr) { return !expr.reads.reduction && !expr.reads.size; }

// Whether a judge would say the same of an element wherever it stood, in tensors of any shape.
bool IsJudgedByElement(const spec::Op& op, const spec::Row& row) {
  const auto local = [](const std::optional<spec::Expr>& expr) { return !expr || IsLocal(*expr); };
  const auto local_contract = [&](const spec::Contract& contract) {
    return IsLocal(contract.ulp) && local(contract.scale);
  };
  const auto local_divergence = [&](const spec::Divergence& divergence) {
    return local(divergence.when) && local(divergence.reference);
  };
  const auto has_shape = [](const auto& tensor) { return tensor.shape.has_value(); };
  return (op.kind == spec::Kind::kElementwise || op.kind == spec::Kind::kRandom) &&
         !op.reference_call && op.ensures.empty() &&
         std::ranges::count(op.arguments, Type::kTensor, &Argument::type) > 0 &&
         std::ranges::none_of(op.arguments, has_shape) &&
         std::ranges::none_of(op.results, has_shape) &&
         std::ranges::all_of(op.reference, IsLocal) &&
         std::ranges::all_of(row.legacy_contracts, local_contract) &&
         std::ranges::all_of(row.native_contracts, local_contract) &&
         std::ranges::all_of(op.divergences, local_divergence);
}

void PlanVerification(const spec::Op& op, const spec::Row& row, Workload& workload) {
  const size_t outputs = op.outputs().size();
  size_t drawn = 0;
  for (size_t output = 0; output < outputs; ++output) drawn += IsDrawn(op, row, output) ? 1 : 0;
  const auto seeded = [&](Side side) {
    return row.binding(side) && IsSeeded(op, *row.binding(side));
  };
  workload.draws = drawn == outputs;
  workload.reseeds = !workload.draws && std::ranges::any_of(internal::kBothSides, seeded);
  if (!IsJudgedByElement(op, row)) return;
  if (drawn == 0) workload.excerpt = Excerpt::kNoRepeats;
  if (workload.draws) workload.excerpt = Excerpt::kWindows;
}

Supply DrawRuns(const spec::Op& op, const Argument& argument, Dtype dtype, const Values& values,
                Style::Elements elements) {
  using enum Style::Elements;
  const bool is_index = IsIndex(op, &argument - op.arguments.data(), dtype);
  Random random = Random(0).Fork(argument.name);
  const TensorBase runs = TensorBase::empty({2, kPeriod}, dtype);
  const TensorBase parts = internal::PartsOf(runs);
  // An index goes all over its table, since a few rows would stay in the cache.
  if (is_index) {
    const TensorBase outliers = TensorBase::empty({2}, dtype);
    WritePattern(Fill::kNoise, 0, values, runs, random);
    SetNumber(outliers, 0, values.low());
    SetNumber(outliers, 1, values.high());
    return {runs, outliers};
  }
  if (elements == kExtreme) {
    for (int64_t i = 0; i < parts.numel(); ++i) {
      const Fill fill = random.OneIn(4) ? Fill::kSpecials : Fill::kAnyBinade;
      SetNumber(parts, i, values.Draw(fill, random));
    }
    return {runs};
  }
  // Positive values keep most functions that have no domain off their paths for NaN.
  const bool mixed = elements == kMixed || op.domain.contains(argument.name);
  if (const auto typical = op.typical.find(argument.name); typical != op.typical.end()) {
    for (int run = 0; run < 2; ++run) {
      WriteTypical({.exponent = -run}, typical->second, values,
                   internal::PartsOf(runs.select(0, run)), random);
    }
    return {runs};
  }
  std::vector<internal::Number> sorted(2 * kPeriod);
  for (internal::Number& value : sorted) {
    value = values.Draw(mixed ? Fill::kModerate : Fill::kPositive, random);
    if (elements == kNegative && value > 0 && values.Contains(-value)) value = -value;
  }
  std::ranges::sort(sorted);

  // The shares of the values that each run leaves out, at the low end and at the high one. They are
  // lopsided, so that the runs differ in their spread as well as in their mean and their extremes.
  constexpr std::pair<double, double> kLeftOut[] = {{1.0 / 32, 9.0 / 32}, {1.0 / 8, 1.0 / 32}};
  for (int64_t i = 0; i < parts.numel(); ++i) {
    const auto [low, high] = kLeftOut[2 * i / parts.numel()];
    const auto place =
        static_cast<size_t>((low + (1 - low - high) * random.Unit()) * sorted.size());
    SetNumber(parts, i, sorted[place]);
  }
  const TensorBase outliers = TensorBase::empty({2}, dtype);
  FillWith(outliers.select(0, 0), sorted.front());
  FillWith(outliers.select(0, 1), sorted.back());
  return {runs, outliers};
}

// What the attempts at one row's workloads share, by argument.
struct Stock {
  Stock(const spec::Op& op, const spec::Row& row, Style style) {
    for (const Argument& argument : op.arguments) {
      values.push_back(ValuesOf(op, argument, row.dtype));
      runs.push_back(argument.type == Type::kTensor
                         ? DrawRuns(op, argument, argument.dtype.value_or(row.dtype),
                                    *values.back(), style.elements)
                         : Supply());
    }
  }

  std::vector<std::optional<Values>> values;
  std::vector<Supply> runs;
};

bool Subtracts(const spec::Expr& expr, const std::string& name) {
  if (expr.operation == spec::Operation::kSubtract &&
      std::ranges::count(spec::VariablesOf(expr.operands[1]), name, &spec::Expr::text) > 0) {
    return true;
  }
  return std::ranges::any_of(expr.operands,
                             [&](const spec::Expr& x) { return Subtracts(x, name); });
}

// Whether the symbol is a filter's length, as K in `N - K + 1`, or is bounded by another, as the k
// of a top-k. If it were as long as the others, the call would be one that nobody makes.
bool IsWindow(const spec::Op& op, const std::string& name) {
  const auto ends = op.computed_ends.find(name);
  if (ends != op.computed_ends.end() && ends->second.high) return true;
  const auto shortens = [&](const spec::Extent& extent) { return Subtracts(extent.expr, name); };
  return std::ranges::any_of(op.outputs(), [&](const std::string& output) {
    return std::ranges::any_of(op.ShapeOf(output).value_or(spec::Shape()), shortens);
  });
}

// One try at arguments of a given size. Later attempts stray from the plainest choice, in search of
// one that the op's requirements accept. Tensors have strides of 0, and so take no memory.
class Attempt {
 public:
  Attempt(const spec::Op& op, const spec::Row& row, Style style, int number)
      : op_(op),
        backend_(row.backend),
        style_(style),
        number_(number),
        random_(number),
        sample_(op, {row.dtype, std::vector<Input>(op.arguments.size())}),
        runs_(op.arguments.size()) {}

  void Choose(size_t index, const std::optional<Values>& values, const Supply& runs) {
    Argument argument = op_.arguments[index];
    Value& value = sample_.inputs[index].value;
    if (argument.type == Type::kTensor) {
      runs_[index] = runs;
      if (op_.kind != spec::Kind::kRandom) return;
      // Parameters are the same throughout, since only the first element's are validated.
      runs_[index] = {TensorBase::empty({2, 1}, runs.runs.dtype())};
      FillWith(runs_[index].runs, values->Draw(Fill::kPositive, random_));
    } else if (argument.type == Type::kBool) {
      const bool usual = argument.default_value == "True";
      value = OnlyValueOfFlag(op_, argument)
                  .value_or(is_early() ? usual != style_.other_scalars : random_.OneIn(2));
    } else if (IsReducedDims(op_, argument) && !argument.default_value) {
      value = AsScalar(argument, -1);
    } else if (op_.axis == static_cast<int>(index)) {
      const internal::Number usual =
          std::strtod(argument.default_value.value_or("-1").c_str(), nullptr);
      value = AsScalar(argument, std::clamp(usual, values->low(), values->high()));
    } else if (values) {
      argument.optional = is_early();  // Such an argument always gets its default.
      value = PlainScalar(argument, *values, random_);
      if (style_.other_scalars && VariesScalar(argument)) value = OtherScalar(argument, *values);
      if (auto* real = std::get_if<double>(&value)) *real = AsKernelsTakeIt(sample_, *real);
      if (spec::IsComplex(argument, sample_.dtype) && !argument.default_value) {
        value = WithImaginaryPart(value, *values, /*plain=*/is_early(), random_);
      }
    }
  }

  // An int[] has been chosen already, unless it may have to be as long as a Tensor[].
  void ChooseLists(const std::vector<std::optional<Values>>& values) {
    const auto is_list = [](const Argument& argument) {
      return argument.is_list || argument.type == Type::kFloats || argument.type == Type::kBools;
    };
    if (std::ranges::none_of(op_.arguments, is_list)) return;
    DrawNumberLists({.fill = Fill::kModerate}, values, MemberSizes(op_, kTimedMembers, {}), sample_,
                    random_);
  }

  // These return whether the op accepts the result.
  bool Fit(int64_t target) { return Settle(Grow(target), {}); }

  bool FitDeclared(size_t entry) {
    std::set<std::string> fixed;
    for (const auto& [name, size] : op_.sizes[entry]) {
      fixed.insert(name);
      const Argument* argument = op_.FindArgument(name);
      if (argument != nullptr) {
        sample_.inputs[argument - op_.arguments.data()].value = AsScalar(*argument, size);
      }
    }
    return Settle(DeclaredLengths(op_, entry), std::move(fixed));
  }

  bool FitCall(const Call& call) {
    for (size_t i = 0; i < runs_.size(); ++i) {
      sample_.inputs[i] = call.inputs[i];
      if (call.inputs[i].tensor() == nullptr) runs_[i] = {};
    }
    return Bind(sample_, kMostTimed) && !UsableForms(sample_).empty();
  }

  Workload Finish() const {
    const std::vector<Form> forms = UsableForms(sample_);
    Workload workload = {
        .call = sample_,
        .form = std::ranges::count(forms, Form::kOut) > 0 ? Form::kOut : std::ranges::min(forms),
        .symbols = sample_.SymbolSizes(),
        .has_cases = op_.cases.contains(sample_.dtype)};
    for (size_t i = 0; i < runs_.size(); ++i) {
      workload.values.push_back(runs_[i].runs.defined() ? std::optional(SupplyOf(i))
                                                        : std::nullopt);
    }
    return workload;
  }

 private:
  enum class Sizing : uint8_t { kLargest, kPowersOfTwo, kUneven };

  int rank() const { return 1 + number_ / 3 % 4; }
  Sizing sizing() const { return static_cast<Sizing>(number_ % 3); }
  bool is_early() const { return number_ < kWorkloadAttempts / 2; }

  bool Settle(Lengths lengths, std::set<std::string> fixed) {
    Shape(lengths, kMostAsReal);
    ConformScalars(sample_);
    Fitter(op_).Fit(sample_, {.fixed = std::move(fixed), .least_size = is_early() ? 1 : 0},
                    random_);
    for (const auto& [name, size] : sample_.symbols) {
      if (lengths.contains(name)) lengths[name] = size;
    }
    if (!Shape(lengths, kMostAsReal) || !PlaceAxis()) return false;
    ConformScalars(sample_);
    return !LeadToRow(backend_, sample_) && Bind(sample_, kMostTimed) &&
           SizesAreInDomain(sample_) && !UsableForms(sample_).empty() &&
           (op_.kind != spec::Kind::kRandom || HasValidDistributions(sample_));
  }

  bool PlaceAxis() {
    for (size_t i = 0; op_.axis && i < runs_.size(); ++i) {
      const TensorBase* tensor = sample_.inputs[i].tensor();
      if (tensor == nullptr || !op_.HasAxis(op_.arguments[i].name)) continue;
      const int64_t dim = AxisOf(sample_, i);
      if (dim < -tensor->dim() || dim >= tensor->dim()) return false;
      Dims sizes = tensor->sizes();
      MoveLastTo(dim, sizes);
      sample_.inputs[i].value = tensor->as_strided(sizes, tensor->strides());
    }
    return true;
  }

  // A tensor's values, once the sizes are known that its domain may depend on.
  Supply SupplyOf(size_t index) const {
    const Argument& argument = op_.arguments[index];
    Supply supply = runs_[index];
    std::optional<Values> values = ComputedValues(sample_, index);
    if (values && !values->empty()) {
      supply = DrawRuns(op_, argument, supply.runs.dtype(), *values, style_.elements);
    }
    if (argument.structure.empty()) return supply;
    if (!values) values = ValuesOf(op_, argument, sample_.dtype);
    supply.traits = argument.structure.bits;
    supply.axis = AxisOf(sample_, index);
    supply.ends = TensorBase::empty({2}, internal::PartDtype(supply.runs.dtype()));
    SetNumber(supply.ends, 0, values.value().low());
    SetNumber(supply.ends, 1, values.value().high());
    return supply;
  }

  // Later attempts leave some alone, since a requirement may allow little but the default.
  bool VariesScalar(const Argument& argument) {
    return argument.type != Type::kInts && !IsReducedDims(op_, argument) &&
           (is_early() || random_.OneIn(2));
  }

  // Neither the default, nor 0 or 1, with which many ops do nothing, if the domain has another.
  Value OtherScalar(const Argument& argument, const Values& values) {
    constexpr int kDraws = 16;
    const double usual = std::strtod(argument.default_value.value_or("0").c_str(), nullptr);
    internal::Number x = 0;
    for (int i = 0; i < kDraws && (x == 0 || x == 1 || x == usual); ++i) {
      x = argument.type == Type::kInt
              ? values.Admit(static_cast<internal::Number>(random_.Between(1, 4)), random_)
              : values.Draw(Fill::kPositive, random_);
    }
    return AsScalar(argument, x);
  }

  spec::Range Domain(const std::string& name) const {
    const auto found = op_.domain.find(name);
    return found == op_.domain.end() ? spec::Range{0, kMostAsReal} : found->second;
  }

  int64_t Admit(const std::string& name, int64_t length) const {
    const spec::Range range = Domain(name);
    const double admitted =
        std::min(std::max(static_cast<double>(length), std::ceil(range.low)), range.high);
    return static_cast<int64_t>(std::clamp(admitted, 0.0, kMostAsReal));
  }

  // All lengths grow together, and then each takes what room is left.
  Lengths Grow(int64_t target) {
    auto most = static_cast<double>(target);
    for (const Argument& argument : op_.arguments) {
      most = std::clamp(Domain(argument.name + ".numel").low, most, kMostAsReal);
    }
    const auto end = static_cast<int64_t>(most);
    const std::vector<std::string> variables = ShapeVariables(op_);
    Lengths lengths;
    const auto all_fit = [&](int64_t length) {
      const auto root = static_cast<int64_t>(std::sqrt(static_cast<double>(length)));
      for (const std::string& name : variables) {
        lengths[name] = Admit(name, IsWindow(op_, name) ? root : length);
      }
      return Shape(lengths, most);
    };
    all_fit(Largest(1, end, all_fit));
    for (auto& [name, length] : lengths) {
      int64_t wanted = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(length)));
      if (sizing() == Sizing::kUneven) wanted = random_.Between((length + 1) / 2, length);
      if (sizing() == Sizing::kLargest && !IsWindow(op_, name)) {
        wanted = Largest(length, end, [&, key = name](int64_t longer) {
          lengths[key] = Admit(key, longer);
          return Shape(lengths, most);
        });
      }
      if (style_.odd && sizing() != Sizing::kPowersOfTwo && wanted > 0) wanted = (wanted - 1) | 1;
      length = Admit(name, wanted);
    }
    return lengths;
  }

  // Gives the sample these lengths. False if a tensor would pass `most` elements, or its domain.
  bool Shape(const Lengths& lengths, double most) {
    const auto fits = [](IntArrayRef sizes, double cap) {
      return sizes.empty() || !IsLarger(sizes, static_cast<int64_t>(std::max(cap, 0.0)));
    };
    std::map<std::string, Dims> variables;
    for (const auto& [name, length] : lengths) {
      variables[name] = Dims(name == kEllipsis ? rank() : 1, length);
    }
    sample_.symbols = lengths;
    sample_.symbols.erase(kEllipsis);
    for (size_t i = 0; i < runs_.size(); ++i) {
      const auto symbol = lengths.find(op_.arguments[i].name);
      if (symbol != lengths.end() && !runs_[i].runs.defined())
        sample_.inputs[i].value = symbol->second;
    }
    for (size_t i = 0; i < runs_.size(); ++i) {
      if (!runs_[i].runs.defined()) continue;
      const Argument& argument = op_.arguments[i];
      if (argument.is_list) {
        Input& input = sample_.inputs[i];
        input.members = MemberSizes(op_, kTimedMembers, variables)
                            .Of(argument, sample_, static_cast<int64_t>(most));
        if (!input.members) return false;
        input.value = runs_[i].runs.as_strided({ElementsIn(*input.members)}, {0});
        continue;
      }
      Dims sizes = argument.shape ? ResolveShape(*argument.shape, variables, sample_)
                                  : variables.at(kEllipsis);
      if (!fits(sizes, std::min(most, Domain(argument.name + ".numel").high))) return false;
      // A negative size is too small, not too large. Binding refuses it.
      for (int64_t& size : sizes) size = std::max<int64_t>(size, 0);
      sample_.inputs[i].value = runs_[i].runs.as_strided(sizes, Dims(sizes.size(), 0));
    }
    return std::ranges::all_of(op_.results, [&](const spec::Result& result) {
      return !result.shape || fits(ResolveShape(*result.shape, variables, sample_), most);
    });
  }

  const spec::Op& op_;
  Backend backend_;
  Style style_;
  int number_;
  Random random_;
  Sample sample_;
  std::vector<Supply> runs_;  // For each tensor argument.
};

// The first attempt that `fits`, of all that there are.
template <typename F>
std::optional<Workload> FirstFitting(const spec::Op& op, const spec::Row& row, Style style,
                                     const Stock& stock, const F& fits) {
  for (int number = 0; number < kWorkloadAttempts; ++number) {
    Attempt attempt(op, row, style, number);
    for (size_t i = 0; i < op.arguments.size(); ++i)
      attempt.Choose(i, stock.values[i], stock.runs[i]);
    attempt.ChooseLists(stock.values);
    if (!fits(attempt)) continue;
    Workload workload = attempt.Finish();
    PlanVerification(op, row, workload);
    return workload;
  }
  return std::nullopt;
}

}  // namespace

std::string DescribeShapes(const spec::Op& op, const Workload& workload) {
  std::vector<std::string> shapes;
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    const TensorBase* tensor = workload.call.inputs[i].tensor();
    if (tensor != nullptr)
      shapes.push_back(internal::Concat({op.arguments[i].name, tensor->sizes()}));
  }
  return internal::Join(shapes, " ");
}

bool Damp(const spec::Op& op, const spec::Row& row, Workload& workload) {
  constexpr internal::Number kSumOfOnes = 1024;
  const internal::Number factor = std::min(kSumOfOnes / workload.call.size(), 0.125L);
  bool changed = false;
  for (size_t i = 0; i < op.arguments.size(); ++i) {
    std::optional<Supply>& own = workload.values[i];
    if (!own || !own->outliers || internal::IsIntegral(own->runs.dtype())) continue;
    if (op.computed_ends.contains(op.arguments[i].name)) continue;
    const Values values = ValuesOf(op, op.arguments[i], row.dtype).value();
    // Workloads share their values, so these are copies.
    const auto damped = [&](const TensorBase& tensor) {
      TensorBase copy = tensor.clone();
      const TensorBase parts = internal::PartsOf(copy);
      for (int64_t k = 0; k < parts.numel(); ++k) {
        const internal::Number x = values.format().Round(factor * NumberAt(parts, k));
        if (!values.Contains(x)) continue;
        SetNumber(parts, k, x);
        changed = true;
      }
      return copy;
    };
    own->runs = damped(own->runs);
    own->outliers = damped(*own->outliers);
  }
  return changed;
}

std::vector<Workload> PlanWorkloads(const spec::Op& op, const spec::Row& row,
                                    const std::vector<int64_t>& sizes, Style style) {
  const Stock stock(op, row, style);
  std::vector<Workload> workloads;
  for (const int64_t size : sizes) {
    std::optional<Workload> workload =
        FirstFitting(op, row, style, stock, [&](Attempt& attempt) { return attempt.Fit(size); });
    if (workload && (workloads.empty() || workload->call.size() > workloads.back().call.size())) {
      workloads.push_back(std::move(*workload));
    }
  }
  return workloads;
}

std::optional<Workload> WorkloadLike(const spec::Op& op, const spec::Row& row, const Call& call,
                                     Style style) {
  return FirstFitting(op, row, style, Stock(op, row, style),
                      [&](Attempt& attempt) { return attempt.FitCall(call); });
}

std::optional<Workload> DeclaredWorkload(const spec::Op& op, const spec::Row& row, size_t entry,
                                         Style style) {
  std::optional<Workload> workload =
      FirstFitting(op, row, style, Stock(op, row, style),
                   [&](Attempt& attempt) { return attempt.FitDeclared(entry); });
  if (workload) workload->declared = entry;
  return workload;
}

}  // namespace thaw::check
