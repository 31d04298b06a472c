#ifndef THAW_CHECK_CASES_FIT_H_
#define THAW_CHECK_CASES_FIT_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "thaw/check/oracle/sample.h"
#include "thaw/check/run/random.h"
#include "thaw/spec/model.h"

namespace thaw::check {

// Moves shape symbols and int arguments to the nearest values that an op accepts. Chance seldom
// meets `N % 32 == 0 && K <= N` at large sizes, let alone the several conditions of a convolution.
//
// It knows the requirements, computed sizes and computed ends that read no tensor, and so takes a
// sample that has none yet. Whether the op accepts the result is still for Bind to say.
class Fitter {
 public:
  struct Wish {
    std::set<std::string> fixed = {};  // These stay as they are,
    std::string chief = {};            // and this one if the others can make way.
    int64_t least_size = 0;            // Of a computed dimension.
  };

  explicit Fitter(const spec::Op& op);

  // Leaves the sample as near as it got, if no values meet every condition.
  void Fit(Sample& sample, const Wish& wish, Random& random) const;

 private:
  class Search;

  struct Condition {
    enum class Kind : uint8_t { kHolds, kIsSize, kIsBelow, kIsAbove };

    Kind kind;
    const spec::Expr* expr;
    std::string bounded;             // What an end is below or above.
    std::vector<std::string> names;  // The symbols and int arguments that it reads.
  };

  void Add(Condition::Kind kind, const spec::Expr& expr, const std::string& bounded = {});

  const spec::Op* op_;
  std::vector<Condition> conditions_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_FIT_H_
