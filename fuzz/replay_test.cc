// Runs the fuzzers' seeds, and every input that ever crashed one.

#include <filesystem>

#include "thaw/core/file.h"
#include "thaw/core/testing.h"
#include "thaw/fuzz/readers.h"

namespace thaw::fuzz {
namespace {

// A file is refused if and only if its name says so.
void Replay(const std::string& folder, void (*reader)(std::string_view)) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator("fuzz/inputs/" + folder)) {
    SCOPED_TRACE(entry.path());
    ++count;
    const std::string bytes = internal::ReadFile(entry.path(), 1);
    if (entry.path().filename().string().starts_with("refused_")) {
      EXPECT_THROW(reader(bytes), Error);
    } else {
      EXPECT_NO_THROW(reader(bytes));
    }
  }
  EXPECT_GT(count, 0);
}

TEST(Replay, Schemas) { Replay("schema", FuzzSchema); }
TEST(Replay, Declarations) { Replay("declaration", FuzzDeclaration); }
TEST(Replay, Expressions) { Replay("expression", FuzzExpression); }
TEST(Replay, Routes) { Replay("routes", FuzzRoutes); }
TEST(Replay, PyTorchsFiles) { Replay("cwrap", FuzzCwrap); }
TEST(Replay, SavedCases) { Replay("saved_case", FuzzSavedCase); }

}  // namespace
}  // namespace thaw::fuzz
