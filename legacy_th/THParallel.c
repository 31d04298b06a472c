#include "THParallel.h"

// ThreadSanitizer cannot see how libgomp orders its threads, and reports races that are none.
#if defined(_OPENMP) && !defined(__SANITIZE_THREAD__)
#define TH_WITH_OPENMP
#endif

#ifdef TH_WITH_OPENMP
#include <omp.h>
#endif

void THSetNumThreads(int numThreads) {
  THArgCheck(numThreads >= 0, 1, "negative number of threads %d", numThreads);
  THGetThreadSettings()->numThreads = numThreads;
}

int THGetNumThreads(void) {
  // Even where TH's own loops are serial, since the shim hands it to the native ones.
  const int chosen = THGetThreadSettings()->numThreads;
  if (chosen > 0) return chosen;
#ifdef TH_WITH_OPENMP
  return omp_get_max_threads();
#else
  return 1;
#endif
}

#ifdef TH_WITH_OPENMP
static int countParts(int64_t count) {
  if (count <= TH_OMP_OVERHEAD_THRESHOLD || omp_in_parallel()) return 1;
  int (*const grant)(int) = THGetThreadSettings()->grantThreads;
  return grant ? grant(THGetNumThreads()) : THGetNumThreads();
}

static int64_t partBegin(int64_t count, int parts, int part) {
  return part == parts ? count : count / parts * part;
}
#endif

void THParallel_for(int64_t count, THRangeFunction body, void* context) {
#ifdef TH_WITH_OPENMP
  const int parts = countParts(count);
  if (parts > 1) {
#pragma omp parallel for schedule(static, 1) num_threads(parts)
    for (int part = 0; part < parts; ++part) {
      body(context, partBegin(count, parts, part), partBegin(count, parts, part + 1));
    }
    return;
  }
#endif
  body(context, 0, count);
}

double THParallel_sum(int64_t count, THRangeSumFunction body, void* context) {
#ifdef TH_WITH_OPENMP
  const int parts = countParts(count);
  if (parts > 1) {
    double total = 0;
#pragma omp parallel for ordered schedule(static, 1) num_threads(parts)
    for (int part = 0; part < parts; ++part) {
      const double sum =
          body(context, partBegin(count, parts, part), partBegin(count, parts, part + 1));
#pragma omp ordered
      total += sum;
    }
    return total;
  }
#endif
  return body(context, 0, count);
}
