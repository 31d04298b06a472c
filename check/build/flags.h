// A declaration has one list of flags for C, C++, CUDA and Fortran alike. These pick out what each
// tool takes.

#ifndef THAW_CHECK_BUILD_FLAGS_H_
#define THAW_CHECK_BUILD_FLAGS_H_

#include <cstdint>
#include <filesystem>

#include "thaw/check/build/process.h"

namespace thaw::build {

enum class Language : uint8_t { kC, kCpp, kCuda, kFortran };

Words FlagsFor(Language language, const Words& cflags);

// For generated code, which needs C++20 and exceptions, and whose warnings are not the user's.
Words AdapterFlags(const Words& cflags);

// The `cflags` that matter to the linker too.
Words LinkerFlags(const Words& cflags);

// `link` as seen from any folder, with the shared libraries that it names found at run time too.
Words ResolveLink(const Words& link, const std::filesystem::path& folder);

}  // namespace thaw::build

#endif  // THAW_CHECK_BUILD_FLAGS_H_
