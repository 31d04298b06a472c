// A bound on the error of any careful kernel, derived from its formula as another formula, which
// the oracle then evaluates like any other. docs/auto.md gives the rules.

#ifndef THAW_CHECK_ORACLE_RUNNING_ERROR_H_
#define THAW_CHECK_ORACLE_RUNNING_ERROR_H_

#include <map>
#include <memory>
#include <set>

#include "thaw/check/oracle/linearity.h"

namespace thaw::check {

class RunningError {
 public:
  using Id = Derivation::Id;

  // With `underflows`, a result below the least normal number may be lost.
  RunningError(Derivation& nodes, Linearity& linearity, const Precision& precision, bool underflows)
      : nodes_(nodes), linearity_(linearity), precision_(precision), underflows_(underflows) {}

  // How far the node's value may be off, or kNone. It is 0 for a value that is not finite.
  Id Bound(Id id);

  // The sum of the magnitudes of all that is added up to make the node; kNone if it is no sum.
  Id MagnitudeOfTerms(Id id);

  // Whether a kernel has the value without rounding, so that it compares as the formula does.
  bool IsGiven(Id id);

 private:
  static constexpr Id kNone = Derivation::kNone;

  // At most relative * |value| + absolute. Most products need only the first, which costs nothing.
  struct Error {
    Number relative = 0;
    Id absolute = kNone;
  };

  // A value as the terms that it is the sum of, however the additions are nested and ordered.
  struct Terms {
    Id count;
    Id magnitude;
    Error error;    // Of the terms themselves, and relative to `magnitude`.
    int known = 1;  // Their number, or 0 if a fold makes them.
  };

  // running_error.cc has the arithmetic and the sums.
  Error Of(Id id);
  Error Derive(Id id);
  Id Whole(Id id, const Error& error);
  Error OfProduct(Id id);
  Error AsOperand(Id factor, Id other);
  Error OfQuotient(Id id);
  Error OfSum(Id id);
  bool IsFolded(Id id);
  Terms TermsOf(Id id);
  Terms DeriveTerms(Id id);
  Error OfChoice(Id id);
  Error OfExtreme(Id id, bool greatest);
  Error OfFold(Id id, spec::Operation operation);
  Error OfCell(Id id);
  Id Noisy(Id id, int cycle);
  Id AsIfNormal(Id element, const TensorBase& tensor);
  Id Lost(Id id);

  // running_error_functions.cc has the rest.
  Error OfFunction(Id id);
  Error OfPower(Id id);
  Error OfTest(Id id);
  Id Spread(Id id);
  Id NearOne(Id sum);

  // What the copy of one recurrence needs, in which each step adds its own error as noise.
  struct Recurrence {
    std::unique_ptr<RunningError> step;
    std::map<Id, Id> nodes;
    Derivation::Copies tables;
  };

  Derivation& nodes_;
  Linearity& linearity_;
  const Precision& precision_;
  bool underflows_;
  std::set<int> given_cycles_;  // Whose cells count as exact, since this bounds one step.
  std::map<Id, Error> errors_;
  std::map<Id, Terms> terms_;
  std::map<int, Recurrence> recurrences_;  // By cycle.
  Derivation::Copies error_tables_;
  Derivation::Copies count_tables_;
  Derivation::Copies magnitude_tables_;
  Derivation::Copies term_error_tables_;
};

// These are in units of Precision::Format::unit, of which a ULP is at most 2.
inline constexpr Number kInputUnits = 4;     // That each input may be moved by.
inline constexpr Number kFunctionUnits = 8;  // CUDA's tanf and erfcf need them all.
inline constexpr Number kQuotientUnits = 6;  // An approximate reciprocal, and a product.

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_RUNNING_ERROR_H_
