#include "thaw/check/cases/recipes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "thaw/check/cases/bind.h"
#include "thaw/core/text.h"

namespace thaw::check {
namespace {

using spec::Extent;
using spec::Kind;
using spec::Type;
using enum Fill;

// Around the sizes at which kernels commonly start threads, a new block or a second pass.
constexpr std::array<int64_t, 4> kVeryLong = {(1 << 17) - 1, 1 << 18, (1 << 19) + 1,
                                              (1 << 20) + 37};

// These lengths are primes, so each leaves a tail whatever a kernel's block is.
constexpr int64_t kPastVector = 67;       // One of 64 lanes.
constexpr int64_t kPastTwoVectors = 131;  // Also the rows of a tile of 128.
constexpr int64_t kPastTile = 257;
constexpr int64_t kShortRun = 2053;  // Enough values of one fill to meet a fault that is common.
constexpr int64_t kPastPage = 4099;  // Of 4,096 elements.
constexpr int64_t kManyRows = 6007;
constexpr int64_t kLongRun = 20011;       // As many results as MPFR can judge in good time.
constexpr int64_t kEveryPair = 30011;     // Of two tensors' special values, drawn at random.
constexpr int64_t kThreaded = 40009;      // Past 2^15, a usual grain for a second thread.
constexpr int64_t kLongOffset = 70001;    // Past 2^16.
constexpr int64_t kManyThreads = 140009;  // Past four such grains.
constexpr int64_t kDenseRun = 200003;     // Where a double judges each result, which is quick.

// Recipe::reduced.
constexpr uint64_t kAllDims = 0;
constexpr uint64_t kDim0 = 1;
constexpr uint64_t kDim1 = 2;
constexpr uint64_t kDim2 = 4;

// Enough draws to show a gap of 0.023 in a distribution function.
constexpr int64_t kDraws = 1 << 15;

constexpr std::array kElementFills = {kModerate, kSpecials, kPositive, kAnyBinade, kOneSpecial,
                                      kNearOne,  kUniform,  kSmall,    kRound};
constexpr std::array kReducingFills = {kModerate, kDominant, kOffset,     kOneSpecial, kPositive,
                                       kScaled,   kConstant, kCancelling, kAnyBinade,  kSpecials,
                                       kNearOne,  kRound,    kUniform};
constexpr std::array kLongFills = {kPositive, kSeams, kModerate, kDominant, kOffset};

std::vector<Dims> SmallShapes() {
  return {{},        {0, 3},     {2, 0},       {1, 1},
          {3, 1},    {1, 7},     {5, 7},       {33, 17},
          {4, 0, 2}, {2, 3, 4},  {7, 1, 9},    {9, 70},
          {70, 9},   {3, 37, 5}, {2, 3, 2, 5}, {2, 1, 3, 2, 2, 1, 3, 2}};
}

class Planner {
 public:
  Planner(const spec::Op& op, const spec::Row& row,
          const std::vector<std::optional<Values>>& values)
      : op_(op),
        row_(row),
        values_(values),
        variables_(ShapeVariables(op)),
        reduces_(MayReduce(op)) {}

  std::vector<Recipe> Plan() && {
    AddLengths();
    AddShapes();
    if (op_.kind == Kind::kRandom) {
      AddDraws();
    } else {
      AddValues();
      AddScalars();
      AddWide();
      AddLong();
      if (reduces()) AddExtremes();
    }
    // Cancellation in 64 bits needs MPFR, so only one long sample has it.
    constexpr int64_t kLongestForMpfr = 30000;
    for (Recipe& recipe : recipes_) {
      const int64_t size = Product(recipe.shape);
      if (recipe.fill == kOffset && row_bytes() == 8 && size > kLongestForMpfr &&
          size != kLongOffset) {
        recipe.fill = kPositive;
      }
    }
    std::ranges::stable_sort(recipes_, {}, [](const Recipe& r) { return Product(r.shape); });
    return std::move(recipes_);
  }

 private:
  bool reduces() const { return reduces_; }
  int variables() const { return std::max(1, static_cast<int>(variables_.size())); }

