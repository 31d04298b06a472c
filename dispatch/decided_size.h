// A size that the kernel decides, as a binding names it.

#ifndef THAW_DISPATCH_DECIDED_SIZE_H_
#define THAW_DISPATCH_DECIDED_SIZE_H_

#include <concepts>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string>
#include <string_view>

#include "thaw/core/tensor_base.h"
#include "thaw/dispatch/size.h"

namespace thaw::internal {

// A kernel has decided a size, or returned a result, that the op cannot have.
class DecidedSizeError : public Error {
 public:
  // The message is `subject`, and then `deed`: "gives L = -1; ...".
  DecidedSizeError(const std::string& subject, const std::string& deed)
      : Error(subject + deed), start_(subject.size()) {}

  const char* deed() const { return what() + start_; }

 private:
  size_t start_;
};

// It reads as the capacity until the kernel has given it a value.
class DecidedSize : public Size {
 public:
  // An integer of whatever type the kernel's parameter points to.
  class Cell {
   public:
    Cell(DecidedSize& size, Device device, int64_t initial)
        : size_(size), device_(device), initial_(size.op_name_, initial) {}
    Cell(const Cell&) = delete;
    Cell& operator=(const Cell&) = delete;

    template <std::integral T>
    operator T*() const {
      const auto initial = static_cast<std::remove_cv_t<T>>(initial_);
      read_ = [](const void* from) {
        std::remove_cv_t<T> value = 0;
        std::memcpy(&value, from, sizeof(T));
        return static_cast<int64_t>(value);
      };
      return static_cast<T*>(Open(&initial, sizeof(T)));
    }

   protected:
    // Gives the size what the kernel has left here. On a GPU it waits for the current stream.
    void Close() const;

   private:
    friend class DecidedSize;
    void* Open(const void* initial, size_t bytes) const;

    DecidedSize& size_;
    Device device_;
    Size initial_;
    mutable int64_t (*read_)(const void*) = nullptr;  // Null until the kernel has been given it.
    mutable int64_t on_host_ = 0;
    mutable TensorBase on_gpu_;
  };

  // `&L`, which lasts until the end of the call.
  class Address : public Cell {
   public:
    using Cell::Cell;
    ~Address() { Close(); }
  };

  DecidedSize(std::string_view op, std::string_view name, int64_t capacity, Device device)
      : Size(op, capacity),
        data(*this, device, 0),
        op_name_(op),
        name_(name),
        capacity_(capacity) {}

  // `L = call`. It gives the value back, for `ok` to test.
  template <typename V>
  V operator=(V value) {  // NOLINT(misc-unconventional-assign-operator)
    static_assert(std::integral<V> || std::same_as<V, Size>, "a size must be given as an integer");
    Size::operator=(Size(op_name_, static_cast<int64_t>(value)));
    return value;
  }

  Address operator&() { return {*this, Backend::kCpu, static_cast<int64_t>(*this)}; }

  // Shortens the results, which have the capacity. Throws if the size is not within that.
  void Settle(std::string_view side, std::initializer_list<const TensorBase*> results);

  const Cell data;  // On the call's device. It starts at 0, for a kernel that counts into it.

 private:
  std::string_view op_name_;
  std::string_view name_;
  int64_t capacity_;
};

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_DECIDED_SIZE_H_
