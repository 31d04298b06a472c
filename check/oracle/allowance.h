// What `auto` allows each element of one output of one sample, before it is rounded to its dtype.

#ifndef THAW_CHECK_ORACLE_ALLOWANCE_H_
#define THAW_CHECK_ORACLE_ALLOWANCE_H_

#include <memory>

#include "thaw/check/oracle/oracle.h"
#include "thaw/check/oracle/perils.h"

namespace thaw::check {

class Allowance {
 public:
  // It is derived from a formula, or else measured on a reference that is a call, of which `oracle`
  // may be null. Both must outlive it.
  static std::unique_ptr<Allowance> Make(Formulas& formulas, Oracle* oracle,
                                         const spec::Contract& contract);
  virtual ~Allowance() = default;

  // It is infinite where a careful kernel may have no digit right.
  virtual Number At(Position at) = 0;

  // The same for a run, but negative wherever that is not quickly known.
  virtual void Over(const Run& run, Number* to) = 0;

  // As At, if values on the way may also underflow.
  virtual Number WithUnderflowAt(Position at) = 0;

  virtual bool IsIn(Peril peril, Position at) = 0;

  // Whether the formula might lose more than the problem itself makes any kernel lose.
  virtual bool may_be_unstable() const = 0;

  // Whether it is a transform of values that are not all finite, or whose sum may overflow. Which
  // results that reaches, and as what, is up to the algorithm.
  virtual bool is_flooded() const { return false; }

  // Whether exponentials weigh values whose plain sum may overflow. A kernel shifts the weights as
  // it likes, so that any of them may be 1.
  virtual bool weighs_huge_values() const { return false; }
};

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_ALLOWANCE_H_
