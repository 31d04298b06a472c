// Reference-counted arrays: THByteStorage to THDoubleStorage.
#ifndef THAW_LEGACY_TH_THSTORAGE_H_
#define THAW_LEGACY_TH_THSTORAGE_H_

#include "THGeneral.h"

#define THStorage TH_CONCAT_3(TH, Real, Storage)
#define THStorage_(NAME) TH_CONCAT(THStorage, _##NAME)

#define TH_GENERIC_FILE "generic/THStorage.h"
#include "THEachType.h"

#endif  // THAW_LEGACY_TH_THSTORAGE_H_
