#ifndef THAW_CHECK_JUDGE_VARIANT_H_
#define THAW_CHECK_JUDGE_VARIANT_H_

#include <optional>
#include <string>
#include <vector>

#include "thaw/check/judge/rivalry.h"

namespace thaw::check {

// What a lineup's output would be for other values of the inputs. A Position means the same in
// both.
class Variant {
 public:
  // Legacy is run only `with_legacy`, or beside a reference that is a call.
  Variant(const Lineup& lineup, Sample sample, const VisitNeighbour& visit, bool with_legacy);

  Oracle* oracle() const { return truth_.oracle.get(); }  // Null if there are no true values.

  // Nothing if it was not run, or failed.
  std::optional<Element> Legacy(Position at) const;

  // How `got` stands to the true value under `contract`, which must be `auto` and always the same.
  contract::Standing Judge(Element got, const spec::Contract& contract, Position at);

 private:
  const Ledger& ledger_;
  Sample sample_;
  Neighbour neighbour_;
  Truth truth_;
  std::optional<Terms> terms_;
};

// The axes of the inputs that an output lacks, if its reference may add up terms along them and can
// be given zeros there.
std::vector<Axis> SummedAxes(const Sample& sample, size_t output);

}  // namespace thaw::check

#endif  // THAW_CHECK_JUDGE_VARIANT_H_
