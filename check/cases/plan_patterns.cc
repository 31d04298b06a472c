#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <set>

#include "thaw/check/cases/conform.h"
#include "thaw/check/cases/plans.h"
#include "thaw/check/cases/work.h"

namespace thaw::check {
namespace {

// Primes, each of which leaves a tail: within a vector, and beyond one, several tiles and a page.
constexpr int64_t kFew = 7;
constexpr int64_t kBeyondVector = 67;
constexpr int64_t kBeyondTiles = 293;
constexpr int64_t kBeyondPage = 1031;

class PatternPlanner {
 public:
  PatternPlanner(const Sampler& sampler, std::vector<Recipe>& plan)
      : sampler_(sampler), op_(sampler.op()), variables_(ShapeVariables(op_)), plan_(plan) {
    for (int i = 0; i < std::ssize(op_.arguments); ++i) {
      if (op_.arguments[i].type == spec::Type::kTensor && sampler.values(i)) tensors_.push_back(i);
    }
  }

  void Plan() && {
    const bool mixes = MayReduce(op_) || IsIndexed(op_) ||
                       std::ranges::any_of(op_.reference, [](const spec::Expr& reference) {
                         return reference.reads.reduction;
                       });
    if (op_.kind == spec::Kind::kRandom || !mixes) return;
    const bool is_sharpened =
        IsIndexed(op_) || HasTiles(op_) || AnyContract([](const spec::Contract& each) {
          return each.kind == spec::Contract::Kind::kAuto;
        });
    for (const int i : tensors_) {
      const Values& values = sampler_.values(i).value();
      if (IsIndex(op_, i, values.dtype())) {
        AddIndices(i);
        continue;
      }
      AddMasks(i, values);
      AddTies(i, values);
      if (is_sharpened) AddSpikes(i);
      if (op_.kind == spec::Kind::kCustom && element_size(values.dtype()) == 1 &&
          values.Count() > 2) {
        AddBytes(i);
      }
    }
    if (is_sharpened) AddExactSums();
    if (tensors_.size() > 1 || HasTiles(op_)) AddExtremes();
  }

 private:
  bool AnyContract(bool (*holds)(const spec::Contract&)) const {
    return std::ranges::any_of(op_.rows, [&](const spec::Row& row) {
      return std::ranges::any_of(row.native_contracts, holds);
    });
  }

  // Rows of each length in one tensor, while the others are ordinary.
  void Add(int tensor, Fill fill, int64_t variant, std::initializer_list<int64_t> lengths) {
    for (const int64_t length : lengths) {
      plan_.push_back({.shape = {length},
                       .variable = InnermostVariable(op_, op_.arguments[tensor]),
                       .fill = fill,
                       .focus = tensor,
                       .reduced = 0,
                       .place = variant});
    }
  }

  void AddMasks(int i, const Values& values) {
    constexpr internal::Number kHighestMask = -1e4;  // Some callers mask with a finite number.
    const bool flags = values.Count() == 2;
    if (!flags && (values.Count() || values.low() > kHighestMask)) return;
    for (int variant = 0; variant < (flags ? 2 : 1) * kMasks; ++variant) {
      Add(i, Fill::kMasked, variant, {kFew, kBeyondTiles});
      if (op_.kind == spec::Kind::kCustom)
        Add(i, Fill::kMasked, variant, {kBeyondVector, kBeyondPage});
    }
  }

  void AddTies(int i, const Values& values) {
    for (const Fill fill : {Fill::kTies, Fill::kRising, Fill::kFalling}) {
      Add(i, fill, 0, {kFew, kBeyondTiles});
    }
    // A row has one order of the zeros, and an op may have a single row.
    constexpr int kRounds = 3;
    for (int turn = 0; turn < 2 * kRounds && !values.Count() && values.Contains(0); ++turn) {
      Add(i, Fill::kZeroTies, turn, {kFew, kBeyondVector});
    }
  }

  // The sizes that bound them go beyond 8 and 16 bits, and down to where most indices repeat.
  void AddIndices(int i) {
    constexpr int64_t kBeyondShort = 70001;
    std::set<std::string> bounds;
    const auto ends = op_.computed_ends.find(op_.arguments[i].name);
    if (ends != op_.computed_ends.end() && ends->second.high) {
      for (const spec::Expr* read : spec::VariablesOf(*ends->second.high))
        bounds.insert(read->text);
    }
    const std::string& own =
        variables_.empty() ? "" : variables_[InnermostVariable(op_, op_.arguments[i])];
    const auto add = [&](Fill fill, int64_t variant, int64_t length, int64_t bound) {
      Recipe recipe = {.fill = fill, .focus = i, .place = variant};
      for (const std::string& name : variables_) {
        recipe.lengths[name] = bounds.contains(name) ? bound : name == own ? length : 2;
      }
      plan_.push_back(std::move(recipe));
    };
    for (const auto& [length, bound] :
         {std::pair(kFew, kBeyondTiles), std::pair(kBeyondTiles, kFew)}) {
      for (const Fill fill : {Fill::kRising, Fill::kFalling, Fill::kTies, Fill::kCounting,
                              Fill::kEnds, Fill::kNoise}) {
        add(fill, 0, length, bound);
      }
      for (const int64_t end : {0, 1}) add(Fill::kOneEnd, end, length, bound);
    }
    add(Fill::kEnds, 0, kBeyondVector, kBeyondShort);
    add(Fill::kTies, 0, kBeyondShort, kFew);  // Enough for threads to collide.
  }

