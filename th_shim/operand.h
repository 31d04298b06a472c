// A parameter of a TH or THC function, with its type erased. It has no destructor: see failure.h.

#ifndef THAW_TH_SHIM_OPERAND_H_
#define THAW_TH_SHIM_OPERAND_H_

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "thaw/core/device.h"
#include "thaw/core/dtype.h"
#include "thaw/core/generator.h"
#include "thaw/core/half.h"
#include "thaw/core/tensor_base.h"
#include "thaw/legacy_th/THRandom.h"
#include "thaw/legacy_th/THShape.h"

namespace thaw::th_shim {

// What is needed of one of the sixteen tensor types.
struct TensorType {
  struct Parts {
    const THShape* shape;
    void* data;  // The storage's.
    Device device;
    bool is_shared;  // Whether another has the storage too.
  };

  Dtype dtype;
  Parts (*parts)(const void* tensor);
  void* (*member)(const void* list, int64_t index);
  void (*resize)(void* tensor, IntArrayRef sizes);
  // These two are for a rehearsal, and so only on the CPU.
  void* (*clone)(void* tensor);
  void (*free)(void* tensor);
};

template <typename Element>
inline constexpr Dtype kDtypeOf =
    dtype_of<std::conditional_t<std::is_same_v<Element, THHalf>, Float16, Element>>;

// th_tensors.h and thc_tensors.h define it for their types.
template <typename ThTensor>
const TensorType& TypeOf();

struct Operand {
  template <typename ThTensor>
  Operand(ThTensor* tensor) : type(&TypeOf<ThTensor>()), pointer(tensor) {}
  template <typename ThTensor>
  Operand(ThTensor** list) : type(&TypeOf<ThTensor>()), pointer(static_cast<void*>(list)) {}
  Operand(THGenerator* generator) : pointer(generator) {}
  Operand(Generator* generator) : pointer(generator) {}
  Operand(std::integral auto number)
      : integer(number), real(static_cast<double>(number)), is_integral(true) {}
  Operand(std::floating_point auto number) : real(number) {}
  Operand(THHalf number) : real(static_cast<float>(std::bit_cast<Float16>(number))) {}

  // Back in its own type.
  template <typename T>
  T as() const {
    if constexpr (std::is_pointer_v<T>) {
      return static_cast<T>(pointer);
    } else if constexpr (std::is_same_v<T, THHalf>) {
      return std::bit_cast<THHalf>(Float16(real));
    } else {
      return is_integral ? static_cast<T>(integer) : static_cast<T>(real);
    }
  }

  // These are for a tensor.
  TensorType::Parts parts() const { return type->parts(pointer); }
  void Resize(IntArrayRef sizes) const { type->resize(pointer, sizes); }
  // The same elements, without a copy. If `as_bools`, they must be bytes.
  TensorBase View(bool as_bools = false) const;

  const TensorType* type = nullptr;
  void* pointer = nullptr;
  int64_t integer = 0;
  double real = 0;
  bool is_integral = false;
};

}  // namespace thaw::th_shim

#endif  // THAW_TH_SHIM_OPERAND_H_
