// The C++ signatures of an op's forms and of its adapters.

#ifndef THAW_CODEGEN_SIGNATURE_H_
#define THAW_CODEGEN_SIGNATURE_H_

#include <string>
#include <vector>

#include "thaw/spec/forms.h"

namespace thaw::codegen {

struct CppParameter {
  std::string type;
  std::string name;
  std::string default_value = {};
};

// "int64_t dim, bool keepdim = false".
std::string ParameterList(const std::vector<CppParameter>& parameters, bool with_defaults = false);

// One function of the library's public API.
struct CppSignature {
  // `overloaded` says whether another op has the same name.
  CppSignature(const spec::Op& op, spec::Form form, bool overloaded);

  // "const Tensor& log2_out(const Tensor& out, const Tensor& self)", with the default values.
  std::string Declaration() const;
  // The same without them, and with "Tensor::" for a method.
  std::string Definition() const;

  // The same function with a Scalar first; see spec::TakesNumberFirst.
  CppSignature WithNumberFirst() const;

  std::string result;
  std::string name;
  std::vector<CppParameter> parameters;
  bool is_method;
  bool must_use;  // Or x.neg() would look as if it changed x.
};

// The type of a parameter, and of a new result, in the API.
std::string ParameterType(const spec::Argument& argument);
std::string ResultType(const spec::Result& result);

// The default in C++; empty if there is none.
std::string DefaultValue(const spec::Argument& argument);

// An expression for the argument at `index` of `arguments`, an internal::Arguments.
std::string Unboxed(const spec::Argument& argument, size_t index);

// What the front passes to every adapter of `op`: the results, the arguments, the shape symbols,
// and the capacity of each size that the kernel decides. An absent tensor is an undefined one.
std::vector<CppParameter> AdapterParameters(const spec::Op& op);

}  // namespace thaw::codegen

#endif  // THAW_CODEGEN_SIGNATURE_H_
