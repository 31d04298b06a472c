// The arguments of a shadowed call.

#ifndef THAW_DISPATCH_SHADOW_VALUES_H_
#define THAW_DISPATCH_SHADOW_VALUES_H_

#include <string_view>
#include <vector>

#include "thaw/dispatch/promises.h"
#include "thaw/dispatch/select.h"
#include "thaw/dispatch/value.h"

namespace thaw::internal::shadow {

// By slot; see promises.h.
using Operands = std::vector<Value>;

Operands OperandsOf(const ErasedCall& call);

// Null if `value` is not one.
inline const TensorBase* AsTensor(const Value& value) { return std::get_if<TensorBase>(&value); }

// The schema's argument at `slot`; null for a result or a shape symbol.
const Parameter* ParameterAt(const OpTable& op, size_t slot);

// Whether the call reads, or writes, a tensor at `slot`.
bool IsInput(const OpTable& op, size_t slot);
bool IsOutput(const OpTable& op, size_t slot);

// The value of the argument that `axis` names. With none, the last dimension.
inline int64_t AxisOf(const OpTable& op, const Operands& values) {
  return op.promises->axis < 0 ? -1 : std::get<int64_t>(values[op.promises->axis]);
}

// Of a result or of an argument.
std::string_view NameAt(const OpTable& op, size_t slot);

// Element `index` of a contiguous CPU tensor.
inline Number Element(const TensorBase& tensor, int64_t index) {
  return internal::Load(tensor.data_ptr(), tensor.dtype(), index);
}

}  // namespace thaw::internal::shadow

#endif  // THAW_DISPATCH_SHADOW_VALUES_H_
