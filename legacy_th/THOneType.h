// One step of THEachType.h.

#include TH_GENERIC_FILE

#undef Real
#undef scalar_t
#undef accreal
#undef TH_REAL_IS_INTEGER
#undef TH_REAL_IS_HALF
#undef TH_REAL_IS_FLOATING
