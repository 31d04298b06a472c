#include <algorithm>
#include <cmath>
#include <utility>

#include "thaw/check/cases/domain.h"
#include "thaw/check/cases/plans.h"
#include "thaw/core/text.h"

namespace thaw::check {

Lengths DeclaredLengths(const spec::Op& op, size_t entry) {
  // The others together multiply the work by about this much. It is several rows of a tile.
  constexpr double kUnnamedProduct = 16;
  const std::map<std::string, int64_t>& named = op.sizes[entry];
  const std::vector<std::string> variables = ShapeVariables(op);
  const auto unnamed = std::ranges::count_if(
      variables, [&](const std::string& name) { return !named.contains(name); });
  const int64_t each = std::lround(std::pow(kUnnamedProduct, 1.0 / std::max<int64_t>(unnamed, 1)));
  Lengths lengths;
  for (const std::string& name : variables) {
    lengths[name] = named.contains(name) ? named.at(name)
                    : name == kEllipsis  ? 1
                                         : SizeRange::Of(op, name).Nearest(each);
  }
  return lengths;
}

std::string DescribeEntry(const spec::Op& op, size_t entry) {
  std::vector<std::string> sizes;
  for (const auto& [name, size] : op.sizes[entry])
    sizes.push_back(internal::Concat({name, ": ", size}));
  return "{" + internal::Join(sizes) + "}";
}

void PlanDeclaredSizes(const Sampler& sampler, std::vector<Recipe>& plan) {
  const spec::Op& op = sampler.op();
  const auto first = std::ranges::find(op.arguments, spec::Type::kTensor, &spec::Argument::type);
  for (size_t entry = 0; entry < op.sizes.size(); ++entry) {
    Recipe recipe = {
        .fill = Fill::kModerate, .lengths = DeclaredLengths(op, entry), .declared = entry};
    for (const auto& [name, size] : op.sizes[entry]) {
      if (const spec::Argument* argument = op.FindArgument(name)) {
        recipe.pinned[static_cast<int>(argument - op.arguments.data())] = size;
      }
    }
    const Sampler::Sketch sketch = sampler.MakeSketch(recipe, std::ssize(plan));
    if (!sketch.sample) {
      spec::FailAt(op.schema.at, {"no case can have the sizes ", DescribeEntry(op, entry), ": ",
                                  MainReasons(sketch.refusals)});
    }
    plan.push_back(recipe);
    if (first == op.arguments.end()) continue;
    // The second leaves a tail where it may, and shows a lost term under a loose contract.
    for (auto& [name, length] : recipe.lengths) length += op.sizes[entry].contains(name) ? 0 : 1;
    recipe.fill = Fill::kSpikes;
    recipe.focus = static_cast<int>(first - op.arguments.begin());
    plan.push_back(std::move(recipe));
  }
}

}  // namespace thaw::check
