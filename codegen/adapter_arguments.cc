// A binding's statements, with the arguments of their calls fitted to the kernel's parameters.
// dispatch/fitting.h says how that works.

#include <algorithm>
#include <optional>

#include "thaw/codegen/adapter_scope.h"
#include "thaw/codegen/call_sites.h"
#include "thaw/codegen/template.h"
#include "thaw/codegen/user_lines.h"
#include "thaw/core/text.h"

namespace thaw::codegen {
namespace {

using internal::Concat;
using internal::Trim;
using spec::Text;
using spec::Type;

bool Contains(std::string_view text, std::string_view any_of) {
  return text.find_first_of(any_of) != std::string_view::npos;
}

// The dtypes for which libraries have other C++ types than thaw's.
bool HasLookAlikes(Dtype dtype) {
  if (internal::IsIntegral(dtype)) return element_size(dtype) == 1 || element_size(dtype) == 8;
  return dtype != Dtype::kFloat32 && dtype != Dtype::kFloat64;
}

// Text to put in the place of a part of the user's code.
struct Edit {
  std::string_view part;
  std::string before;
  std::string_view kept;  // Of the part.
  std::string after;
};

class StatementWriter {
 public:
  // `text` is a part of `code`, and is written behind `prefix`.
  StatementWriter(const AdapterScope& scope, const Text& code, std::string_view text,
                  std::string_view prefix)
      : scope_(scope), code_(code), text_(text), prefix_(prefix) {}

  std::string Write() const {
    std::vector<Edit> edits;
    const std::vector<CallSite> sites = FindCallSites(text_);
    for (const CallSite& site : sites) {
      for (const std::string_view argument : site.arguments) {
        if (IsComplexScalar(argument)) {
          edits.push_back({argument, "adapt::LooseValue<thaw::Scalar>{", argument, "}"});
        }
        if (!NeedsCell(argument)) continue;
        edits.push_back(
            {argument, "adapt::AddressOf<scalar_t>(kOpName, ", argument.substr(1), ")"});
      }
    }
    // The call may be of a macro, whose arguments should stay on one line.
    std::string plain = AtUsersLine(prefix_, {Edited(text_, edits), At(text_)}, ";");
    const auto site = std::ranges::find_if(sites, [&](const CallSite& s) { return CanFit(s); });
    if (site == sites.end() || scope_.IsOnDevice()) return plain;
    return Fill(
        "#ifdef ${name}\n${plain}\n#else\n${fitted}\n#endif",
        {{"name", std::string(site->name)}, {"plain", plain}, {"fitted", Fit(*site, edits)}});
  }

 private:
  spec::Location At(std::string_view part) const {
    const std::string_view before =
        std::string_view(code_.text).substr(0, part.data() - code_.text.data());
    const auto breaks = static_cast<int>(std::ranges::count(before, '\n'));
    if (breaks == 0) return code_.at + before.size();
    return {code_.at.file, code_.at.line + breaks,
            static_cast<int>(before.size() - before.rfind('\n'))};
  }

  const spec::Argument* ArgumentAt(std::string_view text) const {
    return scope_.op.FindArgument(spec::LeadingIdentifier(text));
  }

  bool IsTensor(std::string_view name) const {
    return std::ranges::count(scope_.op.tensors(), name) > 0;
  }

  // As it is written, it would reach a parameter of C's complex types by way of double.
  bool IsComplexScalar(std::string_view argument) const {
    const spec::Argument* named = scope_.op.FindArgument(argument);
    return named != nullptr && named->type == Type::kScalar && !named->optional &&
           is_complex(scope_.adapter.dtype) && !scope_.IsOnDevice();
  }

  // `&1`, `&(2 * alpha)`, or the address of a Scalar, none of which has memory of the right type.
  bool NeedsCell(std::string_view argument) const {
    if (!argument.starts_with('&') || argument.size() == 1 || scope_.IsOnDevice()) return false;
    const std::string_view value = Trim(argument.substr(1));
    if (value.starts_with('(')) {
      return spec::FindOutsideBrackets(value.substr(1), ")") + 2 == value.size();
    }
    const spec::Argument* named = scope_.op.FindArgument(value);
    return spec::IsDigit(value[0]) || Contains(value.substr(0, 1), "-'") || value == "true" ||
           value == "false" ||
           (named != nullptr && named->type == Type::kScalar && !named->optional);
  }

