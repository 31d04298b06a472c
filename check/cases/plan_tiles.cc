#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <utility>

#include "thaw/check/cases/plans.h"
#include "thaw/check/cases/work.h"

namespace thaw::check {
namespace {

constexpr std::array<int64_t, 7> kTiles = {512, 256, 128, 64, 32, 16, 8};

// A symbol whose domain ends here is a window or a count of channels, and is never tiled.
constexpr int64_t kMostUntiled = 8;

// An element is drawn, copied, poisoned and judged in about the time of this many terms.
constexpr double kTermsInElement = 64;
constexpr double kMostElementsInTiles = 0x1.8p20;  // Three matrices of 700 by 700.

// So many samples may cost up to so much, in terms. For a product, the classes end at sizes of
// about 24, 85, 160, 350 and 650.
struct CostClass {
  double most;
  int samples;
};
constexpr std::array<CostClass, 5> kCostClasses = {
    {{0x1p17, 24}, {0x1p21, 24}, {0x1.2p23, 12}, {0x1p26, 6}, {0x1.6p28, 3}}};

// The ways in which the sizes of one shape stand to the tile.
enum class Cut : uint8_t {
  kRagged,      // Each is a little more, and odd, so the corner tile is partial every way.
  kWhole,       // Each is a multiple, so there is no partial tile.
  kOneRagged,   // One is ragged and the others whole,
  kOneWhole,    // or the other way round.
  kTwoLarge,    // Two are ragged, and the others small.
  kHalfLarge,   // Each is either small or large.
  kOneShort,    // One is just short of a tile, and the others ragged.
  kOneDoubled,  // One is several tiles long, and the others ragged.
};

// In the order in which they get their turn at what a class can afford.
constexpr std::array kCuts = {Cut::kRagged,    Cut::kWhole,    Cut::kTwoLarge, Cut::kOneRagged,
                              Cut::kHalfLarge, Cut::kOneWhole, Cut::kOneShort, Cut::kOneDoubled};

class TilePlanner {
 public:
  TilePlanner(const Sampler& sampler, std::vector<Recipe>& plan)
      : sampler_(sampler), op_(sampler.op()), variables_(ShapeVariables(op_)), plan_(plan) {
    for (int i = 0; i < std::ssize(op_.arguments); ++i) {
      if (op_.arguments[i].type == spec::Type::kTensor) tensors_.push_back(i);
    }
  }

  void Plan() && {
    constexpr int kRounds = 5;
    if (!MeasureSmallest()) return;
    for (int round = 0; round < kRounds; ++round) {
      for (const Cut cut : kCuts) {
        for (const int64_t tile : kTiles) Offer(Wish(cut, tile));
      }
    }
    std::ranges::stable_sort(chosen_, {}, &Chosen::cost);
    for (Chosen& each : chosen_) plan_.push_back(std::move(each.recipe));
    AddCorner();
  }

 private:
  struct Chosen {
    double cost;
    Recipe recipe;
  };

  static double CostOf(const Sample& sample) {
    return WorkOf(sample) + kTermsInElement * ElementsOf(sample);
  }

  // Where fixed sizes make every sample costly, the classes start from the cheapest.
  bool MeasureSmallest() {
    Recipe recipe;
    for (const std::string& name : variables_) recipe.lengths[name] = 1;
    const std::optional<Sample> sample = sampler_.MakeSketch(recipe, std::ssize(plan_)).sample;
    if (!sample) return false;
    least_cost_ = CostOf(*sample);
    least_elements_ = ElementsOf(*sample);
    return true;
  }

  int64_t Ragged(const SizeRange& range, int64_t tile) {
    const int64_t size = (tile + random_.Below(std::max<int64_t>(tile / 8, 8))) | 1;
    if (size <= range.high) return size;
    return (range.high - 1 - random_.Below(range.high / 8 + 1)) | 1;
  }

  int64_t Whole(const SizeRange& range, int64_t tile) {
    constexpr int64_t kWidestDoubled = 64;  // Two of a larger one are the next one.
    const int64_t size = tile <= kWidestDoubled ? tile * random_.Between(1, 3) : tile;
    return size <= range.high ? size : std::bit_floor(static_cast<uint64_t>(range.high));
  }

  int64_t SizeFor(Cut cut, int64_t tile, const SizeRange& range, bool is_one, bool is_two) {
    if (range.high <= kMostUntiled) {
      return random_.OneIn(2) ? range.high
                              : random_.Between(std::min<int64_t>(1, range.high), range.high);
    }
    const int64_t small = random_.Between(1, 3);
    switch (cut) {
      case Cut::kRagged:
        return Ragged(range, tile);
      case Cut::kWhole:
        return Whole(range, tile);
      case Cut::kOneRagged:
      case Cut::kOneWhole:
        return is_one == (cut == Cut::kOneRagged) ? Ragged(range, tile) : Whole(range, tile);
      case Cut::kTwoLarge:
        return is_one || is_two ? Ragged(range, tile) : small;
      case Cut::kHalfLarge:
        if (!is_one && (is_two || random_.OneIn(2))) return small;
        return random_.OneIn(2) ? Ragged(range, tile) : Whole(range, tile);
      case Cut::kOneShort:
        return is_one ? tile - 1 : Ragged(range, tile);
      default:
        return Ragged(range, is_one ? tile * random_.Between(2, 4) : tile);
    }
  }

