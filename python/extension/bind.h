// The parts of the module. python/package/_core.pyi gives their types.

#ifndef THAW_PYTHON_EXTENSION_BIND_H_
#define THAW_PYTHON_EXTENSION_BIND_H_

#include <nanobind/nanobind.h>

namespace thaw::python {

// Tensor, from_dlpack and empty.
void BindTensor(nanobind::module_& module);

// Routes, explain, the counters and shadow's options.
void BindRollout(nanobind::module_& module);

// What thaw.load needs.
void BindLibraries(nanobind::module_& module);

// Generators, threads, the instruction set and the GPU.
void BindSettings(nanobind::module_& module);

}  // namespace thaw::python

#endif  // THAW_PYTHON_EXTENSION_BIND_H_
