#ifndef THAW_CHECK_ORACLE_MEASURED_ALLOWANCE_H_
#define THAW_CHECK_ORACLE_MEASURED_ALLOWANCE_H_

#include <memory>

#include "thaw/check/oracle/allowance.h"

namespace thaw::check {

// For a reference that is a call. A careful kernel gives the true result of inputs that are each
// moved by a rounding for every term, so this measures how far such moves take the call's results.
std::unique_ptr<Allowance> MakeMeasuredAllowance(Formulas& formulas, Oracle* oracle,
                                                 const spec::Contract& contract);

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_MEASURED_ALLOWANCE_H_
