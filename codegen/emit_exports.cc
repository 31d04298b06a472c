// The C functions under `export`.

#include <algorithm>

#include "thaw/codegen/cpp_expr.h"
#include "thaw/codegen/direct.h"
#include "thaw/codegen/emit.h"
#include "thaw/codegen/template.h"
#include "thaw/codegen/user_lines.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using internal::Join;
using spec::Argument;
using spec::Export;
using spec::Extent;
using spec::Op;
using spec::Type;

constexpr char kExportTemplate[] = R"(
namespace thaw_export_${symbol} {

// The user's types are named once, and an asm label keeps the name from meeting a header's.
${result}
${declaration}

${general_declaration}

template <adapt::Path kPath>
[[gnu::always_inline]] inline Result Call(${c_parameters}) {
  ${numbers}
  ${arrays}
  if constexpr (kPath != adapt::Path::kUnrouted) {
    ${requirements}
  }
  [[maybe_unused]] const auto thaw_call_directly = [&]([[maybe_unused]] adapt::Kernel thaw_kernel) __attribute__((always_inline)) {
    ${direct_calls}
    return false;
  };
  [[maybe_unused]] const auto thaw_call_with_tensors = [&](adapt::Kernel thaw_kernel, const adapt::Detour& thaw_detour) {
    ${tensors}
    adapt::Routed<Adapter>(kOp, thaw_kernel, thaw_detour)(${passed});
    ${decided}
  };
  if constexpr (kPath == adapt::Path::kPlain) {
    const adapt::Kernel thaw_kernel = kOp.state(thaw::Backend::kCpu, ${dtype}).plain.load(std::memory_order_acquire);
    if (!adapt::IsPlain(thaw_kernel) || !thaw_call_directly(thaw_kernel)) [[unlikely]] {
      return General(${c_arguments});
    }
  } else if constexpr (kPath == adapt::Path::kUnrouted) {
    if (!thaw_call_directly(adapt::kKernel<${usual}>)) thaw_call_with_tensors(adapt::kKernel<${usual}>, {});
  } else {
    adapt::Detour thaw_detour = {};
    const int thaw_errno = errno;  // The first call reads files.
    adapt::Kernel thaw_kernel = adapt::SelectKernel(kOp, thaw::Backend::kCpu, ${dtype}, thaw_detour);
    errno = thaw_errno;
    if (thaw_kernel == nullptr) thaw_kernel = adapt::ShortenDetour(thaw_detour, ${largest}, ${fits_tensors});
    if (!thaw_call_directly(thaw_kernel)) thaw_call_with_tensors(thaw_kernel, thaw_detour);
  }
  ${return}
}

${general}
  return Call<adapt::Path::kGeneral>(${names});
}

${unrouted}
  return Call<adapt::Path::kUnrouted>(${names});
}

${definition}
  return Call<adapt::Path::kPlain>(${names});
} catch (...) {
  ${handler}
}

constexpr std::array<std::string_view, ${count}> kNames = {${quoted}};

}  // namespace thaw_export_${symbol})";

class ExportWriter {
 public:
  ExportWriter(const Op& op, const Export& function)
      : op_(op),
        function_(function),
        row_(*std::ranges::find_if(op.rows, [&](const spec::Row& row) {
          return row.backend == Backend::kCpu && row.dtype == function.dtype;
        })) {}

