#include "thaw/check/cases/history.h"

#include <algorithm>
#include <limits>
#include <set>
#include <string>

#include "thaw/check/oracle/front_value.h"
#include "thaw/spec/mentions.h"

namespace thaw::check {
namespace {

// One small sample in kOddsOfLongUse uses its plan often enough to wrap a counter of eight bits.
constexpr int kLongUse = 257;
constexpr int kOddsOfLongUse = 32;
constexpr int64_t kLargestInLongUse = 256;

bool HasStructure(const spec::Argument& argument) { return !argument.structure.empty(); }

std::set<std::string> SymbolsOfShape(const spec::Op& op, const std::string& tensor) {
  const std::optional<spec::Shape>& shape = op.ShapeOf(tensor);
  if (!shape)
    return op.FindArgument(tensor) != nullptr ? std::set<std::string>{internal::kEllipsis}
                                              : std::set<std::string>();
  std::set<std::string> symbols;
  for (const spec::Extent& extent : *shape) {
    if (extent.kind == spec::Extent::Kind::kEllipsis) symbols.insert(internal::kEllipsis);
    for (const spec::Use& use : spec::FindUses(extent.source.text)) {
      if (!use.called) symbols.insert(use.name);
    }
  }
  return symbols;
}

// As a rotator's phase is: of one size, in an op that takes any amount of other data.
bool IsSmallState(const spec::Op& op, const std::string& name) {
  const auto varies = [&](const std::string& tensor) {
    return !SymbolsOfShape(op, tensor).empty();
  };
  return !varies(name) && std::ranges::any_of(op.tensors(), varies);
}

bool IsReadAndWritten(const Sample& sample, const Output& output) {
  if (output.argument < 0 || output.ignored) return false;
  const spec::Op& op = *sample.op;
  const Input& input = sample.inputs[output.argument];
  const auto reads = [&](const spec::Expr& formula) {
    return formula.reads.arguments.contains(output.name);
  };
  return input.tensor() != nullptr && !input.blank &&
         (op.reference.empty() || std::ranges::any_of(op.reference, reads));
}

cases::Carried WithRange(const Sample& sample, int argument) {
  const spec::Op& op = *sample.op;
  const std::string& name = op.arguments[argument].name;
  constexpr double kMost = std::numeric_limits<double>::max();
  cases::Carried carried = {argument, -kMost, kMost};
  if (const auto range = op.domain.find(name); range != op.domain.end()) {
    carried.low = std::max(carried.low, range->second.low);
    carried.high = std::min(carried.high, range->second.high);
  }
  if (const auto ends = op.computed_ends.find(name); ends != op.computed_ends.end()) {
    const auto set = [&](const std::optional<spec::Expr>& end, double& to) {
      if (const auto value = end ? FrontValue(sample, *end) : std::nullopt)
        to = static_cast<double>(*value);
    };
    set(ends->second.low, carried.low);
    set(ends->second.high, carried.high);
  }
  return carried;
}

}  // namespace

void AddTrialsOfUsedPlans(const Sample& sample, const spec::Row& row, Isa best,
                          std::vector<Trial>& trials) {
  const auto keeps = [](const spec::Implementation& side) { return side.binding.keep.has_value(); };
  if (std::ranges::none_of(row.sides, keeps)) return;
  const spec::Op& op = *sample.op;
  const bool is_long = sample.size() <= kLargestInLongUse && sample.index % kOddsOfLongUse == 1;
  const auto isa = static_cast<Isa>(sample.index % (static_cast<int>(best) + 1));
  for (const int reuses : {1, is_long ? kLongUse : 2}) {
    cases::Settings& settings =
        trials.emplace_back(Trial::Plain(sample, reuses == 1 ? best : isa)).settings;
    settings.reuses = reuses;
    // In another order, inputs that were given a form would lose it.
    settings.reuses_reversed = op.cases.empty() && std::ranges::none_of(op.arguments, HasStructure);
    if (reuses > 1) settings.guard = cases::Guard::kEnd;
  }
}

std::vector<cases::Carried> StateOf(const Sample& sample) {
  const spec::Op& op = *sample.op;
  std::set<std::string> all;
  for (const std::string& tensor : op.tensors()) all.merge(SymbolsOfShape(op, tensor));
  std::vector<cases::Carried> every;
  std::vector<cases::Carried> steady;
  for (const Output& output : sample.outputs) {
    if (!IsReadAndWritten(sample, output)) continue;
    // What the op makes of a structured matrix need not have the structure.
    if (HasStructure(op.arguments[output.argument]) && !IsSmallState(op, output.name)) continue;
    every.push_back(WithRange(sample, output.argument));
    if (SymbolsOfShape(op, output.name) != all) steady.push_back(every.back());
  }
  return steady.empty() ? every : steady;
}

bool IsStateTrusted(const Sample& sample) {
  const spec::Op& op = *sample.op;
  const auto cases = op.cases.find(sample.dtype);
  if (cases == op.cases.end()) return true;
  const std::vector<spec::Use> uses = spec::UsesOf(cases->second.cpp());
  return std::ranges::all_of(StateOf(sample), [&](const cases::Carried& each) {
    const std::string& name = op.arguments[each.argument].name;
    return std::ranges::count(uses, name, &spec::Use::name) == 0 || IsSmallState(op, name);
  });
}

std::vector<Trial> WithShorterPast(const Trial& trial) {
  std::vector<Trial> shorter;
  const auto add = [&]() -> Trial& { return shorter.emplace_back(trial); };
  for (int cases::Settings::* count : {&cases::Settings::run_up, &cases::Settings::reuses}) {
    const int now = trial.settings.*count;
    for (const int fewer : std::set{0, 1, now / 2}) {
      if (fewer < now) add().settings.*count = fewer;
    }
  }
  if (trial.settings.reuses_reversed) add().settings.reuses_reversed = false;
  if (!trial.pieces.empty()) add().pieces.clear();
  for (int64_t i = 0; trial.pieces.size() > 1 && i < std::ssize(trial.pieces); ++i) {
    std::vector<int64_t>& pieces = add().pieces;
    pieces.erase(pieces.begin() + i);
  }
  for (size_t i = 0; i < trial.pieces.size(); ++i) {
    const int64_t now = trial.pieces[i];
    for (const int64_t less : std::set<int64_t>{1, now / 2, now - 1}) {
      if (less > 0 && less < now) add().pieces[i] = less;
    }
  }
  return shorter;
}

}  // namespace thaw::check
