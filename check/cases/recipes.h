// The plan of a row: which shapes are tried, and with what kind of values.

#ifndef THAW_CHECK_CASES_RECIPES_H_
#define THAW_CHECK_CASES_RECIPES_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "thaw/check/cases/patterns.h"
#include "thaw/check/cases/typical.h"
#include "thaw/check/cases/values.h"
#include "thaw/check/oracle/sample.h"
#include "thaw/core/dims.h"
#include "thaw/spec/model.h"

namespace thaw::check {

// All that decides a sample's shapes.
struct Outline {
  std::map<std::string, Dims> sizes;  // Of each of ShapeVariables.
  std::vector<Value> scalars;         // By argument; None for a tensor.
};

// The size of each of ShapeVariables. That of kEllipsis is the product of its dimensions.
using Lengths = std::map<std::string, int64_t>;

// An end of an entry of `domain`, which depends on the sample.
struct ComputedEnd {
  std::string key;
  bool is_high;
};

// A wish for a sample, which the declaration's shapes, domain and requirements may bend.
struct Recipe {
  static constexpr int64_t kCostly = 1000;  // Elements.
  static constexpr int kCountedFlags = 3;   // How many of an op's flags `variant` counts through.
  // These put a distribution's parameter in the middle of its range, where draws vary.
  static constexpr std::array kMiddleVariants = {5, 11, 17};

  // A costly sample is not wasted on a scalar that makes every result NaN.
  bool is_plain() const {
    return focus >= 0 || !pinned.empty() || Product(shape) > kCostly || !lengths.empty() ||
           (fill && IsPattern(*fill));
  }

  // The inputs' common shape. With shape symbols, its dimensions are dealt out to them in turn,
  // ending at `variable`, and the other symbols are small.
  Dims shape = {};
  int variable = 0;                         // An index into ShapeVariables.
  std::optional<Fill> fill = std::nullopt;  // Without one, each tensor picks its own.
  int focus = -1;                           // If it is an argument, the others get ordinary values.
  std::optional<uint64_t> reduced = std::nullopt;  // Bit d is set to reduce dimension d.
  // Counts through the flags, a distribution's parameters, or the special values of a scalar that
  // is in focus. If negative, those are random.
  int variant = -1;
  int64_t draws = 0;     // For a random op.
  int64_t place = -1;    // For WriteChosen, the first of kEveryValue, or a pattern's variant.
  bool related = false;  // Whether the other tensors take after the one in focus.
  Lengths lengths = {};  // In place of `shape`, for every variable.

  // These are not wishes: a sample has them, or there is none. A tensor that is pinned has that
  // value throughout.
  std::map<int, internal::Number> pinned = {};    // By argument.
  std::optional<Outline> outline = std::nullopt;  // In place of `shape`.
  bool brief = false;                             // As Sample::brief.
  bool at_end = false;  // Of a domain, for which its tensors may have up to kMostElements.
  std::optional<ComputedEnd> end = std::nullopt;
  std::optional<size_t> declared = std::nullopt;  // Which entry of the op's `sizes` it has.
  std::map<int, bool> present = {};               // By argument, for a `Tensor?`.
  std::map<int, int64_t> list_lengths = {};       // By argument.
  bool fills_scalars = false;  // Whether `fill` is for the scalars, as there is no tensor.
  // For floats, in place of `fill`. With a `focus`, the other tensors are as usual.
  std::optional<Likeness> likeness = std::nullopt;
};

// What an op's shapes depend on: its symbols, and kEllipsis if it has any use.
std::vector<std::string> ShapeVariables(const spec::Op& op);

// The variable that sets the length of a tensor's rows, as an index into ShapeVariables.
int InnermostVariable(const spec::Op& op, const spec::Argument& argument);

// Likewise for the rows along one entry of a shape. For a computed size it is the first that it
// reads.
int VariableOf(const spec::Op& op, const spec::Extent& extent);

// Whether a result may depend on many elements, so that one special value hides the others.
bool MayReduce(const spec::Op& op);

// Small samples come first, so that the first finding is easy to read. `values` has an entry for
// each tensor argument.
std::vector<Recipe> PlanRecipes(const spec::Op& op, const spec::Row& row,
                                const std::vector<std::optional<Values>>& values);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_RECIPES_H_
