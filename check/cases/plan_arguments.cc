// The recipes for arguments that vary in more than their values: tensors that may be absent, and
// lists. Also those of an op that has no tensor.

#include <algorithm>
#include <set>

#include "thaw/check/cases/domain.h"
#include "thaw/check/cases/lists.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using internal::Concat;
using spec::Argument;

// Lengths of each tensor: less than a vector, and a few vectors with a tail.
constexpr int64_t kTensorLengths[] = {3, 67};

// A fused step hands its kernel the tensors in batches, of up to 110 in PyTorch. These lengths pass
// one batch of 32, of 64 and of 128.
constexpr int64_t kListLengths[] = {0, 1, 2, 3, 33, 65, 131};

// So many tensors are tried in every combination of present and absent.
constexpr size_t kMostCombined = 5;

// A call of a function of numbers has one result, where a tensor's call has thousands.
constexpr int kCallsOfNumbers = 4096;

void PlanPresence(const Sampler& sampler, std::vector<Recipe>& plan) {
  const spec::Op& op = sampler.op();
  std::vector<int> optional;
  for (int i = 0; i < std::ssize(op.arguments); ++i) {
    if (op.arguments[i].type == spec::Type::kTensor && op.arguments[i].optional) {
      optional.push_back(i);
    }
  }
  optional.resize(std::min(optional.size(), kMostCombined));
  for (uint64_t present = 0; !optional.empty() && present >> optional.size() == 0; ++present) {
    for (const int64_t length : kTensorLengths) {
      Recipe recipe = {.shape = {length}, .fill = Fill::kModerate};
      for (size_t k = 0; k < optional.size(); ++k)
        recipe.present[optional[k]] = (present >> k & 1) != 0;
      AddPinned(sampler, recipe, plan);
    }
  }
}

// Returns what it had to leave out of a declared range of lengths.
std::vector<std::string> PlanLengths(const Sampler& sampler, int argument,
                                     std::vector<Recipe>& plan) {
  const Argument& list = sampler.op().arguments[argument];
  const auto [low, high] = LengthsOf(sampler.op(), list);
  std::set<int64_t> lengths(std::begin(kListLengths), std::end(kListLengths));
  if (list.lengths) lengths.insert({low, high});
  std::set<int64_t> tried;
  for (const int64_t length : lengths) {
    if (length < low || length > high) continue;
    for (const int64_t elements : kTensorLengths) {
      Recipe recipe = {
          .shape = {elements}, .fill = Fill::kModerate, .brief = length > kListLengths[3]};
      recipe.list_lengths[argument] = length;
      if (AddPinned(sampler, recipe, plan).sample) tried.insert(length);
    }
  }
  if (!list.lengths) return {};
  std::vector<std::string> shortfalls;
  for (const int64_t end : std::set{list.lengths->first, list.lengths->second}) {
    if (tried.contains(end) || end == INT64_MAX) continue;
    shortfalls.push_back(
        Concat({list.name, " was not tried with the length ", end, " that its domain allows",
                end > high ? Concat({": no list is longer than ", high}) : ""}));
  }
  return shortfalls;
}

std::string GuessedChoices(const Argument& argument) {
  std::vector<std::string> quoted;
  for (const std::string& choice : argument.choices) quoted.push_back('"' + choice + '"');
  if (argument.optional) quoted.emplace_back("None");
  return Concat({argument.name, " was tried only as ", internal::Join(quoted),
                 "; list its values under `domain`"});
}

}  // namespace

std::vector<std::string> PlanArguments(const Sampler& sampler, std::vector<Recipe>& plan) {
  const spec::Op& op = sampler.op();
  PlanPresence(sampler, plan);
  std::vector<std::string> shortfalls;
  std::set<std::string> indices;
  for (int i = 0; i < std::ssize(op.arguments); ++i) {
    const Argument& argument = op.arguments[i];
    const bool varies = argument.is_list
                            ? indices.insert(argument.list_index).second || argument.lengths
                            : IsDrawnList(op, argument) && argument.fixed_length == 0;
    if (varies) std::ranges::move(PlanLengths(sampler, i, plan), std::back_inserter(shortfalls));
    if (argument.choices_are_guessed && (argument.optional || !argument.choices.empty())) {
      shortfalls.push_back(GuessedChoices(argument));
    }
  }
  if (ShapeVariables(op).empty() && op.kind != spec::Kind::kRandom &&
      std::ranges::count(op.arguments, spec::Type::kTensor, &Argument::type) == 0) {
    constexpr Fill kFills[] = {Fill::kModerate, Fill::kUniform, Fill::kAnyBinade, Fill::kAnyBinade,
                               Fill::kNearOne,  Fill::kSmall,   Fill::kRound,     Fill::kUniform};
    for (int i = 0; i < kCallsOfNumbers; ++i) {
      plan.push_back({.shape = {},
                      .fill = kFills[i % std::size(kFills)],
                      .brief = true,
                      .fills_scalars = true});
    }
  }
  return shortfalls;
}

}  // namespace thaw::check
