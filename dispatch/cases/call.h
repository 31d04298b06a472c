// One call of an op, as data. A case, a saved case, a call that shadow has kept and a call that is
// timed are each a Call, which says what the arguments are, and a Passing, which says how they go.

#ifndef THAW_DISPATCH_CASES_CALL_H_
#define THAW_DISPATCH_CASES_CALL_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "thaw/core/cpu.h"
#include "thaw/core/side.h"
#include "thaw/dispatch/shapes.h"
#include "thaw/dispatch/value.h"

namespace thaw::cases {

// A tensor that stands for a shape and a dtype, and takes no memory for its elements.
TensorBase Outline(IntArrayRef sizes, Dtype dtype);

// One tensor of a `Tensor[]`. A call has the elements of them all end to end, in one tensor of one
// dimension, so that whatever draws, compares or saves elements need know nothing of lists.
struct Member {
  bool operator==(const Member& other) const = default;

  int64_t start;  // The place of its first element there.
  Dims sizes;
};
using Members = std::vector<Member>;

// Members of these sizes, end to end, and the number of elements that they have together.
Members MembersOf(const std::vector<Dims>& sizes);
int64_t ElementsIn(const Members& members);
std::vector<IntArrayRef> SizesOfEach(const Members& members);

// The place of the member that holds that one of the joined elements.
size_t MemberAt(const Members& members, int64_t element);

// Views of `joined`, one for each member.
TensorList Parted(const TensorBase& joined, const Members& members);

struct Input {
  // Null for a scalar, or for None.
  const TensorBase* tensor() const { return std::get_if<TensorBase>(&value); }

  // A tensor is contiguous and on the CPU, or an Outline. A generator and a device are None. A
  // `str` or a `ScalarType` is its place among the argument's choices, except in a SavedCase.
  Value value;
  std::vector<internal::Axis> axes = {};
  uint64_t repeated = 0;  // Bit d is set if the values are the same all along dimension d.
  bool blank = false;     // The op overwrites this tensor without reading it.
  std::optional<Members> members = std::nullopt;  // Of a `Tensor[]`.
};

// A tensor that the op writes. A number that it returns is a 0-dim one, a `Tensor(a!)[]` is joined
// as its input is, and a `Tensor(a!)?` that is absent has the sizes [0].
struct Output {
  std::string name;
  Dtype dtype{};
  Dims sizes;
  std::vector<internal::Axis> axes = {};
  int argument = -1;  // Its place in the schema, if it is a mutated argument.
  // If the kernel decides its first size: which of the op's such sizes that is. For a call that is
  // to be made, `sizes` then starts with the capacity.
  int decided = -1;
  bool ignored = false;    // Its contents mean nothing after this call.
  bool is_number = false;  // The op returns it as an int64_t, a double or a bool.
};

// An argument that a run of calls carries from each to the next, while it stays in a range.
struct Carried {
  int argument;
  double low;
  double high;
};

// An element of a result that is judged even if most are not, since it has been seen to be wrong.
struct Watched {
  std::string output;
  Dims index;
  Dims sizes = {};  // Of the output that it was wrong in, if that may have been larger.
};

struct Call {
  // The number of elements in the largest tensor.
  int64_t size() const;

  Dtype dtype{};                     // The row's.
  std::vector<Input> inputs = {};    // In the order of the schema.
  std::vector<Output> outputs = {};  // The results, and then the mutated arguments.
  uint64_t seed = 0;                 // Of the generator.
  uint64_t offset = 0;
  // Beyond 2^32 elements: the first block of each long tensor stands in it kStretchRepeats times.
  bool stretched = false;
  std::vector<Carried> carried = {};  // For Settings::run_up.
  std::optional<Watched> watched = {};
};

inline constexpr int64_t kStretchRepeats = 2046;

// Where a tensor's elements lie. Both count elements.
struct Arrangement {
  static constexpr int64_t kBoundary = 256;  // Bytes.

  static Arrangement Of(const TensorBase& tensor);

  Dims strides;
  int64_t misalignment = 0;  // Of the lowest element, from a multiple of kBoundary.
};

// The CUDA stream of a call. A held one delivers the inputs late, so that work which is queued on
// any other stream runs too early.
enum class StreamKind : uint8_t { kDefault, kOwn, kHeld };

// The end of each tensor that touches inaccessible memory. kEnd overrides the misalignment.
enum class Guard : uint8_t { kStart, kEnd };

// What fills the outputs, and the memory around every tensor.
enum class Poison : uint8_t { kNan, kNumber };

// What happens to the generator between successive calls.
enum class Between : uint8_t { kNothing, kSameSeed, kNewSeed };

// What watches a call from inside. kAddress is AddressSanitizer and UBSan together, and the last
// three are the tools of NVIDIA's compute-sanitizer.
enum class Sanitizer : uint8_t { kNone, kAddress, kThread, kMemcheck, kRacecheck, kSynccheck };

constexpr bool IsOnGpu(Sanitizer sanitizer) { return sanitizer >= Sanitizer::kMemcheck; }

std::string_view to_string(Sanitizer sanitizer);
std::string_view to_string(StreamKind stream);
std::string_view to_string(Guard guard);
std::string_view to_string(Poison poison);
std::string_view to_string(Between between);

struct Settings {
  Isa isa = Isa::kBaseline;
  int threads = 1;
  StreamKind stream = StreamKind::kDefault;
  Guard guard = Guard::kStart;
  Poison poison = Poison::kNan;
  bool default_generator = false;  // Whether the call names no generator.
  int calls = 1;                   // A random op's draws are those of all its calls together.
  Between between = Between::kNothing;
  int alias = -1;  // The argument, counted from 0, that is passed as the first `out` too.
  // The argument that is passed in the dtype `stored`, for the op to promote.
  int promoted = -1;
  Dtype stored{};
  // The calls that go before this one, each with the state that the last has left.
  int run_up = 0;
  // The calls that have used a kept `ctx` before this one, and whether they had each input's
  // elements in reverse order.
  int reuses = 0;
  bool reuses_reversed = false;
  Sanitizer sanitizer = Sanitizer::kNone;
};

struct Passing {
  internal::Form form{};
  // For each input, and then each result. An `out` without one is empty, for the op to resize.
  std::vector<std::optional<Arrangement>> layouts = {};
  Settings settings = {};
  std::vector<uint32_t> script = {};  // What `rng.next` gives before the generator's own words.
  // For a binding with `chunks`: the lengths of the pieces, in turn. None for a single piece.
  std::vector<int64_t> pieces = {};
};

}  // namespace thaw::cases

#endif  // THAW_DISPATCH_CASES_CALL_H_
