#include "thaw/python/extension/pytorch.h"

#include <initializer_list>

#include "thaw/python/extension/errors.h"
#include "thaw/python/extension/values.h"

namespace nb = nanobind;
using namespace nb::literals;  // NOLINT(google-build-using-namespace)

namespace thaw::python {
namespace {

nb::object Interned(const char* text) { return nb::steal(PyUnicode_InternFromString(text)); }

// The attribute at the end of `path`, or None if this version of PyTorch lacks it.
nb::object Find(nb::object object, std::initializer_list<const char*> path) {
  for (const char* name : path) object = nb::getattr(object, name, nb::none());
  return object;
}

// None unless the program has imported PyTorch.
nb::object ImportedTorch() {
  PyObject* module = PyDict_GetItemString(PyImport_GetModuleDict(), "torch");
  return module != nullptr ? nb::borrow(module) : nb::none();
}

// What every call needs, since looking it up takes longer than a small op does. Whatever is private
// to PyTorch is only a faster way to something public, which is used in its absence.
struct Torch {
  nb::object module = ImportedTorch();
  nb::object tensor = module.attr("Tensor");
  const DLPackExchangeAPI* exchange = FindExchangeApi(tensor);
  nb::object empty_strided = module.attr("empty_strided");
  nb::object is_grad_enabled = module.attr("is_grad_enabled");
  nb::object forward_ad = module.attr("autograd").attr("forward_ad");
  nb::object increment_version = module.attr("autograd").attr("graph").attr("increment_version");
  nb::object is_tracing = nb::getattr(module.attr("_C"), "_is_tracing",
                                      nb::object(module.attr("jit").attr("is_tracing")));
  nb::object quick_increment = Find(module, {"_C", "_increment_version"});
  nb::object count_modes = Find(module, {"_C", "_len_torch_dispatch_stack"});
  // By Backend. The code that torch.compile writes allocates with these.
  nb::object quick_empty[2] = {Find(module, {"_C", "_dynamo", "guards", "_empty_strided_cpu"}),
                               Find(module, {"_C", "_dynamo", "guards", "_empty_strided_cuda"})};
  nb::object dtypes[internal::kNumDtypes];  // Each from its first use on.

