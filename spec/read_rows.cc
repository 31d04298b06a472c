#include <algorithm>

#include "thaw/spec/read.h"
#include "thaw/spec/read_memory.h"
#include "thaw/spec/read_state.h"
#include "thaw/spec/tokens.h"

namespace thaw::spec {
namespace {

const std::vector<std::string>& BindingKeys() {
  static const std::vector<std::string> keys = {
      "call",  "dtypes",   "ok",     "layout",  "alias",      "workspace",
      "setup", "teardown", "cflags", "library", "clobbers",   "packed",
      "keep",  "chunks",   "python", "arrays",  "contiguous", "converts"};
  return keys;
}

// Catches, at the user's own line and column, what would otherwise be a puzzling compiler error.
Text ReadCode(const Node& node, const Op& op) {
  Text code = node.AsCode("a C++ call");
  if (code.text.ends_with(';')) code.text.pop_back();
  const std::vector<std::string> tensors = op.tensors();
  for (const Use& use : FindUses(code.text)) {
    if (use.member.empty() || std::ranges::count(tensors, use.name) == 0) continue;
    const Argument* argument = op.FindArgument(use.name);
    const Text member = {use.member, code.at + (use.offset + use.name.size() + 1)};
    if (argument != nullptr && argument->is_list) {
      CheckKnown(member, "member of a list", {"data", "numels", "size"});
      continue;
    }
    CheckKnown(member, "tensor member",
               {"data", "numel", "dim", "size", "stride", "sizes", "strides", "step",
                argument != nullptr && argument->optional ? "has_value" : "value"});
  }
  return code;
}

// Anything that looks into a tensor would take its elements for those of the row's dtype.
void CheckCanConvert(const Node& key, const Fields& fields, const Op& op, const Binding& binding) {
  if (op.kind != Kind::kElementwise) FailAt(key.at(), {"`converts` is for an elementwise op"});
  for (const char* other :
       {"layout", "packed", "clobbers", "chunks", "workspace", "setup", "teardown", "ok"}) {
    if (fields.Find(other) != nullptr) {
      FailAt(key.at(), {"a binding with `converts` cannot have `", other, "`"});
    }
  }
  const std::vector<std::string> tensors = op.tensors();
  const auto looks_in = [&](const Use& use) {
    return !use.member.empty() && std::ranges::count(tensors, use.name) > 0;
  };
  const auto is_list = [](const Argument& argument) { return argument.is_list; };
  if (std::ranges::any_of(FindUses(binding.cpp().call.text), looks_in) ||
      !binding.by_element.empty() || std::ranges::any_of(op.arguments, is_list)) {
    FailAt(key.at(), {"a kernel with `converts` takes each tensor whole, as a thaw::Promoted"});
  }
}

// Reads the bindings of one op.
class RowReader {
 public:
  // With no `type_names`, bindings are left as they are written.
  RowReader(const TypeNames* type_names, const Op& op, std::vector<Dtype> dtypes)
      : type_names_(type_names), op_(op), dtypes_(std::move(dtypes)) {}

  void ReadBackend(Backend backend, const Node& node, std::vector<Row>& rows) const {
    const Fields fields(node, "a backend",
                        {"legacy", "native", "candidates", "route", "keep", "chunks"});
    const size_t first = rows.size();
    const std::map<Dtype, Binding> legacy = ReadSide(fields.Find("legacy"));
    const std::map<Dtype, Binding> native = ReadSide(fields.Find("native"));
    if (legacy.empty() && native.empty()) {
      FailAt(node.at(), {"expected the key \"legacy\" or \"native\" in a backend",
                         fields.Find("candidates") == nullptr
                             ? ""
                             : ", for the calls that no route gives to a candidate"});
    }
    Side route = Side::kLegacy;
    if (const Node* chosen = fields.Find("route")) {
      route = ReadName(*chosen, "route", internal::kBothSides);
      if ((route == Side::kLegacy ? legacy : native).empty()) {
        FailAt(chosen->at(),
               {"the route is ", route, ", but there is no ", route, " kernel; remove `route`"});
      }
    }
    for (const Dtype dtype : dtypes_) {
      Row row;
      row.backend = backend;
      row.dtype = dtype;
      for (const Side role : internal::kBothSides) {
        const std::map<Dtype, Binding>& bindings = role == Side::kLegacy ? legacy : native;
        if (!bindings.contains(dtype)) continue;
        row.sides.push_back({std::string(to_string(role)), role, bindings.at(dtype)});
      }
      if (row.sides.empty()) continue;
      row.route = row.has(route) ? route : row.sides[0].role;
      rows.push_back(std::move(row));
    }
    ReadCandidates(fields, std::span(rows).subspan(first));
    for (const Row& row : std::span(rows).subspan(first)) {
      for (const Implementation& side : row.sides) {
        CheckSizesAreDecided(side.binding, op_);
        CheckPythonCanRun(side.binding, backend, op_);
      }
    }
    ShareKeepAndChunks(fields, op_, std::span(rows).subspan(first));
  }

