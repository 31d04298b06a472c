
#include <algorithm>
#include <cfenv>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <span>
#include <utility>

#include "thaw/check/oracle/given_oracle.h"

namespace thaw::check {
namespace {

// From here on, a double cannot hold every integer.
constexpr double kFirstGap = 0x1p53;

// What went wrong somewhere in a call.
struct Mishaps {
  bool overflowed;
  bool lost_digits;  // Of integers, as far as can be told.
  // If it made an invalid operation of its own, its outputs with the inputs' NaNs taken away.
  std::vector<TensorBase> own_nans;
};

// All the outputs, as Oracle::WithInputsMoved gives one; none if the call fails.
using Move = std::function<std::vector<TensorBase>(double share, int turn)>;

class CallOracle final : public GivenOracle {
 public:
  CallOracle(const Formulas& formulas, const TensorBase& values, Mishaps mishaps, Move move)
      : GivenOracle(formulas, values),
        formulas_(formulas),
        sizes_(values.sizes()),
        mishaps_(std::move(mishaps)),
        move_(std::move(move)) {}

  TensorBase WithInputsMoved(double share, int turn) override {
    const std::vector<TensorBase> outputs = move_(share, turn);
    const size_t output = formulas_.output();
    return outputs.empty() || outputs[output].sizes() != sizes_ ? TensorBase() : outputs[output];
  }

  Reliability ReliabilityAt(Position at) override {
    using enum Reliability;
    const internal::Point point = ValueAt(at);
    if (point.is_nan()) return IsOwnNan(at) ? kBroken : kSound;
    const Number value = point.modulus();
    // An overflow ends in an infinity or, as a divisor, in a zero. It can hide in any other number.
    if (mishaps_.overflowed && (std::isinf(value) || value == 0)) return kBroken;
    const internal::DtypeInfo& format = formulas_.format();
    const bool has_gaps = format.is_integral() && format.max > kFirstGap;
    if (mishaps_.lost_digits || (has_gaps && value >= kFirstGap)) return kBroken;
    return mishaps_.overflowed ? kShaky : kSound;
  }

 private:
  bool IsOwnNan(Position at) const {
    if (mishaps_.own_nans.empty()) return false;
    const TensorBase& values = mishaps_.own_nans[formulas_.output()];
    return PointAt(values, formulas_.frame().output(at)).is_nan();
  }

