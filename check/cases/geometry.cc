#include "thaw/check/cases/geometry.h"

#include <algorithm>
#include <cmath>

#include "thaw/check/cases/bind.h"
#include "thaw/check/cases/scalars.h"

namespace thaw::check {
namespace {

using internal::Number;
using spec::Extent;

// Sizes outside the range are folded into it, so that neighbouring lengths stay different.
void Fold(const SizeRange& range, Dims& sizes) {
  const auto [low, high] = range;
  const int64_t size = Product(sizes);
  if (low > high || (size >= low && size <= high)) return;
  sizes = {size < low ? low + size % (high - low + 1) : high - size % ((high - low) / 4 + 1)};
}

}  // namespace

Geometry::Geometry(const spec::Op& op, const Recipe& recipe, int attempt, Random& random) {
  if (recipe.outline) {
    sizes_ = recipe.outline->sizes;
    return;
  }
  if (recipe.lengths.empty()) {
    Deal(op, recipe, attempt, random);
  } else {
    Grant(op, recipe, attempt, random);
  }
  for (const auto& [argument, value] : recipe.pinned) {
    const auto symbol = sizes_.find(op.arguments[argument].name);
    if (symbol != sizes_.end()) symbol->second = {static_cast<int64_t>(value)};
  }
}

// Later attempts give up length, in case a tensor was too large, and try other ranks.
void Geometry::Grant(const spec::Op& op, const Recipe& recipe, int attempt, Random& random) {
  constexpr int kAttemptsAtFullLength = 6;
  constexpr double kKeptByAttempt = 0.94;
  const int late = std::max(attempt + 1 - kAttemptsAtFullLength, 0);
  for (const auto& [name, wish] : recipe.lengths) {
    if (recipe.declared && op.sizes[*recipe.declared].contains(name)) {
      sizes_[name] = {wish};
      continue;
    }
    const double share = std::pow(kKeptByAttempt, late);
    const int64_t length = SizeRange::Of(op, name).Nearest(
        static_cast<int64_t>(std::ceil(static_cast<double>(wish) * share)));
    Dims& sizes = sizes_[name] = {length};
    if (name != kEllipsis) continue;
    if (length % 2 == 0 && random.OneIn(2)) sizes = {2, length / 2};
    if (length == 1 && random.OneIn(2)) sizes = {};
    for (int64_t more = late > 0 ? random.Below(3) : 0; more > 0; --more) sizes.insert(0, 1);
  }
}

void Geometry::Deal(const spec::Op& op, const Recipe& recipe, int attempt, Random& random) {
  const std::vector<std::string> variables = ShapeVariables(op);
  const auto count = std::ssize(variables);
  if (count == 0) return;

  // The first attempts keep the sizes, and every third, since it is more often a scalar that was
  // refused.
  const int stray = attempt % 3 == 2 ? 0 : attempt / 4;
  const auto required_or = [&](int64_t size) {
    const Number named = random.OneIn(3) ? DrawRequired(op, random).value_or(-1) : -1;
    return named >= 0 && named <= 4096 && (size <= 4096 || stray > 16) ? static_cast<int64_t>(named)
                                                                       : size;
  };
  const auto nudge = [&](int64_t size) {
    if (stray == 0) return size;
    // Half of the time it is not rounded, since a size may have to be odd.
    const int64_t multiple =
        random.OneIn(2) ? 1 : int64_t{1} << random.Below(std::min(stray + 1, 8));
    const int64_t near = size / (stray > 16 ? stray : 1) + random.Below(stray);
    // With many dimensions, rounding each up would overflow their product.
    return recipe.shape.size() > 4 ? random.Between(1, size + 1)
                                   : required_or((near + multiple - 1) / multiple * multiple);
  };
  const auto rank = std::ssize(recipe.shape);
  for (int64_t d = 0; d < rank; ++d) {
    // Dimensions beyond one for each variable go to the last, or to the first if that is `...`.
    const int64_t spare = std::max<int64_t>(0, rank - count);
    const int64_t back = variables[0] == kEllipsis ? std::min(rank - 1 - d, count - 1)
                                                   : std::max<int64_t>(0, rank - 1 - d - spare);
    sizes_[variables[(recipe.variable + count - back) % count]].push_back(nudge(recipe.shape[d]));
  }
  const int64_t most = Product(recipe.shape) > 70000 ? 1 : Product(recipe.shape) > 4100 ? 2 : 5;
  // Of many small sizes only a few are above 1, or else their product would be the large one.
  const int64_t spared = Product(recipe.shape) > Recipe::kCostly ? 2 : 4;
  const int64_t others = count - std::ssize(sizes_);
  for (const std::string& name : variables) {
    const bool scalar = name == kEllipsis && (count == 1 || random.OneIn(4)) && stray == 0;
    if (!sizes_.contains(name)) {
      const bool is_one = others > spared && random.Below(others) >= spared;
      sizes_[name] = scalar ? Dims() : Dims{nudge(is_one ? 1 : random.Between(1, most))};
    }
    if (name == kEllipsis && stray > 8 && random.OneIn(2)) {  // The rank may be what was refused.
      sizes_[name] = {std::min(Product(sizes_[name]), kMostPlanned)};
      for (int64_t i = random.Below(4); i > 0; --i) {
        sizes_[name].push_back(required_or(random.Between(1, 3)));
      }
    }
    FitDomain(op, name, sizes_[name]);
  }
}

void Geometry::FitDomain(const spec::Op& op, const std::string& name, Dims& sizes) {
  Fold(SizeRange::Of(op, name), sizes);
  for (const spec::Argument& argument : op.arguments) {
    const std::string key = argument.name + ".numel";
    if (!op.domain.contains(key)) continue;
    const bool only = argument.shape && argument.shape->size() == 1;
    const bool common =
        !argument.shape || (only && argument.shape->front().kind == Extent::Kind::kEllipsis);
    if (common ? name == kEllipsis : only && argument.shape->front().source.text == name) {
      Fold(SizeRange::Of(op, key), sizes);
    }
  }
}

std::map<std::string, int64_t> Geometry::symbols() const {
  std::map<std::string, int64_t> symbols;
  for (const auto& [name, sizes] : sizes_) {
    if (name != kEllipsis) symbols[name] = Product(sizes);
  }
  return symbols;
}

void Geometry::Follow(const std::map<std::string, int64_t>& symbols) {
  for (auto& [name, sizes] : sizes_) {
    if (name != kEllipsis && symbols.at(name) != Product(sizes)) sizes = {symbols.at(name)};
  }
}

Dims Geometry::Common() const {
  const auto found = sizes_.find(kEllipsis);
  return found == sizes_.end() ? Dims() : found->second;
}

std::optional<Dims> Geometry::Resolve(const spec::Shape& shape, const Sample& sample,
                                      bool flat) const {
  std::map<std::string, Dims> variables = sizes_;
  for (auto& [name, sizes] : variables) {
    if (flat && name != kEllipsis) sizes = {Product(sizes)};
  }
  const Dims sizes = ResolveShape(shape, variables, sample);
  const bool valid = std::ranges::all_of(sizes, [](int64_t size) { return size >= 0; });
  return valid ? std::optional(sizes) : std::nullopt;
}

SizeRange SizeRange::Of(const spec::Op& op, const std::string& name) {
  const auto found = op.domain.find(name);
  if (found == op.domain.end()) return {};
  const auto within = [](double end) { return std::clamp<double>(end, 0, kNoEnd); };
  return {static_cast<int64_t>(std::ceil(within(found->second.low))),
          static_cast<int64_t>(std::floor(within(found->second.high)))};
}

void MoveLastTo(int64_t dim, Dims& sizes) {
  std::rotate(sizes.begin() + (dim < 0 ? dim + std::ssize(sizes) : dim), sizes.end() - 1,
              sizes.end());
}

}  // namespace thaw::check
