// What the engine and its workers say to each other. It is all plain data.

#ifndef THAW_CHECK_RUN_PROTOCOL_H_
#define THAW_CHECK_RUN_PROTOCOL_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "thaw/check/report/result.h"
#include "thaw/dispatch/cases/call.h"

namespace thaw::check {

using cases::Call;
using cases::Passing;

// Each struct hands its fields to an Encoder or a Decoder.
#define THAW_FIELDS(...)      \
  template <typename Coder>   \
  void Fields(Coder& coder) { \
    coder(__VA_ARGS__);       \
  }

// The first message to a worker in Python, which has no command line of its own.
struct Greeting {
  std::optional<std::string> plugin;  // None if the declarations have no C++.
  std::vector<std::string> paths = {};
  std::vector<std::string> texts = {};
  THAW_FIELDS(plugin, paths, texts)
};

// Has a worker in Python import a side's function, or with no side the reference's. The answer is a
// string, empty if it could.
struct ImportRequest {
  std::string op;
  std::string side;
  Backend backend{};
  Dtype dtype{};
  THAW_FIELDS(op, side, backend, dtype)
};

// Answered by a string that changes whenever the code behind the Python bindings does.
struct SourcesRequest {};

// Calls of one side with the same arguments. Each gets a Reply.
struct KernelRequest {
  std::string op;
  std::string side;
  Backend backend{};
  Call call = {};
  std::vector<Passing> passings = {};
  bool steps = false;       // Whether to go an instruction at a time, for a Harvest.
  int64_t most_blocks = 0;  // That a traced thread may run before the call is cut.
  THAW_FIELDS(op, side, backend, call, passings, steps, most_blocks)
};

// Asks where a side's adapter is, for an EntryPoint.
struct EntryRequest {
  std::string op;
  std::string side;
  Backend backend{};
  Dtype dtype{};
  THAW_FIELDS(op, side, backend, dtype)
};

// Every address of code in a message is counted as in the file of this object.
struct EntryPoint {
  std::string object;  // Empty for the program itself.
  uint64_t address = 0;
  THAW_FIELDS(object, address)
};

// Asks what those instructions and imported functions of a side lead to.
struct HarvestRequest {
  EntryRequest side;
  std::vector<uint64_t> instructions = {};
  std::vector<std::string> imports = {};
  THAW_FIELDS(side, instructions, imports)
};

// A constant of machine code, whose type is not known.
struct Word {
  friend auto operator<=>(const Word&, const Word&) = default;

  uint64_t bits = 0;          // Extended by its sign, if it is immediate.
  bool is_immediate = false;  // Otherwise it is the eight bytes at an address.
};

struct Harvest {
  std::vector<Word> words = {};
  std::vector<std::string> libraries =
      {};  // Those that the side calls, but for the language's own.
  THAW_FIELDS(words, libraries)
};

// What one comparison in a traced kernel has met during a call.
struct Comparison {
  static constexpr uint8_t kLess = 1;
  static constexpr uint8_t kEqual = 2;
  static constexpr uint8_t kGreater = 4;

  // A switch is a comparison for each of its first cases, whose sites are this far apart.
  static constexpr uint32_t kNextCase = 1 << 26;
  static constexpr uint32_t kMostCases = 64;

  uint32_t site = 0;  // The address that its hook returns to.
  // The site of the comparison just before it, if that found its operands equal. So the second half
  // of `(m == 17) & (n == 33)` is a comparison of its own where the first half holds.
  uint32_t after = 0;
  uint8_t streak = 0;  // How many in a row did, up to a few.
  uint8_t outcomes = 0;
  internal::Number left = 0;  // The operands, where they were nearest.
  internal::Number right = 0;
};

// From one block of a function to the next. Each is the address that its mark returns to, and at
// the start of a function `from` means nothing.
struct Edge {
  friend auto operator<=>(const Edge&, const Edge&) = default;

  uint32_t from = 0;
  uint32_t to = 0;
};

// What a traced kernel has done.
struct Trace {
  std::vector<Edge> edges = {};
  std::vector<Comparison> comparisons = {};
  int64_t steps = 0;         // The caller's blocks, each as often as it ran.
  bool is_threaded = false;  // Another thread has run one too.
  bool is_cut = false;       // The call took too many, and its worker has ended.
  THAW_FIELDS(edges, comparisons, steps, is_threaded, is_cut)
};

// A sanitizer's first report in a call. It is sent at once and as it is, since the worker may not
// live to answer, and may not allocate meanwhile.
struct Alarm {
  enum class Tool : uint8_t { kAddress, kUndefined, kThread };
  using Stack = std::array<uint32_t, 24>;  // Return addresses, the innermost first, and then zeros.

