// The parts of a front that give it the declared shapes and dtypes, from others that it accepts.
// The code is over dispatch/leniency.h. It defines each argument's own name as the kernel gets it.

#ifndef THAW_CODEGEN_FRONT_LENIENCY_H_
#define THAW_CODEGEN_FRONT_LENIENCY_H_

#include <string>

#include "thaw/spec/model.h"

namespace thaw::codegen {

// What the front calls an argument: as a parameter, and once it has its dtype.
std::string ParameterName(const spec::Argument& argument, const spec::Op& op);
std::string GivenName(const spec::Argument& argument, const spec::Op& op);

// These come before and after the dtypes and devices are checked.
std::string Conversions(const spec::Op& op);
std::string Views(const spec::Op& op);

// Whether the argument is fitted to its shape once the others have been matched, and the code for
// all such.
bool IsFittedLate(const spec::Argument& argument);
std::string LateFits(const spec::Op& op);

// Whether a result may have other sizes than are declared. If so, a LooseResult of this name has
// them.
bool IsLoose(const spec::Result& result, const spec::Op& op);
std::string LooseName(const spec::Result& result);
std::string DeclareLoose(const spec::Result& result, const spec::Op& op,
                         const std::string& declared);

}  // namespace thaw::codegen

#endif  // THAW_CODEGEN_FRONT_LENIENCY_H_
