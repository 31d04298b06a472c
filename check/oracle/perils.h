// How near the values on the way to a result come to the ends of their range.

#ifndef THAW_CHECK_ORACLE_PERILS_H_
#define THAW_CHECK_ORACLE_PERILS_H_

#include <cstdint>
#include <vector>

#include "thaw/check/oracle/derivation.h"
#include "thaw/check/oracle/precision.h"

namespace thaw::check {

enum class Peril : uint8_t {
  kOverflow,  // The formula overflows as it is written.
  kOrder,     // A sum overflows in some orders, and not in others.
  kExtreme,   // Some value is so large or so small that its square leaves the range.
};

// A node that is above 1 where the formulas `parts` are in that peril.
Program::Id DerivePeril(Peril peril, Derivation& nodes, const std::vector<Program::Id>& parts,
                        const Precision& precision);

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_PERILS_H_
