#include "thaw/check/cases/arranged.h"

#include <algorithm>

#include "thaw/check/run/random.h"

namespace thaw::check {
namespace {

using Patterns = std::vector<Pattern>;

// The ways to lay the tensors out that tell something new of the binding's kernel.
std::vector<Patterns> ArrangementsFor(const spec::Op& op, const spec::Binding& binding) {
  std::vector<std::string> names;
  for (const spec::Argument& argument : op.arguments) names.push_back(argument.name);
  for (const spec::Result& result : op.results) names.push_back(result.name);

  const Patterns plain(names.size(), Pattern::kContiguous);
  Patterns dense = plain;
  Patterns padded = plain;
  std::vector<size_t> steps;
  for (size_t slot = 0; slot < names.size(); ++slot) {
    const auto layout = binding.layout.find(names[slot]);
    if (layout == binding.layout.end()) continue;
    if (layout->second.negative_step) steps.push_back(slot);
    if (layout->second.order == internal::Order::kRow) continue;
    const bool is_column = layout->second.order == internal::Order::kColumn;
    dense[slot] = is_column ? Pattern::kColumns : Pattern::kFortran;
    padded[slot] = is_column ? Pattern::kPaddedColumns : Pattern::kPaddedFortran;
  }

  std::vector<Patterns> ways = {padded, dense};
  Patterns together = padded;
  for (const size_t slot : steps) {
    ways.emplace_back(padded)[slot] = together[slot] = Pattern::kBackward;
  }
  ways.push_back(together);
  std::erase(ways, plain);
  return ways;
}

}  // namespace

void AddArrangedTrials(const Sample& sample, const spec::Row& row, Isa best,
                       std::vector<Trial>& trials) {
  // From this size on, the ways take turns from sample to sample.
  constexpr int64_t kTakesTurns = 5000;
  std::vector<Patterns> ways;
  for (const spec::Implementation& side : row.sides) {
    for (const Patterns& way : ArrangementsFor(*sample.op, side.binding)) {
      if (std::ranges::count(ways, way) == 0) ways.push_back(way);
    }
  }
  if (ways.empty()) return;
  if (sample.size() > kTakesTurns) ways = {ways[sample.index % std::ssize(ways)]};

  const std::vector<internal::Form> forms = UsableForms(sample);
  Random random = Random(sample.seed).Fork("arranged");
  for (const Patterns& way : ways) {
    Trial& trial = trials.emplace_back(Trial::Plain(sample, best));
    // Only then does a result lie as its pattern says.
    if (std::ranges::count(forms, internal::Form::kOut) > 0) trial.form = internal::Form::kOut;
    trial.patterns = way;
    trial.details = random.Bits();
    trial.settings.guard = random.OneIn(2) ? cases::Guard::kStart : cases::Guard::kEnd;
    trial.settings.poison = random.OneIn(2) ? cases::Poison::kNan : cases::Poison::kNumber;
  }
}

}  // namespace thaw::check
