#include "thaw/spec/model.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <utility>

namespace thaw::spec {

std::string_view to_string(Kind kind) {
  constexpr std::string_view kNames[] = {"elementwise", "reduction", "random", "custom"};
  return kNames[static_cast<int>(kind)];
}

std::vector<internal::ShapeEntry> EntriesOf(const Shape& shape) {
  std::vector<internal::ShapeEntry> entries(shape.size());
  std::ranges::transform(shape, entries.begin(), &Extent::entry);
  return entries;
}

std::optional<int> DimensionOf(const Shape& shape, std::string_view name) {
  const auto found = std::ranges::find_if(shape, [&](const Extent& extent) {
    return extent.kind == Extent::Kind::kSymbol && extent.source.text == name;
  });
  if (found == shape.end()) return std::nullopt;
  const bool from_end = std::any_of(shape.begin(), found, std::mem_fn(&Extent::is_variadic));
  return static_cast<int>(found - (from_end ? shape.end() : shape.begin()));
}

Precision WorkingPrecision(Dtype row, Dtype result) {
  const auto is_narrow = [](Dtype dtype) {
    return !internal::IsIntegral(dtype) && internal::PartDtype(dtype) != Dtype::kFloat64;
  };
  const Dtype dtype = is_narrow(row) || is_narrow(result) ? Dtype::kFloat32 : Dtype::kFloat64;
  return {internal::DtypeInfo::Of(dtype).digits, dtype};
}

std::vector<std::string> Invariants::Names() const {
  std::vector<std::string> names = sizes;
  if (layout) names.emplace_back("layout");
  if (threads) names.emplace_back("threads");
  if (isa) names.emplace_back("isa");
  if (position) names.emplace_back("position");
  return names;
}

bool Row::has_contract(Contract::Kind kind) const {
  return std::ranges::count(native_contracts, kind, &Contract::kind) > 0;
}

Dtype Result::DtypeIn(Dtype row) const {
  const auto own = dtype_by_row.find(row);
  return own != dtype_by_row.end() ? own->second : dtype.value_or(row);
}

std::vector<const Text*> CppSource::parts() const {
  std::vector<const Text*> parts = {&call};
  for (const Workspace& workspace : workspaces) parts.push_back(&workspace.size);
  for (const std::optional<Text>* part : {&ok, &setup, &teardown}) {
    if (*part) parts.push_back(&**part);
  }
  return parts;
}

const CppSource& Binding::cpp() const {
  static const CppSource kNone;
  return python() != nullptr ? kNone : std::get<CppSource>(source);
}

std::vector<const Implementation*> Row::kernels() const {
  std::vector<const Implementation*> all;
  for (const std::vector<Implementation>* list : {&sides, &candidates}) {
    for (const Implementation& each : *list) all.push_back(&each);
  }
  return all;
}

std::string Row::candidate() const {
  const Implementation* native = side(Side::kNative);
  return native != nullptr && native->is_candidate() ? native->name : "";
}

const Implementation* Row::side(Side role) const {
  const auto found = std::ranges::find(sides, role, &Implementation::role);
  return found == sides.end() ? nullptr : &*found;
}

bool Divergence::Covers(const Row& row) const {
  return (backends.empty() || std::ranges::count(backends, row.backend) > 0) &&
         (dtypes.empty() || std::ranges::count(dtypes, row.dtype) > 0);
}

bool Op::has(Form form) const { return std::ranges::count(forms, form) > 0; }

std::vector<const Row*> Op::CheckedRows() const {
  std::vector<const Row*> checked;
  auto next = candidate_rows.begin();
  for (const Row& row : rows) {
    if (row.has(Side::kNative) || row.candidates.empty()) checked.push_back(&row);
    for (size_t i = 0; i < row.candidates.size(); ++i) checked.push_back(&*next++);
  }
  return checked;
}

const Argument* Op::FindArgument(std::string_view argument) const {
  const auto found = std::ranges::find(arguments, argument, &Argument::name);
  return found == arguments.end() ? nullptr : &*found;
}

std::vector<std::string> Op::outputs() const {
  std::vector<std::string> names;
  names.reserve(results.size());
  for (const Result& result : results) names.push_back(result.name);
  for (const Argument& argument : arguments) {
    if (argument.mutated) names.push_back(argument.name);
  }
  return names;
}

std::vector<std::string> Op::tensors() const {
  std::vector<std::string> names = outputs();
  for (const Argument& argument : arguments) {
    if (argument.type == Type::kTensor && !argument.mutated) names.push_back(argument.name);
  }
  return names;
}

bool Op::calls_condition() const {
  return std::ranges::any_of(ensures, [](const Postcondition& each) { return !each.call.empty(); });
}

const std::optional<Shape>& Op::ShapeOf(std::string_view tensor) const {
  const auto result = std::ranges::find(results, tensor, &Result::name);
  return result != results.end() ? result->shape : FindArgument(tensor)->shape;
}

Dtype Op::DtypeOf(std::string_view tensor, Dtype row) const {
  const auto result = std::ranges::find(results, tensor, &Result::name);
  return result != results.end() ? result->DtypeIn(row) : FindArgument(tensor)->dtype.value_or(row);
}

std::string_view to_string(Leniency leniency) {
  constexpr std::string_view kNames[] = {"broadcast", "larger", "scalar", "convertible", "empty"};
  return kNames[static_cast<int>(leniency)];
}

bool Export::Takes(std::string_view parameter) const {
  return std::ranges::count(parameters, parameter) > 0;
}

bool Op::HasAxis(std::string_view tensor) const {
  const std::optional<Shape>& shape = ShapeOf(tensor);
  return shape && !shape->empty() && shape->back().on_axis;
}

int Op::DecidedSizeOf(std::string_view tensor) const {
  const std::optional<Shape>& shape = ShapeOf(tensor);
  if (!shape || shape->empty()) return -1;
  const auto found = std::ranges::find(decided, shape->front().source.text, &DecidedSize::name);
  return found == decided.end() ? -1 : static_cast<int>(found - decided.begin());
}

const Argument* Op::RowChooser() const {
  const auto has_row_dtype = [](const Argument& argument) {
    return argument.type == Type::kTensor && !argument.dtype;
  };
  const auto first = std::ranges::find(arguments, Type::kDtype, &Argument::type);
  return first == arguments.end() || std::ranges::any_of(arguments, has_row_dtype) ? nullptr
                                                                                   : &*first;
}

size_t Op::FirstResultOf(size_t size) const {
  const auto has_it = [&](const Result& result) {
    return std::cmp_equal(DecidedSizeOf(result.name), size);
  };
  return std::ranges::find_if(results, has_it) - results.begin();
}

std::vector<const Op*> Declarations::ops() const {
  std::vector<const Op*> all;
  for (const FileDecl& file : files) {
    for (const Op& op : file.ops) all.push_back(&op);
  }
  return all;
}

std::vector<const PythonSource*> Declarations::python_sources() const {
  std::vector<const PythonSource*> sources;
  for (const FileDecl& file : files) {
    for (const Binding* binding : file.bindings()) {
      if (binding->python() != nullptr) sources.push_back(binding->python());
    }
  }
  return sources;
}

bool Declarations::has_cpp() const {
  size_t bindings = 0;
  for (const FileDecl& file : files) bindings += file.bindings().size();
  return python_sources().size() < bindings;
}

std::string FileDecl::Folder() const {
  return std::filesystem::absolute(path).lexically_normal().parent_path();
}

std::vector<const Binding*> FileDecl::bindings() const {
  std::vector<const Binding*> bindings;
  for (const Op& op : ops) {
    for (const Row& row : op.rows) {
      for (const Implementation* each : row.kernels()) bindings.push_back(&each->binding);
    }
    if (op.reference_call) bindings.push_back(&*op.reference_call);
    for (const auto& [dtype, binding] : op.cases) bindings.push_back(&binding);
    for (const Postcondition& entry : op.ensures) {
      for (const auto& [dtype, binding] : entry.call) bindings.push_back(&binding);
    }
  }
  return bindings;
}

std::string FileDecl::LibraryPath(const Text& library) const {
  const std::filesystem::path folder = "." / std::filesystem::path(path).parent_path();
  if (library.text.find('/') != std::string::npos) return folder / library.text;
  std::vector<std::filesystem::path> folders = {folder};
  for (const std::string& flag : link) {
    if (flag.starts_with("-L")) folders.push_back(folder / flag.substr(2));
  }
  for (const std::filesystem::path& candidate : folders) {
    if (std::error_code ignored; exists(candidate / library.text, ignored)) {
      return candidate / library.text;
    }
  }
  return library.text;
}

}  // namespace thaw::spec
