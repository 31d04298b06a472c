#include "thaw/check/cases/scalars.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <span>
#include <utility>

#include "thaw/check/cases/bind.h"
#include "thaw/check/oracle/real.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using internal::Number;
using spec::Range;
using spec::Type;

// Where a distribution's parameter has no bound, it goes this far.
constexpr double kParameterReach = 1024;
// Small integers are the counts, modes and exponents that kernels have special cases for.
constexpr int kMostSmall = 4;

bool IsInteger(const spec::Argument& argument) {
  return argument.type == Type::kInt || argument.type == Type::kInts || IsChoice(argument.type);
}

// Of a `float` or a `float[]`.
template <typename V>
auto RealsIn(V& value) {
  auto* real = std::get_if<double>(&value);
  auto* reals = std::get_if<std::vector<double>>(&value);
  return reals != nullptr ? std::span(*reals) : std::span(real, real != nullptr ? 1 : 0);
}

void CollectNumbers(const spec::Expr& expr, std::vector<Number>& numbers) {
  if (expr.operation == spec::Operation::kLiteral) {
    numbers.push_back(ToBounds(EncloseLiteral(expr.text)).low);
  }
  for (const spec::Expr& operand : expr.operands) CollectNumbers(operand, numbers);
}

std::vector<Number> NumbersInTruth(const spec::Op& op) {
  const Big::Precision precision(128);
  std::vector<Number> numbers;
  for (const spec::Divergence& divergence : op.divergences) {
    if (divergence.when) CollectNumbers(*divergence.when, numbers);
  }
  for (const spec::Expr& reference : op.reference) CollectNumbers(reference, numbers);
  for (const spec::Part& part : op.where) CollectNumbers(part.expr, numbers);
  return numbers;
}

// The numbers that a declaration names, where its behaviour may well change.
std::vector<Number> Landmarks(const spec::Op& op) {
  constexpr size_t kMost = 12;  // Each adds six special values, and a polynomial has many.
  std::vector<Number> numbers = NumbersInTruth(op);
  std::erase_if(numbers, [](Number x) { return x == 0 || x == 1 || x == 2; });
  numbers.resize(std::min(numbers.size(), kMost));
  return numbers;
}

}  // namespace

std::vector<Number> NumbersNamedBy(const spec::Op& op) {
  std::vector<Number> numbers = NumbersInTruth(op);
  const Big::Precision precision(128);
  for (const spec::Requirement& each : op.requirements) CollectNumbers(each.condition, numbers);
  for (const spec::Postcondition& each : op.ensures) {
    if (each.condition) CollectNumbers(*each.condition, numbers);
  }
  return numbers;
}

std::optional<Values> ValuesOf(const spec::Op& op, const spec::Argument& argument, Dtype row) {
  if (argument.type == Type::kBool || argument.type == Type::kGenerator ||
      argument.type == Type::kDevice || &argument == op.RowChooser() ||
      (IsChoice(argument.type) && argument.choices.empty())) {
    return std::nullopt;
  }
  std::optional<Range> domain;
  if (const auto found = op.domain.find(argument.name); found != op.domain.end()) {
    domain = found->second;
  }
  Values values = ValuesWithin(op, argument, row, domain);
  if (values.empty()) {
    spec::FailAt(op.schema.at,
                 {"the domain of ", argument.name, " holds no ", values.dtype(), " value"});
  }
  return values;
}

Values ValuesWithin(const spec::Op& op, const spec::Argument& argument, Dtype row,
                    std::optional<Range> domain) {
  const bool integer = IsInteger(argument);
  const bool random = op.kind == spec::Kind::kRandom;
  Dtype dtype = argument.dtype.value_or(row);
  // A C kernel's integer parameter is usually an int, and a size that does not fit is an error.
  if (integer) dtype = domain ? dtype_of<int64_t> : dtype_of<int>;
  if (argument.type == Type::kBools) return Values(dtype_of<bool>, domain);
  if (!integer && random && !domain && !argument.mutated) {
    domain = Range{-kParameterReach, kParameterReach};
  }
  if (!integer && argument.type != Type::kTensor) {
    if (argument.type != Type::kScalar && internal::IsIntegral(dtype)) dtype = dtype_of<float>;
    // No kernel takes a scale in 8 bits.
    if (is_floating_point(dtype) && element_size(dtype) == 1) dtype = dtype_of<float>;
    if (random || Values(dtype, domain).empty()) dtype = dtype_of<double>;
  }
  return {dtype, domain, Landmarks(op)};
}

