#include <algorithm>
#include <set>

#include "thaw/spec/forms.h"
#include "thaw/spec/read.h"
#include "thaw/spec/read_state.h"
#include "thaw/spec/schema.h"
#include "thaw/spec/tokens.h"

namespace thaw::spec {
namespace {

constexpr int kFormat = 1;

constexpr size_t kLongestTypeName = 256;

Op ReadOp(const Node& node, const TypeNames& type_names) {
  const Fields fields(
      node, "an op",
      {"func",      "doc",       "variants",  "operator", "forward",         "kind",
       "promotion", "dtypes",    "types",     "hints",    "shapes",          "requires",
       "domain",    "where",     "reference", "contract", "legacy_contract", "divergences",
       "cases",     "structure", "axis",      "sizes",    "ensures",         "invariant",
       "dispatch",  "keep",      "chunks",    "capacity", "scratch",         "written",
       "typical",   "accepts",   "export"});
  Op op;
  ReadSignature(fields, op);
  if (const Node* forward = fields.Find("forward")) {
    for (const auto& [key, value] : fields.entries()) {
      fields.Try(
          [&key] { CheckKnown(key, "key", {"func", "doc", "variants", "operator", "forward"}); });
    }
    op.forward = forward->AsCode("a call of another op");
    return op;
  }
  const bool checks_read = fields.Try([&] { ReadChecks(fields, op); });
  if (checks_read) fields.Try([&] { ReadIgnoredContents(fields, op); });
  const bool rows_read = fields.Try([&] { ReadRows(fields, type_names, op); });
  if (checks_read && rows_read) fields.Try([&] { ReadExports(fields, type_names, op); });
  const bool truth_read = checks_read && fields.Try([&] { ReadTruth(fields, type_names, op); });
  if (checks_read) fields.Try([&] { ReadStructure(fields, op); });
  if (truth_read) fields.Try([&] { ReadComplex(op); });
  SeparateCandidates(op);
  return op;
}

bool HasControlCharacter(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char c) { return c < ' '; });
}

std::vector<Text> ReadPaths(const Fields& fields, std::string_view key) {
  std::vector<Text> paths;
  for (const Node& item : fields.List(key)) {
    Text path = item.AsText("a path");
    if (path.text.size() > 2 && path.text.front() == '<' && path.text.back() == '>') {
      path.text = path.text.substr(1, path.text.size() - 2);
    }
    // An #include has no way to escape these.
    if (path.text.empty() || path.text.find('"') != std::string::npos ||
        HasControlCharacter(path.text)) {
      FailAt(path.at, {"expected a path with no quote or line break in it"});
    }
    paths.push_back(std::move(path));
  }
  return paths;
}

TypeNames ReadTypeNames(const Fields& fields) {
  TypeNames names;
  for (const auto& [name, spellings] :
       fields.Entries("type_names", "a map from name to spellings")) {
    CheckIdentifier(name, "an entry of type_names");
    std::map<Dtype, std::string>& by_dtype = names[name.text];
    for (const auto& [dtype, spelling] : spellings.AsEntries("a map from dtype to text")) {
      const std::string text = spelling.AsText("text").text;
      if (text.size() > kLongestTypeName || HasControlCharacter(text)) {
        FailAt(spelling.at(), {"expected one line of at most ", kLongestTypeName, " characters"});
      }
      by_dtype[ReadDtype(Node::Of(dtype))] = text;
    }
  }
  return names;
}

void ReadNamespace(const Fields& fields, Declarations& declarations) {
  const Text name = fields.Require("namespace").AsText("a C++ namespace");
  CheckIdentifier(name, "a namespace");
  // A namespace cannot share its name with a global of the C library's.
  constexpr std::string_view kTaken =
      " std random rand time clock index signal select link sync read write log exp gamma div abs "
      "system ";
  if (kTaken.find(" " + name.text + " ") != std::string_view::npos) {
    FailAt(name.at,
           {"the standard library has the name ", name.text, "; expected another namespace"});
  }
  if (!declarations.name_space.empty() && declarations.name_space != name.text) {
    FailAt(name.at, {"expected the namespace ", declarations.name_space,
                     ", as in the other files, got ", name.text});
  }
  declarations.name_space = name.text;
}

