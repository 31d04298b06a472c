// What the parts of one adapter share while it is written. Each part has a file of its own.

#ifndef THAW_CODEGEN_ADAPTER_SCOPE_H_
#define THAW_CODEGEN_ADAPTER_SCOPE_H_

#include <set>
#include <string>
#include <vector>

#include "thaw/codegen/adapter.h"
#include "thaw/spec/mentions.h"

namespace thaw::codegen {

struct AdapterScope {
  explicit AdapterScope(const Adapter& written) : adapter(written) {}

  bool Uses(const std::string& name) const;

  // Whether the binding uses one of thaw's own names, which the op's names hide.
  bool Wants(const std::string& name) const;

  // A parameter gives up its name to the local that wraps it.
  std::string ParameterName(const std::string& name) const;

  // Whether the call is device code, which thaw launches for each element.
  bool IsOnDevice() const {
    return adapter.backend == Backend::kCuda && !binding.by_element.empty();
  }

  // The list of them under those names, and an expression for the call's device.
  std::string Parameters() const;
  std::string Device() const;

  const Adapter& adapter;
  const spec::Op& op = adapter.op;
  const spec::Binding& binding = adapter.binding;
  const spec::CppSource& source = binding.cpp();
  const std::vector<spec::Use> uses = spec::UsesOf(source);

  std::set<std::string> wrapped;
  std::set<std::string> singles;  // The 0-dim tensors whose views have a `value`.
  // The adapter's statements, in this order. The views and the call are repeated for each run.
  std::vector<std::string> locals;
  std::vector<std::string> views;
  std::vector<std::string> write_backs;
  // If the call is made once for each run, the addresses of the tensors that are walked.
  std::vector<std::string> runs;
};

// adapter.cc: declares the tensors and numbers that the scope uses, and puts `call` among them.
void DeclareNames(AdapterScope& scope);
std::string EmitBody(const AdapterScope& scope, const std::string& call);

// adapter_tensors.cc: stages each tensor, and declares the view that has its name.
void DeclareTensors(AdapterScope& scope);
// The C++ type of a tensor's elements.
std::string ElementType(const AdapterScope& scope, const std::string& tensor);
// "adapt::Access::kWrite" for a result, and so on. What is no tensor is only read.
std::string AccessOf(const AdapterScope& scope, std::string_view name);

// adapter_arguments.cc: the statements of `code`, with `prefix` before the first.
std::string EmitStatements(const AdapterScope& scope, std::string_view prefix,
                           const spec::Text& code);

// adapter_context.cc: `setup` and `teardown`. With `wants_ctx`, some part of the binding uses it.
std::string EmitContext(const AdapterScope& scope, bool wants_ctx);

// adapter_pieces.cc: the calls of a binding with `chunks`, within the scope of its context.
std::string EmitPieces(const Adapter& adapter, const AdapterScope& around);

// adapter_call.cc: the workspaces, the call and `ok`.
std::string EmitCall(const AdapterScope& scope);

}  // namespace thaw::codegen

#endif  // THAW_CODEGEN_ADAPTER_SCOPE_H_
