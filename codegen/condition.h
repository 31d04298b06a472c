// A call under `ensures`, put in the terms of an adapter.

#ifndef THAW_CODEGEN_CONDITION_H_
#define THAW_CODEGEN_CONDITION_H_

#include <string_view>

#include "thaw/spec/model.h"

namespace thaw::codegen {

// The last parameter of an adapter in the role "ensures", which sets it to false where `ok` fails.
inline constexpr std::string_view kHolds = "thaw_holds";

// An op that writes nothing, and takes each output of `op` in that row as a further argument. The
// sizes that a kernel decides are further symbols.
spec::Op AsConditionSeesIt(const spec::Op& op, Dtype row);

// The binding with `after(x)` spelt as that op names it, and with an `ok`: its own, or else that
// the call returns true.
spec::Binding AsCondition(spec::Binding binding, const spec::Op& op);

}  // namespace thaw::codegen

#endif  // THAW_CODEGEN_CONDITION_H_
