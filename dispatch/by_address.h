// `&alpha` in a binding: a number that a kernel takes by address, as Fortran takes everything.

#ifndef THAW_DISPATCH_BY_ADDRESS_H_
#define THAW_DISPATCH_BY_ADDRESS_H_

#include <concepts>
#include <cstddef>
#include <new>
#include <string_view>
#include <type_traits>

#include "thaw/core/scalar.h"
#include "thaw/dispatch/look_alike.h"
#include "thaw/dispatch/size.h"
#include "thaw/dispatch/staging.h"

namespace thaw::internal {

// The address of a T, as a pointer to whatever number the kernel's parameter points to. Where that
// takes a copy, the copy lasts until the end of the call. `Element` is the row's type.
template <typename T, typename Element, Access kAccess = Access::kRead>
class ByAddress {
  static constexpr bool kIsScalar = std::same_as<T, Scalar>;

  template <typename U>
  static constexpr bool kAsItIs = kIsScalar ? std::same_as<U, Scalar> : CanPointAt<U, T>;

  // A factor for a kernel on halves or complex numbers. A Scalar has no other type to give a void*.
  template <typename U>
  static constexpr bool kAsElement =
      kAccess == Access::kRead &&
      ((kIsScalar && std::is_void_v<U>) ||
       ((kIsScalar || std::floating_point<T>) && StorageType<Element> && CanPointAt<U, Element>));

  template <typename U>
  static constexpr bool kAsNumber =
      !kIsComplex<T> &&
      (std::floating_point<U> || (std::integral<U> && (kIsScalar || std::integral<T>)));

 public:
  ByAddress(std::string_view op, T& value) : op_(op), value_(value) {}
  ByAddress(const ByAddress&) = delete;
  ByAddress& operator=(const ByAddress&) = delete;
  ~ByAddress() {
    if (write_back_ != nullptr) write_back_(value_, copy_);
  }

  template <typename U, typename Plain = std::remove_cv_t<U>>
    requires(kAsItIs<Plain> || kAsElement<Plain> || kAsNumber<Plain>)
  operator U*() const {
    if constexpr (kAsItIs<Plain>) {
      return reinterpret_cast<U*>(&value_);
    } else if constexpr (kAsElement<Plain>) {
      return reinterpret_cast<U*>(new (copy_) Element(Scalar(value_).to<Element>()));
    } else {
      if constexpr (kAccess != Access::kRead && !std::is_const_v<U>) {
        write_back_ = [](T& to, void* from) { to = ElementFrom<T>(*static_cast<U*>(from)); };
      }
      return new (copy_) Plain(As<Plain>());
    }
  }

 private:
  template <typename U>
  U As() const {
    if constexpr (kIsScalar) {
      return value_.template to<U>();
    } else if constexpr (std::integral<U> && kAccess != Access::kWrite) {
      return Size(op_, static_cast<int64_t>(value_));
    } else {
      return static_cast<U>(value_);  // A result holds anything before the call.
    }
  }

  std::string_view op_;
  T& value_;
  mutable void (*write_back_)(T&, void*) = nullptr;
  alignas(std::max_align_t) mutable std::byte copy_[sizeof(std::max_align_t)] = {};
};

// `&1` or `&(2 * alpha)`. C++ would refuse the address of what is no variable.
template <typename Element, typename V>
decltype(auto) AddressOf(std::string_view op, V&& value) {
  using T = std::remove_cvref_t<V>;
  if constexpr (std::same_as<T, Scalar> ||
                (std::is_rvalue_reference_v<V&&> && (std::is_arithmetic_v<T> || StorageType<T>))) {
    return ByAddress<T, Element>(op, const_cast<T&>(value));
  } else {
    return &value;
  }
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_BY_ADDRESS_H_
