#include "thaw/spec/compat/declarable.h"

#include <algorithm>
#include <functional>
#include <map>

#include "thaw/core/text.h"

namespace thaw::schemas {
namespace {

// The least that declares the schema.
std::string BareDeclaration(const spec::Schema& schema) {
  return internal::Concat(
      {"{namespace: census, ops: [{func: ", yaml::Quote(to_string(schema)),
       ", kind: custom, dtypes: [float32], dispatch: {CPU: {native: kernel()}}}]}"});
}

}  // namespace

std::optional<std::string> Objection(const std::string& declarations) {
  try {
    spec::ParseDeclarations({{"", declarations}});
    return std::nullopt;
  } catch (const spec::DeclarationError& error) {
    const std::string_view line = internal::Split(error.what(), '\n')[0];
    const std::string_view message = line.substr(line.find(": ") + 2);
    return std::string(message.substr(0, message.find(", at :")));
  }
}

Declarable::Declarable(const Catalogue& functions) {
  std::map<std::string, size_t> counts;
  for (const Entry& entry : functions.entries) {
    const std::optional<std::string> objection = Objection(BareDeclaration(entry.schema));
    // What follows a semicolon is advice.
    blocker_of.push_back(objection ? objection->substr(0, objection->find(';')) : "");
    ++(objection ? counts[blocker_of.back()] : count);
  }
  blockers.assign(counts.begin(), counts.end());
  std::ranges::stable_sort(blockers, std::greater(), &std::pair<std::string, size_t>::second);
}

}  // namespace thaw::schemas
