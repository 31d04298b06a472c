// The machine code of a shared object, as objdump prints it. Addresses are those in the file.

#ifndef THAW_CHECK_LISTING_LISTING_H_
#define THAW_CHECK_LISTING_LISTING_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace thaw::check {

// A line that the user has written.
struct Line {
  friend auto operator<=>(const Line&, const Line&) = default;

  std::string file;  // As a report shows it.
  int number = 0;
  bool is_binding = false;  // It is in a declaration, and not in a source.
};

// "new.c:12".
std::string to_string(const Line& line);

class Listing {
 public:
  enum class Kind : uint8_t {
    kPlain,
    kFiller,  // It does nothing.
    kJump,
    kBranch,
    kComputedJump,
    kReturn,
    kMark,       // A call of the hook that says that a block has been reached.
    kComplaint,  // A call that reports a failed assertion, or a sanitizer's failed check.
  };

  struct Instruction {
    uint64_t at = 0;
    uint64_t target = 0;  // What it jumps to, calls or refers to; 0 for nothing.
    int line = -1;        // See line(). Code that is inlined from a library has its caller's.
    Kind kind = Kind::kPlain;
    bool has_constant = false;  // In itself, or at its target.
  };

  struct Function {
    std::string name;
    std::vector<Instruction> code = {};
    std::set<std::string> imports = {};  // The functions of other objects that it calls.
    bool locks = false;                  // It has a fence or an atomic instruction.
    // Those at which the compiler adds branches of its own, as around a static variable.
    std::set<int> padded_lines = {};
  };

  // The user's line at that place in a file; nothing if the file is thaw's or the system's.
  using Attribute = std::function<std::optional<Line>(std::string_view path, int number)>;

  // `text` is what `objdump -dlw --no-show-raw-insn` prints, and then what `objdump -Rt` does.
  Listing(std::string_view text, const Attribute& attribute);

  // The functions that hold those addresses, and all that they call or take the address of,
  // directly or in a table.
  std::vector<const Function*> ReachableFrom(const std::vector<uint64_t>& addresses) const;

  // The line of the call that returns to that address; null if it is none of the user's.
  const Line* LineOfCall(uint64_t return_address) const;

  const Line& line(int index) const { return lines_[index]; }

 private:
  class Parser;

  const Function* FunctionAt(uint64_t address) const;

  std::map<uint64_t, Function> functions_;  // By their starts.
  std::map<uint64_t, uint64_t> pointers_;   // What each pointer among the data points to.
  std::map<uint64_t, uint64_t> variables_;  // Where each ends, by its start.
  std::vector<Line> lines_;
};

// The place in `code` of the instruction that holds the address, or the size if it is before them.
size_t PlaceOfInstruction(std::span<const Listing::Instruction> code, uint64_t address);

}  // namespace thaw::check

#endif  // THAW_CHECK_LISTING_LISTING_H_
