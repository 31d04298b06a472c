// The constants in one x86-64 instruction.

#ifndef THAW_CHECK_RUN_OPERANDS_H_
#define THAW_CHECK_RUN_OPERANDS_H_

#include <cstddef>
#include <cstdint>
#include <optional>

namespace thaw::check {

struct Operands {
  std::optional<int64_t> immediate = std::nullopt;
  const std::byte* data = nullptr;  // What it addresses from its own place, as constants are.
  bool takes_address = false;       // Of the data, which it does not load.
};

// It knows the arithmetic, the comparisons, the moves and the vector instructions, and gives
// nothing for the others, or for what only adjusts the stack.
Operands DecodeOperands(const std::byte* instruction);

}  // namespace thaw::check

#endif  // THAW_CHECK_RUN_OPERANDS_H_
