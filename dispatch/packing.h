// A binding's `packed`: several tensors, which the kernel takes as one array of C structs.

#ifndef THAW_DISPATCH_PACKING_H_
#define THAW_DISPATCH_PACKING_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "thaw/core/tensor_base.h"
#include "thaw/dispatch/size.h"
#include "thaw/dispatch/staging.h"

namespace thaw::internal {

struct PackedField {
  const char* name;
  TensorBase tensor;
  int rank;  // How many of its last dimensions lie within one struct.
  Access access = Access::kRead;
};

// New tensors like those of `fields`, which lie as a kernel takes them. There are none if strides
// cannot say that, as for a complex field in a struct of an odd number of floats.
std::vector<TensorBase> EmptyInterleaved(std::span<const PackedField> fields);

// `blocks.data`. It converts to a pointer to a struct of the right size, to bytes or to void.
class StructPointer {
 public:
  template <typename T>
  operator T*() const {
    if constexpr (requires { requires sizeof(T) > 1; }) Check(sizeof(T), alignof(T));
    return static_cast<T*>(first_);
  }

 private:
  friend class Packed;
  void Check(size_t size, size_t alignment) const;

  std::string_view op_;
  std::string_view name_;
  void* first_ = nullptr;
  size_t size_ = 0;  // Of one struct.
};

class Packed {
 public:
  // `apart` lists the tensors that the kernel must not find aliased with a field that it only
  // reads.
  Packed(std::string_view op, std::string_view name, std::initializer_list<PackedField> fields,
         std::initializer_list<Named> apart = {});

  // Copies what the kernel wrote to where the caller wants it.
  void WriteBack() const;

  StructPointer data;
  Size numel;  // The number of structs.
  Size bytes;  // Of them all.

 private:
  std::vector<PackedField> fields_;
  TensorBase copy_;  // Bytes, with a row for each struct. Undefined if the fields lie so already.
};

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_PACKING_H_
