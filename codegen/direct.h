// Direct adapters: those that a C function under `export` calls with its caller's own pointers. One
// is the same binding as the usual adapter, with no tensor behind its names.

#ifndef THAW_CODEGEN_DIRECT_H_
#define THAW_CODEGEN_DIRECT_H_

#include <string>
#include <vector>

#include "thaw/codegen/signature.h"
#include "thaw/spec/model.h"

namespace thaw::codegen {

// The entries of the shape that a tensor has in a call of `function`. Null stands for `numel`.
std::vector<const spec::Extent*> ExportedShape(const spec::Op& op, const spec::Export& function,
                                               const std::string& tensor);

// "adapt::Raw<float, 2>".
std::string RawType(const spec::Op& op, const spec::Export& function, const std::string& tensor);

// Whether the binding takes dense row-major arrays as they are.
bool CanBeDirect(const spec::Op& op, const spec::Export& function, const spec::Row& row,
                 const spec::Binding& binding);

std::string DirectName(const spec::Export& function, const spec::Implementation& side);

// As AdapterParameters, but that a size which the kernel decides is written back.
std::vector<CppParameter> DirectParameters(const spec::Op& op, const spec::Export& function);

// That side's, for each of the row's C functions.
std::string EmitDirectAdapters(const spec::FileDecl& file, const spec::Op& op, const spec::Row& row,
                               const spec::Implementation& side);

}  // namespace thaw::codegen

#endif  // THAW_CODEGEN_DIRECT_H_
