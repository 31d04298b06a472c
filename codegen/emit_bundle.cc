// What the parity engine gets: the declarations, and hooks into the parts of them that are C++.

#include <algorithm>
#include <map>
#include <set>

#include "thaw/codegen/adapter.h"
#include "thaw/codegen/condition.h"
#include "thaw/codegen/emit.h"
#include "thaw/codegen/template.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using internal::Join;
using internal::WidestDtype;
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

// A worker calls a Python reference by itself.
bool HasReferenceHook(const Op& op) {
  return op.reference_call && op.reference_call->python() == nullptr;
}

bool HasHooks(const Op& op) {
  return HasReferenceHook(op) || !op.cases.empty() || op.calls_condition();
}

// One hook: an adapter for each binding, and the function that the engine calls.
class HookWriter {
 public:
  explicit HookWriter(const OpInContext& context) : file_(context.file), op_(context.op) {}

  // The reference sees the op as if every tensor were float64 or complex128. Rows that it cannot
  // tell apart then share an adapter.
  std::string Reference() {
    if (!HasReferenceHook(op_)) return "";
    std::map<std::vector<Dtype>, Dtype> first_rows;  // By the dtypes that it sees.
    std::map<Dtype, Binding> bindings;
    for (const spec::Row& row : op_.rows) {
      std::vector<Dtype> seen = {WidestDtype(row.dtype)};
      for (const std::string& name : op_.tensors()) {
        seen.push_back(WidestDtype(op_.DtypeOf(name, row.dtype)));
      }
      const Dtype first = first_rows.try_emplace(seen, row.dtype).first->second;
      bindings.try_emplace(first, *op_.reference_call);
      rows_like_[first].insert(row.dtype);
    }
    return Write("Reference", "reference", bindings);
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

  // A condition sees the op as if it had no results, and read its outputs as further arguments.
  std::string Ensures() {
    if (!op_.calls_condition()) return "";
    const Op declared = op_;
    std::vector<std::string> adapters;
    std::vector<std::string> calls;
    for (size_t i = 0; i < declared.ensures.size(); ++i) {
      for (const auto& [dtype, binding] : declared.ensures[i].call) {
        op_ = AsConditionSeesIt(declared, dtype);
        std::vector<CppParameter> parameters = AdapterParameters(op_);
        parameters.push_back({"bool&", std::string(kHolds)});
        const std::string name = Concat({"ensures_", i, "_", dtype});
        adapters.push_back("static " +
                           EmitAdapter({file_, op_, AsCondition(binding, declared), name, "ensures",
                                        Backend::kCpu, dtype, parameters}));
        calls.push_back(Fill(R"(
if (call.condition == ${index} && call.dtype == ${dtype}) {
  ${name}(
      ${passed},
      *call.holds);
})",
                             {{"index", std::to_string(i)},
                              {"dtype", Enumerator(dtype)},
                              {"name", name},
                              {"passed", Passed()}}));
      }
    }
    return Hook("Ensures", adapters, calls);
  }

 private:
  bool IsByReference(const std::string& name) const {
    return std::ranges::count(by_reference_, name) > 0;
  }

  Op WidenedIn(Dtype row) const {
    Op op = op_;
    for (Argument& argument : op.arguments) {
      if (argument.dtype) argument.dtype = WidestDtype(*argument.dtype);
    }
    for (Result& result : op.results) {
      result.dtype = WidestDtype(result.DtypeIn(row));
      result.dtype_by_row.clear();
      result.dtype_argument.reset();
    }
    return op;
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
      } else if (argument.type == Type::kTensor && argument.optional) {
        values.push_back(Concat({"arguments.IsNone(", i,
                                 ") ? thaw::TensorBase() : arguments.ToTensor(", i, ", \"\")"}));
      } else if (argument.is_one_tensor() || IsByReference(argument.name)) {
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
      const bool widens = rows_like_.contains(dtype);
      adapters.push_back(
          "static " +
          EmitAdapter({file_, widens ? WidenedIn(dtype) : op_, binding, name, role, Backend::kCpu,
                       widens ? WidestDtype(dtype) : dtype, parameters}));
      const std::string call =
          Fill("${name}(\n    ${passed});", {{"name", name}, {"passed", Passed()}});
      const auto tests = Each(widens ? rows_like_.at(dtype) : std::set{dtype},
                              [](Dtype row) { return "call.dtype == " + Enumerator(row); });
      calls.push_back(
          Fill("if (${tests}) {\n  ${call}\n}", {{"tests", Join(tests, " || ")}, {"call", call}}));
    }
    return Hook(hook, adapters, calls);
  }

  std::string Hook(const std::string& hook, const std::vector<std::string>& adapters,
                   const std::vector<std::string>& calls) const {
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
  std::map<Dtype, std::set<Dtype>> rows_like_;  // For a reference, by the first of them.
};

}  // namespace

std::string EmitHooks(const FileDecl& file, const std::vector<OpInContext>& ops) {
  std::vector<std::string> hooks;
  for (const OpInContext& context : ops) {
    if (&context.file != &file || !HasHooks(context.op)) continue;
    hooks.push_back(InOpNamespace(
        context, Paragraphs({HookWriter(context).Reference(), HookWriter(context).Cases(),
                             HookWriter(context).Ensures()})));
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
    if (!HasHooks(op)) continue;
    const std::string inside = context.internal_namespace();
    declarations.push_back("namespace " + inside + " { Hook Reference, Cases, Ensures; }");
    hooks.push_back(Concat({"bundle->hooks.push_back({", Quote(op.full_name), ", ",
                            HasReferenceHook(op) ? inside + "::Reference" : "nullptr", ", ",
                            op.cases.empty() ? "nullptr" : inside + "::Cases", ", ",
                            op.calls_condition() ? inside + "::Ensures" : "nullptr", "});"}));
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
