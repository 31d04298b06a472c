#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include "narrow.h"

// Each of these keeps its threads in order in another way.
void twice_with_openmp(float* y, const float* x, int64_t n) {
  float* reversed = NULL;
  int64_t count = 0;
  int64_t total = 0;
#pragma omp parallel if (n > 100)
  {
#pragma omp single
    reversed = malloc((n + 1) * sizeof(float));
#pragma omp for
    for (int64_t i = 0; i < n; ++i) reversed[i] = x[n - 1 - i];
#pragma omp for schedule(dynamic, 512) reduction(+ : total)
    for (int64_t i = 0; i < n; ++i) {
      y[i] = 2 * reversed[n - 1 - i];
      ++total;
    }
#pragma omp critical
    ++count;
  }
  free(reversed);
  if (total != n || count < 1) abort();
}

// No result depends on the counter, and so none can show the race.
void twice_with_shared_counter(float* y, const float* x, int64_t n) {
  static volatile int64_t done = 0;
#pragma omp parallel for if (n > 100)
  for (int64_t i = 0; i < n; ++i) {
    y[i] = 2 * x[i];
    if (i % 64 == 0) done = done + 1;
  }
}

typedef struct {
  float* y;
  const float* x;
  int64_t n;
  bool locks;
} Half;

static void* do_half(void* argument) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static volatile int64_t done = 0;
  const Half* half = argument;
  twice(half->y, half->x, half->n);
  if (half->locks) pthread_mutex_lock(&mutex);
  done = done + 1;
  if (half->locks) pthread_mutex_unlock(&mutex);
  return NULL;
}

static void in_halves(Half whole) {
  if (whole.n < 1000) {
    do_half(&whole);
    return;
  }
  Half second = {whole.y + 500, whole.x + 500, whole.n - 500, whole.locks};
  whole.n = 500;
  pthread_t thread = 0;
  pthread_create(&thread, NULL, do_half, &second);
  do_half(&whole);
  pthread_join(thread, NULL);
}

void twice_with_threads(float* y, const float* x, int64_t n) { in_halves((Half){y, x, n, true}); }

void twice_with_unguarded_counter(float* y, const float* x, int64_t n) {
  in_halves((Half){y, x, n, false});
}

static void* do_with_gap(void* argument) {
  const Half* half = argument;
  twice_with_gap_in_squares(half->y, half->x, half->n);
  return NULL;
}

void twice_with_gap_in_thread(float* y, const float* x, int64_t n) {
  Half whole = {y, x, n, false};
  pthread_t thread = 0;
  pthread_create(&thread, NULL, do_with_gap, &whole);
  pthread_join(thread, NULL);
}
