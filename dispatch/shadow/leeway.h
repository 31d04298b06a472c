// How far native may be from legacy, and what a random op may draw.

#ifndef THAW_DISPATCH_SHADOW_LEEWAY_H_
#define THAW_DISPATCH_SHADOW_LEEWAY_H_

#include <optional>

#include "thaw/dispatch/shadow/cheap_bound.h"
#include "thaw/dispatch/shadow/evaluator.h"
#include "thaw/dispatch/shadow/sieve.h"

namespace thaw::internal::shadow {

// What a pair of results shows.
struct Ruling {
  enum class Kind : uint8_t {
    kAgree,
    kUndecided,  // They are apart, and the contracts do not say how far apart they may be.
    kDiffer,
  };

  Kind kind;
  Number allowed = 0;  // How far apart they may be, if they differ and that is known.
};

// Each side is within its bound of a true value that shadow does not know, so the two may be the
// sum of their bounds apart.
class Leeway {
 public:
  Leeway(const Bound& legacy, const Bound& native) : bounds_{&legacy, &native} {}

  // A test that only pairs which agree pass. It evaluates no term that varies.
  Sieve MakeSieve(TermEvaluator& evaluator) const;

  Ruling Rule(Point legacy, Point native, TermEvaluator& evaluator, int64_t element) const;

  bool is_exact() const { return count(Bound::Kind::kExact) == 2; }
  bool is_auto() const { return count(Bound::Kind::kAuto) > 0; }
  // Until then, `auto` allows only the rounding of the result.
  void Assume(const CheapBound& cheap) { cheap_ = cheap; }

 private:
  int count(Bound::Kind kind) const;
  bool has_signed_zeros() const;

  const Bound* bounds_[2];
  CheapBound cheap_;
};

// The values that `law` can give, rounded outwards to the dtype. Nothing if that is not known:
// its parameters are outside the family's, or vary, or it wraps around.
std::optional<WithinRange> SupportOf(const Law& law, TermEvaluator& evaluator);

}  // namespace thaw::internal::shadow

#endif  // THAW_DISPATCH_SHADOW_LEEWAY_H_
