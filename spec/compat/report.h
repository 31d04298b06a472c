// What `thaw compat` and `thaw census` print and write.

#ifndef THAW_SPEC_COMPAT_REPORT_H_
#define THAW_SPEC_COMPAT_REPORT_H_

#include <optional>
#include <string>
#include <vector>

#include "thaw/spec/compat/allow_list.h"
#include "thaw/spec/compat/catalogue.h"
#include "thaw/spec/compat/declarable.h"
#include "thaw/spec/compat/migrated.h"

namespace thaw::schemas {

// `compared` is the number of OLD's schemas.
std::string CompatText(const Compatibility& compatibility, size_t compared);
std::string CompatJson(const Compatibility& compatibility, size_t compared, Date today);

// `blocks` is the number in the cwrap file, if there is one.
std::string CensusText(const Catalogue& functions, const Declarable& declarable,
                       std::optional<size_t> blocks, const std::optional<Migration>& migration);
std::string CensusJson(const Catalogue& functions, const Declarable& declarable,
                       std::optional<size_t> blocks, const std::optional<Migration>& migration);

struct Starter {
  std::string text;  // The generator accepts it, unless it declares nothing.
  size_t declared = 0;
  std::vector<std::string> left_out;  // "split: a result cannot be of type Tensor[]; ...".
};

// `chosen` are entries of `native_functions`. An op's in-place and out entries become its variants.
Starter WriteStarter(const Catalogue& native_functions, const std::vector<const Entry*>& chosen);

}  // namespace thaw::schemas

#endif  // THAW_SPEC_COMPAT_REPORT_H_
