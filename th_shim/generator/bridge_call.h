// A legacy binding, taken apart.

#ifndef THAW_TH_SHIM_GENERATOR_BRIDGE_CALL_H_
#define THAW_TH_SHIM_GENERATOR_BRIDGE_CALL_H_

#include <string>
#include <vector>

#include "thaw/spec/model.h"

namespace thaw::th_shim {

// `thaw::th::call(legacy_THFloatTensor_neg, out, self)`.
struct BridgeCall {
  const spec::Op& op;
  const spec::Row& row;
  std::string bridge;                  // "call"
  std::vector<std::string> functions;  // "neg"
  // The one argument or result that each of the rest mentions: "out", "self". One that mentions
  // none, or several, is empty.
  std::vector<std::string> operands;
  bool returns = false;  // Whether the function returns the op's result.
};

BridgeCall ParseBridgeCall(const spec::Op& op, const spec::Row& row);

}  // namespace thaw::th_shim

#endif  // THAW_TH_SHIM_GENERATOR_BRIDGE_CALL_H_
