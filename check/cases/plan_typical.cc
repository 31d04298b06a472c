// The whole plan of an op that has `typical`. It has few shapes, since a kernel may be compiled
// anew for each, and tries the values on small ones.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "thaw/check/cases/plans.h"

namespace thaw::check {
namespace {

class TypicalPlanner {
 public:
  using Way = Likeness::Way;

  TypicalPlanner(const Sampler& sampler, const spec::Row& row, std::vector<Recipe>& plan)
      : op_(sampler.op()), plan_(plan), variables_(ShapeVariables(op_)) {
    for (int i = 0; i < std::ssize(op_.arguments); ++i) {
      const spec::Argument& argument = op_.arguments[i];
      if (argument.type != spec::Type::kTensor ||
          internal::IsIntegral(argument.dtype.value_or(row.dtype)))
        continue;
      floats_.push_back(i);
    }
    compiles_each_shape_ = std::ranges::any_of(row.sides, [](const spec::Implementation& side) {
      return side.binding.python() != nullptr && side.binding.python()->arrays == "jax";
    });
    constexpr int64_t kPastWarp = 37;
    for_values_ = {Small(std::nullopt, 0), Small(std::ssize(variables_) - 1, kPastWarp),
                   Small(0, kPastWarp)};
    if (!floats_.empty() && !variables_.empty()) {
      for_values_[1] = Small(InnermostVariable(op_, op_.arguments[floats_[0]]), kPastWarp);
    }
  }

  void Plan() && {
    AddValues();
    for (const int tensor : floats_) AddValuesOf(tensor);
    // A kernel that keeps a count may be right only for its first thousand calls.
    constexpr int kLeastSamples = 270;
    while (std::ssize(plan_) < kLeastSamples)
      Add({.exponent = static_cast<int>(plan_.size() % 5) - 2});
    AddLengths();
    AddTiles();
  }

 private:
  // Each size differs from its neighbours', so that two which are mixed up show.
  Lengths Small(std::optional<int64_t> longer, int64_t length) const {
    constexpr std::array<int64_t, 4> kSmall = {3, 5, 2, 4};
    Lengths lengths;
    for (int64_t v = 0; v < std::ssize(variables_); ++v) {
      const int64_t other =
          length > Recipe::kCostly ? 1 + (v < 2 ? 1 : 0) : kSmall[v % kSmall.size()];
      lengths[variables_[v]] =
          SizeRange::Of(op_, variables_[v]).Nearest(v == longer ? length : other);
    }
    return lengths;
  }

  void Add(const Lengths& lengths, Likeness likeness = {}, int focus = -1) {
    plan_.push_back(
        {.fill = Fill::kModerate, .focus = focus, .lengths = lengths, .likeness = likeness});
  }
  void Add(Likeness likeness, int focus = -1) {
    Add(for_values_[plan_.size() % for_values_.size()], likeness, focus);
  }

  void AddValues() {
    for (const Lengths& lengths : for_values_) Add(lengths);
    for (int exponent = -Likeness::kMostExponent; exponent <= Likeness::kMostExponent; ++exponent) {
      Add({Way::kUsual, exponent});
      for (const int sign : {0, 1}) Add({Way::kBand, exponent, sign});
    }
    for (const Way way :
         {Way::kPositive, Way::kNegative, Way::kTies, Way::kRound, Way::kConstant, Way::kSpread}) {
      for (const Lengths& lengths : for_values_) Add(lengths, {way});
    }
  }

  void AddValuesOf(int tensor) {
    for (int exponent = -Likeness::kMostExponent;
         floats_.size() > 1 && exponent <= Likeness::kMostExponent; exponent += 3) {
      Add({Way::kUsual, exponent}, tensor);
    }
    for (int variant = 1; variant <= Likeness::kMostExponent / 2; ++variant) {
      Add(for_values_[1], {Way::kOffset, 0, variant}, tensor);
    }
    for (int variant = 0; variant < 2; ++variant) {
      for (const Way way : {Way::kDominant, Way::kZeros, Way::kRound})
        Add({way, 0, variant}, tensor);
    }
    for (int variant = 0; variant < 3; ++variant) {
      for (const Lengths& lengths : for_values_) Add(lengths, {Way::kSpecial, 0, variant}, tensor);
      Add(for_values_[1], {Way::kMasked, 0, variant}, tensor);
    }
  }

