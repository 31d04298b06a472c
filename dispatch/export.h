// What the C functions under `export` are made of.

#ifndef THAW_DISPATCH_EXPORT_H_
#define THAW_DISPATCH_EXPORT_H_

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "thaw/core/dtype_info.h"
#include "thaw/dispatch/front.h"
#include "thaw/dispatch/front_arguments.h"
#include "thaw/dispatch/order.h"
#include "thaw/dispatch/raw.h"
#include "thaw/dispatch/value.h"

namespace thaw::internal {

// A C function is compiled once for each of these.
enum class Path : uint8_t {
  kPlain,  // What callers call. It leaves to the next all but a direct call on a plain route.
  kGeneral,
  kUnrouted,  // The default side and no checks, which is what `bench` compares the first with.
};

// Fortran passes its numbers by address.
template <typename C>
auto NumberFromC(C parameter) {
  if constexpr (std::is_pointer_v<C>) {
    return *parameter;
  } else if constexpr (std::is_enum_v<C>) {
    return static_cast<std::underlying_type_t<C>>(parameter);
  } else {
    return parameter;
  }
}

[[noreturn, gnu::cold]] void FailOutOfRange(const OpTable& op, const char* name, long double value);

template <typename C>
int64_t IntFromC(const OpTable& op, const char* name, C parameter) {
  const auto number = +NumberFromC(parameter);
  static_assert(std::is_integral_v<decltype(number)>,
                "an int or a size needs an integer parameter");
  if (!std::in_range<int64_t>(number)) FailOutOfRange(op, name, number);
  return static_cast<int64_t>(number);
}

inline int64_t CheckedSize(const OpTable& op, const char* name, int64_t size) {
  if (size < 0) FailOutOfRange(op, name, size);
  return size;
}

// Where the elements of a tensor of T are, given a parameter of type C. That is a pointer, or the
// value of a 0-dim tensor that is only read.
template <typename T, bool kMayBeValue, typename C>
T* ElementsFromC(C parameter, T& copy) {
  if constexpr (std::is_pointer_v<C>) {
    using Pointee = std::remove_cv_t<std::remove_all_extents_t<std::remove_pointer_t<C>>>;
    if constexpr (!std::is_void_v<Pointee>) {
      static_assert(kIsComplex<T> ||
                        (sizeof(Pointee) == sizeof(T) &&
                         (sizeof(T) < 4 || std::is_integral_v<Pointee> == std::is_integral_v<T>)),
                    "a parameter of this export points to another type than its tensor's dtype");
    }
    return static_cast<T*>(const_cast<void*>(static_cast<const void*>(parameter)));
  } else {
    static_assert(kMayBeValue,
                  "a tensor that has dimensions or is written needs a pointer parameter");
    copy = ElementFrom<T>(parameter);
    return &copy;
  }
}

template <typename A, typename B>
bool AreApart(const A& a, const B& b) {
  const auto first = [](const auto& raw) { return reinterpret_cast<uintptr_t>(raw.data); };
  const auto end = [&](const auto& raw) { return first(raw) + raw.numel() * sizeof(*raw.data); };
  return end(a) <= first(b) || end(b) <= first(a);
}

template <typename A, typename B>
bool AreApartOrSame(const A& a, const B& b) {
  return AreApart(a, b) ||
         (static_cast<void*>(a.data) == b.data && sizeof(*a.data) == sizeof(*b.data) &&
          std::ranges::equal(a.sizes, b.sizes));
}

// A view of a C caller's array, whose dimensions lie in that order.
TensorBase ViewOfArray(void* data, IntArrayRef sizes, Dtype dtype, Order order);

template <typename T, size_t kRank>
TensorBase ViewOfArray(const Raw<T, kRank>& raw, Order order) {
  return raw.defined() ? ViewOfArray(raw.data, raw.sizes, dtype_of<T>, order) : TensorBase();
}

// `input`, or a copy if it partly overlaps `output`. C's callers may do that, and no kernel need
// allow for it.
TensorBase ClearOf(const TensorBase& output, const TensorBase& input);

// The row of an expression's `dtype_` constants.
struct FixedRow {
  constexpr Dtype dtype() const { return value; }

  Dtype value;
};

// These print the exception that is being handled. No exception may reach a C caller.
[[noreturn]] void AbortInExport(const char* symbol) noexcept;
void ReportInExport(const char* symbol, std::atomic_flag& has_reported) noexcept;

// For `bench`: calls a C function `count` times, with a Value for each of its parameters.
using RepeatedCall = void (*)(std::span<const Value> values, int64_t count);

struct ExportedFunction {
  std::string_view symbol;
  Dtype dtype;
  std::span<const std::string_view> parameters;
  RepeatedCall routed;
  RepeatedCall unrouted;
};

struct Exports {
  std::span<const ExportedFunction> functions;
};

// A Value, as a parameter of type C.
template <typename C>
class ValueForC {
 public:
  explicit ValueForC(const Value& value) {
    const auto* tensor = std::get_if<TensorBase>(&value);
    if constexpr (!std::is_pointer_v<C>) {
      parameter_ = Converted<C>(value);
    } else if (tensor != nullptr) {
      parameter_ = static_cast<C>(tensor->data_ptr());
    } else if (auto* text = std::get_if<std::string>(&value)) {
      parameter_ = reinterpret_cast<C>(const_cast<char*>(text->c_str()));
    } else if constexpr (std::is_arithmetic_v<std::remove_pointer_t<C>>) {
      if (std::holds_alternative<std::monostate>(value)) return;
      pointee_ = Converted<Pointee>(value);
      parameter_ = &pointee_;
    }
  }
  ValueForC(const ValueForC&) = delete;

  C get() const { return parameter_; }

 private:
  using Pointee = std::conditional_t<std::is_arithmetic_v<std::remove_pointer_t<C>>,
                                     std::remove_cv_t<std::remove_pointer_t<C>>, char>;

  template <typename T>
  static T Converted(const Value& value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      if (std::holds_alternative<std::monostate>(value)) return T();
      const auto* tensor = std::get_if<TensorBase>(&value);
      const auto number =
          tensor != nullptr ? Load(tensor->data_ptr(), tensor->dtype(), 0) : AsNumber(value);
      if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(number);
      } else {
        return static_cast<T>(static_cast<__int128_t>(number));
      }
    } else {
      return T();
    }
  }

  Pointee pointee_ = {};
  C parameter_ = {};
};

template <typename Result, typename... Parameters>
void Repeat(Result (*function)(Parameters...), std::span<const Value> values, int64_t count) {
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    const std::tuple<ValueForC<Parameters>...> given(values[kIndex]...);
    // Volatile, so that no call is inlined or left out.
    Result (*const volatile called)(Parameters...) = function;
    for (int64_t i = 0; i < count; ++i) called(std::get<kIndex>(given).get()...);
  }(std::index_sequence_for<Parameters...>());
}

template <auto kFunction>
void Repeat(std::span<const Value> values, int64_t count) {
  Repeat(kFunction, values, count);
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_EXPORT_H_
