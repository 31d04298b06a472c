// What a binding's code says of the names that it may use.

#ifndef THAW_SPEC_MENTIONS_H_
#define THAW_SPEC_MENTIONS_H_

#include <set>
#include <string>
#include <vector>

#include "thaw/spec/model.h"
#include "thaw/spec/tokens.h"

namespace thaw::spec {

// The uses of names in every part of the source.
std::vector<Use> UsesOf(const CppSource& source);

// How a binding names one tensor.
struct Mentions {
  Mentions(const std::string& name, const std::vector<Use>& uses);

  bool assigned = false;
  bool subscripted = false;
  bool addressed = false;  // As `&x`, with no member.
  std::set<std::string> members;
  std::set<std::string> strides;  // The dimensions in `stride(0)` and the like.
};

// Whether the tensor is 0-dim in every call of the op.
bool IsSingle(const Op& op, const std::string& tensor);

}  // namespace thaw::spec

#endif  // THAW_SPEC_MENTIONS_H_
