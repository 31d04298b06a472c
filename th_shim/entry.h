// How one of TH's or THC's functions reaches its op. The generator writes these as constant data.

#ifndef THAW_TH_SHIM_ENTRY_H_
#define THAW_TH_SHIM_ENTRY_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include "thaw/core/tensor_base.h"
#include "thaw/th_shim/operand.h"

namespace thaw::th_shim {

// What a parameter stands for.
struct Slot {
  enum class Use : uint8_t {
    kPlain,
    kMask,       // Bytes, for bools.
    kDimension,  // TH counts none from the end.
    kBiased,     // The opposite of a correction.
    kFailure,    // The chance of it, where the op takes that of success.
    kLength,     // Of the list before it.
    kTh,         // A THGenerator.
    kState,      // A THCState's generator.
  };

  Use use = Use::kPlain;
  // Places in the schema, or negative. A tensor that is changed in place has both.
  int argument = -1;
  int result = -1;
};

// TH did not broadcast. It paired elements in row-major order, whatever the shapes.
enum class Pairing : uint8_t {
  kNone,
  kElementwise,  // The other tensors take the shape of the first, as does the result.
  kLikeFirst,    // The result does not.
  kFlat,         // All are vectors.
};

struct Entry {
  size_t op;  // Its place in the library.
  std::span<const Slot> slots;
  Pairing pairing = Pairing::kNone;
  bool reduces = false;      // A 0-dim tensor then counts as a vector.
  bool in_place = false;     // Whether the op can write its result over its first argument.
  bool keeps_sizes = false;  // The op would broadcast that argument to the result, and TH did not.
  bool may_lend = true;      // Whether the op's result may be made in the caller's memory.
  bool widens = false;       // Halves are taken as floats, since it returns one.
  // For a float32 reduction that returns a double: the digits that a native result lacks.
  double (*wide)(const TensorBase& floats, int correction) = nullptr;
};

// The preserved function. After a failure it is run on copies, to say what TH would have said.
struct Original {
  void (*function)() = nullptr;
  void (*replay)(void (*function)(), const Operand* operands) = nullptr;
};

// Gives the number that the function returns, if any. An error goes to TH's handlers.
Operand Run(const Entry& entry, std::span<const Operand> operands, Original original = {});

template <typename Result, typename... Parameters>
void Replay(void (*function)(), const Operand* operands) {
  [&]<size_t... kPlaces>(std::index_sequence<kPlaces...>) {
    reinterpret_cast<Result (*)(Parameters...)>(function)(operands[kPlaces].as<Parameters>()...);
  }(std::index_sequence_for<Parameters...>());
}

template <typename Result>
Result Returned(const Operand& number) {
  if constexpr (!std::is_void_v<Result>) return number.as<Result>();
}

// One of TH's functions.
template <typename Result, typename... Parameters>
Result Call(const Entry& entry, Result (*original)(Parameters...),
            std::type_identity_t<Parameters>... parameters) {
  const std::array<Operand, sizeof...(Parameters)> operands = {parameters...};
  return Returned<Result>(Run(
      entry, operands, {reinterpret_cast<void (*)()>(original), Replay<Result, Parameters...>}));
}

// One of THC's. A second run on a GPU that has failed would only hide the cause.
template <typename Result, typename... Parameters>
Result CallOnGpu(const Entry& entry, Parameters... parameters) {
  const std::array<Operand, sizeof...(Parameters)> operands = {parameters...};
  return Returned<Result>(Run(entry, operands));
}

}  // namespace thaw::th_shim

#endif  // THAW_TH_SHIM_ENTRY_H_
