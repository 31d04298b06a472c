// An adapter declares the names that its binding may use, and then is the binding.

#ifndef THAW_CODEGEN_ADAPTER_H_
#define THAW_CODEGEN_ADAPTER_H_

#include <string>
#include <vector>

#include "thaw/codegen/signature.h"
#include "thaw/spec/model.h"

namespace thaw::codegen {

struct Adapter {
  const spec::FileDecl& file;
  const spec::Op& op;
  const spec::Binding& binding;
  std::string name;
  std::string role;  // For messages: "legacy", "reference".
  Backend backend;
  Dtype dtype;
  std::vector<CppParameter> parameters;
  // Whether its tensors are a C caller's dense arrays, each a Raw. See direct.h.
  bool is_direct = false;
};

// The function. It expects `adapt` for thaw::internal, and kOpName.
std::string EmitAdapter(const Adapter& adapter);

// That of a binding which names a Python function.
std::string EmitPythonAdapter(const Adapter& adapter);

}  // namespace thaw::codegen

#endif  // THAW_CODEGEN_ADAPTER_H_
