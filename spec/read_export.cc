// `export`: C functions that call an op.

#include <algorithm>

#include "thaw/spec/mentions.h"
#include "thaw/spec/read.h"
#include "thaw/spec/read_state.h"
#include "thaw/spec/tokens.h"

namespace thaw::spec {
namespace {

// The last identifier of a declaration, leaving aside the brackets of an array.
Text DeclaredName(std::string_view part, const Text& whole) {
  part = internal::Trim(part.substr(0, part.find('[')));
  size_t start = part.size();
  while (start > 0 && IsIdentifierPart(part[start - 1])) --start;
  const Location at = whole.at + (part.data() + start - whole.text.data());
  if (start == 0 || start == part.size() || IsDigit(part[start])) {
    FailAt(at, {"expected a type and a name, got \"", part, "\""});
  }
  return {std::string(part.substr(start)), at};
}

// A prototype, taken apart.
struct Prototype {
  explicit Prototype(const Text& source) {
    std::string_view text = source.text;
    if (text.ends_with(';')) text.remove_suffix(1);
    const size_t open = text.find('(');
    if (open == std::string_view::npos || !text.ends_with(')') ||
        text.find_first_of("(){};#\"/", open + 1) != text.size() - 1) {
      FailAt(source.at,
             {"expected a C prototype, such as \"float norm(const float* x, size_t N)\""});
    }
    symbol = DeclaredName(text.substr(0, open), source);
    result_type = {std::string(internal::Trim(text.substr(0, text.rfind(symbol.text, open)))),
                   source.at};
    parameter_list = {std::string(text.substr(open)), source.at + open};
    const std::string_view inside = internal::Trim(text.substr(open + 1, text.size() - open - 2));
    if (inside.empty() || inside == "void") return;
    for (const std::string_view part : internal::Split(inside, ',')) {
      parameters.push_back(DeclaredName(part, source));
      declarations.emplace_back(part);
    }
  }

