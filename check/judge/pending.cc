// Stands in until the oracle defines these.
#include "thaw/check/oracle/condition.h"
#include "thaw/check/oracle/work.h"

namespace thaw::check {
[[gnu::weak]] Work WorkOfOutput(const Sample&, size_t, const std::vector<const spec::Expr*>&) {
  return {};
}
[[gnu::weak]] Work WorkOfCondition(const Sample&, const spec::Expr&) { return {}; }
[[gnu::weak]] Decision Decide(const Sample&, const spec::Expr&, const std::vector<TensorBase>&,
                              double) {
  return {Decision::Answer::kUndecided};
}
}  // namespace thaw::check
