#include "thaw/spec/compat/migrated.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "thaw/core/error.h"
#include "thaw/spec/forms.h"

namespace thaw::schemas {

Migration::Migration(const Catalogue& cwrap, const Catalogue& declarations) {
  THAW_CHECK(declarations.kind == Catalogue::Kind::kDeclarations,
             "--migrated needs thaw's declarations, got ", declarations.kind);
  Names declared;
  for (const Entry& entry : declarations.entries) {
    const auto has_both = [](const spec::Row& row) {
      return row.has(Side::kLegacy) && row.has(Side::kNative);
    };
    if (std::ranges::none_of(entry.op->rows, has_both)) continue;
    for (const spec::Form form : entry.op->forms)
      declared.insert(spec::NameOfForm(entry.op->name, form));
  }
  constexpr std::string_view kPrefix = "_th_";
  for (const Entry& entry : cwrap.entries) {
    const std::string& name = entry.schema.name;
    (declared.contains(name.substr(name.starts_with(kPrefix) ? kPrefix.size() : 0)) ? migrated
                                                                                    : left)
        .insert(name);
  }
}

}  // namespace thaw::schemas
