#include <string>
#include <string_view>
#include <vector>

#include "thaw/codegen/template.h"
#include "thaw/core/text.h"
#include "thaw/th_shim/generator/sources.h"

namespace thaw::th_shim {
namespace {

using codegen::Fill;

// `TH_API int64_t THTensor_(size)(const THTensor* self, int dimension);`
struct Prototype {
  std::string result;
  std::string name;
  std::vector<std::string> parameters;
};

// Takes from `text` what comes before `end`, and that too.
std::string_view TakeUntil(std::string_view& text, std::string_view end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(text.size(), taken.size() + end.size()));
  return internal::Trim(taken);
}

std::string ForThc(std::string_view declaration) {
  std::string text(declaration);
  for (const std::string_view type : {"THTensor", "THStorage"}) {
    if (const size_t at = text.find(type); at != std::string::npos) text.insert(at + 2, "C");
  }
  return text;
}

std::vector<Prototype> ReadPrototypes(std::string_view text) {
  std::vector<Prototype> prototypes;
  for (TakeUntil(text, "TH_API"); !text.empty(); TakeUntil(text, "TH_API")) {
    Prototype& prototype = prototypes.emplace_back();
    prototype.result = ForThc(TakeUntil(text, "THTensor_("));
    prototype.name = TakeUntil(text, ")(");
    for (const std::string_view parameter : internal::Split(TakeUntil(text, ");"), ',')) {
      if (parameter != "void") prototype.parameters.push_back(ForThc(internal::Trim(parameter)));
    }
  }
  return prototypes;
}

}  // namespace

Sources StatefulSources(std::string_view generic) {
  std::vector<std::string> declarations;
  std::vector<std::string> definitions;
  for (const auto& [result, name, parameters] : ReadPrototypes(generic)) {
    std::vector<std::string> stateful = parameters;
    stateful.insert(stateful.begin(), "THCState* state");
    const std::string head =
        internal::Concat({result, " THCTensor_(", name, ")(", internal::Join(stateful), ")"});
    const auto name_of = [](const std::string& parameter) {
      return parameter.substr(parameter.rfind(' ') + 1);
    };
    declarations.push_back("TH_API " + head + ";");
    definitions.push_back(
        Fill(R"(
${result} THTensor_(${name})(${parameters});
${head} {
  (void)state;
  ${return}THTensor_(${name})(${arguments});
})",
             {{"result", result},
              {"name", name},
              {"parameters", parameters.empty() ? "void" : internal::Join(parameters)},
              {"head", head},
              {"return", result == "void" ? "" : "return "},
              {"arguments", internal::Join(codegen::Each(parameters, name_of))}}));
  }
  return {
      "// Each is as TH/generic/THTensor.h describes it.\n\n" + codegen::Lines(declarations) + "\n",
      codegen::Paragraphs(definitions) + "\n"};
}

}  // namespace thaw::th_shim