std::optional<Value> DefaultIn(const spec::Argument& argument, const Values& values) {
  if (!argument.default_value) return std::nullopt;
  Value value = internal::ParseDefault(*argument.default_value);
  if (std::holds_alternative<std::monostate>(value)) return value;
  const auto within = [&](Number x) { return x >= values.low() && x <= values.high(); };
  if (IsNumberList(argument.type)) {
    std::vector<Number> entries(internal::LengthOf(value));
    for (int64_t i = 0; i < std::ssize(entries); ++i) entries[i] = internal::EntryOf(value, i);
    const auto [least, most] = argument.lengths.value_or(std::pair(0, INT64_MAX));
    const bool fits = std::ranges::all_of(entries, within) && std::ssize(entries) >= least &&
                      std::ssize(entries) <= most;
    return fits ? std::optional(AsNumberList(argument, entries)) : std::nullopt;
  }
  if (IsChoice(argument.type)) {
    const auto* dtype = std::get_if<Dtype>(&value);
    const std::string_view text =
        dtype != nullptr ? to_string(*dtype) : std::get<std::string>(value);
    value = std::ranges::find(argument.choices, text) - argument.choices.begin();
  }
  const Number x = internal::AsNumber(value);
  if (!within(x)) return std::nullopt;
  return argument.type == Type::kFloat ? static_cast<double>(x) : value;
}

std::optional<bool> OnlyValueOfFlag(const spec::Op& op, const spec::Argument& flag) {
  const auto domain = op.domain.find(flag.name);
  if (domain == op.domain.end()) return std::nullopt;
  if (domain->second.low > 0) return true;
  return domain->second.high < 1 ? std::optional(false) : std::nullopt;
}

Value DrawScalar(const spec::Argument& argument, const Values& values, Random& random) {
  constexpr int kNone = 5;  // The odds against it, and against the default.
  constexpr int kDefault = 3;
  if (argument.optional && random.OneIn(kNone)) return {};
  const std::optional<Value> usual = DefaultIn(argument, values);
  if (usual && random.OneIn(argument.type == Type::kInts ? 1 : kDefault)) return *usual;
  if (IsChoice(argument.type)) return random.Between(0, static_cast<int64_t>(values.high()));

  constexpr std::array kFills = {Fill::kModerate, Fill::kPositive, Fill::kSpecials,
                                 Fill::kAnyBinade};
  const Number x = random.OneIn(2)
                       ? values.Admit(static_cast<Number>(random.Between(-1, kMostSmall)), random)
                       : values.Draw(random.Pick(kFills), random);
  return AsScalar(argument, x);
}

std::optional<Number> DrawRequired(const spec::Op& op, Random& random) {
  const Big::Precision precision(128);
  std::vector<Number> numbers;
  for (const spec::Requirement& requirement : op.requirements) {
    CollectNumbers(requirement.condition, numbers);
  }
  if (numbers.empty()) return std::nullopt;
  const Number x = random.Pick(numbers);
  const Number other = random.Pick(numbers);
  const std::array choices = {x, x, x, -x, x + 1, x - 1, 2 * x, x + (other - x) * random.Unit()};
  return random.Pick(choices);
}

Value PlainScalar(const spec::Argument& argument, const Values& values, Random& random) {
  // Each choice may be a path of its own through a kernel, and none is more special than another.
  if (IsChoice(argument.type)) return DrawScalar(argument, values, random);
  if (const std::optional<Value> usual = DefaultIn(argument, values);
      usual && (argument.optional || random.OneIn(2))) {
    return *usual;
  }
  return AsScalar(argument,
                  IsInteger(argument)
                      ? values.Admit(static_cast<Number>(random.Between(1, kMostSmall)), random)
                      : values.Draw(Fill::kPositive, random));
}

Value AsScalar(const spec::Argument& argument, Number x) {
  const bool whole =
      x == std::rint(x) && x >= -0x1p63L && x < 0x1p63L && !(x == 0 && std::signbit(x));
  if (argument.type == Type::kBool) return x != 0;
  if (IsNumberList(argument.type)) {
    const int64_t length = argument.lengths ? argument.lengths->first : argument.fixed_length;
    return AsNumberList(argument, std::vector(std::max<int64_t>(length, 1), x));
  }
  if (IsInteger(argument) || (argument.type == Type::kScalar && whole)) {
    return static_cast<int64_t>(x);
  }
  return static_cast<double>(x);
}

