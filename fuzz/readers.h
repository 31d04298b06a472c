// Each reader of users' files, as a fuzzer calls it. A reader may return or throw an Error. Any
// other exception, a crash, a leak, undefined behaviour or a hang is a fault.

#ifndef THAW_FUZZ_READERS_H_
#define THAW_FUZZ_READERS_H_

#include <string>
#include <string_view>

namespace thaw::fuzz {

// A file's name chooses its parser, and a fuzzer has only the bytes.
inline std::string NameFor(const std::string& stem, std::string_view bytes) {
  return stem + (bytes.find_first_of("{/") == 0 ? ".json" : ".yaml");
}

// What it accepts must print back as it was.
void FuzzSchema(std::string_view bytes);

// What it accepts must generate.
void FuzzDeclaration(std::string_view bytes);

// What it accepts must print back as it was, and generate.
void FuzzExpression(std::string_view bytes);

void FuzzRoutes(std::string_view bytes);

// Also native_functions.yaml and the allow-list. What it accepts must not break its own callers.
void FuzzCwrap(std::string_view bytes);

// What it accepts must be written, read again, and written the same.
void FuzzSavedCase(std::string_view bytes);

}  // namespace thaw::fuzz

#endif  // THAW_FUZZ_READERS_H_
