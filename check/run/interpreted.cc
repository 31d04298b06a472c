#include "thaw/check/run/interpreted.h"

#include <algorithm>
#include <list>
#include <map>

#include "thaw/core/storage_hook.h"
#include "thaw/dispatch/boxed.h"
#include "thaw/dispatch/front.h"
#include "thaw/dispatch/thread_routes.h"
#include "thaw/spec/fingerprint.h"

namespace thaw::check {
namespace {

using internal::Form;
using internal::PythonArgument;
using internal::PythonKernel;

// An op's table, and all that it refers to. A side's kernel is the address of a PythonKernel.
struct InterpretedOp {
  InterpretedOp(const spec::FileDecl& file, const spec::Op& declared,
                const internal::Library& library);

  const spec::Op& op;
  std::string folder;
  std::string fingerprint;
  std::list<std::vector<std::string_view>> choices;
  std::vector<internal::Parameter> parameters;
  std::vector<const char*> results;
  std::list<PythonKernel> kernels;
  std::list<std::vector<internal::TableSide>> sides;
  std::vector<internal::TableRow> rows;
  internal::RouteCache cache = {};
  internal::OpTable table;
};

// By the address of the op's name, which is all that a boxed call says of it.
std::map<const char*, const InterpretedOp*>& InterpretedOps() {
  static auto* const ops = new std::map<const char*, const InterpretedOp*>;
  return *ops;
}

const internal::TableRow& RowOfCall(const InterpretedOp& interpreted,
                                    std::span<const Value> values) {
  const spec::Op& op = interpreted.op;
  Backend backend = op.UsualRow().backend;
  Dtype dtype = op.UsualRow().dtype;
  for (size_t i = 0; i < values.size(); ++i) {
    const auto* list = std::get_if<TensorList>(&values[i]);
    const auto* tensor =
        list != nullptr && !list->empty() ? &(*list)[0] : std::get_if<TensorBase>(&values[i]);
    if (tensor != nullptr) backend = tensor->device().backend;
    if (tensor != nullptr && !op.arguments[i].dtype) dtype = tensor->dtype();
    if (const auto* device = std::get_if<Device>(&values[i])) backend = device->backend;
    const auto* chosen = std::get_if<Dtype>(&values[i]);
    if (chosen != nullptr && &op.arguments[i] == op.RowChooser()) dtype = *chosen;
  }
  return RequireRow(interpreted.table, backend, dtype);
}

// As a front does.
void BroadcastArguments(std::vector<PythonArgument>& arguments) {
  Dims common;
  for (const PythonArgument& each : arguments) {
    if (const auto* tensor = std::get_if<TensorBase>(&each.value))
      internal::Broadcast(common, tensor->sizes());
  }
  for (PythonArgument& each : arguments) {
    auto* tensor = std::get_if<TensorBase>(&each.value);
    if (tensor != nullptr && tensor->sizes() != common) *tensor = tensor->expand(common);
  }
}

std::vector<Dtype> DtypesOfResults(const spec::Op& op, Dtype row, std::span<const Value> values) {
  std::vector<Dtype> dtypes;
  for (const spec::Result& result : op.results) {
    const Dtype* named =
        result.dtype_argument ? std::get_if<Dtype>(&values[*result.dtype_argument]) : nullptr;
    dtypes.push_back(named != nullptr ? *named : result.DtypeIn(row));
  }
  return dtypes;
}

template <Form kForm>
void CallInterpreted(const internal::Arguments& boxed, std::span<TensorBase> results) {
  const InterpretedOp& interpreted = *InterpretedOps().at(boxed.op.data());
  const spec::Op& op = interpreted.op;
  const internal::TableRow& row = RowOfCall(interpreted, boxed.values);
  const auto& kernel =
      *static_cast<const PythonKernel*>(internal::ThreadRoutes::Forced(interpreted.table, row));
  std::vector<PythonArgument> arguments = PythonArgumentsOf(op, boxed.values);
  if (op.kind != spec::Kind::kCustom) BroadcastArguments(arguments);
  const std::vector<TensorBase> given =
      CallPython(kernel, arguments, DtypesOfResults(op, row.dtype, boxed.values));
  for (size_t i = 0; i < given.size(); ++i) {
    TensorBase& result = results[i];
    const bool in_place = (kForm == Form::kInplace || kForm == Form::kInplaceMethod) && i == 0;
    if (in_place) result = boxed.ToTensor(0, op.arguments[0].name);
    const bool is_given = in_place || (kForm == Form::kOut && result.numel() > 0);
    const bool is_decided = op.DecidedSizeOf(op.results[i].name) >= 0;
    CheckPythonResult(
        kernel, {op.results[i].name.c_str(), is_given ? result : given[i], is_decided}, given[i]);
    // A check takes what is there as the function returns, and not what another thread or stream
    // may yet put there.
    const bool is_copied = is_given || internal::HasStorageHook();
    const TensorBase made = !is_copied
                                ? given[i]
                                : TensorBase::empty(given[i].sizes(), given[i].dtype(), row.backend)
                                      .copy_(given[i].to(row.backend));
    if (is_given && !is_decided) {
      result.copy_(made);
    } else if (is_given) {
      internal::Destination::Out(result).Resize(result.narrow(0, 0, made.size(0)).copy_(made));
    } else {
      result = made;
    }
  }
  // JAX would reuse the memory of its results without waiting for those copies.
  if (row.backend == Backend::kCuda && kernel.arrays == "jax") cuda::synchronize();
}

InterpretedOp::InterpretedOp(const spec::FileDecl& file, const spec::Op& declared,
                             const internal::Library& library)
    : op(declared), folder(file.Folder()), fingerprint(spec::Fingerprint(op)) {
  for (const spec::Argument& each : op.arguments) {
    parameters.push_back(
        {each.name.c_str(), each.type, each.optional, each.keyword_only, each.mutated,
         each.default_value ? each.default_value->c_str() : nullptr, each.is_list,
         choices.emplace_back(each.choices.begin(), each.choices.end()), each.dtype.has_value()});
  }
  for (const spec::Result& result : op.results) results.push_back(result.name.c_str());
  for (const spec::Row& row : op.rows) {
    std::vector<internal::TableSide>& own = sides.emplace_back();
    for (const spec::Implementation* side : row.kernels()) {
      own.push_back({side->name, side->role,
                     &kernels.emplace_back(PythonKernelOf(folder, op, side->name,
                                                          *side->binding.python(), row.backend))});
    }
    rows.emplace_back(row.backend, row.dtype, row.route, own);
  }
  constexpr internal::BoxedForm kCalls[] = {
      CallInterpreted<Form::kFunction>, CallInterpreted<Form::kFunction>,
      CallInterpreted<Form::kInplace>, CallInterpreted<Form::kInplace>,
      CallInterpreted<Form::kOut>};
  table = {&library,     op.name, op.full_name, op.schema.text, parameters, results, rows, {},
           op.promotion, &cache,  {},           nullptr,        fingerprint};
  for (const Form form : op.forms)
    table.forms[static_cast<int>(form)] = kCalls[static_cast<int>(form)];
  InterpretedOps()[op.name.data()] = this;
}

struct InterpretedLibrary {
  spec::Declarations declarations;
  std::list<InterpretedOp> ops = {};
  std::vector<const internal::OpTable*> tables = {};
  internal::Library library = {};
};

}  // namespace

Bundle Interpret(const std::vector<spec::SourceFile>& files) {
  auto* made = new InterpretedLibrary{spec::ParseDeclarations(files)};
  for (const spec::FileDecl& file : made->declarations.files) {
    for (const spec::Op& op : file.ops) {
      made->tables.push_back(&made->ops.emplace_back(file, op, made->library).table);
    }
  }
  made->library.name = made->declarations.name_space;
  made->library.ops = made->tables;
  PublishLibrary(made->library);
  return {&made->library, files};
}

PythonKernel PythonKernelOf(const std::string& folder, const spec::Op& op, std::string_view side,
                            const spec::PythonSource& source, Backend backend) {
  return {op.name, side, folder, source.target.text, source.arrays, source.contiguous, backend};
}

std::vector<PythonArgument> PythonArgumentsOf(const spec::Op& op, std::span<const Value> values) {
  std::vector<PythonArgument> arguments;
  for (size_t i = 0; i < values.size(); ++i) {
    const spec::Argument& declared = op.arguments[i];
    const bool is_generator = declared.type == spec::Type::kGenerator;
    arguments.push_back({is_generator && !std::holds_alternative<Generator>(values[i])
                             ? default_generator()
                             : values[i],
                         declared.keyword_only ? declared.name.c_str() : nullptr, declared.mutated,
                         declared.type == spec::Type::kBools});
  }
  return arguments;
}

}  // namespace thaw::check