  int64_t row_bytes() const { return element_size(row_.dtype); }
  bool has_dim() const {
    return op_.kind == Kind::kReduction && op_.FindArgument("dim") != nullptr;
  }

  int Count(Type type) const {
    return static_cast<int>(std::ranges::count(op_.arguments, type, &spec::Argument::type));
  }

  // Goes round the fills that suit the op. With several tensors, every third recipe mixes them.
  std::optional<Fill> NextFill() {
    if (Count(Type::kTensor) > 1 && ++mixes_ % 3 == 0) return std::nullopt;
    ++fills_;
    return reduces() ? kReducingFills[fills_ % kReducingFills.size()]
                     : kElementFills[fills_ % kElementFills.size()];
  }

  void AddForEachVariable(const Dims& shape, std::optional<Fill> fill) {
    for (int v = 0; v < variables(); ++v) {
      recipes_.push_back({.shape = shape, .variable = v, .fill = fill});
    }
  }

  void AddLengths() {
    // Every length that a loop of four vectors, or a warp, can leave a tail of, and a few more.
    constexpr int64_t kUnrolled = 4;
    constexpr int64_t kWarp = 32;
    constexpr int64_t kBeyond = 3;
    const int64_t vector_bytes = row_.backend == Backend::kCpu ? 64 : 16;
    const int64_t most = std::max(kUnrolled * vector_bytes / row_bytes(), kWarp) + kBeyond;
    for (int64_t n = 0; n <= most; ++n) AddForEachVariable({n}, NextFill());
    for (int64_t n = Values::kLanes; n < kPastPage; n *= 2) {
      for (const int64_t length : {n - 1, n, n + 1}) {
        if (length > most) AddForEachVariable({length}, NextFill());
      }
    }
    // Loops are also unrolled by three, and blocked in round numbers.
    for (const int64_t n : {96, 192, 768, 3072, 100, 1000}) AddForEachVariable({n}, NextFill());
  }

  void AddShapes() {
    constexpr size_t kMostRankForEveryList = 4;  // There are 2^rank lists of dimensions.
    const int flags = 1 << std::min(Count(Type::kBool), Recipe::kCountedFlags);
    for (const Dims& shape : SmallShapes()) {
      const bool every_list = has_dim() && shape.size() <= kMostRankForEveryList;
      for (uint64_t dims = 0; dims < (every_list ? 1U << shape.size() : 2U); ++dims) {
        for (int variant = 0; variant < flags; ++variant) {
          recipes_.push_back({.shape = shape,
                              .variable = static_cast<int>(recipes_.size()) % variables(),
                              .fill = NextFill(),
                              .reduced = every_list ? std::optional(dims) : std::nullopt,
                              .variant = op_.kind == Kind::kRandom ? -1 : variant});
        }
      }
    }
  }

  void AddValuesOf(int i, const Values& values) {
    const int variable = InnermostVariable(op_, op_.arguments[i]);
    // This length has a tail of every narrower width.
    for (int64_t place = 0; place < std::ssize(values.extremes()); ++place) {
      recipes_.push_back({.shape = {2 * Values::kLanes - 1},
                          .variable = variable,
                          .fill = kExtreme,
                          .focus = i,
                          .place = place});
    }
    if (has_dim()) {
      // Many short reductions, so that each result shows only a few special values.
      constexpr int64_t kResults = 1024;
      const int64_t rows = values.Length(kScaledRuns) / Values::kRun;
      recipes_.push_back({{rows, Values::kRun}, variable, kScaledRuns, i, kDim1});
      recipes_.push_back({{kResults, 2}, variable, kSpecials, i, kDim1});
      recipes_.push_back({{3, kResults}, variable, kSpecials, i, kDim0});
    }
    if (op_.kind == Kind::kReduction) return;
    recipes_.push_back({{values.Length(kLanes)}, variable, kLanes, i});
    recipes_.push_back({{values.Length(kSweep)}, variable, kSweep, i});
    const int64_t bytes = element_size(op_.arguments[i].dtype.value_or(row_.dtype));
    if (bytes > Values::kMostBytesSwept) {
      const int64_t length = bytes < 8 && !reduces() ? kDenseRun : kLongRun;
      recipes_.push_back({{length / Count(Type::kTensor)}, variable, kDense, i});
    }
    if (Count(Type::kTensor) < 2) return;
    for (const Fill fill : {kUniform, kAnyBinade}) {
      recipes_.push_back(
          {.shape = {kShortRun}, .variable = variable, .fill = fill, .focus = i, .related = true});
    }
  }

