#ifndef THAW_CHECK_JUDGE_SCREEN_H_
#define THAW_CHECK_JUDGE_SCREEN_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "thaw/check/judge/lineup.h"

namespace thaw::check {

// A quick look at a run of results, which clears nearly all of them. It never condemns one: Terms
// judges whatever is in doubt.
class Screen {
 public:
  struct Doubt {
    int64_t place;  // In the run.
    double error;   // At most this, in ULP.
  };

  // The largest of some figure.
  struct Most {
    double figure = 0;
    int64_t place = 0;
  };

  static std::unique_ptr<Screen> Make(Formulas& formulas);
  static std::unique_ptr<Screen> MakeComplex(Formulas& formulas);  // Make calls it if need be.
  virtual ~Screen() = default;

  // Holds an entrant's values in the run to a standard. The next two speak of the last such.
  virtual void Aim(const Run& run, Entrant& entrant, Oracle& standard) = 0;

  // The elements that may break the contract, or have an error above `record`.
  virtual const std::vector<Doubt>& Sift(double record) = 0;

  // The largest share of the tolerance, up to `most`, that an element uses. Under `auto`, each of
  // so many `sides` has one, and the rounding of its result is not counted.
  virtual Most ToleranceUsed(double most, int sides) const = 0;

  // The largest contract::UlpDistance between the sides, or if native's contract has a scale, the
  // largest in its ULP.
  virtual Most Distance(const Run& run, const Pairing& pairing) = 0;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_SCREEN_H_
