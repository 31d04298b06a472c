// The shapes of one sample's tensors.

#ifndef THAW_CHECK_CASES_GEOMETRY_H_
#define THAW_CHECK_CASES_GEOMETRY_H_

#include <algorithm>
#include <map>
#include <optional>
#include <string>

#include "thaw/check/cases/recipes.h"
#include "thaw/check/oracle/sample.h"
#include "thaw/check/run/random.h"
#include "thaw/spec/model.h"

namespace thaw::check {

// No drawn tensor has more elements, unless it is there to reach the end of a domain.
inline constexpr int64_t kMostPlanned = int64_t{1} << 22;

class Geometry {
 public:
  // Each `attempt` strays further from the recipe, in search of sizes that the op accepts.
  Geometry(const spec::Op& op, const Recipe& recipe, int attempt, Random& random);

  const std::map<std::string, Dims>& sizes() const { return sizes_; }
  std::map<std::string, int64_t> symbols() const;

  // Takes over those of the sizes that differ from its own.
  void Follow(const std::map<std::string, int64_t>& symbols);

  // The dimensions that `...` stands for.
  Dims Common() const;

  // A declared shape, whose expressions may use the inputs of `sample`; nothing if an extent is
  // negative. With `flat`, a product has one dimension.
  std::optional<Dims> Resolve(const spec::Shape& shape, const Sample& sample, bool flat) const;

 private:
  void Deal(const spec::Op& op, const Recipe& recipe, int attempt, Random& random);
  void Grant(const spec::Op& op, const Recipe& recipe, int attempt, Random& random);
  static void FitDomain(const spec::Op& op, const std::string& name, Dims& sizes);

  std::map<std::string, Dims> sizes_;  // Of each variable.
};

// The sizes that a symbol's domain allows, leaving its computed ends aside.
struct SizeRange {
  static constexpr int64_t kNoEnd = int64_t{1} << 40;

  static SizeRange Of(const spec::Op& op, const std::string& name);

  bool is_bounded() const { return high < kNoEnd; }
  int64_t Nearest(int64_t size) const { return std::min(std::max(size, low), high); }

  int64_t low = 0;
  int64_t high = kNoEnd;
};

// Moves the last of the sizes to the place `dim`, which may count from the end.
void MoveLastTo(int64_t dim, Dims& sizes);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_GEOMETRY_H_
