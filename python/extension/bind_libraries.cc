#include <dlfcn.h>
#include <nanobind/stl/string.h>

#include <cfenv>
#include <string>

#include "thaw/check/bundle.h"
#include "thaw/python/extension/bind.h"
#include "thaw/python/extension/ops.h"

namespace nb = nanobind;

namespace thaw::python {
namespace {

// One function of a plugin. Neither is ever let go, since the dispatcher goes on knowing the ops.
struct LoadedOp {
  std::string name;
  std::string doc;
  Function function;
  NamedOp op = {name.c_str(), function};
  PyMethodDef definition = {};
};

PyObject* CallLoaded(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                     PyObject* keywords) {
  auto* loaded = static_cast<LoadedOp*>(PyCapsule_GetPointer(self, nullptr));
  return loaded->op.Call(Receiver::kNone, nullptr, arguments, count, keywords);
}

const internal::Library& OpenPlugin(const std::string& path) {
  // One that was linked with -ffast-math would flush this thread's subnormals from now on.
  std::fenv_t mode;
  std::fegetenv(&mode);
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  std::fesetenv(&mode);
  THAW_CHECK(handle != nullptr, "cannot load the compiled kernels: ", dlerror());
  check::Bundle bundle{};
  reinterpret_cast<decltype(&thaw_plugin_bundle)>(dlsym(handle, "thaw_plugin_bundle"))(&bundle);
  return *bundle.library;
}

nb::object LoadFunction(const std::string& plugin, const std::string& name,
                        const std::string& doc) {
  auto* loaded = new LoadedOp{name, doc, Function(OpenPlugin(plugin), name)};
  loaded->definition = {loaded->name.c_str(),
                        reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(CallLoaded)),
                        METH_FASTCALL | METH_KEYWORDS, loaded->doc.c_str()};
  const nb::object self = nb::steal(PyCapsule_New(loaded, nullptr, nullptr));
  PyObject* function = self.is_valid() ? PyCFunction_New(&loaded->definition, self.ptr()) : nullptr;
  if (function == nullptr) throw nb::python_error();
  return nb::steal(function);
}

}  // namespace

void BindLibraries(nb::module_& module) { module.def("_load_function", LoadFunction); }

}  // namespace thaw::python
