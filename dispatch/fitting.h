// Fitting a binding's arguments to a kernel's parameters, so that the binding needs no casts.
//
// An adapter hands the arguments that may need it through a passer. That changes nothing if the
// call compiles as it is written, so templates and overloads see the plain types. Only otherwise do
// the arguments become objects that convert to the parameters' types.

#ifndef THAW_DISPATCH_FITTING_H_
#define THAW_DISPATCH_FITTING_H_

#include <bit>
#include <concepts>
#include <cstddef>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "thaw/dispatch/by_address.h"
#include "thaw/dispatch/look_alike.h"

namespace thaw::internal {

template <typename T>
struct LoosePointer {
  template <CanPointAt<T> U>
  operator U*() const {
    return reinterpret_cast<U*>(pointer);
  }

  T* pointer;
};

template <typename T>
struct LooseValue {
  template <typename U>
  static constexpr bool kAsEnum = std::is_enum_v<U> && (std::integral<T> || std::same_as<T, Size>);

  // An integer parameter takes a half's number, and not its bits.
  template <typename U>
  static constexpr bool kAsBits =
      StorageType<T> && LooksLike<U, T> && !std::is_arithmetic_v<U> && !std::is_array_v<U>;

  // A complex Scalar, as a library's pair of floats or of doubles.
  template <typename U>
  static constexpr bool kAsPair = std::same_as<T, Scalar> && !std::is_array_v<U> &&
                                  (LooksLike<U, Complex64> || LooksLike<U, Complex128>);

  template <typename U>
    requires(std::is_convertible_v<const T&, U> || kAsEnum<U> || kAsBits<U> || kAsPair<U>)
  operator U() const {
    if constexpr (kAsPair<U> && !std::same_as<std::remove_cv_t<U>, Scalar>) {
      using Pair = std::conditional_t<sizeof(U) == sizeof(Complex64), Complex64, Complex128>;
      return std::bit_cast<U>(value.template to<Pair>());
    } else if constexpr (kAsBits<U>) {
      return std::bit_cast<U>(value);
    } else if constexpr (kAsEnum<U>) {
      return static_cast<U>(value);
    } else {
      return value;
    }
  }

  const T& value;
};

struct PassAsWritten {
  template <typename V>
  V&& operator()(V&& value) const {
    return std::forward<V>(value);
  }

  // For `&alpha`.
  template <typename V>
  V&& Address(V&& address, auto /*access*/) const {
    return std::forward<V>(address);
  }
};

template <typename Element>
struct PassLoosely {
  template <typename V>
  decltype(auto) operator()(V&& value) const {
    using T = std::decay_t<V>;
    using Pointee = std::remove_pointer_t<T>;
    if constexpr (std::same_as<T, const char*>) {
      return const_cast<char*>(value);  // Fortran's headers seldom say what is only read.
    } else if constexpr (std::is_pointer_v<T> && (std::integral<Pointee> || StorageType<Pointee>)) {
      return LoosePointer<Pointee>{value};
    } else if constexpr (std::integral<T> || StorageType<T> || std::same_as<T, Size>) {
      return LooseValue<T>{value};
    } else {
      return std::forward<V>(value);
    }
  }

  template <typename V, Access kAccess>
  decltype(auto) Address(V&& address, std::integral_constant<Access, kAccess> /*access*/) const {
    using T = std::remove_cv_t<std::remove_pointer_t<std::decay_t<V>>>;
    if constexpr (std::is_pointer_v<std::decay_t<V>> &&
                  (std::is_arithmetic_v<T> || StorageType<T>)) {
      return ByAddress<T, Element, kAccess>(op, const_cast<T&>(*address));
    } else {
      return std::forward<V>(address);
    }
  }

  std::string_view op;
};

template <Access kAccess>
inline constexpr std::integral_constant<Access, kAccess> kAccessTag;

// The length of a string, which Fortran takes after all the other arguments.
template <typename S>
size_t HiddenLength(const S& text) {
  if constexpr (std::is_convertible_v<const S&, const char*>) {
    return std::string_view(static_cast<const char*>(text)).size();
  } else {
    return std::string_view(text).size();
  }
}

// `Probe` can be called with a passer if the binding's call compiles with it.
template <typename Element, typename Probe>
auto ChoosePasser(std::string_view op, const Probe& /*probe*/) {
  if constexpr (std::is_invocable_v<Probe, PassAsWritten>) {
    return PassAsWritten();
  } else {
    return PassLoosely<Element>{op};
  }
}

// Makes `call` in the first way that compiles, which may be with the lengths behind its arguments.
template <typename Element, typename Probe, typename Call, typename... Lengths>
auto CallWithLengths(std::string_view op, const Probe& /*probe*/, const Call& call,
                     Lengths... lengths) {
  using Loosely = PassLoosely<Element>;
  if constexpr (std::is_invocable_v<Probe, PassAsWritten>) {
    return call(PassAsWritten());
  } else if constexpr (std::is_invocable_v<Probe, Loosely, Lengths...>) {
    return call(Loosely{op}, lengths...);
  } else {
    return call(Loosely{op});
  }
}

// What parameter kIndex of a function points to. It is never called.
template <size_t kIndex, typename Tag, typename Result, typename... Parameters>
  requires(kIndex < sizeof...(Parameters))
std::tuple_element_t<kIndex, std::tuple<Parameters...>> ParameterOf(Tag, Result (*)(Parameters...));

// A zeroed variable for `&info`. `Probe` gives the parameter's type, unless the function is a
// template or is overloaded.
template <typename Probe>
constexpr auto BlankVariable(const Probe& /*probe*/) {
  if constexpr (std::is_invocable_v<Probe, int>) {
    using Parameter = std::invoke_result_t<Probe, int>;
    using T = std::remove_pointer_t<Parameter>;
    static_assert(std::is_pointer_v<Parameter> && !std::is_void_v<T> && !std::is_const_v<T>,
                  "thaw makes a variable only for a parameter that the kernel fills in; declare it "
                  "under `setup`, or write &::name for one of the library's own");
    return T();
  } else {
    return 0;
  }
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_FITTING_H_
