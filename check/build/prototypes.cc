#include "thaw/check/build/prototypes.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "thaw/codegen/template.h"
#include "thaw/core/file.h"
#include "thaw/core/text.h"
#include "thaw/spec/tokens.h"

namespace thaw::build {
namespace {

using internal::Concat;
using internal::Trim;

bool Says(std::string_view line, std::string_view words) {
  return line.find(words) != std::string_view::npos;
}

// The text in single quotes after `label`.
std::string QuotedAfter(std::string_view line, std::string_view label) {
  line.remove_prefix(line.find('\'', line.find(label)) + 1);
  return std::string(line.substr(0, line.find('\'')));
}

// For an argument with no C type, gfortran breaks off the routine's prototype with a comment, and
// starts the next one on the same line.
std::string WithoutComments(std::string_view line) {
  std::string kept;
  for (size_t start = 0; (start = line.find("/*")) != std::string_view::npos;) {
    const size_t end = std::min(line.find("*/", start), line.size() - 2);
    kept = Says(line.substr(start, end - start), "Cannot convert")
               ? ""
               : Concat({kept, line.substr(0, start)});
    line.remove_prefix(end + 2);
  }
  return Concat({kept, line});
}

// Fortran's names may be C++'s keywords, so the parameters lose theirs.
std::string WithoutNames(std::string_view parameters) {
  std::vector<std::string> types;
  for (std::string_view parameter : internal::Split(parameters, ',')) {
    parameter = Trim(parameter);
    const size_t name = Says(parameter, "(") ? parameter.npos - 1 : parameter.find_last_of(" *");
    types.emplace_back(Trim(parameter.substr(0, name + 1)));
  }
  return internal::Join(types);
}

std::string OwnHeaders(const spec::FileDecl& file) {
  const std::filesystem::path folder = std::filesystem::path(file.path).parent_path();
  std::vector<std::filesystem::path> folders = {folder};
  for (const spec::Text& each : file.include_dirs) folders.push_back(folder / each.text);
  std::string text;
  for (const auto* headers : {&file.includes, &file.c_includes}) {
    for (const spec::Text& header : *headers) {
      for (const std::filesystem::path& each : folders) {
        if (!is_regular_file(each / header.text)) continue;
        text += internal::ReadFile(each / header.text, /*max_mib=*/1024) + "\n";
      }
    }
  }
  return text;
}

// Whether `text` has the whole word `name`, and then a parenthesis.
bool Declares(std::string_view text, const std::string& name) {
  for (size_t at = 0; (at = text.find(name, at)) != text.npos; at += name.size()) {
    if ((at == 0 || !spec::IsIdentifierPart(text[at - 1])) &&
        Trim(text.substr(at + name.size())).starts_with('(')) {
      return true;
    }
  }
  return false;
}

}  // namespace

void FortranInterface::Read(std::string_view description) {
  std::map<std::string, std::string> labels;  // From bind(c), by Fortran's name.
  std::string routine;
  std::string symbol;
  std::string definition;
  for (const std::string_view printed : internal::Split(description, '\n')) {
    const std::string_view line = Trim(printed);
    if (line.starts_with("procedure name = ")) routine = line.substr(line.rfind(' ') + 1);
    if (line.starts_with("symtree: ")) symbol = QuotedAfter(line, "symbol:");
    if (line.starts_with("symtree: ") && Says(line, "binding_label:")) {
      labels[symbol] = QuotedAfter(line, "binding_label:");
    }
    const bool is_dummy = line.starts_with("attributes:") && Says(line, " DUMMY");
    if ((line.starts_with("Array spec:") &&
         (Says(line, "AS_ASSUMED_SHAPE") || Says(line, "AS_ASSUMED_RANK"))) ||
        (is_dummy && (Says(line, " POINTER") || Says(line, " ALLOCATABLE") ||
                      (Says(line, " OPTIONAL") && Says(line, " VALUE"))))) {
      refused.emplace(labels.contains(routine) ? labels[routine] : routine + "_", symbol);
    }

    const std::string code = WithoutComments(printed);
    if (printed.starts_with("typedef struct ") || !definition.empty()) {
      definition += code + "\n";
      if (!printed.starts_with('}')) continue;
      const auto is_same = [&](const std::string& other) { return other.ends_with(code + "\n"); };
      if (std::ranges::none_of(structs, is_same)) structs.push_back(definition);
      definition.clear();
    }
    // The parse tree and the messages are indented.
    const size_t open = code.find(" (");
    if (open == code.npos || !code.ends_with(");") || !spec::IsIdentifierStart(code[0])) continue;
    const size_t name = code.find_last_of(" *", open - 1) + 1;
    prototypes.emplace(code.substr(name, open - name),
                       Concat({code.substr(0, open), "(",
                               WithoutNames(code.substr(open + 2, code.size() - open - 4)), ")"}));
  }
}

std::string DeclareFortran(const std::string& name_space, const spec::FileDecl& file,
                           const std::vector<FortranSource>& sources) {
  if (sources.empty()) return "";
  FortranInterface interface;
  for (const FortranSource& source : sources) interface.Read(source.description);
  const std::string headers = OwnHeaders(file);
  std::set<std::string> called;
  for (const spec::Binding* binding : file.bindings()) {
    for (const spec::Text* code : binding->cpp().parts()) {
      for (const spec::Use& use : spec::FindUses(code->text)) {
        if (!interface.prototypes.contains(use.name) || Declares(headers, use.name)) continue;
        if (interface.refused.contains(use.name)) {
          spec::FailAt(
              code->at + use.offset,
              {"C cannot pass the argument ", interface.refused[use.name], " of ", use.name,
               ", which is more than an address; call it through a routine that takes ",
               "arrays of a given size, as x(n)"});
        }
        called.insert(use.name);
      }
    }
  }
  if (called.empty()) return "";
  // With a label in the place of extern "C", these cannot conflict with a library's header.
  const auto declaration = [&](const std::string& name) {
    return Concat({interface.prototypes[name], " __asm__(\"", name, "\");"});
  };
  const auto use = [](const std::string& name) { return "using thaw_fortran::" + name + ";"; };
  return codegen::Fill(R"(
#include <stddef.h>
#include <stdint.h>
#include <thaw/core/complex.h>

namespace thaw_fortran {
#define __GFORTRAN_FLOAT_COMPLEX thaw::Complex64
#define __GFORTRAN_DOUBLE_COMPLEX thaw::Complex128
#define __GFORTRAN_LONG_DOUBLE_COMPLEX _Complex long double
${structs}
${prototypes}
}
using namespace thaw_fortran;

namespace thaw_ops_${namespace} {
${uses}
}
)",
                       {{"structs", codegen::Lines(interface.structs)},
                        {"prototypes", codegen::Lines(codegen::Each(called, declaration))},
                        {"namespace", name_space},
                        {"uses", codegen::Lines(codegen::Each(called, use))}});
}

}  // namespace thaw::build