Value AsNumberList(const spec::Argument& list, const std::vector<Number>& entries) {
  if (list.type == Type::kFloats) return std::vector<double>(entries.begin(), entries.end());
  return Dims(std::vector<int64_t>(entries.begin(), entries.end()));
}

Number DrawParameter(const Values& values, int variant, Random& random) {
  const Number low = std::isinf(values.low()) ? std::min(values.high(), Number{0}) - kParameterReach
                                              : values.low();
  const Number high =
      std::isinf(values.high()) ? std::max(low, Number{0}) + kParameterReach : values.high();
  if (variant == 0 || variant == 1) return values.Admit(variant == 0 ? low : high, random);
  // How many binades a magnitude goes down towards 0, and a value up towards the upper end.
  constexpr Number kBinadesToZero = 20;
  constexpr Number kBinadesToEnd = std::numeric_limits<float>::digits;
  // Multiples of the golden ratio leave no wide gap.
  const Number where = std::fmod(variant * std::numbers::phi_v<Number> + random.Unit() / 8, 1);
  Number x = low + (high - low) * where;
  // Of each six variants, two are spread over the magnitudes, and one is near the upper end.
  if (variant % 3 == 0) {
    const Number most = std::max(-low, high);
    const Number least = low > 0 ? low : high < 0 ? -high : most / std::exp2(kBinadesToZero);
    x = (low < 0 ? random.Sign() : 1) * least * std::pow(most / least, where);
  } else if (variant % 6 == 1) {
    x = high - (high - low) * std::exp2(-kBinadesToEnd * where);
  }
  // A kernel may take it as a float.
  const Number narrow = static_cast<float>(x);
  return values.Admit(narrow > low && narrow < high ? narrow : x, random);
}

Value SpellDims(const spec::Argument& argument, int64_t rank, uint64_t mask, Random& random) {
  const uint64_t all = (uint64_t{1} << rank) - 1;
  const auto spell = [&](int64_t d) {
    return random.OneIn(2) ? d : d - std::max<int64_t>(rank, 1);
  };
  mask &= all;
  if (mask == 0) {
    mask = all;
    const bool list = argument.type == Type::kInts;
    if (argument.optional && (!list || !random.OneIn(3))) return {};
    if (list && (rank > 0 || random.OneIn(2))) return Dims();
    if (list) return Dims{spell(0)};
  }
  if (argument.type == Type::kInt) {
    const int64_t d = rank == 0 ? 0 : static_cast<int64_t>(std::bit_width(mask)) - 1;
    return spell(d);
  }
  Dims list;
  for (int64_t d = 0; d < rank; ++d) {
    if ((mask >> d & 1) != 0) list.insert(random.Below(std::ssize(list) + 1), spell(d));
  }
  return list;
}

double AsKernelsTakeIt(const Sample& sample, double real) {
  using internal::DtypeInfo;
  const bool is_wide = DtypeInfo::Of(sample.dtype).Holds(DtypeInfo::Of(dtype_of<double>));
  if (is_wide || sample.op->kind == spec::Kind::kRandom) return real;
  if (sample.op->RoundsScalars() && is_floating_point(sample.dtype)) {
    return static_cast<double>(DtypeInfo::Of(sample.dtype).Round(real));
  }
  const auto narrow = static_cast<double>(DtypeInfo::Of(dtype_of<float>).Round(real));
  return narrow != 0 && std::isfinite(narrow) ? narrow : real;
}

bool MayBeNarrowed(const Sample& sample) {
  // That contract allows for a rounding of each input.
  const auto allows = [](const spec::Row& row) {
    return row.has_contract(spec::Contract::Kind::kLikeLegacy);
  };
  if (std::ranges::any_of(sample.op->rows, allows)) return false;
  return std::ranges::any_of(sample.inputs, [&](const Input& input) {
    return std::ranges::any_of(RealsIn(input.value), [&](double real) {
      return std::isfinite(real) && AsKernelsTakeIt(sample, real) != real;
    });
  });
}

std::optional<Sample> WithFloatScalars(const Sample& sample) {
  if (!MayBeNarrowed(sample)) return std::nullopt;
  Sample narrowed = sample;
  for (Input& input : narrowed.inputs) {
    for (double& real : RealsIn(input.value)) real = AsKernelsTakeIt(sample, real);
  }
  return Bind(narrowed) ? std::optional(std::move(narrowed)) : std::nullopt;
}

}  // namespace thaw::check
