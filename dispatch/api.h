// What a generated API header builds on.

#ifndef THAW_DISPATCH_API_H_
#define THAW_DISPATCH_API_H_

#include <concepts>
#include <cstdint>
#include <optional>
#include <tuple>

#include "thaw/core/cpu.h"
#include "thaw/core/generator.h"
#include "thaw/core/scalar.h"
#include "thaw/core/tensor_methods.h"
#include "thaw/dispatch/call.h"
#include "thaw/dispatch/routes.h"

namespace thaw::internal {

// A bool parameter of an overloaded op. It takes no number, so that in var(x, 0) the 0 is a dim and
// not `unbiased`.
class StrictBool {
 public:
  template <std::same_as<bool> T>
  constexpr StrictBool(T value) : value_(value) {}
  constexpr operator bool() const { return value_; }

 private:
  bool value_;
};

// Likewise for a `bool?`.
struct StrictOptionalBool : std::optional<bool> {
  template <typename T>
    requires std::same_as<T, bool> || std::same_as<T, std::nullopt_t> ||
             std::same_as<T, std::optional<bool>>
  constexpr StrictOptionalBool(T value) : optional(value) {}
};

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_API_H_
