// True values, with bounds. Only this folder knows what kinds of reference there are.

#ifndef THAW_CHECK_ORACLE_ORACLE_H_
#define THAW_CHECK_ORACLE_ORACLE_H_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "thaw/check/oracle/formulas.h"

namespace thaw::check {

// How far an oracle's word on one element goes.
enum class Reliability : uint8_t {
  kSound,
  kShaky,   // Something went wrong in working out the sample, and this element may share in it.
  kBroken,  // What it gives here is its own failure, and not the op's value.
};

// The true values of one output of one sample. Any number of sides can be held to one.
class Oracle {
 public:
  virtual ~Oracle() = default;

  // The bounds close in as `tier` rises, from 0 to Formulas::tiers().
  virtual Bounds At(Position at, int tier) = 0;

  // Bounds that cost far less than those of tier 0; unknown if there are none.
  virtual Bounds Glance(Position /*at*/) { return Bounds::Unknown(); }

  // The quickest bounds on each element of a run.
  virtual void Over(const Run& run, Ball<double>* to) = 0;
  virtual void Over(const Run& run, Ball<long double>* to) = 0;

  // The value, with enough digits to show; NaN if it is not known.
  virtual Number Approximate(Position at) = 0;

  virtual Reliability ReliabilityAt(Position /*at*/) { return Reliability::kSound; }

  // Only of a reference that is a call: the whole output if each real input is moved by up to that
  // share of itself. In turn 0 all move up by that much, and in the others at random. It is
  // undefined if the call then fails.
  virtual TensorBase WithInputsMoved(double /*share*/, int /*turn*/) { return {}; }

  // Of a complex output, the functions above give the real part, and this has the other. It is null
  // for a real one.
  virtual Oracle* imaginary() { return nullptr; }

  // Approximate, of both parts.
  internal::Point ValueAt(Position at) {
    return imaginary() == nullptr ? Approximate(at)
                                  : internal::Point(Approximate(at), imaginary()->Approximate(at));
  }
};

// What an op's reference says of one sample.
struct Consultation {
  // Makes the oracle of the output that the formulas are for. Null if there are no true values.
  std::function<std::unique_ptr<Oracle>(Formulas&)> oracle = nullptr;
  double seconds = 0;       // That the user's code took.
  std::string remark = {};  // Why a reference gave nothing.
  // Of a reference that is a call and draws at random: an output of that many calls, end to end,
  // rounded to its dtype.
  std::function<TensorBase(size_t output, int calls)> draw = nullptr;
  // What a reference that is a call gave, which shows the sizes that it has decided.
  std::vector<TensorBase> outputs = {};
};

// All that is known of one output of one sample before any side has been looked at.
struct Truth {
  Truth(const Sample& sample, size_t output, const std::vector<const spec::Expr*>& clauses,
        const Consultation& reference, SharedFormulas* shared = nullptr)
      : formulas(sample, output, clauses, shared),
        oracle(reference.oracle ? reference.oracle(formulas) : nullptr) {}

  Formulas formulas;
  std::unique_ptr<Oracle> oracle;  // May be null.
};

// What one call of a reference gave.
struct Returned {
  std::vector<TensorBase> outputs;  // In the order of Op::outputs().
  int raised = 0;                   // The floating-point exceptions, such as FE_INVALID.
  double seconds = 0;
};

// Calls a reference that is the user's code, on a sample that it must not change. Throws if the
// call fails.
using Invoke = std::function<Returned(const Sample&)>;

Consultation Consult(const Sample& sample, const Invoke& invoke);

// Whether the reference has a value for each element of any valid sample, however large.
bool AnswersEveryCase(const spec::Op& op);

// Whether a reference, a contract or a divergence is in index notation.
bool HasIndices(const spec::Op& op);

// What the output is drawn from; null if the reference does not say.
const spec::Expr* DistributionOf(const spec::Op& op, size_t output);

// Whether the output is held to a distribution, be it the reference's or legacy's.
bool IsDrawn(const spec::Op& op, const spec::Row& row, size_t output);

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_ORACLE_H_