  std::map<Dtype, Binding> ReadSide(const Node* node) const {
    std::map<Dtype, Binding> bindings;
    if (node == nullptr) return bindings;
    const std::vector<Node::Entry> entries =
        node->is_map() ? node->AsEntries("a binding") : std::vector<Node::Entry>();
    const bool by_dtype =
        !entries.empty() && std::ranges::none_of(entries, [](const Node::Entry& entry) {
          return std::ranges::count(BindingKeys(), entry.key.text) > 0;
        });
    if (!by_dtype) Add(*node, dtypes_, bindings);
    for (size_t i = 0; by_dtype && i < entries.size(); ++i) {
      const auto& [key, value] = entries[i];
      if (!internal::ParseDtype(internal::Split(key.text, ',')[0])) {
        std::vector<std::string> known = internal::NamesOf(internal::kAllDtypes);
        known.emplace_back("call");
        CheckKnown(key, "key", known);
      }
      Add(value, ReadSubset(Node::Of(key), dtypes_), bindings);
    }
    return bindings;
  }

 private:
  void ReadCandidates(const Fields& fields, std::span<Row> rows) const {
    for (const auto& [name, node] : fields.Entries("candidates", "a map from name to binding")) {
      CheckCandidateName(name);
      for (const auto& [dtype, binding] : ReadSide(&node)) {
        const auto row = std::ranges::find(rows, dtype, &Row::dtype);
        if (row == rows.end() && type_names_ == nullptr) continue;
        if (row == rows.end()) {
          FailAt(name.at,
                 {"expected a legacy or a native kernel for ", dtype, " beside ", name.text});
        }
        row->sides.push_back({name.text, Side::kNative, binding});
      }
    }
  }

  void Add(const Node& node, std::vector<Dtype> dtypes, std::map<Dtype, Binding>& bindings) const {
    const Binding general = ReadBinding(node, op_);
    if (node.is_map()) {
      const Fields fields(node, "a binding", BindingKeys());
      if (const Node* subset = fields.Find("dtypes")) dtypes = ReadSubset(*subset, dtypes);
    }
    for (const Dtype dtype : dtypes) {
      const auto [entry, is_new] = bindings.emplace(dtype, general);
      if (!is_new) FailAt(node.at(), {dtype, " already has a binding on this side"});
      if (type_names_ == nullptr) continue;
      if (auto* python = std::get_if<PythonSource>(&entry->second.source)) {
        Substitute(python->target, *type_names_, op_, dtype);
        continue;
      }
      auto& cpp = std::get<CppSource>(entry->second.source);
      Substitute(cpp.call, *type_names_, op_, dtype);
      for (std::optional<Text>* code : {&cpp.ok, &cpp.setup, &cpp.teardown}) {
        if (*code) Substitute(**code, *type_names_, op_, dtype);
      }
      for (Workspace& workspace : cpp.workspaces) {
        Substitute(workspace.size, *type_names_, op_, dtype);
        if (workspace.type) Substitute(*workspace.type, *type_names_, op_, dtype);
      }
    }
  }

  static std::vector<Dtype> ReadSubset(const Node& node, const std::vector<Dtype>& all) {
    std::vector<Dtype> subset = ReadDtypes(node);
    for (const Dtype dtype : subset) {
      if (std::ranges::count(all, dtype) == 0) {
        FailAt(node.at(), {"expected one of the op's dtypes, got ", dtype});
      }
    }
    return subset;
  }

