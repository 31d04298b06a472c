// A `Tensor[]` and a `str`, as a binding sees them.

#ifndef THAW_DISPATCH_LIST_OPERAND_H_
#define THAW_DISPATCH_LIST_OPERAND_H_

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "thaw/dispatch/binding.h"
#include "thaw/dispatch/lists.h"

namespace thaw::internal {

// As Staged, for each member.
class StagedList {
 public:
  StagedList(const TensorList& list, const Needs& needs, std::initializer_list<Named> apart);

  const TensorList& get() const { return members_; }
  void WriteBack() const;

  // What the kernel gets of each member, on the host.
  std::vector<void*> addresses;
  std::vector<int64_t> lengths;

 private:
  std::vector<Staged> staged_;
  TensorList members_;
};

// An array of pointers to T, which converts however a kernel has placed its `const`s.
template <typename T>
struct PointerArray {
  template <typename Pointer, typename To = std::remove_cv_t<std::remove_pointer_t<Pointer>>>
    requires std::is_pointer_v<Pointer> && (std::is_same_v<To, T> || std::is_void_v<To>)
  operator Pointer*() const {
    void* untyped = pointers;
    return static_cast<Pointer*>(untyped);
  }
  T* operator[](int64_t member) const { return static_cast<T*>(pointers[member]); }

  void** pointers;
};

template <typename T>
class ListOperand {
 public:
  ListOperand(std::string_view op, StagedList& list)
      : data{list.addresses.data()}, numels(list.lengths.data()), op_(op), members_(list.get()) {}

  Size size() const { return {op_, std::ssize(members_)}; }
  Operand<T> operator[](int64_t member) const {
    THAW_CHECK(member >= 0 && member < std::ssize(members_), op_, ": the binding asks for member ",
               member, " of a list of ", members_.size());
    return {op_, members_[member]};
  }
  operator const TensorList&() const { return members_; }

  const PointerArray<T> data;
  const int64_t* const numels;

 private:
  std::string_view op_;
  const TensorList& members_;
};

// It converts to a C string, which is null for None.
class StringOperand {
 public:
  explicit StringOperand(std::optional<std::string_view> text) : text_(text) {}

  operator const char*() const { return c_str(); }
  const char* c_str() const { return text_ ? text_->c_str() : nullptr; }
  size_t size() const { return text_ ? text_->size() : 0; }
  bool has_value() const { return text_.has_value(); }
  const char* value_or(const char* otherwise) const { return text_ ? c_str() : otherwise; }

  friend bool operator==(const StringOperand& a, const char* b) { return a.text_ == b; }

 private:
  std::optional<std::string> text_;
};

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_LIST_OPERAND_H_
