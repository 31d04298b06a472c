#include "thaw/check/run/python_hooks.h"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <set>

#include "thaw/check/oracle/sample.h"
#include "thaw/check/run/interpreted.h"

namespace thaw::check {
namespace {

std::span<const TensorBase> TensorsIn(const Value& value) {
  if (const auto* list = std::get_if<TensorList>(&value)) return *list;
  const auto* tensor = std::get_if<TensorBase>(&value);
  return {tensor, tensor == nullptr ? 0U : 1U};
}

// A library may clear the processor's flags, or work on a GPU. So they are told from the values.
int GuessExceptions(const HookRequest& request, const HookReply& reply) {
  const auto has = [](const TensorBase& tensor, bool (*is)(internal::Number)) {
    return !AllNumbers(tensor, [&](internal::Number x) { return !is(x); });
  };
  const auto is_nan = [](internal::Number x) { return std::isnan(x); };
  const auto is_inf = [](internal::Number x) { return std::isinf(x); };
  // A zero may be a pole, whose infinity is true.
  const auto explains_inf = [](internal::Number x) { return std::isinf(x) || x == 0; };
  const bool may_be_inf = std::ranges::any_of(request.call.inputs, [&](const cases::Input& input) {
    return input.tensor() != nullptr && !input.blank && has(*input.tensor(), explains_inf);
  });
  int raised = 0;
  for (const TensorBase& result : reply.results) {
    if (has(result, is_nan)) raised |= FE_INVALID;
    if (!may_be_inf && has(result, is_inf)) raised |= FE_OVERFLOW;
  }
  return raised;
}

}  // namespace

std::pair<const spec::Op&, const spec::FileDecl&> PythonHooks::Find(
    const std::string& full_name) const {
  for (const spec::FileDecl& file : declarations_.files) {
    const auto op = std::ranges::find(file.ops, full_name, &spec::Op::full_name);
    if (op != file.ops.end()) return {*op, file};
  }
  internal::Fail({"there is no op called ", full_name});
}

std::string PythonHooks::Import(const ImportRequest& request) const {
  const auto [op, file] = Find(request.op);
  const spec::Binding* binding = op.reference_call ? &*op.reference_call : nullptr;
  for (const spec::Row& row : op.rows) {
    if (row.backend != request.backend || row.dtype != request.dtype) continue;
    for (const spec::Implementation* side : row.kernels()) {
      if (side->name == request.side) binding = &side->binding;
    }
  }
  THAW_CHECK(binding != nullptr, request.op, " has no ", request.side);
  const std::string trouble = LoadPython(
      PythonKernelOf(file.Folder(), op, request.side, *binding->python(), request.backend));
  return trouble.empty() ? "" : internal::Concat({binding->text().at, ": ", trouble});
}

std::string PythonHooks::Survey() const {
  std::set<std::string> seen;
  std::string text;
  for (const spec::FileDecl& file : declarations_.files) {
    for (const spec::Binding* binding : file.bindings()) {
      const spec::PythonSource* python = binding->python();
      if (python == nullptr || !seen.insert(file.path + python->target.text).second) continue;
      text += SurveyPython(PythonKernelOf(file.Folder(), file.ops[0], "", *python, Backend::kCpu));
    }
  }
  return text;
}

void PythonHooks::CallReference(const HookRequest& request, std::span<const Value> arguments,
                                HookReply& reply) const {
  const auto [op, file] = Find(request.op);
  const spec::PythonSource& source = *op.reference_call.value().python();
  const Backend backend = source.arrays == "numpy" ? Backend::kCpu : request.backend;
  // Integers go back to their own dtype, in which they can be indices.
  std::vector<internal::PythonArgument> passed = PythonArgumentsOf(op, arguments);
  for (size_t i = 0; i < passed.size(); ++i) {
    const Dtype own = op.arguments[i].dtype.value_or(request.call.dtype);
    TensorList tensors;
    for (const TensorBase& wide : TensorsIn(arguments[i])) {
      tensors.push_back(wide.to(internal::IsIntegral(own) ? own : wide.dtype()).to(backend));
    }
    if (op.arguments[i].is_list) passed[i].value = tensors;
    if (!op.arguments[i].is_list && !tensors.empty()) passed[i].value = tensors[0];
    if (std::holds_alternative<Device>(arguments[i])) passed[i].value = Device(backend);
  }
  std::vector<Dtype> dtypes(reply.results.size());
  std::ranges::transform(reply.results, dtypes.begin(), &TensorBase::dtype);
  const std::string folder = file.Folder();
  const internal::PythonKernel kernel =
      PythonKernelOf(folder, op, "the reference", source, Backend::kCpu);
  const std::vector<TensorBase> given =
      CallPython(PythonKernelOf(folder, op, kernel.side, source, backend), passed, dtypes);
  for (size_t i = 0; i < given.size(); ++i) {
    const TensorBase wide = given[i].to(Backend::kCpu).to(dtypes[i]).contiguous();
    const std::string& name = op.results[i].name;
    CheckPythonResult(kernel, {name.c_str(), reply.results[i], op.DecidedSizeOf(name) >= 0}, wide);
    reply.results[i] = wide;
  }
  for (size_t i = 0; i < passed.size(); ++i) {
    const std::span<const TensorBase> written = TensorsIn(passed[i].value);
    for (size_t k = 0; passed[i].is_written && k < written.size(); ++k) {
      TensorsIn(arguments[i])[k].copy_(written[k].to(Backend::kCpu));
    }
  }
  // Legacy's own function is the truth whatever it gives.
  const auto is_legacy = [](const spec::Row& row) {
    return row.has_contract(spec::Contract::Kind::kLikeLegacy);
  };
  reply.raised = std::ranges::any_of(op.rows, is_legacy) ? 0 : GuessExceptions(request, reply);
}

}  // namespace thaw::check
