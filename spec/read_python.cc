// Bindings that name a Python function.

#include <algorithm>

#include "thaw/spec/read.h"

namespace thaw::spec {

Binding ReadPythonBinding(const Node& node) {
  const Fields fields(node, "a Python binding", {"python", "arrays", "contiguous", "dtypes"});
  PythonSource python = {fields.Require("python").AsText("FILE.py:FUNCTION"), "numpy"};
  const std::string& target = python.target.text;
  const size_t colon = target.rfind(':');
  const auto is_control = [](unsigned char letter) { return letter < ' '; };
  if (colon == 0 || colon == std::string::npos || colon + 1 == target.size() ||
      std::ranges::any_of(target, is_control)) {
    FailAt(python.target.at,
           {"expected FILE.py:FUNCTION or MODULE:FUNCTION, got \"", target, "\""});
  }
  if (const Node* arrays = fields.Find("arrays")) {
    const Text name = arrays->AsText("numpy, torch or jax");
    CheckKnown(name, "kind of array", {"numpy", "torch", "jax"});
    python.arrays = name.text;
  }
  if (const Node* contiguous = fields.Find("contiguous")) python.contiguous = contiguous->AsBool();
  Binding binding;
  binding.source = std::move(python);
  return binding;
}

void CheckPythonCanRun(const Binding& binding, Backend backend, const Op& op) {
  const PythonSource* python = binding.python();
  if (python == nullptr) return;
  if (backend == Backend::kCuda && python->arrays == "numpy") {
    FailAt(python->target.at,
           {"NumPy has no arrays on a GPU; add `arrays: torch` or `arrays: jax`"});
  }
  const auto written = std::ranges::find(op.arguments, true, &Argument::mutated);
  if (python->arrays == "jax" && written != op.arguments.end()) {
    FailAt(python->target.at,
           {"a JAX function cannot write to ", written->name, "; declare it as a result"});
  }
}

void RefusePython(const std::map<Dtype, Binding>& bindings, std::string_view key) {
  for (const auto& [dtype, binding] : bindings) {
    if (binding.python() == nullptr) continue;
    FailAt(binding.text().at, {"expected a C++ call under `", key,
                               "`; only a kernel or a reference can be a Python function"});
  }
}

}  // namespace thaw::spec
