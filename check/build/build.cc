#include "thaw/check/build/build.h"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <memory>
#include <utility>

#include "thaw/check/build/builder.h"
#include "thaw/check/build/diagnose.h"
#include "thaw/check/build/python.h"
#include "thaw/check/build/workshop.h"

namespace thaw::build {
namespace {

namespace fs = std::filesystem;
using spec::FileDecl;

struct Built {
  explicit Built(std::unique_ptr<PluginBuilder> by)
      : builder(std::move(by)), plugin(builder->Build()) {}

  std::unique_ptr<PluginBuilder> builder;
  std::string plugin;
};

Built BuildWhatCanBe(const spec::Declarations& declarations,
                     const std::vector<spec::SourceFile>& files) {
  try {
    return Built(std::make_unique<PluginBuilder>(declarations, files, /*may_use_nvcc=*/true));
  } catch (const UnusableNvcc& error) {
    std::fprintf(stderr,
                 "thaw: the CUDA kernels are left out, since nvcc does not work here: %s\n"
                 "thaw: NVCC_CCBIN can name another host compiler for it\n",
                 error.what());
    return Built(std::make_unique<PluginBuilder>(declarations, files, /*may_use_nvcc=*/false));
  }
}

// A C header seldom says extern "C". If that is all that is wrong, the user still gets a verdict.
Built BuildWithEitherLinkage(spec::Declarations declarations,
                             const std::vector<spec::SourceFile>& files) {
  try {
    return BuildWhatCanBe(declarations, files);
  } catch (const LinkageError& error) {
    const auto is_c = [](const spec::Text& header) { return header.text.ends_with(".h"); };
    for (FileDecl& file : declarations.files) {
      std::ranges::copy_if(file.includes, std::back_inserter(file.c_includes), is_c);
      std::erase_if(file.includes, is_c);
    }
    try {
      Built built = BuildWhatCanBe(declarations, files);
      std::fputs(
          "thaw: the headers under `includes` were taken as C; other builds need them under "
          "`c_includes`\n",
          stderr);
      return built;
    } catch (const spec::DeclarationError&) {
      throw spec::DeclarationError(error.what());
    }
  }
}

spec::Declarations KeepOnly(const OpNames& ops, spec::Declarations declarations) {
  std::vector<const spec::Op*> with_kernels = declarations.ops();
  std::erase_if(with_kernels, [](const spec::Op* op) { return op->rows.empty(); });
  const auto is_chosen = [&](const spec::Op* op) { return ops.contains(op->full_name); };
  // A choice of them all is the whole build, which also has the ops that forward to them.
  if (std::ranges::none_of(with_kernels, is_chosen) ||
      std::ranges::all_of(with_kernels, is_chosen)) {
    return declarations;
  }
  for (FileDecl& file : declarations.files) {
    std::erase_if(file.ops, [&](const spec::Op& op) { return op.rows.empty() || !is_chosen(&op); });
  }
  return declarations;
}

Built BuildOps(const std::vector<spec::SourceFile>& files, const OpNames& ops) {
  // With absolute paths, the cache and the plugin serve from any working directory.
  std::vector<spec::SourceFile> absolute = files;
  for (spec::SourceFile& file : absolute) {
    const fs::path path = fs::absolute(file.path);
    file.path = fs::canonical(path.parent_path()) / path.filename();
  }
  try {
    return BuildWithEitherLinkage(KeepOnly(ops, spec::ParseDeclarations(absolute)), absolute);
  } catch (const spec::DeclarationError& error) {
    std::string message = error.what();
    for (size_t i = 0; i < files.size(); ++i) {
      for (size_t at = 0; (at = message.find(absolute[i].path, at)) != std::string::npos;
           at += files[i].path.size()) {
        message.replace(at, absolute[i].path.size(), files[i].path);
      }
    }
    throw spec::DeclarationError(message);
  }
}

}  // namespace

std::string BuildPlugin(const std::vector<spec::SourceFile>& files, const OpNames& ops) {
  return BuildOps(files, ops).plugin;
}

std::string BuildForPython(const std::vector<spec::SourceFile>& sources,
                           const std::string& runtime) {
  CheckPythonFiles(spec::ParseDeclarations(sources));
  return BuildOps(sources, {}).builder->Relink(runtime);
}

check::Subject LoadSubject(const std::vector<std::string>& files,
                           const std::function<OpNames(const check::Subject&)>& choose) {
  if (files.empty()) return check::Subject::Prebuilt();
  std::vector<spec::SourceFile> sources = spec::ReadSourceFiles(files);
  const check::Subject declared(sources, "");
  const OpNames ops = choose ? choose(declared) : OpNames();
  std::shared_ptr<check::Nursery> nursery = OpenNursery(declared.declarations());
  if (nursery != nullptr && !declared.declarations().has_cpp()) {
    return {std::move(sources), "", nullptr, std::move(nursery)};
  }
  Built built = BuildOps(sources, ops);
  return {std::move(sources), std::move(built.plugin), OpenWorkshop(std::move(built.builder)),
          std::move(nursery)};
}

}  // namespace thaw::build