  // The variables take turns as the one that is singled out. A batch stays small, unless it is one
  // of just two sizes.
  Lengths Wish(Cut cut, int64_t tile) {
    const auto count = std::ssize(variables_);
    const int64_t one = turns_[static_cast<int>(cut)]++ % count;
    const int64_t two = count == 1 ? one : (one + random_.Between(1, count - 1)) % count;
    const bool is_batched = count > 2 || HasSquare();
    Lengths lengths;
    for (int64_t v = 0; v < count; ++v) {
      const SizeRange range = SizeRange::Of(op_, variables_[v]);
      lengths[variables_[v]] = variables_[v] == kEllipsis && is_batched
                                   ? random_.Between(1, tile > kTiles[3] ? 2 : 4)
                                   : range.Nearest(SizeFor(cut, tile, range, v == one, v == two));
    }
    return lengths;
  }

  bool HasSquare() const {
    return std::ranges::any_of(op_.arguments, [](const spec::Argument& argument) {
      return argument.shape &&
             std::ranges::adjacent_find(*argument.shape, {}, &spec::Extent::variable) !=
                 argument.shape->end();
    });
  }

  // A special value in every row would hide every other term, so these have none. The first of a
  // class has spikes in half of its lines, which suits a loose contract and a tight one alike.
  void ChooseValues(int turn, Recipe& recipe) {
    constexpr std::array kFills = {Fill::kSpikes, Fill::kModerate, Fill::kSmallIntegers,
                                   Fill::kSpikes, Fill::kPositive, Fill::kSparse};
    recipe.fill = kFills[turn % kFills.size()];
    if (recipe.fill != Fill::kSpikes || tensors_.empty()) return;
    recipe.focus = turn == 0 ? tensors_[0] : random_.Pick(tensors_);
    recipe.place = turn == 0 ? 0 : 2 * random_.Below(std::ssize(variables_));
  }

  // The sample is outlined here, so that it has these sizes wherever it comes to stand in the plan.
  void Offer(Lengths lengths) {
    Recipe recipe = {.variant = offers_++, .lengths = std::move(lengths)};
    Sampler::Sketch sketch = sampler_.MakeSketch(recipe, recipe.variant);
    if (!sketch.sample || ElementsOf(*sketch.sample) > least_elements_ + kMostElementsInTiles)
      return;
    const double cost = CostOf(*sketch.sample);
    const double scale = std::max(1.0, 2 * least_cost_ / kCostClasses[2].most);
    const auto cost_class = std::ranges::find_if(
        kCostClasses, [&](const CostClass& each) { return cost <= each.most * scale; });
    if (cost_class == kCostClasses.end()) return;
    int& taken = taken_[cost_class - kCostClasses.begin()];
    if (taken == cost_class->samples) return;
    // A small domain gives one shape again and again, which is then worth a few fills at most.
    constexpr int64_t kMostAlike = 2;
    const auto alike = [&](const Chosen& other) {
      return other.recipe.outline->sizes == sketch.outline.sizes;
    };
    if (std::ranges::count_if(chosen_, alike) == kMostAlike) return;
    recipe.outline = std::move(sketch.outline);
    ChooseValues(taken++, recipe);
    chosen_.push_back({cost, std::move(recipe)});
  }

  // Every bounded size at its greatest at once, or as near to that as the caps allow.
  void AddCorner() {
    Recipe recipe = {.fill = Fill::kModerate, .at_end = true};
    int bounded = 0;
    for (const std::string& name : variables_) {
      const SizeRange range = SizeRange::Of(op_, name);
      recipe.lengths[name] = range.is_bounded() ? range.high : 1;
      bounded += range.is_bounded() ? 1 : 0;
    }
    if (bounded > 1) plan_.push_back(std::move(recipe));
  }

  const Sampler& sampler_;
  const spec::Op& op_;
  std::vector<std::string> variables_;
  std::vector<int> tensors_;  // Among the arguments.
  std::vector<Recipe>& plan_;
  Random random_{0};
  double least_cost_ = 0;
  double least_elements_ = 0;
  int offers_ = 0;
  std::array<int64_t, kCuts.size()> turns_ = {};
  std::array<int, kCostClasses.size()> taken_ = {};
  std::vector<Chosen> chosen_;
};

}  // namespace

bool HasTiles(const spec::Op& op) {
  if (op.kind != spec::Kind::kCustom || !(MayReduce(op) || IsIndexed(op))) return false;
  const std::vector<std::string> variables = ShapeVariables(op);
  const auto has_matrix = [](const spec::Argument& argument) {
    return argument.shape && argument.shape->size() > 1;
  };
  return std::ssize(variables) - std::ranges::count(variables, kEllipsis) > 1 ||
         (!variables.empty() && std::ranges::any_of(op.arguments, has_matrix));
}

void PlanTiles(const Sampler& sampler, std::vector<Recipe>& plan) {
  if (HasTiles(sampler.op())) TilePlanner(sampler, plan).Plan();
}

}  // namespace thaw::check
