// Which of a Declarations.cwrap's names some declarations have taken over.

#ifndef THAW_SPEC_COMPAT_MIGRATED_H_
#define THAW_SPEC_COMPAT_MIGRATED_H_

#include "thaw/spec/compat/catalogue.h"

namespace thaw::schemas {

struct Migration {
  // `_th_neg_` is migrated if the declarations have a form called `neg_` that has both sides.
  Migration(const Catalogue& cwrap, const Catalogue& declarations);

  Names migrated;
  Names left;
};

}  // namespace thaw::schemas

#endif  // THAW_SPEC_COMPAT_MIGRATED_H_
