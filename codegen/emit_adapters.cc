// The files that hold adapters.

#include <algorithm>

#include "thaw/codegen/adapter.h"
#include "thaw/codegen/direct.h"
#include "thaw/codegen/emit.h"
#include "thaw/codegen/template.h"
#include "thaw/codegen/user_lines.h"

namespace thaw::codegen {
namespace {

using spec::FileDecl;
using spec::Row;
using spec::Text;

bool IsCudaHeader(const Text& path) {
  return path.text.ends_with(".cuh") || path.text.ends_with(".cu");
}

std::string Includes(const std::vector<Text>& paths, Backend backend) {
  std::vector<std::string> lines;
  for (const Text& path : paths) {
    if (backend == Backend::kCuda || !IsCudaHeader(path)) {
      lines.push_back(AtUsersLine("#include \"", path, "\""));
    }
  }
  return Lines(lines);
}

std::string EmitIncludes(const FileDecl& file, Backend backend) {
  const std::string c_includes = Includes(file.c_includes, backend);
  return Lines({c_includes.empty() ? ""
                                   : Fill(R"(
#pragma push_macro("restrict")
#undef restrict
#define restrict __restrict
extern "C" {
${includes}
}
#pragma pop_macro("restrict"))",
                                          {{"includes", c_includes}}),
                Includes(file.includes, backend)});
}

}  // namespace

bool NeedsNvcc(const OpInContext& context, Backend backend, Side role) {
  const auto launches = [&](const Row& row) {
    return row.backend == backend && std::ranges::any_of(row.kernels(), [&](const auto* side) {
             return side->role == role &&
                    (side->binding.cpp().call.text.find("<<<") != std::string::npos ||
                     !side->binding.by_element.empty());
           });
  };
  return backend == Backend::kCuda && (std::ranges::any_of(context.file.includes, IsCudaHeader) ||
                                       std::ranges::any_of(context.op.rows, launches));
}

std::string InOpNamespace(const OpInContext& context, const std::string& functions) {
  if (functions.empty()) return "";
  return Fill(R"(
${schema}
namespace ${internal} {

namespace adapt = thaw::internal;

${functions}

}  // namespace ${internal})",
              {{"schema", Comment(context.op.schema.text)},
               {"internal", context.internal_namespace()},
               {"functions", functions}});
}

std::string EmitAdapters(const OpInContext& context, Backend backend, Side role,
                         const std::vector<std::string>* cflags) {
  std::vector<std::string> adapters;
  for (const Row& row : context.op.rows) {
    for (const spec::Implementation* kernel : row.kernels()) {
      const spec::Implementation& side = *kernel;
      if (row.backend != backend || side.role != role) continue;
      if (cflags != nullptr && side.binding.cpp().cflags != *cflags) continue;
      adapters.push_back(EmitAdapter({.file = context.file,
                                      .op = context.op,
                                      .binding = side.binding,
                                      .name = AdapterName(row, side),
                                      .role = side.name,
                                      .backend = backend,
                                      .dtype = row.dtype,
                                      .parameters = AdapterParameters(context.op)}));
      adapters.push_back(EmitDirectAdapters(context.file, context.op, row, side));
    }
  }
  return InOpNamespace(context, Paragraphs(adapters));
}

std::string IfWithCuda(const std::string& code) {
  return code.empty() ? "" : Paragraphs({"#if THAW_WITH_CUDA", code, "#endif  // THAW_WITH_CUDA"});
}

std::string EmitAdapterFile(const FileDecl& file, Backend backend, const std::string& adapters) {
  const std::string body = Paragraphs({EmitIncludes(file, backend), adapters});
  const bool calls_python = std::ranges::any_of(
      file.bindings(), [](const spec::Binding* binding) { return binding->python() != nullptr; });
  return Paragraphs({Lines({"#include <thaw/dispatch/adapter.h>",
                            calls_python ? "#include <thaw/dispatch/python.h>" : ""}),
                     backend == Backend::kCuda ? IfWithCuda(body) : body}) +
         "\n";
}

}  // namespace thaw::codegen
