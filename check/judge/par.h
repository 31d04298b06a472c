// The contract like_legacy: on each case, native may err by a few times as much as legacy does.
// docs/contracts.md gives the rule.
//
// In a small case legacy may be right by luck, and any kernel may be off by what a rounding of the
// inputs would do. So before native is blamed, both are looked for on nearby inputs.

#ifndef THAW_CHECK_JUDGE_PAR_H_
#define THAW_CHECK_JUDGE_PAR_H_

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "thaw/check/oracle/allowance.h"

namespace thaw::check {

class Lineup;
struct Entrant;
struct Neighbour;

// One allowance for all the elements of an output. It allows anything until it is measured.
class Par final : public Allowance {
 public:
  using Visit = std::function<Neighbour(const Sample&)>;

  // It goes on to further neighbours only for as long as some result of native is beyond it.
  void Measure(Lineup& lineup, const Visit& visit);

  // Whether the lineup's element in hand, which is beyond the allowance, is no fault.
  bool Excuses(Lineup& lineup, const Entrant& entrant, const Visit& visit);

  std::string Describe() const;

  Number At(Position /*at*/) override { return allowed_; }
  void Over(const Run& run, Number* to) override { std::fill_n(to, run.count, allowed_); }
  Number WithUnderflowAt(Position /*at*/) override { return allowed_; }
  bool IsIn(Peril /*peril*/, Position /*at*/) override { return false; }
  bool may_be_unstable() const override { return false; }

 private:
  // Whether the result is what it would be without the inputs that are NaN or infinite.
  bool IgnoresWhatIsMasked(Lineup& lineup, const Entrant& entrant, const Visit& visit);

  Number allowed_ = internal::kInfinity;
  double legacy_error_ = 0;
  std::optional<std::vector<TensorBase>> unmasked_;
};

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_PAR_H_