void ReadOps(const Fields& fields, size_t earlier_ops, FileDecl& file) {
  const TypeNames type_names = ReadTypeNames(fields);
  const Node& ops = fields.Require("ops");
  if (ops.size() == 0) FailAt(ops.at(), {"expected a list of ops, each starting with \"- func:\""});
  if (earlier_ops + ops.size() > kMostOps) {
    FailAt(ops.at(), {"the namespace is past the limit of ", kMostOps, " ops"});
  }
  file.ops.reserve(ops.size());
  for (const Node& node : ops.AsList()) {
    fields.Try([&] { file.ops.push_back(ReadOp(node, type_names)); });
  }
}

void ReadFile(const Node& root, Declarations& declarations) {
  // `templates` is a place for YAML anchors. Its content counts only where an alias uses it.
  const Fields fields(root, "a declaration file",
                      {"format", "namespace", "includes", "c_includes", "include_dirs", "sources",
                       "cflags", "link", "type_names", "templates", "ops"});
  size_t earlier_ops = 0;
  for (const FileDecl& earlier : declarations.files) earlier_ops += earlier.ops.size();
  FileDecl& file = declarations.files.emplace_back();
  file.path = root.at().file;
  fields.Try([&] { ReadNamespace(fields, declarations); });
  fields.Try([&] { file.includes = ReadPaths(fields, "includes"); });
  fields.Try([&] { file.c_includes = ReadPaths(fields, "c_includes"); });
  fields.Try([&] { file.include_dirs = ReadPaths(fields, "include_dirs"); });
  fields.Try([&] { file.sources = ReadPaths(fields, "sources"); });
  fields.Try([&] { file.cflags = ReadFlags(fields, "cflags"); });
  fields.Try([&] { file.link = ReadFlags(fields, "link"); });
  ReadOps(fields, earlier_ops, file);
}

// No two ops may have one name, nor give rise to one function.
void CheckDistinct(const Op& op, std::map<std::string, const Op*>& owners) {
  std::vector<std::string> claims = OverloadKeys(op);
  claims.insert(claims.begin(), "the name " + op.full_name);
  for (const Export& each : op.exports) claims.push_back("the C function " + each.symbol);
  for (const std::string& claim : claims) {
    const auto [owner, is_new] = owners.emplace(claim, &op);
    if (!is_new) FailAt(op.schema.at, {claim, " is already taken, at ", owner->second->schema.at});
  }
}

// The forms of the ops that have kernels, by name.
using Callees = std::map<std::string, std::set<Form>>;

void CheckForward(const Op& op, const Text& call, const Callees& callees) {
  const Text callee{std::string(LeadingIdentifier(call.text)), call.at};
  if (!std::string_view(call.text).substr(callee.text.size()).starts_with('(')) {
    FailAt(call.at, {"expected a call of another op, got \"", call.text, "\""});
  }
  if (!callees.contains(callee.text)) {
    std::vector<std::string> names;
    for (const auto& entry : callees) names.push_back(entry.first);
    CheckKnown(callee, "op", names);
  }
  const std::set<Form>& forms = callees.at(callee.text);
  for (const Form form : op.forms) {
    if (!forms.contains(FreeForm(form))) {
      FailAt(call.at, {"expected ", callee.text, " to have the ", FreeForm(form), " variant too"});
    }
  }
}

}  // namespace

Declarations ParseDeclarations(const std::vector<SourceFile>& files) {
  Declarations declarations;
  Mistakes mistakes;
  for (const SourceFile& file : files) {
    mistakes.Try([&] { ReadFile(Node::Parse(file, kFormat, mistakes), declarations); });
  }
  const std::vector<const Op*> ops = declarations.ops();
  std::map<std::string, const Op*> owners;
  Callees callees;
  for (const Op* op : ops) {
    mistakes.Try([&] { CheckDistinct(*op, owners); });
    if (!op->forward) callees[op->name].insert(op->forms.begin(), op->forms.end());
  }
  mistakes.ThrowIfAny();  // An op that could not be read would be called unknown.

  for (const Op* op : ops) {
    if (op->forward) mistakes.Try([&] { CheckForward(*op, *op->forward, callees); });
  }
  mistakes.ThrowIfAny();
  return declarations;
}

}  // namespace thaw::spec
