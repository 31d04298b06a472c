// Reading what a binding says of its kernel's memory. The binding's code must have been read.

#ifndef THAW_SPEC_READ_MEMORY_H_
#define THAW_SPEC_READ_MEMORY_H_

#include <string>
#include <string_view>

#include "thaw/spec/model.h"
#include "thaw/spec/yaml.h"

namespace thaw::spec {

// Sets Binding::by_element from the uses of `.value`.
void FindElements(const Op& op, Binding& binding);

// Sets Binding::variables.
void FindVariables(const Op& op, Binding& binding);

// packed, layout, clobbers.
void ReadMemory(const Fields& fields, const Op& op, Binding& binding);

// `size` is a number of bytes, or an array such as `int[N]`.
Workspace ReadWorkspace(const std::string& name, const Text& size, const Op& op);

// Throws unless the binding can give `name` to something new. `what` is "a workspace", for example.
void CheckFreeName(const Text& name, std::string_view what, const Op& op, const Binding& binding);

// Whether a kernel wants a result laid out otherwise than a new tensor is. A caller can then avoid
// a copy only by passing the result's memory.
bool ArrangesResults(const Op& op);

}  // namespace thaw::spec

#endif  // THAW_SPEC_READ_MEMORY_H_
