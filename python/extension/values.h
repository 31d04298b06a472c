// Python's spellings of everything but arrays. `function` starts each error message.

#ifndef THAW_PYTHON_EXTENSION_VALUES_H_
#define THAW_PYTHON_EXTENSION_VALUES_H_

#include <nanobind/nanobind.h>

#include "thaw/dispatch/table.h"
#include "thaw/dispatch/value.h"

namespace thaw::python {

// A quick way to rule out an array: whether it is None, or exactly a bool, an int, a float, a tuple
// or a list.
inline bool IsBuiltinValue(nanobind::handle object) {
  const PyTypeObject* type = Py_TYPE(object.ptr());
  return object.is_none() || type == &PyBool_Type || type == &PyLong_Type ||
         type == &PyFloat_Type || type == &PyTuple_Type || type == &PyList_Type;
}

inline bool IsList(nanobind::handle object) {
  return PyTuple_Check(object.ptr()) || PyList_Check(object.ptr());
}

// For the types that only a parameter tells from others, such as a dtype's name from a string.
std::optional<Value> ToValueOf(internal::Type type, nanobind::handle object, const char* function);

// None, a bool, a real number, a tuple or list of ints, or a Generator. The rest is a TypeError.
Value ToValue(nanobind::handle object, const char* function);

// An integer, or a tuple or list of them.
Dims ToDims(nanobind::handle object, const char* function);

// A name such as "float32", or a dtype of NumPy's or PyTorch's.
std::optional<Dtype> FindDtype(nanobind::handle object);
Dtype ToDtype(nanobind::handle object, const char* function);

// "cpu", "cuda" or "cuda:1", or a device of PyTorch's.
Device ToDevice(nanobind::handle object, const char* function);

nanobind::tuple ToTuple(IntArrayRef values);

// The name of a dtype, a device or an enumerator.
template <typename T>
nanobind::str NameOf(const T& value) {
  return nanobind::str(std::string(to_string(value)).c_str());
}

}  // namespace thaw::python

#endif  // THAW_PYTHON_EXTENSION_VALUES_H_
