#include "thaw/check/build/plan.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "thaw/codegen/emit.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"

namespace thaw::build {
namespace {

using codegen::OpInContext;
using spec::FileDecl;

// Most of a small unit's time goes on its headers, so ops share units.
constexpr size_t kOpsPerUnit = 12;

Unit MakeUnit(const std::string& body, const FileDecl* file = nullptr,
              Language language = Language::kCpp) {
  codegen::GeneratedFiles files;
  codegen::AddGenerated(files, "<generated>", body + "\n");
  return {language, std::move(files.begin()->second), file};
}

bool NeedsNvcc(const spec::Declarations& declarations, const std::vector<OpInContext>& ops) {
  const auto is_cuda = [](const spec::Text& source) {
    return LanguageOf(source) == Language::kCuda;
  };
  return std::ranges::any_of(
             declarations.files,
             [&](const FileDecl& file) { return std::ranges::any_of(file.sources, is_cuda); }) ||
         std::ranges::any_of(ops, [](const OpInContext& op) {
           return NeedsNvcc(op, Backend::kCuda, Side::kLegacy) ||
                  NeedsNvcc(op, Backend::kCuda, Side::kNative);
         });
}

std::vector<Unit> DispatcherUnits(const std::vector<OpInContext>& ops,
                                  const std::vector<spec::SourceFile>& sources) {
  std::vector<std::string> bodies((ops.size() + kOpsPerUnit - 1) / kOpsPerUnit);
  for (size_t i = 0; i < ops.size(); ++i) bodies[i / kOpsPerUnit] += EmitOp(ops[i]);
  const std::string& name_space = ops[0].name_space;
  bodies.back() += "\n" + EmitLibrary(name_space, ops) + EmitBundle(name_space, ops);
  bodies.push_back(codegen::EmitDeclarationTexts(sources));  // Apart, since any edit changes it.
  std::vector<Unit> units;
  for (const std::string& body : bodies) units.push_back(MakeUnit(body));
  for (const OpInContext& context : ops) {
    if (context.op.exports.empty()) continue;
    units.push_back(
        MakeUnit(codegen::EmitAdapterFile(context.file, Backend::kCpu, EmitExports(context)),
                 &context.file));
  }
  return units;
}

std::set<Words> FlagSets(const std::vector<OpInContext>& ops, Backend backend, Side side) {
  std::set<Words> sets;
  for (const OpInContext& context : ops) {
    for (const spec::Row& row : context.op.rows) {
      for (const spec::Implementation* each : row.kernels()) {
        if (row.backend == backend && each->role == side) sets.insert(each->binding.cpp().cflags);
      }
    }
  }
  return sets;
}

// Adds the adapters of one file that belong in `part`.
void AddAdapters(const FileDecl& file, const std::vector<OpInContext>& ops, Backend backend,
                 Side side, Part& part) {
  std::vector<std::string> adapters;
  bool nvcc = false;
  for (const OpInContext& context : ops) {
    if (&context.file != &file) continue;
    adapters.push_back(EmitAdapters(context, backend, side, &part.cflags));
    nvcc |= NeedsNvcc(context, backend, side);
  }
  const std::string text = codegen::Paragraphs(adapters);
  if (text.empty()) return;
  part.adapters.push_back(MakeUnit(codegen::EmitAdapterFile(file, backend, text), &file,
                                   nvcc ? Language::kCuda : Language::kCpp));
  part.uses_cuda |= backend == Backend::kCuda;
}

// The calls of `reference`, `cases` and `ensures` belong to neither side.
Part HooksPart(const spec::Declarations& declarations, const std::vector<OpInContext>& ops) {
  Part part;
  part.is_side = false;
  for (const FileDecl& file : declarations.files) {
    if (const std::string hooks = EmitHooks(file, ops); !hooks.empty()) {
      part.adapters.push_back(MakeUnit(hooks, &file));
    }
  }
  for (const OpInContext& context : ops) {
    if (context.op.reference_call)
      part.cflags = part.cflags + context.op.reference_call->cpp().cflags;
    for (const spec::Postcondition& condition : context.op.ensures) {
      for (const auto& [dtype, binding] : condition.call) {
        part.cflags = part.cflags + binding.cpp().cflags;
      }
    }
    for (const auto& [dtype, binding] : context.op.cases) {
      part.cflags = part.cflags + binding.cpp().cflags;
    }
  }
  return part;
}

}  // namespace

Language LanguageOf(const spec::Text& source) {
  const std::string extension = std::filesystem::path(source.text).extension();
  if (extension == ".cu") return Language::kCuda;
  if (extension == ".c" || extension == ".S" || extension == ".s") return Language::kC;
  if (std::ranges::count(Words{".cc", ".cpp", ".cxx", ".c++", ".C"}, extension) > 0) {
    return Language::kCpp;
  }
  if (std::ranges::count(Words{".f", ".for", ".ftn", ".fpp", ".f90", ".f95", ".f03", ".f08"},
                         internal::Lower(extension)) > 0) {
    return Language::kFortran;
  }
  spec::FailAt(source.at,
               {"expected a .c, .cc, .cpp, .cxx, .cu, .f, .f90 or .S file, got \"", source.text,
                "\"; headers go under `includes`, and objects and libraries under `link`"});
}

BuildPlan MakePlan(const spec::Declarations& declarations,
                   const std::vector<spec::SourceFile>& sources, bool has_nvcc) {
  const std::vector<OpInContext> ops = codegen::InContext(declarations);
  const std::string& name = declarations.name_space;
  BuildPlan plan;
  plan.with_cuda = THAW_WITH_CUDA && (has_nvcc || !NeedsNvcc(declarations, ops));
  codegen::AddGenerated(plan.headers, name + "/" + name + ".h", EmitHeader(name, ops));
  plan.dispatcher = DispatcherUnits(ops, sources);
  for (const Side side : internal::kBothSides) {
    std::map<Words, Part> parts;
    for (const Backend backend : internal::kAllBackends) {
      if (backend == Backend::kCuda && !plan.with_cuda) continue;
      for (const Words& cflags : FlagSets(ops, backend, side)) {
        Part& part = parts[cflags];
        part.cflags = cflags;
        for (const FileDecl& file : declarations.files) AddAdapters(file, ops, backend, side, part);
      }
    }
    for (auto& [cflags, part] : parts) {
      if (part.uses_cuda && has_nvcc) {
        part.adapters.push_back(MakeUnit("#include <cuda_check.cc>"));
      }
      plan.parts.push_back(std::move(part));
    }
  }
  if (Part hooks = HooksPart(declarations, ops); !hooks.adapters.empty()) {
    plan.parts.push_back(std::move(hooks));
  }
  return plan;
}

}  // namespace thaw::build
