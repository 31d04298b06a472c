// The emitters. Each writes one kind of file, from the model alone.

#ifndef THAW_CODEGEN_EMIT_H_
#define THAW_CODEGEN_EMIT_H_

#include <string>
#include <vector>

#include "thaw/codegen/cpp_names.h"
#include "thaw/codegen/signature.h"
#include "thaw/spec/model.h"

namespace thaw::codegen {

// An op, with what its emitters need to know of its surroundings.
struct OpInContext {
  CppSignature signature(spec::Form form) const { return {op, form, overloaded}; }
  // The namespace of its generated internals: "thaw_ops_demo::log2_op".
  std::string internal_namespace() const;

  const std::string& name_space;
  const spec::FileDecl& file;
  const spec::Op& op;
  bool overloaded;
};

std::vector<OpInContext> InContext(const spec::Declarations& declarations);

// The public header.
std::string EmitHeader(const std::string& name_space, const std::vector<OpInContext>& ops);

// One op's source: its table, its front and its forms.
std::string EmitOp(const OpInContext& context);

// Parts of that. The front and the promises both refer to the shapes, as shapes::TENSOR.
std::string EmitShapes(const spec::Op& op);
std::string EmitFront(const spec::Op& op);
// A statement that throws unless the requirement holds.
std::string RequirementCheck(const spec::Requirement& requirement, const spec::Op& op);
// It defines promises::kPromises, which shadow reads; it is empty if no row has both sides.
std::string EmitPromises(const spec::Op& op);
std::string EmitForms(const OpInContext& context);

// The adapters to the kernels in one role on one backend; empty if there are none. With `cflags`,
// only to those whose bindings have just these flags.
std::string EmitAdapters(const OpInContext& context, Backend backend, Side role,
                         const std::vector<std::string>* cflags = nullptr);

// The op's C functions, for a file of adapters; empty if it has none.
std::string EmitExports(const OpInContext& context);

// `functions` in the op's own namespace, where adapters go; empty if there are none.
std::string InOpNamespace(const OpInContext& context, const std::string& functions);

// `code`, for builds with CUDA only.
std::string IfWithCuda(const std::string& code);

// A source file of adapters, to kernels that the headers of `file` declare.
std::string EmitAdapterFile(const spec::FileDecl& file, Backend backend,
                            const std::string& adapters);

// Whether those adapters have to be compiled by nvcc.
bool NeedsNvcc(const OpInContext& context, Backend backend, Side role);

// The list of the ops.
std::string EmitLibrary(const std::string& name_space, const std::vector<OpInContext>& ops);

// A source file with the `reference` and `cases` calls of the ops of `file`; empty if it has none.
std::string EmitHooks(const spec::FileDecl& file, const std::vector<OpInContext>& ops);

// A plugin's entry point, which gives the engine the library, those hooks and the declarations.
std::string EmitBundle(const std::string& name_space, const std::vector<OpInContext>& ops);

// Where it finds the declarations. This code includes nothing, so alone it compiles at once.
std::string EmitDeclarationTexts(const std::vector<spec::SourceFile>& files);

// A GoogleTest case for each op, backend, dtype and form.
std::string EmitParityTests(const std::vector<OpInContext>& ops);

}  // namespace thaw::codegen

#endif  // THAW_CODEGEN_EMIT_H_