  Text symbol;
  Text result_type;
  Text parameter_list;
  std::vector<Text> parameters;
  std::vector<std::string> declarations;
};

// The dtype that a declaration's words name, as "const float* x" does float32.
std::optional<Dtype> DtypeIn(std::string_view declaration) {
  std::vector<Use> words = FindUses(declaration);
  words.pop_back();
  const bool is_unsigned = std::ranges::count(words, "unsigned", &Use::name) > 0;
  for (Use& word : words) {
    if (word.name.ends_with("_t")) word.name.resize(word.name.size() - 2);
    const std::optional<Dtype> dtype = internal::ParseDtype(word.name);
    if (dtype && is_unsigned) return internal::ParseDtype(internal::Concat({"u", *dtype}));
    if (dtype) return dtype;
  }
  return std::nullopt;
}

std::vector<Dtype> CpuDtypes(const Op& op) {
  std::vector<Dtype> dtypes;
  for (const Row& row : op.rows) {
    if (row.backend == Backend::kCpu) dtypes.push_back(row.dtype);
  }
  return dtypes;
}

Dtype InferRow(const Prototype& prototype, const Op& op) {
  const std::vector<Dtype> dtypes = CpuDtypes(op);
  if (dtypes.size() == 1) return dtypes[0];
  for (size_t i = 0; i < prototype.parameters.size(); ++i) {
    const Argument* argument = op.FindArgument(prototype.parameters[i].text);
    if (argument == nullptr || argument->type != Type::kTensor || argument->dtype) continue;
    const std::optional<Dtype> dtype = DtypeIn(prototype.declarations[i]);
    if (dtype && std::ranges::count(dtypes, *dtype) > 0) return *dtype;
  }
  FailAt(prototype.symbol.at,
         {"the parameters do not say which of the op's dtypes ", prototype.symbol.text,
          " is for; write {prototype: ..., dtype: ", dtypes[0], "}"});
}

void CheckCanExport(const Location& at, const Op& op) {
  if (CpuDtypes(op).empty()) FailAt(at, {"`export` needs a kernel on the CPU"});
  if (op.axis || (op.kind == Kind::kReduction && op.FindArgument("dim") != nullptr)) {
    FailAt(at, {"`export` cannot go with a dimension that the caller chooses"});
  }
  for (const Argument& argument : op.arguments) {
    if (argument.is_list || IsNumberList(argument.type) || argument.type == Type::kDtype) {
      FailAt(at, {"`export` cannot go with ", argument.name, ", which is a list or a ScalarType"});
    }
  }
}

void MatchParameters(const Prototype& prototype, const Op& op, Export& function) {
  std::vector<std::string> known = op.symbols;
  for (const Result& result : op.results) known.push_back(result.name);
  for (const Argument& argument : op.arguments) {
    if (argument.type != Type::kGenerator && argument.type != Type::kDevice)
      known.push_back(argument.name);
  }
  known.emplace_back(Export::kNumel);
  for (const Text& name : prototype.parameters) {
    if (IsDecided(op, name.text)) {
      FailAt(name.at, {"the kernel decides ", name.text, ", which only the return value can give: ",
                       "a parameter might promise less room than its capacity"});
    }
    CheckKnown(name, "argument, result or shape symbol", known);
    if (function.Takes(name.text)) FailAt(name.at, {name.text, " is a parameter twice"});
    function.parameters.push_back(name.text);
  }
  std::vector<std::string> needed = op.symbols;
  for (const Argument& argument : op.arguments) {
    if (!argument.default_value && !argument.optional) needed.push_back(argument.name);
  }
  for (const std::string& name : needed) {
    if (!function.Takes(name))
      FailAt(prototype.parameter_list.at, {"expected a parameter called ", name});
  }
}

void MatchReturnValue(const Op& op, Export& function) {
  const Location& at = function.result_type.at;
  std::vector<std::string> left;
  for (const DecidedSize& size : op.decided) left.push_back(size.name);
  for (const Result& result : op.results) {
    if (function.Takes(result.name)) continue;
    const bool follows_inputs =
        !result.shape && op.kind != Kind::kCustom && op.kind != Kind::kReduction;
    if (follows_inputs ? function.Takes(Export::kNumel) : !IsSingle(op, result.name)) {
      FailAt(at, {"expected a parameter called ", result.name, ", for the result"});
    }
    left.push_back(result.name);
  }
  const bool is_void = function.result_type.text == "void";
  if (left.size() > (is_void ? 0U : 1U)) {
    FailAt(at, {function.symbol, " cannot return ", internal::Join(left, " and ")});
  }
  if (!left.empty()) function.returned = left[0];
  if (function.success.has_value() != (!is_void && left.empty())) {
    FailAt(at, {function.success ? "`success` is for a function that returns a status"
                                 : "no result is left to return; for a status, write {prototype: "
                                   "..., success: 0, failure: -1}"});
  }
  if (function.failure && is_void) FailAt(at, {"a void function can return no `failure`"});
}

// It would call itself.
void CheckIsNoKernel(const Text& symbol, const Op& op) {
  for (const Row& row : op.rows) {
    for (const Implementation* side : row.kernels()) {
      const CppSource& source = side->binding.cpp();
      const auto is_call = [&](const Use& use) { return use.called && use.name == symbol.text; };
      if (source.library || std::ranges::none_of(UsesOf(source), is_call)) continue;
      FailAt(symbol.at,
             {symbol.text, " is also the ", side->name, " kernel. Give that binding its ",
              "`library`, or the kernel another name"});
    }
  }
}

void ReadExport(const Node& node, const TypeNames& type_names, Op& op) {
  CheckCanExport(node.at(), op);
  Export general;
  Text source;
  std::vector<Dtype> dtypes;
  if (node.is_map()) {
    const Fields fields(node, "an export", {"prototype", "dtype", "success", "failure"});
    source = fields.Require("prototype").AsCode("a C prototype");
    if (const Node* value = fields.Find("success")) general.success = value->AsCode("a value");
    if (const Node* value = fields.Find("failure")) general.failure = value->AsCode("a value");
    if (const Node* listed = fields.Find("dtype")) dtypes = ReadDtypes(*listed);
  } else {
    source = node.AsCode("a C prototype");
  }
  std::ranges::replace(source.text, '\n', ' ');
  if (dtypes.empty()) {
    const bool varies = source.text.find("${") != std::string::npos;
    dtypes = varies ? CpuDtypes(op) : std::vector{InferRow(Prototype(source), op)};
  }
  for (const Dtype dtype : dtypes) {
    if (std::ranges::count(CpuDtypes(op), dtype) == 0) {
      FailAt(node.at(), {"the op has no CPU kernel for ", dtype});
    }
    Text text = source;
    Substitute(text, type_names, op, dtype);
    const Prototype prototype(text);
    CheckIdentifier(prototype.symbol, "a C function");
    CheckIsNoKernel(prototype.symbol, op);
    Export& function = op.exports.emplace_back(general);
    function.symbol = prototype.symbol.text;
    function.result_type = prototype.result_type;
    function.parameter_list = prototype.parameter_list;
    function.dtype = dtype;
    MatchParameters(prototype, op, function);
    MatchReturnValue(op, function);
  }
}

}  // namespace

void ReadExports(const Fields& fields, const TypeNames& type_names, Op& op) {
  const Node* node = fields.Find("export");
  if (node == nullptr) return;
  // A prototype has commas of its own, so text is never taken for a list.
  for (const Node& item : node->is_sequence() ? node->AsList() : std::vector{*node}) {
    ReadExport(item, type_names, op);
  }
}

}  // namespace thaw::spec
