// Writes the extension's table of ops, and its type stub, from the declarations.

#include <cstdio>
#include <fstream>
#include <set>

#include "thaw/codegen/generate.h"
#include "thaw/codegen/template.h"
#include "thaw/python/generator/functions.h"

namespace thaw::python {
namespace {

using codegen::Fill;
using codegen::Lines;
using codegen::Quote;

const char* ReceiverOf(const PythonFunction& function) {
  if (!function.is_method) return "kNone";
  if (function.reflection == spec::Reflection::kNone) return "kFirst";
  return function.reflection == spec::Reflection::kSwapped ? "kSwapped" : "kSecond";
}

std::string MethodEntry(const PythonFunction& function) {
  // Python takes the part before "--" for the signature.
  const std::string signature = function.name + function.overloads[0].Print(/*typed=*/false);
  return Fill(R"(Define<op_${op}, Receiver::${receiver}>("${name}", ${doc}),)",
              {{"op", function.op},
               {"receiver", ReceiverOf(function)},
               {"name", function.name},
               {"doc", Quote(signature + "\n--\n\n" + function.doc)}});
}

std::string EmitTable(const std::string& name_space, const std::vector<PythonFunction>& all) {
  std::set<std::string> ops;
  std::vector<std::string> functions;
  std::vector<std::string> methods;
  for (const PythonFunction& function : all) {
    ops.insert(Fill(R"(constinit NamedOp op_${op}("${op}");)", {{"op", function.op}}));
    (function.is_method ? methods : functions).push_back(MethodEntry(function));
  }
  return Fill(R"(
${banner}

#include "thaw/python/extension/ops.h"

extern "C" const thaw::internal::Library* thaw_get_library_${namespace}();

namespace thaw::python {

${ops}

const internal::Library& OpLibrary() { return *thaw_get_library_${namespace}(); }

PyMethodDef* OpFunctions() {
  static PyMethodDef rows[] = {
      ${functions}
      {},
  };
  return rows;
}

PyMethodDef* OpMethods() {
  static PyMethodDef rows[] = {
      ${methods}
      {},
  };
  return rows;
}

}  // namespace thaw::python
)",
              {{"banner", std::string(codegen::kBanner)},
               {"namespace", name_space},
               {"ops", Lines({ops.begin(), ops.end()})},
               {"functions", Lines(functions)},
               {"methods", Lines(methods)}});
}

std::string Docstring(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return R"(""")" + escaped + R"(""")";
}

std::string StubOf(const PythonFunction& function) {
  std::vector<std::string> definitions;
  definitions.reserve(function.overloads.size());
  for (const PythonSignature& signature : function.overloads) {
    definitions.push_back(Fill(R"(
${decorator}
def ${name}${signature}:
    ${doc}
)",
                               {{"decorator", function.overloads.size() > 1 ? "@overload" : ""},
                                {"name", function.name},
                                {"signature", signature.Print(/*typed=*/true)},
                                {"doc", Docstring(function.doc)}}));
  }
  return Lines(definitions);
}

// The holes of the stub's written part are comments, so that it is valid Python by itself.
std::string EmitStub(std::string written, const std::set<std::string>& classes,
                     const std::vector<PythonFunction>& all) {
  for (size_t at = 0; (at = written.find("# ${")) != std::string::npos;) written.erase(at, 2);
  std::vector<std::string> functions(classes.begin(), classes.end());
  std::vector<std::string> methods;
  for (const PythonFunction& function : all) {
    (function.is_method ? methods : functions).push_back(StubOf(function));
  }
  return Fill(written, {{"functions", Lines(functions)}, {"methods", Lines(methods)}});
}

void Write(const char* path, const std::string& text) {
  std::ofstream file(path);
  THAW_CHECK(file << text << std::flush, "cannot write ", path);
}

}  // namespace
}  // namespace thaw::python

int main(int argc, char** argv) try {
  using namespace thaw;  // NOLINT(google-build-using-namespace)
  THAW_CHECK(argc >= 5, "usage: generator TABLE STUB WRITTEN_STUB FILE...");
  const spec::Declarations declarations =
      spec::ParseDeclarations(spec::ReadSourceFiles({argv + 4, argv + argc}));
  const std::vector<python::PythonFunction> functions = python::ListFunctions(declarations);
  python::Write(argv[1], python::EmitTable(declarations.name_space, functions));
  python::Write(argv[2], python::EmitStub(spec::ReadSourceFile(argv[3]).text,
                                          python::ResultClasses(declarations), functions));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