  void AddSpikes(int i) {
    // Sums that are kept in few digits hide a lost term in any other case.
    constexpr int kForNarrowSums = 48;
    const bool is_narrow =
        AnyContract([](const spec::Contract& each) { return each.accumulate.has_value(); });
    const spec::Shape shape = op_.arguments[i].shape.value_or(spec::Shape());
    if (op_.kind == spec::Kind::kReduction) {
      for (int n = 0; n < (is_narrow ? kForNarrowSums : 2); ++n)
        Add(i, Fill::kSpikes, n % 2, {kBeyondVector, kBeyondTiles});
    }
    for (int64_t back = 0; back < std::ssize(shape); ++back) {
      const spec::Extent& extent = shape[std::ssize(shape) - 1 - back];
      if (extent.kind == spec::Extent::Kind::kEllipsis) break;
      for (const auto& [length, at_last] :
           {std::pair(kBeyondVector, 0), std::pair(kBeyondTiles, 0), std::pair(kBeyondTiles, 1),
            std::pair(kBeyondPage, 1)}) {
        Add(i, Fill::kSpikes, 2 * back + at_last, {length});
        plan_.back().variable = VariableOf(op_, extent);
        if (is_narrow && at_last == 0)
          plan_.insert(plan_.end(), kForNarrowSums, Recipe(plan_.back()));
      }
    }
  }

  // The longest are beyond the windows and the stored blocks of the usual formats.
  void AddBytes(int i) {
    Add(i, Fill::kRepeats, 0, {kBeyondVector, kBeyondTiles, kBeyondPage, 5003, 40009, 300007});
    Add(i, Fill::kNoise, 0, {kBeyondPage, 70001});
  }

  // Their sums are exact in any order, and a sparse one has few terms to hide a lost one among.
  void AddExactSums() {
    for (int v = 0; v < std::ssize(variables_); ++v) {
      for (const Fill fill : {Fill::kSmallIntegers, Fill::kSparse}) {
        for (const int64_t length : {kBeyondVector, kBeyondTiles}) {
          plan_.push_back({.shape = {length}, .variable = v, .fill = fill});
        }
      }
    }
  }

  // Whether some tensor's rows run along the variable, and some result does not.
  bool MaySumAlong(const std::string& name) const {
    const auto has = [&](const std::optional<spec::Shape>& shape) {
      return shape && std::ranges::any_of(*shape, [&](const spec::Extent& extent) {
               return extent.source.text == name;
             });
    };
    return variables_.size() == 1 || !std::ranges::all_of(op_.outputs(), [&](const auto& out) {
             return has(op_.ShapeOf(out));
           });
  }

  // Each tensor at one end of its domain throughout, in every combination, and long enough that
  // products of bytes overflow 32 bits. A float that has no domain would only overflow.
  void AddExtremes() {
    constexpr int64_t kLong = 140009;
    constexpr int64_t kChannels = 4;
    constexpr size_t kMostCombined = 3;
    const auto is_bounded = [&](int i) {
      const Values& values = sampler_.values(i).value();
      return std::isfinite(values.high() - values.low());
    };
    const auto is_integer = [&](int i) { return sampler_.values(i).value().Count().has_value(); };
    if (!std::ranges::all_of(tensors_, is_bounded) && !std::ranges::any_of(tensors_, is_integer))
      return;
    for (const std::string& along : variables_) {
      if (!MaySumAlong(along)) continue;
      Lengths lengths;
      // A size that is always small, like a number of channels, may multiply the length.
      for (const std::string& name : variables_) {
        lengths[name] = name == along                                    ? kLong
                        : SizeRange::Of(op_, name).high <= 2 * kChannels ? kChannels
                                                                         : 1;
      }
      for (int64_t ends = 0; ends < 1 << std::min(tensors_.size(), kMostCombined); ++ends) {
        plan_.push_back({.fill = Fill::kOneEnd,
                         .reduced = 0,
                         .place = ends,
                         .lengths = lengths,
                         .brief = true});
      }
    }
  }

  const Sampler& sampler_;
  const spec::Op& op_;
  std::vector<std::string> variables_;
  std::vector<int> tensors_;  // Among the arguments.
  std::vector<Recipe>& plan_;
};

}  // namespace

void PlanPatterns(const Sampler& sampler, std::vector<Recipe>& plan) {
  PatternPlanner(sampler, plan).Plan();
}

}  // namespace thaw::check