  // Whether it is `&alpha`, `&x.value` or `&work.size`: the address of just one number.
  bool IsAddressOfNumber(std::string_view argument) const {
    if (!argument.starts_with('&')) return false;
    const std::string_view name = spec::LeadingIdentifier(argument.substr(1));
    const std::string_view member = argument.substr(1 + name.size());
    if (member == ".size") {
      return std::ranges::count(scope_.source.workspaces, name, &spec::Workspace::name) > 0;
    }
    const spec::Argument* named = scope_.op.FindArgument(name);
    return member == ".value" ? IsTensor(name)
                              : member.empty() && named != nullptr &&
                                    (named->type == Type::kFloat || named->type == Type::kBool);
  }

  // `"N"`, `flag ? "T" : "N"` or a `str`.
  bool IsString(std::string_view argument) const {
    const spec::Argument* named = scope_.op.FindArgument(argument);
    return argument.ends_with('"') || argument.ends_with("\")") ||
           (named != nullptr && named->type == Type::kString);
  }

  // Only an argument that starts with one of the op's names is surely one value that has a type.
  // Any other may be NULL, an overloaded function, or a macro for several arguments.
  bool IsPassable(std::string_view argument) const {
    const std::string name(spec::LeadingIdentifier(argument.substr(argument.starts_with('!'))));
    return argument.starts_with('"') ||
           std::ranges::count(scope_.adapter.parameters, name, &CppParameter::name) > 0;
  }

  bool MayNeedFitting(std::string_view argument) const {
    if (IsString(argument) || IsAddressOfNumber(argument) || argument.starts_with("&'"))
      return true;
    if (const spec::Argument* first = ArgumentAt(argument.substr(argument.starts_with('!')))) {
      if (first->type == Type::kInt || first->type == Type::kBool) return true;
    }
    return std::ranges::any_of(spec::FindUses(argument), [&](const spec::Use& use) {
      return (use.member == "data" || use.member == "value") && IsTensor(use.name) &&
             HasLookAlikes(scope_.op.DtypeOf(use.name, scope_.adapter.dtype));
    });
  }

  // Whether the site is surely a call, whose names are all declared before the statement.
  bool CanFit(const CallSite& site) const {
    const std::string_view before = Trim(text_.substr(0, site.text.data() - text_.data()));
    const std::string_view after = Trim(text_.substr(site.text.end() - text_.begin()));
    const std::string_view keyword = spec::LeadingIdentifier(before);
    if (site.is_nested || after.starts_with('(') || Contains(before, "(){},") ||
        Contains(site.text, "{") || keyword == "else" || keyword == "do" ||
        (!before.empty() && !Contains(before.substr(before.size() - 1), "=!+-"))) {
      return false;
    }
    // A comma between template arguments has been taken for the end of an argument.
    const auto is_cut = [](std::string_view argument) {
      return std::ranges::count(argument, '<') > std::ranges::count(argument, '>');
    };
    const auto cut = std::ranges::find_if(site.arguments, is_cut);
    if (cut != site.arguments.end() && Contains({cut->end(), site.text.end()}, ">")) return false;
    // A kernel that takes thaw's tensors was written for thaw's types.
    return std::ranges::none_of(site.arguments, [&](auto each) { return IsTensor(each); }) &&
           std::ranges::any_of(site.arguments, [&](auto each) { return MayNeedFitting(each); });
  }

  // Calls `put` with each stretch of `text` and what goes around it.
  static void Walk(std::string_view text, std::vector<Edit> edits, const auto& put) {
    std::ranges::stable_sort(edits, {}, [](const Edit& edit) { return edit.part.data(); });
    for (const Edit& edit : edits) {
      if (edit.part.data() < text.data() || edit.part.end() > text.end()) continue;
      put("", text.substr(0, edit.part.data() - text.data()), "");
      put(edit.before, edit.kept, edit.after);
      text.remove_prefix(edit.part.end() - text.begin());
    }
    put("", text, "");
  }

