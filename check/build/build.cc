#include "thaw/check/build/build.h"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include "thaw/check/build/cache.h"
#include "thaw/check/build/diagnose.h"
#include "thaw/check/build/fortran.h"
#include "thaw/check/build/members.h"
#include "thaw/check/build/plan.h"
#include "thaw/check/build/prototypes.h"
#include "thaw/check/build/toolchain.h"

namespace thaw::build {
namespace {

namespace fs = std::filesystem;
using spec::FileDecl;

constexpr const char* kPartExports = "{ global: _ZN*thaw_ops_*; local: *; };\n";
constexpr const char* kPluginExports = "{ global: thaw_plugin_bundle; local: *; };\n";
constexpr const char* kCudaProbe = "#include <cmath>\n#include <string>\n__global__ void f() {}\n";

fs::path FolderOf(const FileDecl& file) { return fs::path(file.path).parent_path(); }

// One source file, compiled one way.
struct Object {
  BuildStep step;
  Language language;
  const spec::Text* source;  // Null for generated code.
  Words flags;
  Product product = {};
};

// nvcc compiles nothing at all, as when it refuses the host compiler.
class UnusableNvcc : public Error {
 public:
  using Error::Error;
};

class PluginBuilder {
 public:
  PluginBuilder(spec::Declarations declarations, const std::vector<spec::SourceFile>& files,
                bool may_use_nvcc)
      : declarations_(std::move(declarations)),
        plan_(MakePlan(declarations_, files, may_use_nvcc && toolchain_.has_nvcc())),
        runtime_headers_(cache_.Store(RuntimeHeaders())),
        library_headers_(cache_.Store(plan_.headers)) {}

  std::string Build() {
    std::vector<std::vector<const Object*>> parts;
    for (const Part& part : plan_.parts) parts.push_back(ObjectsOf(part));
    std::vector<const Object*> dispatcher;
    for (const Unit& unit : plan_.dispatcher) {
      dispatcher.push_back(Add(unit, {"-O1", "-I" + library_headers_.string()}));
    }
    CompileAll();

    Words inputs(parts.size());
    RunInParallel(parts.size(), [&](size_t i) { inputs[i] = LinkPart(plan_.parts[i], parts[i]); });
    for (const Object* object : dispatcher) inputs.insert(inputs.begin(), object->product.path);
    std::string plugin = Link(inputs, kPluginExports, {});
    CheckComplete(plugin);
    cache_.Prune();
    return plugin;
  }

 private:
  static Words UsersFlags(const FileDecl& file, const Part& part) {
    Words flags = {"-I" + FolderOf(file).string()};
    for (const spec::Text& folder : file.include_dirs) {
      const fs::path path = FolderOf(file) / folder.text;
      if (!fs::is_directory(path)) {
        spec::FailAt(folder.at, {"there is no folder ", path.string()});
      }
      flags.push_back("-I" + path.string());
    }
    return flags + file.cflags + part.cflags;
  }

  std::vector<const Object*> ObjectsOf(const Part& part) {
    std::vector<const Object*> objects;
    std::vector<FortranSource> fortran;
    for (const FileDecl& file : declarations_.files) {
      for (const spec::Text& source : file.sources) {
        const Language language = LanguageOf(source);
        const fs::path path = FolderOf(file) / source.text;
        if (!fs::is_regular_file(path)) {
          spec::FailAt(source.at, {"there is no file ", path.string()});
        }
        if (language == Language::kCuda && !plan_.with_cuda) continue;
        const Words flags = UsersFlags(file, part);
        if (language == Language::kFortran) {
          fortran.push_back({&source, path, FolderOf(file), flags});
          continue;
        }
        objects.push_back(Add(
            {toolchain_.Compile(language, path, flags, FolderOf(file)), language, &source, flags}));
      }
    }
    auto [prepared, is_new] = fortran_.try_emplace(part.cflags);
    if (is_new) prepared->second = PrepareFortran(std::move(fortran), toolchain_, cache_);
    for (const FortranSource& source : prepared->second) {
      objects.push_back(
          Add({toolchain_.Compile(Language::kFortran, source.path, source.flags, source.folder),
               Language::kFortran, source.listed, source.flags}));
    }
    for (Unit unit : part.adapters) {
      if (unit.file != nullptr) {
        unit.text.insert(0, DeclareFortran(declarations_.name_space, *unit.file, prepared->second));
      }
      objects.push_back(
          Add(unit, unit.file == nullptr ? Words() : AdapterFlags(UsersFlags(*unit.file, part))));
    }
    return objects;
  }

  const Object* Add(const Unit& unit, const Words& flags) {
    const std::string name = unit.language == Language::kCuda ? "generated.cu" : "generated.cc";
    const Words own = {"-I" + runtime_headers_.string(),
                       plan_.with_cuda ? "-DTHAW_WITH_CUDA=1" : "-DTHAW_WITH_CUDA=0", "-w"};
    const fs::path source = cache_.Store({{name, unit.text}}) / name;
    return Add({toolchain_.Compile(unit.language, source, own + flags,
                                   unit.file == nullptr ? "/" : FolderOf(*unit.file)),
                unit.language, nullptr, flags});
  }

  // Parts with the same flags share their objects.
  const Object* Add(const Object& object) {
    return &objects_.try_emplace(object.step.command, object).first->second;
  }