  std::string Write() const {
    const std::vector<std::string>& names = function_.parameters;
    const auto joined = [&](const char* before, const char* after) {
      return Join(
          Each(names, [&](const std::string& name) { return Concat({before, name, after}); }));
    };
    const auto head = [&](const char* before, const std::string& after) {
      return AtUsersLine(before, function_.parameter_list, after);
    };
    return Fill(kExportTemplate,
                {{"symbol", function_.symbol},
                 {"result", AtUsersLine("using Result = ", function_.result_type, ";")},
                 {"declaration", head("[[gnu::visibility(\"default\")]] Result Exported",
                                      " noexcept asm(" + Quote(function_.symbol) + ");")},
                 {"general_declaration", head("[[gnu::noinline]] static Result General", ";")},
                 {"general", head("static Result General", " {")},
                 {"unrouted", head("static Result Unrouted", " {")},
                 {"definition", head("Result Exported", " noexcept try {")},
                 {"c_parameters", joined("[[maybe_unused]] auto thaw_c_", "")},
                 {"c_arguments", joined("thaw_c_", "")},
                 {"names", Join(names)},
                 {"quoted", joined("\"", "\"")},
                 {"count", std::to_string(names.size())},
                 {"numbers", Numbers()},
                 {"arrays", Arrays()},
                 {"requirements",
                  Lines(Each(op_.requirements,
                             [&](const auto& each) { return RequirementCheck(each, op_); }))},
                 {"direct_calls", Lines(ForDirectSides([&](const spec::Implementation& side) {
                    return DirectCall(side);
                  }))},
                 {"tensors", Tensors()},
                 {"passed", Passed("thaw_tensor_")},
                 {"decided", op_.decided.empty()
                                 ? ""
                                 : Concat({op_.decided[0].name, " = thaw_tensor_",
                                           op_.results[op_.FirstResultOf(0)].name, ".size(0);"})},
                 {"dtype", Enumerator(function_.dtype)},
                 {"usual", AdapterName(row_, *row_.side(row_.route))},
                 {"largest", "std::max<int64_t>({" + OfEachTensor(".numel()", ", ") + "})"},
                 {"fits_tensors", OfEachTensor(".fits_tensor()", " && ")},
                 {"return", Return()},
                 {"handler", Handler()}});
  }

  // They are in the op's namespace. Where the command builds a file, each side's are in an object
  // of their own, and are called and not inlined.
  std::string Declarations() const {
    std::vector<std::string> lines = ForDirectSides([&](const spec::Implementation& side) {
      return Concat({"void ", DirectName(function_, side), "(",
                     ParameterList(DirectParameters(op_, function_)), ");"});
    });
    for (const spec::Implementation* side : row_.kernels())
      lines.push_back("Adapter " + AdapterName(row_, *side) + ";");
    return Lines(lines);
  }

 private:
  template <typename Write>
  std::vector<std::string> ForDirectSides(const Write& write) const {
    std::vector<std::string> lines;
    for (const spec::Implementation* side : row_.kernels()) {
      if (CanBeDirect(op_, function_, row_, side->binding)) lines.push_back(write(*side));
    }
    return lines;
  }

  std::string OfEachTensor(const char* member, const char* separator) const {
    return Join(Each(op_.tensors(), [&](const std::string& x) { return x + member; }), separator);
  }

  bool IsOutput(const std::string& tensor) const {
    return std::ranges::count(op_.outputs(), tensor) > 0;
  }

  static std::string Integer(const std::string& name) {
    return Fill(R"(adapt::IntFromC(kOp, "${x}", thaw_c_${x}))", {{"x", name}});
  }

  std::string ValueOf(const Argument& argument) const {
    const std::string given = "thaw_c_" + argument.name;
    if (argument.type == Type::kGenerator) return "thaw::default_generator()";
    if (!function_.Takes(argument.name))
      return argument.default_value ? DefaultValue(argument) : "std::nullopt";
    if (argument.type == Type::kInt) return Integer(argument.name);
    if (argument.type == Type::kString) {
      return Concat({given, " == nullptr ? ",
                     argument.optional ? "std::optional<std::string_view>()" : "std::string_view()",
                     " : std::string_view(", given, ")"});
    }
    return Concat({"adapt::NumberFromC(", given, argument.type == Type::kBool ? ") != 0" : ")"});
  }

