#include "thaw/python/extension/import.h"

#include <array>
#include <string_view>

#include "thaw/core/dlpack.h"
#include "thaw/python/extension/buffers.h"
#include "thaw/python/extension/capsules.h"
#include "thaw/python/extension/errors.h"
#include "thaw/python/extension/keeper.h"
#include "thaw/python/extension/pytorch.h"

namespace nb = nanobind;

namespace thaw::python {
namespace {

// What a class offers. Finding out takes longer than a small op does.
struct Protocols {
  PyObject* type = nullptr;
  bool is_thaw = false;
  bool is_torch = false;
  bool has_buffer = false;
  bool is_scalar = false;  // NumPy's scalars export buffers, but stand for numbers.
  const DLPackExchangeAPI* library = nullptr;
  const char* objection = nullptr;  // Set if the class is refused.
};

// Why the memory of this class's arrays does not say what their elements are, or null if it does.
const char* FindObjection(nb::handle type, bool is_torch) {
  if (is_torch) {
    return DispatchesInPython(type) ? "its class defines __torch_dispatch__, so its memory may not "
                                      "be its value; pass a plain tensor"
                                    : nullptr;
  }
  if (nb::hasattr(type, "mask") && nb::hasattr(type, "filled")) {
    return "thaw would ignore its mask; pass array.filled(value) or array.compressed()";
  }
  // A subclass of NumPy's array that does its own arithmetic, as those with units do.
  for (const nb::handle base : type.attr("__mro__")) {
    if (nb::str(base.attr("__name__")).equal(nb::str("ndarray")) &&
        nb::hasattr(base, "__array_ufunc__") &&
        !nb::getattr(type, "__array_ufunc__").is(nb::getattr(base, "__array_ufunc__"))) {
      return "its class defines __array_ufunc__, so its memory may not be its value; pass "
             "numpy.asarray(array) if it is";
    }
  }
  return nullptr;
}

Protocols ProtocolsOf(nb::handle object) {
  // The GIL guards these. An entry owns its type, so that no other takes its address.
  static std::array<Protocols, 16> recent;
  static size_t next = 0;
  const nb::handle type = object.type();
  for (const Protocols& known : recent) {
    if (known.type == type.ptr()) return known;
  }
  const bool has_buffer = PyObject_CheckBuffer(object.ptr()) != 0;
  const bool is_torch = IsTorchClass(type);
  const Protocols found{
      .type = type.ptr(),
      .is_thaw = nb::isinstance<Array>(object),
      .is_torch = is_torch,
      .has_buffer = has_buffer,
      .is_scalar = has_buffer && PyNumber_Check(object.ptr()) != 0 && !nb::hasattr(type, "__len__"),
      .library = FindExchangeApi(type),
      .objection = FindObjection(type, is_torch),
  };
  type.inc_ref();
  Py_XDECREF(std::exchange(recent[next++ % recent.size()], found).type);
  return found;
}

Array ImportFromLibrary(nb::handle object, const Protocols& protocols, Hold hold) {
  const DLPackExchangeAPI& library = *protocols.library;
  Array array;
  // The cheaper way cannot say that an array is read-only. None of PyTorch's is.
  if (hold == Hold::kCall && protocols.is_torch &&
      library.dltensor_from_py_object_no_sync != nullptr) {
    DLTensor view{};
    if (library.dltensor_from_py_object_no_sync(object.ptr(), &view) != 0) throw nb::python_error();
    array.tensor = from_dlpack(view);
  } else {
    DLManagedTensorVersioned* managed = nullptr;
    if (library.managed_tensor_from_py_object_no_sync(object.ptr(), &managed) != 0) {
      throw nb::python_error();
    }
    array.tensor = ImportManaged(managed);
  }
  if (array.tensor.is_cuda()) {
    array.home = {CurrentStreamOf(library, array.tensor.device().index), &library};
  }
  return array;
}

// NumPy holds some dtypes through ml_dtypes, and exports those by neither protocol.
std::optional<TensorBase> ImportMlDtypes(nb::handle object) {
  const nb::object dtype = nb::getattr(object, "dtype", nb::none());
  const std::optional<Dtype> named =
      internal::ParseDtype(nb::str(nb::getattr(dtype, "name", nb::none())).c_str());
  const std::optional<Dtype> stand_in = named ? StandInFor(*named) : std::nullopt;
  if (!stand_in || !nb::hasattr(object, "__array_interface__")) return std::nullopt;
  THAW_CHECK(!dtype.attr("isnative").is(Py_False),
             "the elements must be in this machine's byte order, got big-endian ones");
  std::optional<TensorBase> bits = ImportBuffer(object.attr("view")(to_string(*stand_in).data()));
  if (bits) bits->internal_impl()->dtype = *named;
  return bits;
}

std::optional<Array> ImportAny(nb::handle object, const Protocols& protocols, Hold hold) {
  if (protocols.is_thaw) {
    THAW_CHECK(nb::inst_ready(object), "it is not initialised");
    return *nb::inst_ptr<Array>(object);
  }
  if (protocols.is_scalar) return std::nullopt;

  if (protocols.library != nullptr) return ImportFromLibrary(object, protocols, hold);
  if (protocols.has_buffer) {
    std::optional<TensorBase> tensor = ImportBuffer(object);
    if (!tensor) tensor = ImportMlDtypes(object);
    if (tensor) return Array{std::move(*tensor), {}};
  }
  if (nb::hasattr(object, "__dlpack__")) return ImportThroughCapsule(object);
  if (PyCapsule_CheckExact(object.ptr())) return ImportCapsule(object);
  return std::nullopt;
}

Array ImportTorch(nb::handle tensor, const Protocols& protocols, Hold hold) {
  CheckTorchTensor(tensor, /*lasting=*/hold == Hold::kForever);
  if (hold == Hold::kCall) return ImportAny(tensor, protocols, hold).value();
  // The alias counts writes together with the tensor, and keeps the memory if that is given other.
  nb::object alias = tensor.attr("detach")();
  Array array = ImportAny(alias, protocols, hold).value();
  SetTorchOwner(*array.tensor.internal_impl()->storage.get(), std::move(alias));
  return array;
}

}  // namespace

bool IsTorchTensor(nb::handle object) { return ProtocolsOf(object).is_torch; }

void NoteWrite(nb::handle object, const Array& array) {
  const nb::handle tensor = IsTorchTensor(object) ? object : TorchOwnerOf(array.tensor);
  if (tensor.is_valid()) TellAutogradOfWrite(tensor);
}

std::optional<Array> Import(nb::handle object, Hold hold, const char* function) {
  const auto refusal = [&](std::string_view cause) {
    return internal::Concat(
        {function, ": cannot use this ", TypeName(object), ": ", FirstLine(cause)});
  };
  try {
    const Protocols protocols = ProtocolsOf(object);
    THAW_CHECK(protocols.objection == nullptr, protocols.objection);
    std::optional<Array> array = protocols.is_torch ? ImportTorch(object, protocols, hold)
                                                    : ImportAny(object, protocols, hold);
    THAW_CHECK(!array || !is_complex(array->tensor.dtype()),
               "the Python package has no dtype for complex elements");
    return array;
  } catch (const Error& error) {
    throw Error(refusal(error.what()));
  } catch (nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    nb::raise_from(error, ErrorClass(), "%s", refusal(nb::str(error.value()).c_str()).c_str());
  }
}

}  // namespace thaw::python