  void AddValues() {
    for (int i = 0; i < std::ssize(values_); ++i) {
      if (values_[i] && op_.arguments[i].type == Type::kTensor) AddValuesOf(i, *values_[i]);
    }
    if (op_.kind != Kind::kReduction) {
      for (const Fill fill : kElementFills) AddForEachVariable({kShortRun}, fill);
    }
    if (Count(Type::kTensor) > 1) {
      constexpr int kMixtures = 24;  // In which each tensor picks its own fill.
      for (int i = 0; i < kMixtures; ++i) {
        recipes_.push_back({{5, kPastVector}, i % variables(), std::nullopt});
      }
      if (!reduces()) recipes_.push_back({{kEveryPair}, 0, kSpecials});
    }
    // A reduction gives few results, and a scalar has one value a sample, so these need many short
    // samples. The moduli are coprime, which spreads the lengths over 2 to 26.
    constexpr int kShortSamples = 96;
    if (reduces() || std::ssize(op_.arguments) > Count(Type::kTensor)) {
      for (int i = 0; i < kShortSamples; ++i) {
        recipes_.push_back(
            {{2 + i % 5 * (i % 7)}, i % variables(), i % 3 == 0 ? kScaled : NextFill()});
      }
    }
    // One special value can hide all the others from a reduction, so three samples in four have
    // just one. They are of up to three vectors and a tail.
    constexpr int kSpecialSamples = 128;
    constexpr int kVector = 16;
    for (int i = 0; reduces() && i < kSpecialSamples; ++i) {
      recipes_.push_back({.shape = {1 + i % 4 * kVector + i % 7},
                          .variable = i / 4 % variables(),
                          .fill = i % 8 < 6 ? kOneSpecial : kSpecials,
                          .reduced = kAllDims});
    }
  }

  // Each special value of each scalar, over ordinary elements and over special ones.
  void AddScalars() {
    constexpr int64_t kFewTerms = 3;  // More special values would hide the scalar's effect.
    constexpr int64_t kLoneTerms = 128;
    const int last = variables() - 1;
    for (int i = 0; i < std::ssize(values_); ++i) {
      const std::optional<Values>& values = values_[i];
      const spec::Argument& argument = op_.arguments[i];
      if (!values || argument.type == Type::kTensor || IsDimension(op_, argument) ||
          std::ranges::count(op_.symbols, argument.name) > 0) {
        continue;
      }
      for (int special = 0; special < std::ssize(values->specials()); ++special) {
        for (const Fill fill : {kModerate, kSpecials}) {
          recipes_.push_back(
              {{reduces() ? kFewTerms : kPastVector}, last, fill, i, kAllDims, special});
        }
        if (has_dim()) recipes_.push_back({{kLoneTerms, 1}, last, kSpecials, i, kDim1, special});
      }
    }
  }