  std::string Numbers() const {
    std::vector<std::string> sizes = op_.symbols;
    if (function_.Takes(Export::kNumel) && op_.FindArgument(Export::kNumel) == nullptr &&
        std::ranges::count(sizes, Export::kNumel) == 0) {
      sizes.emplace_back(Export::kNumel);
    }
    std::vector<std::string> lines = Each(sizes, [](const std::string& name) {
      return Concat({"[[maybe_unused]] const int64_t ", name, " = adapt::CheckedSize(kOp, ",
                     Quote(name), ", ", Integer(name), ");"});
    });
    const std::vector<CppParameter> parameters = AdapterParameters(op_);
    for (const Argument& argument : op_.arguments) {
      if (argument.type == Type::kTensor) continue;
      const std::string& type =
          std::ranges::find(parameters, argument.name, &CppParameter::name)->type;
      lines.push_back(Concat({type.starts_with("const") ? "" : "const ", type, " ", argument.name,
                              " = ", ValueOf(argument), ";"}));
    }
    lines.push_back(Concat({"[[maybe_unused]] constexpr adapt::FixedRow thaw_call = {",
                            Enumerator(function_.dtype), "};"}));
    lines.emplace_back("[[maybe_unused]] const auto& kParameters = kOp.parameters;");
    lines.push_back(Concat({"[[maybe_unused]] const int64_t ", kCount, " = ",
                            function_.Takes(Export::kNumel) ? Export::kNumel : "1", ";"}));
    return Lines(lines);
  }

  std::string SizeOf(const Extent* extent) const {
    if (extent == nullptr) return std::string(Export::kNumel);
    const std::string& text = extent->source.text;
    if (std::ranges::count(op_.symbols, text) > 0) return text;
    return Concat({"adapt::CheckedSize(kOp, ", Quote(text), ", ",
                   extent->kind == Extent::Kind::kExpr ? FrontInteger(extent->expr) : text, ")"});
  }

  std::string Array(const std::string& name) const {
    const std::vector<const Extent*> shape = ExportedShape(op_, function_, name);
    const Argument* argument = op_.FindArgument(name);
    const bool is_optional = argument != nullptr && argument->optional;
    const std::string element = CppType(op_.DtypeOf(name, function_.dtype));
    std::string data = argument == nullptr ? "&thaw_element_" + name : "nullptr";
    if (function_.Takes(name)) {
      data = Concat({"adapt::ElementsFromC<", element,
                     shape.empty() && !IsOutput(name) ? ", true" : ", false", ">(thaw_c_", name,
                     ", thaw_element_", name, ")"});
    }
    const auto sizes = Each(shape, [&](const Extent* extent) {
      return is_optional ? Concat({"thaw_data_", name, " == nullptr ? 0 : ", SizeOf(extent)})
                         : SizeOf(extent);
    });
    return Fill(R"(
[[maybe_unused]] ${element} thaw_element_${x} = {};
${element}* const thaw_data_${x} = ${data};
const ${raw} ${x} = {thaw_data_${x}, {${sizes}}, ${optional}};)",
                {{"element", element},
                 {"x", name},
                 {"data", data},
                 {"raw", RawType(op_, function_, name)},
                 {"sizes", Join(sizes)},
                 {"optional", is_optional ? "true" : "false"}});
  }

  // A computed size may be that of another tensor.
  std::string Arrays() const {
    std::vector<std::string> tensors = op_.tensors();
    std::ranges::stable_sort(tensors, {}, [&](const std::string& name) {
      const spec::Shape shape = op_.ShapeOf(name).value_or(spec::Shape());
      return std::pair(op_.FindArgument(name) == nullptr,
                       std::ranges::count(shape, Extent::Kind::kExpr, &Extent::kind) > 0);
    });
    std::vector<std::string> lines =
        Each(tensors, [&](const std::string& name) { return Array(name); });
    if (!op_.decided.empty()) {
      lines.push_back(Concat({"int64_t ", op_.decided[0].name, " = ",
                              op_.results[op_.FirstResultOf(0)].name, ".size(0);"}));
    }
    return Lines(lines);
  }

  // The adapter's arguments, with `prefix` before each tensor's name.
  std::string Passed(const char* prefix) const {
    return Join(Each(AdapterParameters(op_), [&](const CppParameter& parameter) {
      return std::ranges::count(op_.tensors(), parameter.name) > 0 ? prefix + parameter.name
                                                                   : parameter.name;
    }));
  }

  // Calls `visit` with each output and input that a caller could overlap.
  template <typename Visit>
  void ForEachPair(const Visit& visit) const {
    for (const std::string& output : op_.outputs()) {
      for (const std::string& input : op_.tensors()) {
        if (!IsOutput(input) && function_.Takes(output) && function_.Takes(input))
          visit(output, input);
      }
    }
  }

  std::string DirectCall(const spec::Implementation& side) const {
    const bool may_alias = side.binding.alias || !side.binding.by_element.empty();
    std::vector<std::string> conditions = {"thaw_kernel == adapt::kKernel<" +
                                           AdapterName(row_, side) + ">"};
    ForEachPair([&](const std::string& output, const std::string& input) {
      conditions.push_back(Concat(
          {may_alias ? "adapt::AreApartOrSame(" : "adapt::AreApart(", output, ", ", input, ")"}));
    });
    return Fill(R"(
if (${conditions}) {
  ${function}(${passed});
  return true;
})",
                {{"conditions", Join(conditions, " && ")},
                 {"function", DirectName(function_, side)},
                 {"passed", Passed("")}});
  }

  // A caller lays its matrices out as the old kernel takes them.
  std::string Tensors() const {
    const auto& layout = row_.sides[0].binding.layout;
    std::vector<std::string> lines = Each(op_.tensors(), [&](const std::string& name) {
      const internal::Order order =
          layout.contains(name) ? layout.at(name).order : internal::Order::kRow;
      return Concat({"thaw::TensorBase thaw_tensor_", name, " = adapt::ViewOfArray(", name,
                     ", adapt::Order::k", CamelCase(to_string(order)), ");"});
    });
    ForEachPair([&](const std::string& output, const std::string& input) {
      lines.push_back(
          Fill("thaw_tensor_${x} = adapt::ClearOf(thaw_tensor_${out}, thaw_tensor_${x});",
               {{"x", input}, {"out", output}}));
    });
    return Lines(lines);
  }

  std::string Return() const {
    const std::string& name = function_.returned;
    if (!name.empty()) {
      return Concat(
          {"return static_cast<Result>(", op_.decided.empty() ? "thaw_element_" : "", name, ");"});
    }
    if (!function_.success) return "";
    const auto captures = Each(function_.parameters, [](const std::string& x) {
      return Concat({"[[maybe_unused]] auto ", x});
    });
    const auto arguments =
        Each(function_.parameters, [](const std::string& x) { return "thaw_c_" + x; });
    return AtUsersLine("return [](" + Join(captures) + ") -> Result { return ", *function_.success,
                       "; }(" + Join(arguments) + ");");
  }

  std::string Handler() const {
    if (!function_.failure) return "adapt::AbortInExport(" + Quote(function_.symbol) + ");";
    return Lines({"static constinit std::atomic_flag thaw_has_reported;",
                  "adapt::ReportInExport(" + Quote(function_.symbol) + ", thaw_has_reported);",
                  AtUsersLine("return ", *function_.failure, ";")});
  }

  const Op& op_;
  const Export& function_;
  const spec::Row& row_;
};

}  // namespace