  const TypeNames* type_names_;
  const Op& op_;
  std::vector<Dtype> dtypes_;
};

}  // namespace

void Substitute(Text& code, const TypeNames& type_names, const Op& op, Dtype dtype) {
  std::string& text = code.text;
  for (size_t at = 0; (at = text.find("${", at)) != std::string::npos;) {
    const size_t end = text.find('}', at);
    const Text name{text.substr(at + 2, end - at - 2), code.at + at};
    if (name.text == "op" && !type_names.contains("op")) {
      text.replace(at, end - at + 1, op.name);
      continue;
    }
    std::vector<std::string> known = {"op"};
    for (const auto& entry : type_names) known.push_back(entry.first);
    CheckKnown(name, "entry of type_names", known);
    const std::map<Dtype, std::string>& spellings = type_names.at(name.text);
    if (!spellings.contains(dtype)) {
      FailAt(name.at, {"expected type_names to give ", name.text, " for ", dtype});
    }
    text.replace(at, end - at + 1, spellings.at(dtype));
    at += spellings.at(dtype).size();
  }
}

Binding ReadBinding(const Node& node, const Op& op) {
  if (node.has("python")) return ReadPythonBinding(node);
  for (const char* key : {"arrays", "contiguous"}) {
    if (node.has(key)) FailAt(node.at(), {"`", key, "` is for a binding that has `python`"});
  }
  Binding binding;
  auto& cpp = binding.source.emplace<CppSource>();
  const auto read_code = [&](const Node& text) {
    Text code = ReadCode(text, op);
    binding.takes_words |= std::ranges::count(FindUses(code.text), "rng", &Use::name) > 0 &&
                           op.FindArgument("rng") == nullptr;
    return code;
  };
  if (!node.is_map()) {
    cpp.call = read_code(node);
    FindElements(op, binding);
    FindVariables(op, binding);
    return binding;
  }
  const Fields fields(node, "a binding", BindingKeys());
  cpp.call = read_code(fields.Require("call"));
  if (const Node* ok = fields.Find("ok")) cpp.ok = read_code(*ok);
  if (const Node* workspace = fields.Find("workspace"); workspace && workspace->is_map()) {
    for (const auto& [name, size] : workspace->AsEntries("a map from name to size")) {
      CheckFreeName(name, "a workspace", op, binding);
      cpp.workspaces.push_back(ReadWorkspace(name.text, read_code(size), op));
    }
  } else if (workspace != nullptr) {
    cpp.workspaces.push_back(ReadWorkspace("workspace", read_code(*workspace), op));
  }
  if (const Node* setup = fields.Find("setup")) cpp.setup = read_code(*setup);
  if (const Node* teardown = fields.Find("teardown")) cpp.teardown = read_code(*teardown);
  if (const Node* alias = fields.Find("alias")) binding.alias = alias->AsBool();
  if (const Node* library = fields.Find("library")) {
    cpp.library = library->AsText("the path of a shared library");
  }
  cpp.cflags = ReadFlags(fields, "cflags");
  FindElements(op, binding);
  FindVariables(op, binding);
  ReadMemory(fields, op, binding);
  ReadKeepAndChunks(fields, op, binding);
  if (const Node* converts = fields.Find("converts"); converts != nullptr && converts->AsBool()) {
    CheckCanConvert(*converts, fields, op, binding);
    binding.converts = true;
  }
  return binding;
}

std::map<Dtype, Binding> ReadBindings(const Node& node, const TypeNames& type_names, const Op& op) {
  std::vector<Dtype> dtypes;
  for (const Row& row : op.rows) {
    if (std::ranges::count(dtypes, row.dtype) == 0) dtypes.push_back(row.dtype);
  }
  return RowReader(&type_names, op, dtypes).ReadSide(&node);
}

void ReadRows(const Fields& fields, const TypeNames& type_names, Op& op) {
  const Node& listed = fields.Require("dtypes");
  // After a mistake here, the bindings can still be read as if for any dtype.
  std::vector<Dtype> dtypes(std::begin(internal::kAllDtypes), std::end(internal::kAllDtypes));
  const bool dtypes_read = fields.Try([&] { dtypes = ReadDtypes(listed); });
  if (dtypes_read && dtypes.size() > 1 && op.RowChooser() == nullptr &&
      std::ranges::none_of(op.arguments, [](const Argument& argument) {
        return argument.type == Type::kTensor && !argument.dtype;
      })) {
    FailAt(listed.at(),
           {"expected one dtype: `types` fixes every tensor argument's, if there is any, and "
            "there is no ScalarType, so a call could not choose"});
  }

  const RowReader reader(dtypes_read ? &type_names : nullptr, op, dtypes);
  std::vector<Row> rows;
  for (const auto& [names, value] :
       fields.Require("dispatch").AsEntries("a map from CPU or CUDA to kernels")) {
    for (const Node& name : Node::Of(names).AsList()) {
      const Backend backend = ReadName(name, "backend", internal::kAllBackends);
      if (std::ranges::count(rows, backend, &Row::backend) > 0) {
        FailAt(name.at(), {backend, " is listed twice"});
      }
      reader.ReadBackend(backend, value, rows);
    }
  }
  if (!dtypes_read) return;
  for (const Dtype dtype : dtypes) {
    if (std::ranges::count(rows, dtype, &Row::dtype) == 0) {
      FailAt(listed.at(), {"expected a kernel for ", dtype, " on some backend"});
    }
  }
  std::ranges::sort(rows, {}, [](const Row& row) { return std::pair(row.backend, row.dtype); });
  ShareKeepAndChunks(fields, op, rows);
  const auto has_device = [](const Argument& argument) {
    return argument.type == Type::kTensor || argument.type == Type::kDevice;
  };
  if (rows.front().backend != rows.back().backend &&
      std::ranges::none_of(op.arguments, has_device)) {
    FailAt(fields.Require("dispatch").at(),
           {"expected one backend: with no tensor or Device argument, a call could not choose"});
  }
  op.rows = std::move(rows);
  if (fields.Find("variants") == nullptr && ArrangesResults(op)) {
    op.forms.push_back(Form::kOut);
  }
  op.cases = reader.ReadSide(fields.Find("cases"));
  RefusePython(op.cases, "cases");
}

}  // namespace thaw::spec
