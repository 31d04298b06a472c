// What the parity engine gets: the declarations, and hooks into the parts of them that are C++.

#include <algorithm>

#include "thaw/codegen/adapter.h"
#include "thaw/codegen/emit.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using internal::Join;
using spec::Argument;
using spec::Binding;
using spec::FileDecl;
using spec::Op;
using spec::Result;
using spec::SourceFile;
using spec::Type;

// A string literal, broken after each line of the text.
std::string QuoteLines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.push_back(Quote(text.substr(0, length)));
    text.remove_prefix(length);
  }
  return Lines(lines);
}

// One hook: an adapter for each binding, and the function that the engine calls.
class HookWriter {
 public:
  explicit HookWriter(const OpInContext& context) : file_(context.file), op_(context.op) {}

  // The reference sees the op as if every tensor were float64.
  std::string Reference() {
    if (!op_.reference_call) return "";
    for (Argument& argument : op_.arguments) argument.dtype.reset();
    for (Result& result : op_.results) {
      result.dtype.reset();
      result.dtype_by_row.clear();
    }
    return Write("Reference", "reference", {{Dtype::kFloat64, *op_.reference_call}});
  }

  // The case generator sees it as if it had no results, and wrote its arguments.
  std::string Cases() {
    if (op_.cases.empty()) return "";
    op_.results.clear();
    op_.decided.clear();
    for (Argument& argument : op_.arguments) {
      const bool is_number = argument.type == Type::kBool || argument.type == Type::kInt ||
                             argument.type == Type::kFloat;
      argument.mutated = argument.type == Type::kTensor;
      if (is_number && !argument.optional) by_reference_.push_back(argument.name);
    }
    return Write("Cases", "cases", op_.cases);
  }

 private:
  bool IsByReference(const std::string& name) const {
    return std::ranges::count(by_reference_, name) > 0;
  }

  std::string Passed() const {
    std::vector<std::string> values;
    for (size_t i = 0; i < op_.results.size(); ++i) {
      values.push_back(Concat({"call.results[", i, "]"}));
    }
    for (size_t i = 0; i < op_.arguments.size(); ++i) {
      const Argument& argument = op_.arguments[i];
      if (argument.type == Type::kGenerator) {
        values.emplace_back("call.generator");
      } else if (argument.type == Type::kTensor || IsByReference(argument.name)) {
        const std::string type =
            argument.type == Type::kTensor ? "thaw::TensorBase" : ParameterType(argument);
        values.push_back(Concat({"std::get<", type, ">(call.arguments[", i, "])"}));
      } else {
        values.push_back(Unboxed(argument, i));
      }
    }
    for (size_t i = 0; i < op_.symbols.size(); ++i) {
      values.push_back(Concat({"call.symbols[", i, "]"}));
    }
    for (size_t i = 0; i < op_.decided.size(); ++i) {
      values.push_back(Concat({"call.results[", op_.FirstResultOf(i), "].size(0)"}));
    }
    return Join(values, ",\n");
  }

  std::string Write(const std::string& hook, const std::string& role,
                    const std::map<Dtype, Binding>& bindings) const {
    std::vector<CppParameter> parameters = AdapterParameters(op_);
    for (CppParameter& parameter : parameters) {
      if (IsByReference(parameter.name)) parameter.type += "&";
    }
    std::vector<std::string> adapters;
    std::vector<std::string> calls;
    for (const auto& [dtype, binding] : bindings) {
      const std::string name = Concat({role, "_", dtype});
      adapters.push_back("static " + EmitAdapter({file_, op_, binding, name, role, Backend::kCpu,
                                                  dtype, parameters}));
      const std::string call =
          Fill("${name}(\n    ${passed});", {{"name", name}, {"passed", Passed()}});
      calls.push_back(role == "reference" ? call
                                          : Fill("if (call.dtype == ${dtype}) {\n  ${call}\n}",
                                                 {{"dtype", Enumerator(dtype)}, {"call", call}}));
    }
    return Fill(R"(
${adapters}

void ${hook}(const thaw::check::HookCall& call) {
  const adapt::DefaultGeneratorGuard generator(call.generator);
  [[maybe_unused]] const adapt::Arguments arguments{"${op}", call.arguments};
  ${calls}
})",
                {{"adapters", Paragraphs(adapters)},
                 {"hook", hook},
                 {"op", op_.name},
                 {"calls", Lines(calls)}});
  }

  const FileDecl& file_;
  Op op_;  // As the hook sees it.
  std::vector<std::string> by_reference_;
};

}  // namespace

std::string EmitHooks(const FileDecl& file, const std::vector<OpInContext>& ops) {
  std::vector<std::string> hooks;
  for (const OpInContext& context : ops) {
    if (&context.file != &file || (!context.op.reference_call && context.op.cases.empty())) {
      continue;
    }
    hooks.push_back(InOpNamespace(
        context, Paragraphs({HookWriter(context).Reference(), HookWriter(context).Cases()})));
  }
  if (hooks.empty()) return "";
  return "#include <thaw/dispatch/boxed.h>\n#include <thaw/check/bundle.h>\n" +
         EmitAdapterFile(file, Backend::kCpu, Paragraphs(hooks));
}

std::string EmitBundle(const std::string& name_space, const std::vector<OpInContext>& ops) {
  std::vector<std::string> declarations;
  std::vector<std::string> hooks;
  for (const OpInContext& context : ops) {
    const Op& op = context.op;
    if (!op.reference_call && op.cases.empty()) continue;
    const std::string inside = context.internal_namespace();
    declarations.push_back("namespace " + inside + " { Hook Reference, Cases; }");
    hooks.push_back(Concat({"bundle->hooks.push_back({", Quote(op.full_name), ", ",
                            op.reference_call ? inside + "::Reference" : "nullptr", ", ",
                            op.cases.empty() ? "nullptr" : inside + "::Cases", "});"}));
  }
  if (!declarations.empty()) {
    declarations.insert(declarations.begin(),
                        "namespace thaw_ops_" + name_space +
                            " { using Hook = void(const thaw::check::HookCall&); }");
  }
  return Fill(
      R"(
#include <thaw/check/bundle.h>

extern "C" const thaw::internal::Library* thaw_get_library_${namespace}();
const char* ThawDeclarationText(int index, const char** text, unsigned long* size);

${declarations}

extern "C" void thaw_plugin_bundle(thaw::check::Bundle* bundle) {
  bundle->library = thaw_get_library_${namespace}();
  ${hooks}
  const char* text = nullptr;
  unsigned long size = 0;
  for (int i = 0; const char* path = ThawDeclarationText(i, &text, &size); ++i) {
    bundle->files.push_back({path, std::string(text, size)});
  }
}
)",
      {{"namespace", name_space}, {"declarations", Lines(declarations)}, {"hooks", Lines(hooks)}});
}

std::string EmitDeclarationTexts(const std::vector<SourceFile>& files) {
  std::vector<std::string> entries;
  entries.reserve(files.size());
  for (const SourceFile& file : files) {
    entries.push_back(Fill(R"(
if (index == ${index}) {
  *text =
      ${text};
  *size = ${size};
  return ${path};
}
)",
                           {{"index", std::to_string(entries.size())},
                            {"text", QuoteLines(file.text)},
                            {"size", std::to_string(file.text.size())},
                            {"path", Quote(file.path)}}));
  }
  return Fill(R"(
// Returns the path of a declaration file, or null after the last.
const char* ThawDeclarationText(int index, const char** text, unsigned long* size) {
  ${entries}
  return nullptr;
}
)",
              {{"entries", Lines(entries)}});
}

}  // namespace thaw::codegen
