// The ops as Python sees them.

#ifndef THAW_PYTHON_GENERATOR_FUNCTIONS_H_
#define THAW_PYTHON_GENERATOR_FUNCTIONS_H_

#include <set>
#include <string>
#include <vector>

#include "thaw/spec/forms.h"

namespace thaw::python {

// One way to call a function.
struct PythonSignature {
  // "(x, dim=None, *, keepdim=False)", or with `typed` as a stub writes it, result included.
  std::string Print(bool typed) const;

  struct PythonParameter {
    std::string name;
    std::string type;           // Empty for a method's `self`.
    std::string default_value;  // Empty for none.
    bool keyword_only = false;
  };
  std::vector<PythonParameter> parameters;
  std::string result;
};

// A function of the module, or a method of Tensor.
struct PythonFunction {
  std::string name;  // "neg_", "__neg__".
  std::string op;    // What the dispatcher calls it: "neg_", "neg".
  bool is_method = false;
  spec::Reflection reflection = spec::Reflection::kNone;  // Of a method such as __rsub__.
  std::vector<PythonSignature> overloads;                 // The first is the one that `help` shows.
  std::string doc;
};

// The stub's definitions of the named tuples that ops return.
std::set<std::string> ResultClasses(const spec::Declarations& declarations);

std::vector<PythonFunction> ListFunctions(const spec::Declarations& declarations);

}  // namespace thaw::python

#endif  // THAW_PYTHON_GENERATOR_FUNCTIONS_H_
