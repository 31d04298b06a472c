#include "thaw/codegen/generate.h"

#include "thaw/codegen/emit.h"
#include "thaw/codegen/template.h"
#include "thaw/codegen/user_lines.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using spec::Declarations;
using spec::FileDecl;
using spec::Op;

void AddOp(GeneratedFiles& files, const OpInContext& context) {
  const std::string& name = context.op.full_name;
  AddGenerated(files, "src/ops/" + name + ".cc", EmitOp(context));
  // One file for all that the host compiles: parsing the headers is most of the cost.
  std::vector<std::string> cpu;
  std::vector<std::string> cuda;
  for (const Side side : internal::kBothSides) {
    cpu.push_back(EmitAdapters(context, Backend::kCpu, side));
    const std::string adapters = EmitAdapters(context, Backend::kCuda, side);
    if (adapters.empty() || !NeedsNvcc(context, Backend::kCuda, side)) {
      cuda.push_back(adapters);
    } else {
      AddGenerated(files, Concat({"cuda/", name, ".cuda.", side, ".cu"}),
                   EmitAdapterFile(context.file, Backend::kCuda, adapters));
    }
  }
  cpu.push_back(EmitExports(context));  // Beside the adapters, which it can then inline.
  const std::string on_cpu = Paragraphs(cpu);
  const std::string on_cuda = Paragraphs(cuda);
  if (on_cpu.empty() && on_cuda.empty()) return;
  // No overload has a hyphen in its name.
  AddGenerated(files, "src/ops/" + name + "-adapters.cc",
               on_cpu.empty() ? EmitAdapterFile(context.file, Backend::kCuda, on_cuda)
                              : EmitAdapterFile(context.file, Backend::kCpu,
                                                Paragraphs({on_cpu, IfWithCuda(on_cuda)})));
}

}  // namespace

std::string OpInContext::internal_namespace() const {
  return Concat(
      {"thaw_ops_", name_space, "::", op.name, "_op",
       op.full_name == op.name ? "" : "::overload_" + op.full_name.substr(op.name.size() + 1)});
}

std::vector<OpInContext> InContext(const Declarations& declarations) {
  std::map<std::string, int> overloads;
  for (const Op* op : declarations.ops()) ++overloads[op->name];
  std::vector<OpInContext> ops;
  for (const FileDecl& file : declarations.files) {
    for (const Op& op : file.ops) {
      ops.push_back({declarations.name_space, file, op, overloads[op.name] > 1});
    }
  }
  return ops;
}

void AddGenerated(GeneratedFiles& files, const std::string& path, const std::string& body) {
  files[path] = ResolveUsersLines(
      Concat({kBanner, " Edit the declaration file, and not this one.\n\n", body}), path);
}

GeneratedFiles Generate(const std::vector<spec::SourceFile>& sources) {
  const Declarations declarations = ParseDeclarations(sources);
  const std::string& name = declarations.name_space;
  const std::vector<OpInContext> ops = InContext(declarations);
  GeneratedFiles files;
  AddGenerated(files, Concat({"include/", name, "/", name, ".h"}), EmitHeader(name, ops));
  AddGenerated(files, "src/library.cc", EmitLibrary(name, ops));
  for (const OpInContext& context : ops) AddOp(files, context);
  auto bundle =
      Each(declarations.files, [&](const FileDecl& file) { return EmitHooks(file, ops); });
  bundle.push_back(EmitBundle(name, ops));
  bundle.push_back(EmitDeclarationTexts(sources));
  AddGenerated(files, "parity/bundle.cc", Paragraphs(bundle) + "\n");
  AddGenerated(files, "parity/parity_test.cc", EmitParityTests(ops));
  return files;
}

}  // namespace thaw::codegen
