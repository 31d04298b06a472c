#include "thaw/check/build/fortran.h"

#include <algorithm>
#include <map>
#include <utility>

namespace thaw::build {
namespace {

namespace fs = std::filesystem;

// A module file, and the source that it comes from.
struct Module {
  fs::path path;
  const FortranSource* source;
};

// gfortran looks in the working folder and beside a source before it looks where it is told to. A
// module that the user's own build has left there would silently take the place of thaw's.
void RefuseStale(const Module& module, const std::vector<FortranSource>& sources) {
  for (const FortranSource& source : sources) {
    for (const fs::path& folder : {source.folder, source.path.parent_path()}) {
      const fs::path other = folder / module.path.filename();
      if (!fs::exists(other) || DigestFile(other) == DigestFile(module.path)) continue;
      spec::FailAt(module.source->listed->at,
                   {"the compiler would take ", other.string(), " for the module in ",
                    module.source->listed->text, ", from which it differs; delete it"});
    }
  }
}

}  // namespace

// Each round checks the syntax of what is left, given the modules of the rounds before. So the
// compiler finds the order, through every #if and INCLUDE.
std::vector<FortranSource> PrepareFortran(std::vector<FortranSource> sources,
                                          const Toolchain& toolchain, const BuildCache& cache) {
  if (sources.empty()) return {};
  if (!toolchain.has_fortran()) {
    spec::FailAt(
        sources[0].listed->at,
        {sources[0].listed->text,
         " needs a Fortran compiler, and none is on the PATH; install gfortran, or set FC"});
  }
  std::vector<FortranSource> ready;
  std::multimap<std::string, Module> modules;  // By file name.
  std::vector<const FortranSource*> waiting;
  for (const FortranSource& source : sources) waiting.push_back(&source);
  for (Words search; !waiting.empty();) {
    std::vector<FortranSource> tried(waiting.size());
    std::vector<Leavings> made(waiting.size());
    RunInParallel(waiting.size(), [&](size_t i) {
      FortranSource& source = tried[i] = *waiting[i];
      source.flags = search + source.flags;
      made[i] = cache.Gather(toolchain.MakeModules(source.path, source.flags, source.folder));
      if (!made[i].exit.ok) return;
      source.description =
          cache.Gather(toolchain.DescribeFortran(source.path, source.flags, source.folder))
              .exit.log;
    });

    std::vector<const FortranSource*> failed;
    for (size_t i = 0; i < waiting.size(); ++i) {
      if (!made[i].exit.ok) {
        failed.push_back(waiting[i]);
        continue;
      }
      ready.push_back(tried[i]);
      if (made[i].folder.empty()) continue;
      search.push_back("-I" + made[i].folder.string());
      for (const fs::path& path : fs::directory_iterator(made[i].folder)) {
        RefuseStale(modules.insert({path.filename(), {path, waiting[i]}})->second, sources);
      }
    }

    if (failed.size() == waiting.size()) {
      const auto wants_module = [](const Leavings& leavings) {
        return leavings.exit.log.find("odule file") != std::string::npos;
      };
      const bool all_want = std::ranges::all_of(made, wants_module);
      for (size_t i = 0; i < waiting.size(); ++i) {
        if (all_want || !wants_module(made[i])) ready.push_back(tried[i]);
      }
      break;
    }
    // Files that stand alone can each have a module of the same name.
    const auto twice =
        std::ranges::adjacent_find(modules, {}, [](auto& entry) { return entry.first; });
    if (twice != modules.end() && (!failed.empty() || waiting.size() < sources.size())) {
      const spec::Text& second = *std::next(twice)->second.source->listed;
      spec::FailAt(second.at, {"both ", twice->second.source->listed->text, " and ", second.text,
                               " have a module ", fs::path(twice->first).stem().string(),
                               "; rename one, or build each side as a `library`"});
    }
    waiting = std::move(failed);
  }
  return ready;
}

}  // namespace thaw::build