  // Several dimensions at once beyond a tile.
  void AddWide() {
    // Random shapes of up to so many elements. In the last few, every size is near its largest.
    constexpr int kShapes = 12;
    constexpr int kModestShapes = 10;
    constexpr int kModestElements = 8000;
    constexpr int kLargeElements = 500000;
    const int last = variables() - 1;
    AddForEachVariable({kPastTwoVectors, kPastTile}, kModerate);
    for (int i = 0; variables() > 1 && i < kShapes; ++i) {
      Random random(i);
      const bool modest = i < kModestShapes;
      const auto most = static_cast<int64_t>(
          std::pow(modest ? kModestElements : kLargeElements, 1.0 / variables()));
      Dims shape(variables());
      for (int64_t& size : shape) size = random.Between(modest ? 1 : most * 3 / 4, most + 1);
      recipes_.push_back({shape, last, i % 2 == 0 ? kModerate : kPositive});
    }
    if (!reduces()) return;
    // A kernel has a path for each: long or short reductions, along the rows or across them.
    recipes_.push_back({{kPastTwoVectors, kPastTile}, last, kModerate, -1, kDim0});
    recipes_.push_back({{3, kThreaded}, last, kSeams, -1, kDim1});
    recipes_.push_back({{3, kManyRows}, last, kModerate, -1, kDim0});
    recipes_.push_back({{kThreaded, 3}, last, kOffset, -1, kDim0});
    recipes_.push_back({{kManyRows, 3}, last, kModerate, -1, kDim1});
    recipes_.push_back({{19, 41, 23}, last, kOffset, -1, kDim0 | kDim2});
  }

  // The variables take turns. A reduction gives one result for all this work, so it gets the fills
  // that make a lost element or a narrow sum show.
  void AddLong() {
    int turn = 0;
    const auto add = [&](int64_t length, std::optional<Fill> fill = std::nullopt) {
      const Fill usual = reduces()       ? kLongFills[turn % kLongFills.size()]
                         : turn % 2 == 0 ? kPositive
                                         : kSprinkled;
      recipes_.push_back({{length}, turn++ % variables(), fill.value_or(usual), -1, kAllDims});
    };
    // The powers of two between those of AddLengths and kVeryLong.
    for (int64_t n = 1 << 13; n <= 1 << 16; n *= 2) {
      for (const int64_t length : {n - 1, n, n + 1}) add(length);
    }
    for (const int64_t length : kVeryLong) {
      add(length, length == kVeryLong.back() && reduces() ? std::optional(kSeams) : std::nullopt);
    }
    if (!reduces()) return;
    // Well between the powers of two, where a kernel's last block is a partial one.
    constexpr std::array<int64_t, 9> kBetween = {300,  1030,  1500,     3001,     kPastPage,
                                                 5003, 10007, kLongRun, kThreaded};
    constexpr int64_t kManySeams = 10000;  // From here, one outlier is unlikely to be on one.
    for (int v = 0; v < variables(); ++v) {
      for (const int64_t length : kBetween) {
        recipes_.push_back({{length}, v, kSeams, -1, kAllDims});
        recipes_.push_back(
            {{length + 1}, v, length < kManySeams ? kDominant : kSeams, -1, kAllDims});
      }
    }
    for (const Fill fill : {kOffset, kConstant, kOneSpecial}) add(kLongRun, fill);
    add(kLongOffset, kOffset);
    add(kManyThreads, kPositive);
    add(1'000'000, kConstant);  // Its rounding errors all go one way.
  }

  // What a minimum, a maximum or a narrow accumulator must not lose, in each lane and each thread.
  void AddExtremes() {
    const int last = variables() - 1;
    const auto add = [&](int64_t length, Fill fill, int64_t place) {
      recipes_.push_back(
          {.shape = {length}, .variable = last, .fill = fill, .reduced = kAllDims, .place = place});
    };
    for (int64_t lane = 0; lane < Values::kLanes; ++lane) {
      add(kPastTwoVectors, kPeak, lane);
      add(kPastTwoVectors, kDip, Values::kLanes + lane);
    }
    for (const int64_t length : {kPastPage, kManyThreads}) {
      add(length, kExtreme, 0);
      add(length, kExtreme, 1);
      add(length, kPeak, length / 2);
      add(length, kPeak, length - 1);
      add(length, kDip, length - 1);
      add(length, kOneNan, length * 5 / 8);  // Neither the first thread's nor the last one's.
    }
    // Where a wider accumulator still holds the sum, its rounding shows most here.
    constexpr int64_t kLargestTerms = 140041;
    if (row_bytes() <= 2) add(kLargestTerms, kLargest, 0);
  }

