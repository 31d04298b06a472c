// The part of the protocol that times kernels. That worker has both sides, so that they can take
// turns on the same memory, microseconds apart.

#ifndef THAW_CHECK_RUN_TIMING_PROTOCOL_H_
#define THAW_CHECK_RUN_TIMING_PROTOCOL_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "thaw/check/report/timing.h"
#include "thaw/check/run/protocol.h"
#include "thaw/dispatch/order.h"

namespace thaw::check {

// A tensor repeats this many values: a prime, and too many for a branch predictor to learn.
inline constexpr int64_t kPeriod = 16381;

// What a result holds before a call that is verified.
inline constexpr cases::Poison kTimedPoison = cases::Poison::kNan;

// The values of one tensor argument.
struct Supply {
  // Two runs of elements with different ranges, as the rows of a matrix. A call gets one of them,
  // repeated through the tensor.
  TensorBase runs;
  std::optional<TensorBase> outliers = std::nullopt;  // Values below and above both runs.
  // If the tensor has a structure: its traits, and which dimension is last as its shape is written.
  uint32_t traits = 0;
  int64_t axis = -1;
  TensorBase ends = TensorBase::empty({0});  // Of its domain.
  THAW_FIELDS(runs, outliers, traits, axis, ends)
};

// How much of a call the judges need. excerpt.h has the ways to cut it down.
enum class Excerpt : uint8_t {
  kWhole,
  kNoRepeats,  // Each element is judged by its own inputs alone.
  kWindows,    // The elements are draws from one distribution.
};

// Valid arguments of one size, in well under a megabyte.
struct Workload {
  Call call = {};  // Its tensors are outlines.
  internal::Form form{};
  std::vector<std::optional<Supply>> values = {};  // For each input that is a tensor.
  std::vector<int64_t> symbols = {};               // In the order of Op::symbols.
  bool has_cases = false;  // Whether the op's `cases` must rewrite the values.
  bool draws = false;      // Every result is held to a distribution.
  bool reseeds = false;    // The sides can be compared only if they get the same seed.
  Excerpt excerpt = Excerpt::kWhole;
  std::optional<size_t> declared = std::nullopt;  // Its entry of `sizes`, which no worker needs.
  THAW_FIELDS(call, form, values, symbols, has_cases, draws, reseeds, excerpt)

  // Read and written by one call, if it touches each element once.
  int64_t bytes() const {
    int64_t bytes = 0;
    for (const cases::Input& input : call.inputs) {
      const TensorBase* tensor = input.tensor();
      if (tensor != nullptr && !input.blank) bytes += tensor->numel() * tensor->element_size();
    }
    for (const cases::Output& output : call.outputs) {
      bytes += internal::Product(output.sizes) * element_size(output.dtype);
    }
    return bytes;
  }
};

// How a side's kernel takes one of its tensors. See habits.h.
struct Habit {
  bool operator==(const Habit&) const = default;

  int slot = 0;  // Among the arguments, and then the results.
  internal::Order order = internal::Order::kRow;
  int packing = -1;  // If it is a field of structs, which of the binding's `packed` those are.
  int rank = 0;      // Of such a field.
};

// Answered by any number of Steps, the last of which is `done`.
struct TimingRequest {
  std::string op;
  BySide<std::string> names;  // Of the sides.
  Backend backend{};
  Isa isa{};
  Workload workload = {};
  Heat heat = {};
  BySide<std::vector<Habit>> habits = {};
  THAW_FIELDS(op, names.legacy, names.native, backend, isa, workload, heat, habits.legacy,
              habits.native)
};

// A call that was timed, or the excerpt of it that the workload asks for. Both sides had these
// arguments. Tensors are contiguous, on the CPU.
struct Witness {
  std::vector<Value> arguments = {};
  // By call, then by output. Draws are judged over two calls in a row, and anything else over one.
  BySide<std::vector<std::vector<TensorBase>>> outputs = {};
  THAW_FIELDS(arguments, outputs.legacy, outputs.native)
};

// Says what the worker is about to do, so that its death has a culprit, and what it has found.
struct Step {
  enum class Kind : uint8_t { kCalling, kRefused, kRound, kDone, kOutOfMemory, kBroken };

  Kind kind{};
  std::optional<Side> side = std::nullopt;
  std::string error = {};
  Round round = {};
  double setup_seconds = 0;  // For kDone: the processor time that making the arguments took.
  std::optional<Witness> witness = std::nullopt;  // For kDone, unless a side refused.
  THAW_FIELDS(kind, side, error, round, setup_seconds, witness)
};

// Times the C functions of a row on that workload. Answered by an ExportCost for each.
struct ExportRequest {
  TimingRequest timing;
  std::vector<std::string> symbols;  // The names of the workload's.
  int64_t numel = 1;                 // The product of the dimensions that `...` stands for.
  THAW_FIELDS(timing, symbols, numel)
};

// Answered by a double: bytes read and written in a second, or 0 if there is too little memory.
struct CopyRequest {
  Backend backend{};
  int threads = 1;
};

// Answered by the path of every shared object that is loaded once `libraries` are.
struct SurveyRequest {
  std::vector<std::string> libraries;
  THAW_FIELDS(libraries)
};

// Answered by the GPU's name, which is empty if there is none.
struct GpuRequest {};

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_TIMING_PROTOCOL_H_
