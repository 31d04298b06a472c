// TH's and THC's op functions, worked out from the declarations.
//
// A legacy binding names the function behind it. Most list its operands too, which says everything.
// A few bridges make up some of the operands, and each of those is a family here.

#ifndef THAW_TH_SHIM_GENERATOR_FAMILIES_H_
#define THAW_TH_SHIM_GENERATOR_FAMILIES_H_

#include <string>
#include <vector>

#include "thaw/spec/model.h"

namespace thaw::th_shim {

struct Parameter {
  std::string type;  // In C.
  std::string name;
  std::string slot;  // An initialiser of a Slot, in entry.h.
};

// void THFloatTensor_neg(THFloatTensor* out, THFloatTensor* self). THC's state is left out.
struct Function {
  const spec::Row& row;
  std::string name;
  std::vector<Parameter> parameters;
  std::string result_type = "void";
  std::string options = {};  // Further initialisers of its Entry.
};

// "THFloatTensor", "THCudaTensor". Bools are bytes.
std::string TensorName(Backend backend, Dtype dtype);
std::string ElementName(Dtype dtype);

// None if the op has no binding that gives a function of the backend's library all its operands.
std::vector<Function> FunctionsOf(const spec::Op& op, Backend backend);

}  // namespace thaw::th_shim

#endif  // THAW_TH_SHIM_GENERATOR_FAMILIES_H_