  void AddDraws() {
    const auto add = [&](const Dims& shape, int variant, int64_t draws) {
      recipes_.push_back({.shape = shape,
                          .variable = variables() - 1,
                          .fill = kConstant,
                          .variant = variant,
                          .draws = draws});
    };
    // Both ends of a parameter's range, and two turns through DrawParameter's ways to spread it.
    constexpr int kVariants = 14;
    for (int variant = 0; variant < kVariants; ++variant) add({kDraws + variant}, variant, kDraws);
    add({181, 183}, kVariants, 0);  // As many in two dimensions.
    // Calls of one draw, of a tail and so on up, each repeated until its draws can be tested.
    const auto [first, second, third] = Recipe::kMiddleVariants;
    add({1}, third, kDraws / 16);
    add({3}, first, kDraws / 8);
    add({7}, third, 7 * kDraws / 32);
    add({kPastVector}, second, kDraws / 2);
    add({(1 << 10) + 1}, first, kDraws / 2);
    add({(1 << 16) + 1}, second, 4 * kDraws);
    add({kVeryLong.back()}, third, 32 * kDraws);
  }

  const spec::Op& op_;
  const spec::Row& row_;
  const std::vector<std::optional<Values>>& values_;
  std::vector<std::string> variables_;
  bool reduces_;
  std::vector<Recipe> recipes_;
  size_t fills_ = 0;
  size_t mixes_ = 0;
};

}  // namespace

std::vector<std::string> ShapeVariables(const spec::Op& op) {
  std::vector<std::string> variables;
  bool ellipsis = false;
  for (const spec::Argument& argument : op.arguments) {
    ellipsis |= argument.type == Type::kTensor && !argument.shape;
    for (const Extent& extent : argument.shape.value_or(spec::Shape())) {
      ellipsis |= extent.kind == Extent::Kind::kEllipsis;
    }
  }
  // An int argument may be a symbol too, even if only of a result.
  const auto add = [&](const std::optional<spec::Shape>& shape) {
    for (const Extent& extent : shape.value_or(spec::Shape())) {
      const bool named =
          extent.kind == Extent::Kind::kSymbol || extent.kind == Extent::Kind::kProduct;
      if (named && std::ranges::count(variables, extent.source.text) == 0) {
        variables.push_back(extent.source.text);
      }
    }
  };
  for (const spec::Argument& argument : op.arguments) add(argument.shape);
  for (const spec::Result& result : op.results) add(result.shape);
  // These stand only in computed sizes, such as `N + K - 1`.
  for (const std::string& symbol : op.symbols) {
    if (std::ranges::count(variables, symbol) == 0) variables.push_back(symbol);
  }
  if (ellipsis) variables.insert(variables.begin(), kEllipsis);
  return variables;
}

int InnermostVariable(const spec::Op& op, const spec::Argument& argument) {
  return argument.shape && !argument.shape->empty() ? VariableOf(op, argument.shape->back()) : 0;
}

int VariableOf(const spec::Op& op, const Extent& extent) {
  std::vector<std::string> names = {extent.source.text};
  if (extent.kind == Extent::Kind::kExpr) {
    for (const spec::Expr* variable : spec::VariablesOf(extent.expr))
      names.push_back(variable->text);
  }
  const std::vector<std::string> variables = ShapeVariables(op);
  for (const std::string& name : names) {
    const auto found = std::ranges::find(variables, name);
    if (found != variables.end()) return static_cast<int>(found - variables.begin());
  }
  return 0;
}

// A custom op may, unless its reference shows otherwise.
bool MayReduce(const spec::Op& op) {
  if (op.kind != Kind::kCustom) return op.kind == Kind::kReduction;
  const auto reduces = [](const spec::Expr& expr) {
    return expr.reads.reduction || expr.reads.result;
  };
  return op.reference.empty() || std::ranges::any_of(op.reference, reduces) ||
         std::ranges::any_of(op.where, [&](const auto& part) { return reduces(part.expr); });
}

std::vector<Recipe> PlanRecipes(const spec::Op& op, const spec::Row& row,
                                const std::vector<std::optional<Values>>& values) {
  return Planner(op, row, values).Plan();
}

}  // namespace thaw::check
