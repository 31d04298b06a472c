// The arguments of a shadowed call.

#ifndef THAW_DISPATCH_SHADOW_VALUES_H_
#define THAW_DISPATCH_SHADOW_VALUES_H_

#include <map>
#include <string_view>
#include <vector>

#include "thaw/dispatch/cases/call.h"
#include "thaw/dispatch/promises.h"
#include "thaw/dispatch/select.h"
#include "thaw/dispatch/value.h"

namespace thaw::internal::shadow {

// By slot; see promises.h. They are as a cases::Call has them, once the lists are joined.
struct Operands : std::vector<Value> {
  using vector::vector;

  std::map<size_t, cases::Members> members;  // Of each Tensor[].
};

// A Tensor[] is None, until Copier::Join has its elements.
Operands OperandsOf(const ErasedCall& call);

// Null if `value` is not one.
inline const TensorBase* AsTensor(const Value& value) { return std::get_if<TensorBase>(&value); }

// The schema's argument at `slot`; null for a result or a shape symbol.
const Parameter* ParameterAt(const OpTable& op, size_t slot);

// Whether the call reads, or writes, a tensor at `slot`. An absent one is neither.
bool IsInput(const OpTable& op, const Operands& values, size_t slot);
bool IsOutput(const OpTable& op, const Operands& values, size_t slot);

// The value of the argument that `axis` names. With none, the last dimension.
inline int64_t AxisOf(const OpTable& op, const Operands& values) {
  return op.promises->axis < 0 ? -1 : std::get<int64_t>(values[op.promises->axis]);
}

// Of a result or of an argument.
std::string_view NameAt(const OpTable& op, size_t slot);

// Element `index` of a contiguous CPU tensor.
inline Point Element(const TensorBase& tensor, int64_t index) {
  return LoadPoint(tensor.data_ptr(), tensor.dtype(), index);
}

}  // namespace thaw::internal::shadow

#endif  // THAW_DISPATCH_SHADOW_VALUES_H_
