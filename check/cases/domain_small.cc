#include <algorithm>
#include <cmath>
#include <utility>

#include "thaw/check/cases/domain.h"
#include "thaw/check/cases/scalars.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using internal::Number;
using spec::Kind;
using spec::Type;

// What a row may spend on its small domains.
struct Quota {
  int64_t samples;   // A domain with more values is not small.
  int64_t elements;  // In all those samples.
};

// Each of 255 divisors can meet every value of a 16-bit tensor.
constexpr Quota kForDeclared = {4096, 1 << 24};
// The Scalar of an 8-bit row has a small domain that nobody asked to have tried.
constexpr Quota kForUndeclared = {256, 1 << 17};
// A random op's false alarms are bounded by the number of its samples.
constexpr Quota kForDraws = {256, 1 << 20};

constexpr int64_t kShort = 67;            // Beyond one vector of bytes.
constexpr int64_t kLong = 4099;           // Of values that are picked at random.
constexpr int64_t kMostPicked = 1 << 20;  // In all, since they cost more to make and to judge.

// The op's shapes may make the samples far larger than was wished, or make it hard to find them. An
// element is a unit of work, and an attempt that is refused takes as long as many.
constexpr int64_t kMostWork = 4 * kForDeclared.elements;
constexpr int64_t kWorkOfRefusal = 128;

// A scalar that takes each of `count` integers from `low` up.
struct Dial {
  int argument;
  Number low;
  int64_t count;
};

using Pinning = std::map<int, Number>;  // As Recipe::pinned.

class SmallDomainPlanner {
 public:
  SmallDomainPlanner(const Sampler& sampler, std::vector<Recipe>& plan)
      : sampler_(sampler), op_(sampler.op()), plan_(plan) {
    FindDials();
  }

  std::vector<std::string> Plan() && {
    if (dials_.empty()) {
      const bool has_pairs =
          op_.kind == Kind::kElementwise &&
          std::ranges::count(op_.arguments, Type::kTensor, &spec::Argument::type) > 1;
      if (has_pairs && CountElements().value_or(INFINITY) <= kForUndeclared.elements) Add({}, 1);
      return {};
    }
    const Number combinations = CountCombinations();
    const bool whole = combinations <= static_cast<Number>(allowance_.samples);
    const int64_t count = whole ? static_cast<int64_t>(combinations) : allowance_.samples;
    const Random random(0);
    int64_t tried = 0;
    for (; tried < count && work_ < kMostWork; ++tried) {
      Add(whole ? Combination(tried) : Scattered(tried, random), count);
    }
    if ((whole && tried == count) || !is_declared_) return {};
    std::vector<std::string> names;
    names.reserve(dials_.size());
    for (const Dial& dial : dials_) names.push_back(op_.arguments[dial.argument].name);
    return {internal::Concat({"of the ", Spell(combinations),
                              dials_.size() == 1 ? " values of " : " combinations of ",
                              internal::Join(names), ", only ", tried, " were planned"})};
  }

 private:
  void FindDials() {
    const bool draws = op_.kind == Kind::kRandom;
    std::vector<Dial> flags;
    for (int i = 0; i < std::ssize(op_.arguments); ++i) {
      const spec::Argument& argument = op_.arguments[i];
      if (argument.type == Type::kBool && !OnlyValueOfFlag(op_, argument))
        flags.push_back({i, 0, 2});
      const std::optional<Values>& values = sampler_.values(i);
      const bool scalar =
          argument.type == Type::kInt || argument.type == Type::kScalar || IsChoice(argument.type);
      if (!values || !scalar || IsDimension(op_, argument) ||
          op_.computed_ends.contains(argument.name)) {
        continue;
      }
      const std::optional<Number> count = values->Count();
      if (!count || *count > static_cast<Number>((draws ? kForDraws : kForDeclared).samples))
        continue;
      dials_.push_back({i, values->low(), static_cast<int64_t>(*count)});
      is_declared_ |= op_.domain.contains(argument.name);
    }
    allowance_ = draws ? kForDraws : is_declared_ ? kForDeclared : kForUndeclared;
    if (is_declared_) dials_.insert(dials_.end(), flags.begin(), flags.end());
  }

  Number CountCombinations() const {
    Number product = 1;
    for (const Dial& dial : dials_) product *= static_cast<Number>(dial.count);
    return product;
  }

