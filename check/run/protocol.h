// What the engine and its workers say to each other. It is all plain data.

#ifndef THAW_CHECK_RUN_PROTOCOL_H_
#define THAW_CHECK_RUN_PROTOCOL_H_

#include <algorithm>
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

// Calls of one side with the same arguments. Each gets a Reply.
struct KernelRequest {
  std::string op;
  std::string side;
  Backend backend{};
  Call call = {};
  std::vector<Passing> passings = {};
  THAW_FIELDS(op, side, backend, call, passings)
};

// A call of the user's `reference` or `cases`.
struct HookRequest {
  std::string op;
  bool is_reference = false;
  Call call = {};
  std::vector<int64_t> symbols = {};
  THAW_FIELDS(op, is_reference, call, symbols)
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
  THAW_FIELDS(symptom, message, fatal, is_ours)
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
  THAW_FIELDS(distinct, outcome, seconds)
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

constexpr bool IsInplace(internal::Form form) {
  return form == internal::Form::kInplace || form == internal::Form::kInplaceMethod;
}

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_PROTOCOL_H_
