#include "thaw/python/extension/values.h"

#include <string>
#include <vector>

#include "thaw/core/text.h"
#include "thaw/python/extension/errors.h"

namespace nb = nanobind;

namespace thaw::python {
namespace {

double ToDouble(nb::handle number) {
  const double value = PyFloat_AsDouble(number.ptr());
  if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return value;
}

// Nothing if it needs more than 64 bits.
std::optional<int64_t> ToInt64(nb::handle integer) {
  int overflow = 0;
  const int64_t value = PyLong_AsLongLongAndOverflow(integer.ptr(), &overflow);
  if (overflow != 0) return std::nullopt;
  if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return value;
}

// As a float, a larger one would turn a result of integers into floats.
int64_t ToNumber(nb::handle integer, const char* function) {
  const std::optional<int64_t> value = ToInt64(integer);
  THAW_CHECK(value.has_value(), function,
             ": an int must be in [-2**63, 2**63); wrap it into that range, or pass a float");
  return *value;
}

std::string SpellingOf(nb::handle dtype) {
  return nb::str(nb::getattr(dtype, "__name__", dtype)).c_str();
}

int64_t ToListItem(nb::handle item, const char* function) {
  if (PyBool_Check(item.ptr()) || PyIndex_Check(item.ptr()) == 0) {
    Raise(PyExc_TypeError, {function, ": a list may hold only ints, got ", TypeName(item),
                            "; pass elements as an array"});
  }
  const std::optional<int64_t> value = ToInt64(item);
  THAW_CHECK(value.has_value(), function, ": a size or a dim must fit in 64 bits");
  return *value;
}

}  // namespace

Value ToValue(nb::handle object, const char* function) {
  if (object.is_none()) return {};
  if (PyBool_Check(object.ptr())) return object.is(Py_True);
  if (PyLong_CheckExact(object.ptr())) return ToNumber(object, function);
  if (PyFloat_CheckExact(object.ptr())) return ToDouble(object);
  if (IsList(object)) return ToDims(object, function);
  if (nb::isinstance<Generator>(object) && nb::inst_ready(object)) {
    return *nb::inst_ptr<Generator>(object);
  }
  const std::string type = TypeName(object);
  if (type == "numpy.bool" || type == "numpy.bool_") return PyObject_IsTrue(object.ptr()) == 1;
  if (PyIndex_Check(object.ptr()) != 0) return ToNumber(object, function);
  // NumPy would turn these into floats, without their imaginary part or their unit.
  const bool is_more =
      type.starts_with("numpy.c") || type == "numpy.datetime64" || type == "numpy.timedelta64";
  if (nb::hasattr(object, "__float__") && !is_more) return ToDouble(object);
  Raise(PyExc_TypeError, {function, ": expected an array, a real number, a list of ints or a ",
                          "thaw.Generator, got ", type});
}

std::optional<Value> ToValueOf(internal::Type type, nb::handle object, const char* function) {
  using internal::Type;
  if (type == Type::kDtype) return ToDtype(object, function);
  if (type == Type::kDevice) return ToDevice(object, function);
  if (type == Type::kString && PyUnicode_Check(object.ptr()))
    return std::string(nb::str(object).c_str());
  if ((type != Type::kFloats && type != Type::kBools) || !IsList(object)) return std::nullopt;
  std::vector<double> reals;
  Dims truths;
  for (const nb::handle item : object)
    truths.push_back(reals.emplace_back(ToDouble(item)) != 0 ? 1 : 0);
  return type == Type::kFloats ? Value(reals) : Value(truths);
}

Dims ToDims(nb::handle object, const char* function) {
  if (!IsList(object)) return {ToListItem(object, function)};
  Dims values;
  for (const nb::handle item : object) values.push_back(ToListItem(item, function));
  return values;
}

std::optional<Dtype> FindDtype(nb::handle object) {
  // As in NumPy and PyTorch, though the name "float" is C's.
  if (object.is(reinterpret_cast<PyObject*>(&PyFloat_Type))) return Dtype::kFloat64;
  if (object.is(reinterpret_cast<PyObject*>(&PyLong_Type))) return Dtype::kInt64;
  return internal::ParseDtype(SpellingOf(object));
}

Dtype ToDtype(nb::handle object, const char* function) {
  if (const std::optional<Dtype> dtype = FindDtype(object)) {
    THAW_CHECK(!is_complex(*dtype), function, ": the Python package has no complex dtype, got ",
               *dtype);
    return *dtype;
  }
  const std::string name = SpellingOf(object);
  internal::Fail({function, ": unknown dtype \"", name, "\"",
                  internal::Suggest(name, internal::NamesOf(internal::kAllDtypes))});
}

Device ToDevice(nb::handle object, const char* function) {
  const std::string name = nb::str(object).c_str();
  const size_t colon = name.find(':');
  const std::optional<Backend> backend = internal::ParseBackend(name.substr(0, colon));
  const std::string number = colon == std::string::npos ? "0" : name.substr(colon + 1);
  const std::optional<int> index = internal::ParseNumber<int>(number);
  THAW_CHECK(backend && index, function, ": the device must be cpu, cuda or cuda:N, got \"", name,
             "\"");
  return {*backend, *index};
}

nb::tuple ToTuple(IntArrayRef values) {
  auto tuple = nb::steal<nb::tuple>(PyTuple_New(std::ssize(values)));
  if (!tuple.is_valid()) throw nb::python_error();
  for (Py_ssize_t i = 0; i < std::ssize(values); ++i) {
    PyTuple_SetItem(tuple.ptr(), i, nb::int_(values[i]).release().ptr());
  }
  return tuple;
}

}  // namespace thaw::python
