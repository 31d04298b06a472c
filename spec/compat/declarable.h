// Which schemas thaw can declare. The generator's own reader decides.

#ifndef THAW_SPEC_COMPAT_DECLARABLE_H_
#define THAW_SPEC_COMPAT_DECLARABLE_H_

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "thaw/spec/compat/catalogue.h"

namespace thaw::schemas {

// The reader's first objection to a declaration file, less its place. Nothing if it has none.
std::optional<std::string> Objection(const std::string& declarations);

struct Declarable {
  explicit Declarable(const Catalogue& functions);

  size_t count = 0;
  // For each entry, taken as it is written: the first thing that blocks it, or "" if nothing does.
  std::vector<std::string> blocker_of;
  // Each of those with its number of entries, the commonest first.
  std::vector<std::pair<std::string, size_t>> blockers;
};

}  // namespace thaw::schemas

#endif  // THAW_SPEC_COMPAT_DECLARABLE_H_
