#include "thaw/check/build/builder.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "thaw/check/build/diagnose.h"
#include "thaw/check/build/float_hooks.h"
#include "thaw/check/build/members.h"
#include "thaw/check/build/prototypes.h"
#include "thaw/core/file.h"
#include "thaw/core/text.h"

namespace thaw::build {
namespace {

namespace fs = std::filesystem;
using spec::FileDecl;

constexpr const char* kPartExports = "{ global: _ZN*thaw_ops_*; local: *; };\n";
constexpr const char* kPluginExports = "{ global: thaw_plugin_bundle; local: *; };\n";
constexpr const char* kToLlvm = "-emit-llvm";
constexpr const char* kCudaProbe = "#include <cmath>\n#include <string>\n__global__ void f() {}\n";

fs::path FolderOf(const FileDecl& file) { return fs::path(file.path).parent_path(); }

Words UsersFlags(const FileDecl& file, const Part& part) {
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

}  // namespace

PluginBuilder::PluginBuilder(spec::Declarations declarations,
                             const std::vector<spec::SourceFile>& files, bool may_use_nvcc)
    : declarations_(std::move(declarations)),
      plan_(MakePlan(declarations_, files, may_use_nvcc && toolchain_.has_nvcc())),
      runtime_headers_(cache_.Store(RuntimeHeaders())),
      library_headers_(cache_.Store(plan_.headers)) {}

std::string PluginBuilder::Build() {
  std::string plugin = Build({});
  try {
    CheckLoadable(declarations_, plugin);
  } catch (const spec::DeclarationError& error) {
    if (left_out_ == nullptr) throw;
    throw spec::DeclarationError(
        internal::Concat({error.what(), "\n\nWith some binding's cflags, ", left_out_->source->text,
                          " does not compile:\n", left_out_->product.log}));
  }
  cache_.Prune();
  return plugin;
}

std::string PluginBuilder::Build(const Instrumentation& instrumentation) {
  left_out_ = nullptr;
  objects_.clear();
  std::vector<std::vector<const Object*>> parts;
  for (const Part& part : plan_.parts) {
    parts.push_back(ObjectsOf(part, part.is_side ? instrumentation : Instrumentation()));
  }
  std::vector<const Object*> dispatcher;
  for (const Unit& unit : plan_.dispatcher) {
    const Words users = unit.file == nullptr ? Words() : AdapterFlags(UsersFlags(*unit.file, {}));
    dispatcher.push_back(Add(unit, Words{"-O1", "-I" + library_headers_.string()} + users));
  }
  CompileAll();

  Words inputs(parts.size());
  RunInParallel(parts.size(), [&](size_t i) { inputs[i] = LinkPart(plan_.parts[i], parts[i]); });
  for (const Object* object : dispatcher) inputs.insert(inputs.begin(), object->product.path);
  linked_ = inputs;
  return Link(inputs, kPluginExports, {});
}

std::string PluginBuilder::Relink(const std::string& runtime) {
  return Link(linked_ + Words{runtime}, kPluginExports, {});
}

std::vector<const PluginBuilder::Object*> PluginBuilder::ObjectsOf(
    const Part& part, const Instrumentation& instrumentation) {
  const auto extra = [&](Language language, const fs::path& source = {}) {
    const auto found = instrumentation.cflags.find(language);
    if (found == instrumentation.cflags.end() ||
        internal::Lower(source.extension().string()) == ".s")
      return Words();
    return instrumentation.by_clang.contains(language) ? found->second + Words{"-S", kToLlvm}
                                                       : found->second;
  };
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
      objects.push_back(
          Add({toolchain_.Compile(language, path, flags + extra(language, path), FolderOf(file)),
               language, &source, flags}));
    }
  }
  auto [prepared, is_new] = fortran_.try_emplace(part.cflags);
  if (is_new) prepared->second = PrepareFortran(std::move(fortran), toolchain_, cache_);
  for (const FortranSource& source : prepared->second) {
    objects.push_back(
        Add({toolchain_.Compile(Language::kFortran, source.path,
                                source.flags + extra(Language::kFortran), source.folder),
             Language::kFortran, source.listed, source.flags}));
  }
  for (Unit unit : part.adapters) {
    if (unit.file != nullptr) {
      unit.text.insert(0, DeclareFortran(declarations_.name_space, *unit.file, prepared->second));
    }
    objects.push_back(Add(unit, unit.file == nullptr ? Words()
                                                     : AdapterFlags(UsersFlags(*unit.file, part)) +
                                                           extra(unit.language)));
  }
  if (!instrumentation.source.empty()) {
    objects.push_back(Add({Language::kCpp, instrumentation.source}, {}));
  }
  return objects;
}

const PluginBuilder::Object* PluginBuilder::Add(const Unit& unit, const Words& flags) {
  const std::string name = unit.language == Language::kCuda ? "generated.cu" : "generated.cc";
  const Words own = {"-I" + runtime_headers_.string(),
                     plan_.with_cuda ? "-DTHAW_WITH_CUDA=1" : "-DTHAW_WITH_CUDA=0", "-w"};
  const fs::path source = cache_.Store({{name, unit.text}}) / name;
  return Add({toolchain_.Compile(unit.language, source, own + flags,
                                 unit.file == nullptr ? "/" : FolderOf(*unit.file)),
              unit.language, nullptr, flags});
}

// Parts with the same flags share their objects.
const PluginBuilder::Object* PluginBuilder::Add(const Object& object) {
  return &objects_.try_emplace(object.step.command, object).first->second;
}

Product PluginBuilder::Make(const Object& object) {
  Product product = cache_.Make(object.step);
  if (product.path.empty() || std::ranges::count(object.step.command, kToLlvm) == 0) return product;
  const std::string text = HookFloatComparisons(internal::ReadFile(product.path, /*max_mib=*/2048));
  return cache_.Make(
      toolchain_.CompileLlvm(object.language, cache_.Store({{"hooked.ll", text}}) / "hooked.ll"));
}

void PluginBuilder::CompileAll() {
  std::vector<Object*> order;
  for (auto& [command, object] : objects_) order.push_back(&object);
  // The slowest first, which keeps every core busy to the end.
  std::ranges::stable_sort(order, std::greater(), [](const Object* object) {
    return std::tuple(object->language, fs::file_size(object->step.inputs[0]));
  });
  RunInParallel(order.size(), [&](size_t i) {
    const auto made = made_.find(order[i]->step.command);
    order[i]->product = made != made_.end() ? made->second : Make(*order[i]);
  });
  for (const Object* object : order) made_.emplace(object->step.command, object->product);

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
void PluginBuilder::CheckNvcc(const Object& failed) {
  const fs::path source = cache_.Store({{"probe.cu", kCudaProbe}}) / "probe.cu";
  Product product;
  for (const Words& flags : {failed.flags, Words()}) {
    product = cache_.Make(toolchain_.Compile(Language::kCuda, source, flags, failed.step.folder));
    if (!product.path.empty()) return;
  }
  throw UnusableNvcc(std::string(FirstError(product.log)));
}

std::string PluginBuilder::LinkPart(const Part& part, const std::vector<const Object*>& objects) {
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

std::string PluginBuilder::Link(const Words& inputs, const char* exports, const Words& flags) {
  const fs::path script = cache_.Store({{"exports.map", exports}}) / "exports.map";
  Product product =
      cache_.Make(toolchain_.Link(inputs, script, flags, FolderOf(declarations_.files[0])));
  if (product.path.empty()) spec::FailAt(Top(), {"the kernels do not link\n\n", product.log});
  return std::move(product.path);
}

}  // namespace thaw::build
