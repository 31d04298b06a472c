#include "THStorage.h"

#include <stdlib.h>

static size_t byteCount(ptrdiff_t size, size_t elementSize) {
  THArgCheck(size >= 0, 2, "negative storage size %td", size);
  if ((size_t)size > PTRDIFF_MAX / elementSize) {
    THError("not enough memory for %td elements", size);
  }
  return (size_t)size * elementSize;
}

static void checkIndex(ptrdiff_t index, ptrdiff_t size) {
  THArgCheck(index >= 0 && index < size, 2, "index %td out of range for a storage of %td", index,
             size);
}

#define TH_GENERIC_FILE "generic/THStorage.inc"
#include "THEachType.h"
