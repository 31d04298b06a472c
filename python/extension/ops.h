// The ops, as the generated table names them. They bypass nanobind's argument handling, since the
// dispatcher matches overloads, keywords and defaults itself.

#ifndef THAW_PYTHON_EXTENSION_OPS_H_
#define THAW_PYTHON_EXTENSION_OPS_H_

#include <nanobind/nanobind.h>

#include <optional>

#include "thaw/dispatch/call.h"

namespace thaw::python {

// Which argument of the op a method's own tensor is. The last two are for the right side of an
// operator: the op's second argument, or its first if the two commute.
enum class Receiver : uint8_t { kNone, kFirst, kSecond, kSwapped };

// One name, with all its overloads.
class NamedOp {
 public:
  // One of the bundled ops.
  explicit constexpr NamedOp(const char* name) : name_(name) {}
  NamedOp(const char* name, const Function& function) : name_(name), function_(&function) {}

  // After `receiver` comes Python's vectorcall convention.
  PyObject* Call(Receiver receiver, PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                 PyObject* keywords) noexcept;

 private:
  const char* name_;
  const Function* function_ = nullptr;  // Looked up on first use, and kept to the end.
};

template <NamedOp& kOp, Receiver kReceiver>
PyObject* CallOp(PyObject* self, PyObject* const* arguments, Py_ssize_t count, PyObject* keywords) {
  return kOp.Call(kReceiver, self, arguments, count, keywords);
}

// A row of the table.
template <NamedOp& kOp, Receiver kReceiver>
PyMethodDef Define(const char* name, const char* doc) {
  auto* erased = reinterpret_cast<void (*)()>(CallOp<kOp, kReceiver>);
  return {name, reinterpret_cast<PyCFunction>(erased), METH_FASTCALL | METH_KEYWORDS, doc};
}

// These are generated. Each list ends with an empty row.
const internal::Library& OpLibrary();
PyMethodDef* OpFunctions();
PyMethodDef* OpMethods();

}  // namespace thaw::python

#endif  // THAW_PYTHON_EXTENSION_OPS_H_