  Tool tool{};
  std::array<Stack, 2> stacks = {};  // A race has two.
  std::array<char, 64> kind = {};    // "heap-buffer-overflow".
  std::array<char, 3000> text = {};  // The start of what the sanitizer prints.
};

// A call of the user's `reference` or `cases`.
struct HookRequest {
  std::string op;
  bool is_reference = false;
  Call call = {};
  std::vector<int64_t> symbols = {};
  Backend backend{};  // The row's.
  THAW_FIELDS(op, is_reference, call, symbols, backend)
};

struct HookReply {
  std::vector<Value> arguments = {};  // As the call left them.
  std::vector<TensorBase> results = {};
  std::string error = {};
  double seconds = 0;  // Of processor time.
  int raised = 0;      // The floating-point exceptions, such as FE_INVALID.
  THAW_FIELDS(arguments, results, error, seconds, raised)
};

// A call under `ensures`. See Hooks::ensures for its inputs and symbols.
struct ConditionRequest {
  std::string op;
  int condition = 0;
  Call call = {};
  std::vector<int64_t> symbols = {};
  THAW_FIELDS(op, condition, call, symbols)
};

// Asks why some sides of a row cannot run here. The answer is a string, empty if they can.
struct Inquiry {
  std::string op;
  std::vector<std::string> sides;
  Backend backend{};
  Dtype dtype{};
  THAW_FIELDS(op, sides, backend, dtype)
};

struct Fault {
  Symptom symptom{};
  std::string message;   // Follows the side's name.
  bool fatal = false;    // The worker is of no more use.
  bool is_ours = false;  // It is thaw or the machine that failed, and the kernel is not to blame.
  std::string location = {};  // As Finding::location.
  THAW_FIELDS(symptom, message, fatal, is_ours, location)
  friend bool operator==(const Fault&, const Fault&) = default;
};

struct ConditionReply {
  bool holds = false;
  std::optional<Fault> failure = std::nullopt;  // If the call gave no answer.
  THAW_FIELDS(holds, failure)
};

// How the message of a Symptom::kError starts, if it has the words of the error.
inline constexpr std::string_view kRefuses = "refuses valid arguments: ";

// What a side did.
struct Outcome {
  std::optional<Fault> fault = std::nullopt;
  // Contiguous, on the CPU; none after a fault. Those of several calls are joined end to end.
  std::vector<TensorBase> outputs = {};
  // After a run-up: the calls that it made, and what they left in each argument of Call::carried.
  int run_up = 0;
  std::vector<TensorBase> state = {};
  THAW_FIELDS(fault, outputs, run_up, state)

  // Bit for bit.
  friend bool operator==(const Outcome& a, const Outcome& b) {
    const auto same = [](const TensorBase& x, const TensorBase& y) {
      return x.sizes() == y.sizes() &&
             std::memcmp(x.data_ptr(), y.data_ptr(), x.numel() * x.element_size()) == 0;
    };
    return a.fault == b.fault && std::ranges::equal(a.outputs, b.outputs, same);
  }
};

struct Reply {
  int distinct = 0;                // Numbers the different outcomes of a request, as they come.
  std::optional<Outcome> outcome;  // Sent the first time only.
  double seconds = 0;              // Of processor time, for one call.
  std::optional<Trace> trace = std::nullopt;  // From a sanitized build, whose outputs are not sent.
  std::optional<Harvest> harvest = std::nullopt;
  THAW_FIELDS(distinct, outcome, seconds, trace, harvest)
};

// The length of piece `index` under Passing::pieces, when `left` is still to come; nothing after
// the last. The list starts again for as long as is needed, and its last turn may end in empty
// pieces.
inline std::optional<int64_t> PieceLength(std::span<const int64_t> lengths, int64_t index,
                                          int64_t left) {
  const int64_t count = std::ssize(lengths);
  const int64_t next = lengths[index % count];
  if (left == 0 && index > 0 && (next > 0 || index % count == 0)) return std::nullopt;
  const bool is_stuck = index == count && std::ranges::count(lengths, 0) == count;
  return is_stuck ? left : std::min(next, left);
}

// Every byte of poison.
constexpr int PoisonByte(cases::Poison poison) {
  return poison == cases::Poison::kNan ? 0xff : 0xda;
}

// A worker's socket. Each message on it starts with its length, in 64 bits.
inline constexpr int kWorkerSocket = 3;
// The exit status of a worker whose own code has failed. It prints why.
inline constexpr int kWorkerGaveUp = 213;
// Marks the length of the text that a worker sends as it dies on a guard page.
inline constexpr uint64_t kLastWords = uint64_t{1} << 63;
// Marks the length of an Alarm, after which the worker may go on.
inline constexpr uint64_t kAlarmed = uint64_t{1} << 62;

constexpr bool IsInplace(internal::Form form) {
  return form == internal::Form::kInplace || form == internal::Form::kInplaceMethod;
}

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_PROTOCOL_H_