  static std::string Edited(std::string_view text, const std::vector<Edit>& edits) {
    std::string edited;
    Walk(text, edits, [&](std::string_view before, std::string_view kept, std::string_view after) {
      edited += Concat({before, kept, after});
    });
    return edited;
  }

  // The same in lines, so that an error is reported at the user's own column.
  std::string EditedInLines(std::string_view text, const std::vector<Edit>& edits) const {
    std::vector<std::string> lines;
    Walk(text, edits, [&](std::string_view before, std::string_view kept, std::string_view after) {
      if (Trim(kept).empty() || Trim(kept) == ",") {
        lines.push_back(Concat({before, Trim(kept), after}));
      } else {
        lines.push_back(AtUsersLine(before, {std::string(kept), At(kept)}, after));
      }
    });
    return Lines(lines);
  }

  std::string Fit(const CallSite& site, std::vector<Edit> edits) const {
    const std::string pass = Concat({"thaw_pass_", At(site.text).line, "_", At(site.text).column});
    std::string lengths;
    for (const std::string_view argument : site.arguments) {
      if (IsAddressOfNumber(argument)) {
        const std::string access = AccessOf(scope_, spec::LeadingIdentifier(argument.substr(1)));
        edits.push_back(
            {argument, pass + ".Address(", argument, ", adapt::kAccessTag<" + access + ">)"});
      } else if (IsPassable(argument) || (IsString(argument) && argument.starts_with('('))) {
        edits.push_back({argument, pass + "(", argument, ")"});
      }
      // Only a Fortran routine has hidden lengths, and its name ends with an underscore.
      if (!site.name.ends_with('_')) continue;
      if (argument.starts_with("&'")) lengths += ", size_t{1}";
      if (IsString(argument)) lengths += Concat({", adapt::HiddenLength(", argument, ")"});
    }
    const std::string_view close = site.text.substr(site.text.size() - 1);
    if (!lengths.empty()) edits.push_back({close, ", thaw_lengths...", close, ""});
    const std::string call = EditedInLines(site.text, edits);
    if (lengths.empty()) {
      return Fill(R"(
const auto ${pass} = adapt::ChoosePasser<scalar_t>(kOpName, [&](auto ${pass}) -> decltype(void(
    ${call}
    )) {});
${prefix}
${statement}
;)",
                  {{"pass", pass},
                   {"call", call},
                   {"prefix", std::string(prefix_)},
                   {"statement", EditedInLines(text_, edits)}});
    }
    return Fill(R"(
${prefix}
${before}
adapt::CallWithLengths<scalar_t>(kOpName, [&](auto ${pass}, auto... thaw_lengths) -> decltype(void(
    ${call}
    )) {}, [&](auto ${pass}, auto... thaw_lengths) {
  return
      ${call}
      ;
}${lengths})
${after}
;)",
                {{"pass", pass},
                 {"prefix", std::string(prefix_)},
                 {"before", EditedInLines({text_.begin(), site.text.begin()}, edits)},
                 {"call", call},
                 {"lengths", lengths},
                 {"after", EditedInLines({site.text.end(), text_.end()}, edits)}});
  }

  const AdapterScope& scope_;
  const Text& code_;
  std::string_view text_;
  std::string_view prefix_;
};

}  // namespace

std::string EmitStatements(const AdapterScope& scope, std::string_view prefix, const Text& code) {
  // A comment may hold a semicolon or a quote, and so hide where the statements end.
  if (spec::HasComment(code.text)) return AtUsersLine(prefix, code, ";");
  std::vector<std::string> statements;
  for (std::string_view rest = code.text; !Trim(rest).empty(); prefix = "") {
    const std::string_view statement = rest.substr(0, spec::FindOutsideBrackets(rest, ";"));
    if (const std::string_view text = Trim(statement); !text.empty()) {
      statements.push_back(StatementWriter(scope, code, text, prefix).Write());
    }
    rest.remove_prefix(std::min(statement.size() + 1, rest.size()));
  }
  return Lines(statements);
}

}  // namespace thaw::codegen