  void CompileAll() {
    std::vector<Object*> order;
    for (auto& [command, object] : objects_) order.push_back(&object);
    // The slowest first, which keeps every core busy to the end.
    std::ranges::stable_sort(order, std::greater(), [](const Object* object) {
      return std::tuple(object->language, fs::file_size(object->step.inputs[0]));
    });
    RunInParallel(order.size(), [&](size_t i) { order[i]->product = cache_.Make(order[i]->step); });

    const auto failed_in_nvcc = std::ranges::find_if(order, [](const Object* object) {
      return object->language == Language::kCuda && object->product.path.empty();
    });
    if (failed_in_nvcc != order.end()) CheckNvcc(**failed_in_nvcc);

    // One side's flags need not suit the other's source, as with -mavx2. So such a source is left
    // out of the part, and only blamed if the part misses it.
    std::ranges::stable_partition(order,
                                  [](const Object* object) { return object->source != nullptr; });
    for (const Object* object : order) {
      if (!object->product.path.empty()) continue;
      const auto compiled_otherwise = [&](const Object* other) {
        return other->source == object->source && !other->product.path.empty();
      };
      if (object->source == nullptr || std::ranges::none_of(order, compiled_otherwise)) {
        const spec::Text what = object->source ? *object->source : spec::Text{"this", Top()};
        FailToBuild(declarations_, what.at, what.text + " does not compile", object->product.log);
      }
      left_out_ = object;
    }
  }

  // The user's flags may be what makes nvcc work, or what breaks it, so both ways are tried.
  void CheckNvcc(const Object& failed) {
    const fs::path source = cache_.Store({{"probe.cu", kCudaProbe}}) / "probe.cu";
    Product product;
    for (const Words& flags : {failed.flags, Words()}) {
      product = cache_.Make(toolchain_.Compile(Language::kCuda, source, flags, failed.step.folder));
      if (!product.path.empty()) return;
    }
    throw UnusableNvcc(std::string(FirstError(product.log)));
  }

  std::string LinkPart(const Part& part, const std::vector<const Object*>& objects) {
    Words adapters;
    std::vector<Member> members;
    bool cuda = part.uses_cuda;
    for (const Object* object : objects) {
      const std::string& path = object->product.path;
      if (object->source == nullptr) {
        adapters.push_back(path);
      } else if (!path.empty() && std::ranges::count(members, path, &Member::object) == 0) {
        members.push_back({*object->source, path});
      }
      cuda |= object->language == Language::kCuda;
    }
    Words flags = LinkerFlags(part.cflags);
    for (const FileDecl& file : declarations_.files) {
      flags = flags + LinkerFlags(file.cflags) + ResolveLink(file.link, FolderOf(file));
    }
    if (!fortran_.at(part.cflags).empty()) flags = flags + toolchain_.FortranRuntime();
    if (cuda && toolchain_.has_nvcc()) flags = flags + toolchain_.CudaRuntime();
    return Link(adapters + NeededObjects(adapters, members), kPartExports, flags);
  }

  std::string Link(const Words& inputs, const char* exports, const Words& flags) {
    const fs::path script = cache_.Store({{"exports.map", exports}}) / "exports.map";
    Product product =
        cache_.Make(toolchain_.Link(inputs, script, flags, FolderOf(declarations_.files[0])));
    if (product.path.empty()) spec::FailAt(Top(), {"the kernels do not link\n\n", product.log});
    return std::move(product.path);
  }

  void CheckComplete(const std::string& plugin) const {
    try {
      CheckLoadable(declarations_, plugin);
    } catch (const spec::DeclarationError& error) {
      if (left_out_ == nullptr) throw;
      throw spec::DeclarationError(internal::Concat(
          {error.what(), "\n\nWith some binding's cflags, ", left_out_->source->text,
           " does not compile:\n", left_out_->product.log}));
    }
  }

  spec::Location Top() const { return {declarations_.files[0].path}; }

  const spec::Declarations declarations_;
  const Toolchain toolchain_;
  const BuildPlan plan_;
  BuildCache cache_;
  const fs::path runtime_headers_;
  const fs::path library_headers_;
  std::map<Words, Object> objects_;                      // By command.
  std::map<Words, std::vector<FortranSource>> fortran_;  // By the cflags of a part.
  const Object* left_out_ = nullptr;
};

std::string BuildWhatCanBe(const spec::Declarations& declarations,
                           const std::vector<spec::SourceFile>& files) {
  try {
    return PluginBuilder(declarations, files, /*may_use_nvcc=*/true).Build();
  } catch (const UnusableNvcc& error) {
    std::fprintf(stderr,
                 "thaw: the CUDA kernels are left out, since nvcc does not work here: %s\n"
                 "thaw: NVCC_CCBIN can name another host compiler for it\n",
                 error.what());
    return PluginBuilder(declarations, files, /*may_use_nvcc=*/false).Build();
  }
}

// A C header seldom says extern "C". If that is all that is wrong, the user still gets a verdict.
std::string BuildWithEitherLinkage(spec::Declarations declarations,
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
      std::string plugin = BuildWhatCanBe(declarations, files);
      std::fputs(
          "thaw: the headers under `includes` were taken as C; other builds need them under "
          "`c_includes`\n",
          stderr);
      return plugin;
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

}  // namespace

std::string BuildPlugin(const std::vector<spec::SourceFile>& files, const OpNames& ops) {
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

check::Subject LoadSubject(const std::vector<std::string>& files,
                           const std::function<OpNames(const check::Subject&)>& choose) {
  if (files.empty()) return check::Subject::Prebuilt();
  std::vector<spec::SourceFile> sources = spec::ReadSourceFiles(files);
  std::string plugin = BuildPlugin(sources, choose ? choose({sources, ""}) : OpNames());
  return {std::move(sources), std::move(plugin)};
}

}  // namespace thaw::build
