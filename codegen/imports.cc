#include "thaw/codegen/imports.h"

#include <algorithm>
#include <set>

#include "thaw/codegen/template.h"
#include "thaw/codegen/user_lines.h"
#include "thaw/spec/tokens.h"

namespace thaw::codegen {
namespace {

using spec::CppSource;
using spec::FileDecl;
using spec::Text;
using spec::Use;

// The function that a statement is there to call. It is not `int(n)` or `uint32_t(n)`, and a name
// in capitals is taken for a macro around it unless there is no other.
std::optional<Use> MainCallee(std::string_view statement) {
  std::vector<Use> calls = spec::FindUses(statement);
  std::erase_if(calls, [](const Use& use) {
    return !use.called || use.name == "ctx" || spec::IsReserved(use.name) ||
           use.name.ends_with("_t");
  });
  if (calls.empty()) return std::nullopt;
  const auto plain = std::ranges::find_if(calls, [](const Use& use) {
    return use.name.find_first_of("abcdefghijklmnopqrstuvwxyz") != std::string::npos;
  });
  return plain != calls.end() ? *plain : calls[0];
}

std::vector<Text> CalleesOf(const Text& code) {
  std::vector<Text> callees;
  for (size_t start = 0; start < code.text.size();) {
    const std::string_view rest = std::string_view(code.text).substr(start);
    const std::string_view statement = rest.substr(0, spec::FindOutsideBrackets(rest, ";"));
    if (const std::optional<Use> use = MainCallee(statement)) {
      callees.push_back({use->name, code.at + (start + use->offset)});
    }
    start += statement.size() + 1;
  }
  return callees;
}

}  // namespace

std::string EmitImports(const FileDecl& file, const CppSource& source) {
  if (!source.library) return "";
  const std::string path = Quote(file.LibraryPath(*source.library));
  if (CalleesOf(source.call).empty()) {
    FailAt(source.call.at,
           {"expected a call of one of the library's C functions, by its plain name"});
  }
  std::set<std::string> imported;
  std::vector<std::string> lines;
  for (const Text* part : source.parts()) {
    if (source.ok && part == &*source.ok) continue;
    for (const Text& callee : CalleesOf(*part)) {
      if (!imported.insert(callee.text).second) continue;
      lines.push_back(
          AtUsersLine("decltype(&::", callee,
                      Fill(R"x() const ${name} = THAW_INTERNAL_IMPORT(${path}, ${name});)x",
                           {{"name", callee.text}, {"path", path}})));
    }
  }
  return Lines(lines);
}

}  // namespace thaw::codegen