  Pinning Combination(int64_t turn) const {
    Pinning setting;
    for (const Dial& dial : dials_) {
      setting[dial.argument] = dial.low + static_cast<Number>(turn % dial.count);
      turn /= dial.count;
    }
    return setting;
  }

  // Each dial goes round all its values again and again, from a new start each time, so that it
  // meets other values of the others.
  Pinning Scattered(int64_t turn, const Random& random) const {
    Pinning setting;
    for (const Dial& dial : dials_) {
      const int64_t start = random.Fork(dial.argument).Fork(turn / dial.count).Below(dial.count);
      setting[dial.argument] = dial.low + static_cast<Number>((start + turn) % dial.count);
    }
    return setting;
  }

  // How many elements it takes to show every combination of the tensors' values, if they are short
  // integers or have 8 bits.
  std::optional<Number> CountElements() const {
    Number product = 1;
    for (size_t i = 0; i < op_.arguments.size(); ++i) {
      const std::optional<Values>& values = sampler_.values(i);
      if (op_.arguments[i].type != Type::kTensor || !values) continue;
      const auto length = static_cast<Number>(values->Length(Fill::kSweep));
      if (values->Count() != length && values->format().size > 1) return std::nullopt;
      product *= length;
    }
    return product;
  }

  // One of `count` settings, which share the allowance.
  void Add(Pinning setting, int64_t count) {
    const auto tensor = std::ranges::find(op_.arguments, Type::kTensor, &spec::Argument::type);
    if (tensor == op_.arguments.end()) {
      AddCounted({.shape = {kShort},
                  .fill = Fill::kModerate,
                  .pinned = std::move(setting),
                  .brief = true});
      return;
    }
    Recipe recipe = {.shape = {kShort},
                     .variable = InnermostVariable(op_, *tensor),
                     .fill = Fill::kModerate,
                     .pinned = std::move(setting),
                     .brief = true};
    const int64_t share = std::min(allowance_.elements / count, kMostPicked);
    const std::optional<Number> elements = CountElements();
    if (op_.kind != Kind::kRandom && elements && *elements <= static_cast<Number>(share)) {
      return AddEveryValue(recipe, static_cast<int64_t>(*elements), count);
    }
    const bool integers =
        sampler_.values(tensor - op_.arguments.begin()).value().Count().has_value();
    if (integers || !MayReduce(op_)) {
      recipe.shape = {std::clamp(std::min(share, kMostPicked / count), kShort, kLong)};
      recipe.fill = Fill::kMultiples;
    }
    AddCounted(recipe);
  }

  std::optional<Sample> AddCounted(Recipe recipe) {
    Sampler::Sketch sketch = AddPinned(sampler_, recipe, plan_);
    if (sketch.sample && sketch.sample->size() > 16 * recipe.shape[0]) {  // A scalar multiplies it.
      plan_.pop_back();
      recipe.shape = {3};
      sketch = AddPinned(sampler_, recipe, plan_);
    }
    if (sketch.sample) work_ += sketch.sample->size();
    for (const auto& [reason, count] : sketch.refusals) work_ += count * kWorkOfRefusal;
    return std::move(sketch.sample);
  }

  // It takes several samples if the op takes only short tensors.
  void AddEveryValue(Recipe recipe, int64_t elements, int64_t count) {
    recipe.shape = {std::max(elements, kShort)};
    recipe.fill = Fill::kEveryValue;
    recipe.place = 0;
    for (int64_t left = allowance_.samples / count; left > 0 && recipe.place < elements; --left) {
      const std::optional<Sample> sample = AddCounted(recipe);
      if (!sample) return;
      int64_t longest = 0;
      for (const Input& input : sample->inputs) {
        if (input.tensor() != nullptr) longest = std::max(longest, input.tensor()->numel());
      }
      if (longest == 0) return;
      recipe.place += longest;
    }
  }

  const Sampler& sampler_;
  const spec::Op& op_;
  std::vector<Recipe>& plan_;
  std::vector<Dial> dials_;
  bool is_declared_ = false;  // Whether the domain of any dial is.
  Quota allowance_ = {};
  int64_t work_ = 0;
};

}  // namespace

std::vector<std::string> PlanSmallDomains(const Sampler& sampler, std::vector<Recipe>& plan) {
  return SmallDomainPlanner(sampler, plan).Plan();
}

}  // namespace thaw::check