  void AddLengths() {
    // Around the usual vectors and blocks, and then past 2^12, 2^14 and 2^16.
    const std::vector<int64_t> wishes =
        compiles_each_shape_
            ? std::vector<int64_t>{1, 128, 1031, 70001}
            : std::vector<int64_t>{1,   2,   7,   8,   16,   17,   32,   63,   64,    100,  128,
                                   129, 256, 257, 513, 1024, 1031, 2049, 4099, 16411, 70001};
    std::vector<Lengths> all;
    for (int v = 0; v < std::ssize(variables_); ++v) {
      if (SizeRange::Of(op_, variables_[v]).low == 0) {
        plan_.push_back(
            {.shape = {0}, .variable = v, .fill = Fill::kModerate, .likeness = Likeness()});
      }
    }
    Lengths ones;
    for (const std::string& name : variables_) ones[name] = 1;
    Add(ones);
    for (const int64_t wish : wishes) {
      for (int v = 0; v < std::ssize(variables_); ++v) {
        const Lengths lengths = Small(v, wish);
        if (std::ranges::count(all, lengths) > 0) continue;
        Add(all.emplace_back(lengths));
        // A lost element shows best where it is the largest, and a masked block where it is first.
        if (wish == 1031 && !floats_.empty()) Add(lengths, {Way::kMasked}, floats_[0]);
        if (wish > Recipe::kCostly && !floats_.empty()) Add(lengths, {Way::kPositive});
      }
    }
  }

  // Several sizes beyond a tile at once: all whole, and all ragged.
  void AddTiles() {
    std::vector<std::string> tiled = variables_;
    std::erase_if(tiled, [&](const std::string& name) { return IsOnlyOuter(name); });
    if (tiled.size() < 2) return;
    constexpr double kMostTerms = 1 << 21;
    const double longest = tiled.size() < variables_.size() ? 128 : 256;
    const auto side = static_cast<uint64_t>(std::clamp(
        std::pow(kMostTerms + 1, 1.0 / static_cast<double>(tiled.size())), 2.0, longest));
    for (const bool is_ragged : {false, true}) {
      Lengths lengths;
      for (const std::string& name : variables_)
        lengths[name] = SizeRange::Of(op_, name).Nearest(2);
      for (size_t v = 0; v < tiled.size(); ++v) {
        lengths[tiled[v]] =
            static_cast<int64_t>(std::bit_floor(side) + (is_ragged ? 2 * v + 1 : 0));
      }
      Add(lengths);
      Add(lengths, {Way::kUsual, 2});
    }
  }

  // As a batch or the heads are: before the last two dimensions of each argument that has it.
  bool IsOnlyOuter(const std::string& variable) const {
    bool is_outer = false;
    for (const spec::Argument& argument : op_.arguments) {
      const spec::Shape shape = argument.shape.value_or(spec::Shape());
      for (size_t d = 0; d < shape.size(); ++d) {
        if (shape[d].source.text != variable) continue;
        if (d + 2 >= shape.size()) return false;
        is_outer = true;
      }
    }
    return is_outer;
  }

  const spec::Op& op_;
  std::vector<Recipe>& plan_;
  std::vector<std::string> variables_;
  std::vector<int> floats_;  // The tensor arguments that hold them.
  bool compiles_each_shape_ = false;
  std::vector<Lengths> for_values_;
};

}  // namespace

void PlanTypical(const Sampler& sampler, const spec::Row& row, std::vector<Recipe>& plan) {
  TypicalPlanner(sampler, row, plan).Plan();
  const size_t first_declared = plan.size();
  PlanDeclaredSizes(sampler, plan);
  const auto spiked =
      std::ranges::remove(std::span(plan).subspan(first_declared), Fill::kSpikes, &Recipe::fill);
  plan.resize(plan.size() - spiked.size());
  for (Recipe& recipe : std::span(plan).subspan(first_declared)) recipe.likeness.emplace();
}

}  // namespace thaw::check
