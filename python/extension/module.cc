#include <string>

#include "thaw/core/version.h"
#include "thaw/python/extension/bind.h"
#include "thaw/python/extension/errors.h"
#include "thaw/python/extension/ops.h"

namespace nb = nanobind;

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  nb::set_leak_warnings(false);

  // Classes and functions take their module's name, and users know them as thaw's.
  const nb::object name = module.attr("__name__");
  module.attr("__name__") = "thaw";
  thaw::python::BindErrors(module);
  thaw::python::BindTensor(module);
  thaw::python::BindSettings(module);
  thaw::python::BindRollout(module);
  thaw::python::BindLibraries(module);
  if (PyModule_AddFunctions(module.ptr(), thaw::python::OpFunctions()) != 0) {
    throw nb::python_error();
  }
  module.attr("__name__") = name;
  module.attr("__version__") = std::string(thaw::kVersion).c_str();
}