  nb::object requires_grad = Interned("requires_grad");
  nb::object is_neg = Interned("is_neg");
  nb::object current_level = Interned("_current_level");
  nb::object data_ptr = Interned("data_ptr");
  nb::object get_device = Interned("get_device");
};

// Never destroyed. A static's own lock would deadlock with the GIL, which Python code may give up.
Torch& TheTorch() {
  static constinit Torch* torch = nullptr;
  if (torch == nullptr) torch = new Torch;
  return *torch;
}

// Whether forward-mode differentiation carries a derivative along with the tensor.
bool HasTangent(const Torch& torch, nb::handle tensor) {
  const nb::object level = nb::getattr(torch.forward_ad, torch.current_level, nb::none());
  if (!level.is_none() && nb::cast<int64_t>(level) < 0) return false;
  return !torch.forward_ad.attr("unpack_dual")(tensor).attr("tangent").is_none();
}

bool IsTraced(const Torch& torch) {
  if (torch.is_tracing().is(Py_True)) return true;
  if (!torch.count_modes.is_none() && nb::cast<int64_t>(torch.count_modes()) == 0) return false;
  const nb::object get_mode =
      Find(torch.module, {"fx", "experimental", "proxy_tensor", "get_proxy_mode"});
  return !get_mode.is_none() && !get_mode().is_none();
}

nb::object EmptyStrided(Torch& torch, const nb::tuple& sizes, const nb::tuple& strides, Dtype dtype,
                        Device device) {
  nb::object& type = torch.dtypes[static_cast<int>(dtype)];
  if (!type.is_valid()) type = torch.module.attr(NameOf(dtype));
  if (const nb::object& quick = torch.quick_empty[static_cast<int>(device.backend)];
      !quick.is_none()) {
    // It takes the GPU that PyTorch holds to be current, and PyTorch may not have seen thaw's
    // switch.
    nb::object tensor = quick(sizes, strides, type);
    if (!device.is_cuda() || nb::cast<int>(tensor.attr(torch.get_device)()) == device.index) {
      return tensor;
    }
  }
  nb::object tensor =
      torch.empty_strided(sizes, strides, "dtype"_a = type, "device"_a = NameOf(device));
  THAW_CHECK(tensor.type().is(torch.tensor), "PyTorch is in a mode that makes a ", TypeName(tensor),
             " in place of a plain tensor");
  return tensor;
}

}  // namespace

const DLPackExchangeAPI* FindExchangeApi(nb::handle type) {
  constexpr const char* kName = "dlpack_exchange_api";
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  if (PyCapsule_IsValid(capsule.ptr(), kName) == 0) return nullptr;
  const auto* header =
      static_cast<const DLPackExchangeAPIHeader*>(PyCapsule_GetPointer(capsule.ptr(), kName));
  while (header != nullptr && header->version.major != DLPACK_MAJOR_VERSION) {
    header = header->prev_api;
  }
  return reinterpret_cast<const DLPackExchangeAPI*>(header);
}

const DLPackExchangeAPI* TorchOnGpu() {
  static constinit const DLPackExchangeAPI* found = nullptr;
  if (found != nullptr) return found;
  const nb::object module = ImportedTorch();
  if (module.is_none()) return nullptr;
  const nb::object is_initialized = Find(module, {"cuda", "is_initialized"});
  if (is_initialized.is_none() || !is_initialized().is(Py_True)) return nullptr;
  found = FindExchangeApi(module.attr("Tensor"));
  return found;
}

void StartTorchOnGpu() {
  static constinit bool tried = false;
  if (tried) return;
  const nb::object cuda = Find(ImportedTorch(), {"cuda"});
  if (cuda.is_none()) return;
  tried = true;
  if (cuda.attr("is_available")().is(Py_True)) cuda.attr("init")();
}

bool IsTorchClass(nb::handle type) {
  const nb::object tensor = Find(ImportedTorch(), {"Tensor"});
  return tensor.is_type() && PyType_IsSubtype(reinterpret_cast<PyTypeObject*>(type.ptr()),
                                              reinterpret_cast<PyTypeObject*>(tensor.ptr())) != 0;
}

const DLPackExchangeAPI* TorchExchangeApi() { return TheTorch().exchange; }

bool DispatchesInPython(nb::handle type) {
  return !nb::getattr(type, "__torch_dispatch__")
              .is(nb::getattr(TheTorch().tensor, "__torch_dispatch__"));
}

// The conjugate bit needs no check: only complex tensors have it, and Import refuses those.
void CheckTorchTensor(nb::handle tensor, bool lasting) {
  const Torch& torch = TheTorch();
  THAW_CHECK(!tensor.attr(torch.requires_grad).is(Py_True) ||
                 (!lasting && torch.is_grad_enabled().is(Py_False)),
             "it requires grad, and thaw has no autograd; pass tensor.detach()");
  THAW_CHECK(!HasTangent(torch, tensor),
             "it has a forward-mode tangent, and thaw has no autograd; pass tensor.detach()");
  THAW_CHECK(!tensor.attr(torch.is_neg)().is(Py_True),
             "its negation is pending; pass tensor.resolve_neg()");
}

void CheckNotTraced(const char* function) {
  THAW_CHECK(!IsTraced(TheTorch()), function,
             ": PyTorch is tracing, and the trace would lack this call; wrap it in "
             "torch.library.custom_op");
}

void TellAutogradOfWrite(nb::handle tensor) {
  const Torch& torch = TheTorch();
  // Until some versions before it had an interface to C, PyTorch took no tuple here.
  if (torch.exchange != nullptr && !torch.quick_increment.is_none()) {
    torch.quick_increment(nb::make_tuple(tensor));
  } else {
    torch.increment_version(tensor);
  }
}

TorchTensor NewTorchTensor(IntArrayRef sizes, IntArrayRef strides, Dtype dtype, Device device) {
  Torch& torch = TheTorch();
  try {
    nb::object tensor = EmptyStrided(torch, ToTuple(sizes), ToTuple(strides), dtype, device);
    void* data = PyLong_AsVoidPtr(tensor.attr(torch.data_ptr)().ptr());
    return {std::move(tensor), static_cast<std::byte*>(data)};
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception)) throw;
    internal::Fail({"PyTorch cannot make a ", dtype, " tensor of shape ", sizes, " on ", device,
                    ": ", FirstLine(nb::str(error.value()).c_str())});
  }
}

}  // namespace thaw::python