  const Formulas& formulas_;
  Dims sizes_;
  Mishaps mishaps_;
  Move move_;
};

// The front does this for a kernel, of any op but a custom one.
void BroadcastInputs(Sample& sample) {
  Dims common;
  for (const Input& input : sample.inputs) {
    if (input.tensor() != nullptr) internal::Broadcast(common, input.tensor()->sizes());
  }
  for (Input& input : sample.inputs) {
    if (input.tensor() == nullptr || input.tensor()->sizes() == common) continue;
    input.value = input.tensor()->expand(common).contiguous();
  }
}

// Nothing if that would round an element.
std::optional<Sample> Widened(Sample sample) {
  if (sample.op->kind != spec::Kind::kCustom) BroadcastInputs(sample);
  for (Output& output : sample.outputs) output.dtype = internal::WidestDtype(output.dtype);
  for (Input& input : sample.inputs) {
    const TensorBase* tensor = input.tensor();
    if (tensor == nullptr) continue;
    const TensorBase wide =
        TensorBase::empty(tensor->sizes(), internal::WidestDtype(tensor->dtype()));
    const TensorBase parts = internal::PartsOf(input.blank ? wide : *tensor);
    auto* to = static_cast<double*>(wide.data_ptr());
    for (int64_t i = 0; i < parts.numel(); ++i) {
      const Number x = input.blank ? 0 : NumberAt(parts, i);
      to[i] = static_cast<double>(x);
      if (to[i] != x && !std::isnan(x)) return std::nullopt;
    }
    input.value = wide;
  }
  return sample;
}

std::span<double> ElementsOf(const Input& input) {
  if (input.tensor() == nullptr) return {};
  const TensorBase parts = internal::PartsOf(*input.tensor());
  return {parts.data_ptr<double>(), static_cast<size_t>(parts.numel())};
}

// Returns whether there were any.
bool ReplaceNans(Sample& wide) {
  bool found = false;
  for (const Input& input : wide.inputs) {
    for (double& x : ElementsOf(input)) {
      if (!std::isnan(x)) continue;
      found = true;
      x = 1;
    }
  }
  return found;
}

// Whether a sum of products of the inputs could be past the integers that a double holds.
bool AreLarge(const Sample& wide) {
  double most = 0;
  for (const Input& input : wide.inputs) {
    for (const double x : ElementsOf(input)) most = std::max(most, std::fabs(x));
  }
  return most * most * static_cast<double>(wide.size()) >= kFirstGap;
}

// An input stays within its domain, and one that `cases` or a structure has ordered stays so.
Sample MovedInputs(const Sample& sample, double share, int turn) {
  Sample wide = Widened(sample).value();
  const spec::Op& op = *sample.op;
  std::mt19937_64 random(sample.seed + turn);
  const auto factor = [&] {
    return 1 + share * (turn == 0 ? 1 : std::uniform_real_distribution(-1.0, 1.0)(random));
  };
  for (size_t i = 0; i < wide.inputs.size(); ++i) {
    const auto domain = op.domain.find(op.arguments[i].name);
    const auto move = [&](double& x, double by) {
      const auto is_within = [&](double y) {
        return domain == op.domain.end() || (y >= domain->second.low && y <= domain->second.high);
      };
      x *= is_within(x * by) ? by : is_within(x / by) ? 1 / by : 1;
    };
    if (auto* real = std::get_if<double>(&wide.inputs[i].value);
        real && op.arguments[i].type == spec::Type::kFloat) {
      if (turn > 0) move(*real, factor());
    }
    const TensorBase* given = sample.inputs[i].tensor();
    if (given == nullptr || internal::IsIntegral(given->dtype())) continue;
    const bool is_ordered = op.arguments[i].structure.is_ordered();
    if (op.cases.contains(sample.dtype) &&
        AllNumbers(*given, [](Number x) { return x == std::rint(x); }) &&
        !op.domain.contains(op.arguments[i].name)) {
      continue;  // They may be indices.
    }
    const double common = factor();
    for (double& x : ElementsOf(wide.inputs[i])) move(x, is_ordered ? common : factor());
  }
  return wide;
}

// It keeps its answers, since each output and each side asks for the same ones.
Move MoveOf(const Sample& sample, const Invoke& invoke, const std::vector<TensorBase>& unmoved) {
  auto known = std::make_shared<std::map<std::pair<double, int>, std::vector<TensorBase>>>();
  return [=](double share, int turn) {
    if (share == 0) return unmoved;
    const auto [answer, is_new] = known->try_emplace({share, turn});
    try {
      if (is_new) answer->second = invoke(MovedInputs(sample, share, turn)).outputs;
    } catch (const Error&) {
      return std::vector<TensorBase>();  // These inputs are not the row's, so that is no mistake.
    }
    return answer->second;
  };
}

TensorBase DrawFromCall(Sample wide, const Invoke& invoke, size_t output, Dtype dtype, int calls) {
  const int64_t size = Product(wide.outputs[output].sizes);
  const TensorBase draws = TensorBase::empty({size * calls}, dtype);
  for (int call = 0; call < calls; ++call) {
    ++wide.seed;
    const TensorBase some = invoke(wide).outputs[output];
    for (int64_t i = 0; i < size; ++i) {
      const internal::DtypeInfo& format = internal::DtypeInfo::Of(dtype);
      const Number x = format.Round(NumberAt(some, i));
      const bool fits = format.is_floating() || (x >= format.lowest && x <= format.max);
      THAW_CHECK(fits, "the reference drew ", static_cast<double>(x), ", which is no ", dtype);
      SetNumber(draws, call * size + i, x);
    }
  }
  return draws;
}

}  // namespace

Consultation ConsultCall(const Sample& sample, const Invoke& invoke) {
  std::optional<Sample> wide = Widened(sample);
  if (!wide) {
    return {.remark = "the reference is given float64, so it had no case with larger integers"};
  }
  const Returned returned = invoke(*wide);
  const auto raised = [&](int exception) { return (returned.raised & exception) != 0; };
  Mishaps mishaps = {
      .overflowed = raised(FE_OVERFLOW),
      .lost_digits = internal::IsIntegral(sample.dtype) && raised(FE_INEXACT) && AreLarge(*wide),
      .own_nans = {}};
  // Comparing a NaN is an invalid operation too. A NaN that goes away with the inputs' is theirs.
  const Returned clean = raised(FE_INVALID) && ReplaceNans(*wide) ? invoke(*wide) : returned;
  if ((clean.raised & FE_INVALID) != 0) {
    // Other inputs may have led it to decide other sizes.
    const bool alike = std::ranges::equal(clean.outputs, returned.outputs, {}, &TensorBase::numel,
                                          &TensorBase::numel);
    mishaps.own_nans = alike ? clean.outputs : returned.outputs;
  }

  const auto oracle = [outputs = returned.outputs, mishaps,
                       move = MoveOf(sample, invoke, returned.outputs)](Formulas& formulas) {
    return std::make_unique<CallOracle>(formulas, outputs[formulas.output()], mishaps, move);
  };
  const auto draw = [wide = *wide, invoke, outputs = sample.outputs](size_t output, int calls) {
    return DrawFromCall(wide, invoke, output, outputs[output].dtype, calls);
  };
  return {.oracle = oracle, .seconds = returned.seconds, .draw = draw, .outputs = returned.outputs};
}

}  // namespace thaw::check
