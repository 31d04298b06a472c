// A 0-dim tensor whose value a binding names.

#ifndef THAW_DISPATCH_SINGLE_H_
#define THAW_DISPATCH_SINGLE_H_

#include <cstring>
#include <string_view>

#include "thaw/core/cuda.h"
#include "thaw/dispatch/binding.h"
#include "thaw/dispatch/by_address.h"

namespace thaw::internal {

// The host's copy of an element that lies on a GPU.
template <typename T>
struct HostCopy {
  explicit HostCopy(const TensorBase& tensor) : value(tensor.item<T>()), fetched(value) {}

  mutable T value;
  mutable T fetched;
};

template <typename T>
struct HostElement {
  explicit HostElement(const auto& tensor) : value(*tensor.template data_ptr<T>()) {}

  T& value;
};

// `Element` is the row's type, and `Home` is one of the two above.
template <typename T, typename Element, Access kAccess, template <typename> class Home,
          typename Base = Operand<T>>
class Single : public Base, public Home<T> {
 public:
  Single(std::string_view op, const auto& tensor)
      : Base(op, tensor), Home<T>(tensor), op_name_(op) {}

  using Base::operator=;

  ByAddress<T, Element, kAccess> operator&() const { return {op_name_, this->value}; }

  // So that `ok` can say `info == 0`.
  template <typename V>
    requires(std::is_arithmetic_v<V> || std::is_enum_v<V>)
  bool operator==(V other) const {
    return this->value == other;
  }
  template <typename V>
    requires(std::is_arithmetic_v<V> || std::is_enum_v<V>)
  std::partial_ordering operator<=>(V other) const {
    return static_cast<long double>(this->value) <=> static_cast<long double>(other);
  }
  explicit operator bool() const { return this->value != 0; }

  // After a call on a GPU, which has written either `.value` on the host or `.data` there.
  void Reconcile() const {
    CudaOrderStreams(nullptr, cuda::current_stream());
    if (std::memcmp(&this->value, &this->fetched, sizeof(T)) != 0) {
      StoreScalar(op_name_, *this, &this->value);
    } else {
      this->value = static_cast<const TensorBase&>(*this).item<T>();
    }
    this->fetched = this->value;
  }

 private:
  std::string_view op_name_;
};

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_SINGLE_H_