std::string EmitExports(const OpInContext& context) {
  const Op& op = context.op;
  if (op.exports.empty()) return "";
  std::vector<std::string> functions;
  std::vector<std::string> entries;
  for (const Export& function : op.exports) {
    const ExportWriter writer(op, function);
    functions.push_back(Paragraphs({writer.Declarations(), writer.Write()}));
    entries.push_back(Fill(
        R"({"${symbol}", ${dtype}, ${own}::kNames, adapt::Repeat<${own}::Exported>, adapt::Repeat<${own}::Unrouted>},)",
        {{"symbol", function.symbol},
         {"dtype", Enumerator(function.dtype)},
         {"own", "thaw_export_" + function.symbol}}));
  }
  const std::string body = Fill(R"(
namespace front = thaw::internal;

extern const adapt::OpTable kOp;
using Adapter = void(${parameters});

#pragma push_macro("restrict")
#undef restrict
#define restrict __restrict

${functions}

#pragma pop_macro("restrict")

constexpr adapt::ExportedFunction kExportedFunctions[] = {
    ${entries}
};
extern constinit const adapt::Exports kExports = {kExportedFunctions};)",
                                {{"parameters", ParameterList(AdapterParameters(op))},
                                 {"functions", Paragraphs(functions)},
                                 {"entries", Lines(entries)}});
  return Paragraphs({"#include <thaw/dispatch/export.h>\n#include <thaw/dispatch/meaning.h>",
                     InOpNamespace(context, body)});
}

}  // namespace thaw::codegen
