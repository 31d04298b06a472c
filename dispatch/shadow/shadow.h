#ifndef THAW_DISPATCH_SHADOW_SHADOW_H_
#define THAW_DISPATCH_SHADOW_SHADOW_H_

#include "thaw/dispatch/select.h"

namespace thaw::internal {

// Runs legacy on the call's own arguments, then native on copies, and reports a mismatch. The
// caller sees just what legacy does and throws.
void RunShadowed(const ErasedCall& call, const TableRow& row, std::string_view side);

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_SHADOW_SHADOW_H_
