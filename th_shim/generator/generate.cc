// Writes a header of the shim, and the functions that it declares.

#include "thaw/codegen/generate.h"

#include <cstdio>
#include <string>
#include <string_view>

#include "thaw/core/file.h"
#include "thaw/th_shim/generator/sources.h"

int main(int argc, char** argv) try {
  THAW_CHECK(argc >= 5, "usage: generate th|thc|stateful HEADER SOURCE FILE...");
  const std::string_view what = argv[1];
  const auto files = thaw::spec::ReadSourceFiles({argv + 4, argv + argc});
  const auto [header, source] =
      what == "stateful"
          ? thaw::th_shim::StatefulSources(files[0].text)
          : thaw::th_shim::OpSources(thaw::spec::ParseDeclarations(files),
                                     what == "th" ? thaw::Backend::kCpu : thaw::Backend::kCuda);
  const std::string banner = std::string(thaw::codegen::kBanner) + " Do not edit it.\n\n";
  thaw::internal::ReplaceFile(argv[2], banner + header);
  thaw::internal::ReplaceFile(argv[3], banner + source);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
