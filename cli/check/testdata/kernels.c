#include "kernels.h"

#include <fenv.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool Has(const char* side, const char* name) {
  const char* fault = getenv("FAULT");
  if (fault == NULL || strcmp(strchr(fault, ':') + 1, name) != 0) return false;
  return strncmp(fault, side, strlen(side)) == 0 || strncmp(fault, "both", 4) == 0;
}

static void Misbehave(const char* side, int64_t n) {
  if (Has(side, "noise")) printf("%ld elements\n", (long)n);
  if (Has(side, "abort") && n == 5) {
    fputs("five is <right> out\n", stderr);
    abort();
  }
  if (Has(side, "exit") && n > 40) exit(0);
  if (Has(side, "rounding") && n > 0) fesetround(FE_UPWARD);
  for (volatile bool spin = Has(side, "hang") && n == 3; spin;) continue;
}

// True once among all processes, by making the file $ONCE.
static bool IsFirst(void) {
  const char* path = getenv("ONCE");
  FILE* made = path == NULL ? NULL : fopen(path, "wx");
  return made != NULL && fclose(made) == 0;
}

// Faults at one input, which only a sweep comes upon.
static void Prick(const char* side, float* x, float* y, int64_t n) {
  static int times = 0;
  for (int64_t i = 0; i < n; ++i) {
    if (x[i] != 0x1.42468ap0F) continue;
    if (Has(side, "needle") || (Has(side, "needle_once") && times++ == 0)) {
      y[i] = nextafterf(y[i], 0);
    }
    if (Has(side, "needle_scribble") || (Has(side, "scribble_once") && IsFirst())) x[i] = 7;
    if (Has(side, "scribble_or_abort")) {
      if (strcmp(side, "native") == 0) abort();
      if (IsFirst()) x[i] = 7;
    }
    if (Has(side, "needle_abort")) abort();
  }
}

int halve(const char* side, const float* x, float* y, int64_t n) {
  static int calls = 0;
  if (Has(side, "refuse") && n == 9) return 1;
  if (Has(side, "narrow_count")) n = (uint32_t)n;
  const int64_t written = Has(side, "tail") ? n / 8 * 8 : Has(side, "overrun") ? n + 1 : n;
  const bool flush = Has(side, "flush");
  for (int64_t i = 0; i < written; ++i) {
    const float value = i < n ? x[i] : 0;
    y[i] = flush && fpclassify(value) == FP_SUBNORMAL ? 0 : value / 2;
  }
  if (n == 0) return 0;
  if (Has(side, "zero") && y[0] == 0) y[0] = 0;
  if (Has(side, "long") && n > 300000) y[n / 2] = 7;
  if (Has(side, "misaligned") && (uintptr_t)x % 16 != 0) y[0] = 7;
  if (Has(side, "tired") && ++calls > 500) y[0] = 7;
  if (Has(side, "read_before")) (void)((const volatile float*)x)[-1];
  if (Has(side, "read_after")) (void)((const volatile float*)x)[n];
  if (Has(side, "scribble")) ((float*)x)[n - 1] = 7;
  Prick(side, (float*)x, y, n);
  Misbehave(side, n);
  return 0;
}

float total(const char* side, const float* x, int64_t n) {
  const int64_t lost = Has(side, "seam") && n > 8192 ? n / 2 : -1;
  const bool backwards = Has(side, "backwards");
  float sum = 0;
  for (int64_t i = 0; i < n; ++i) sum += i == lost ? 0 : x[backwards ? n - 1 - i : i];
  return sum;
}

void exponential(const char* side, float* y, int64_t n, double rate, Next next, void* state) {
  static uint32_t hidden = 0;
  const double offset = Has(side, "endpoint") ? 0 : 0.5;
  const double scale = Has(side, "bias") ? 1.01 : 1;
  const bool repeats = Has(side, "repeat");
  if (Has(side, "reseed") && ++hidden % 2 == 0) next(state);
  for (int64_t i = 0; i < n; ++i) {
    const double uniform = (next(state) + offset) * 0x1p-32;
    y[i] = repeats && i >= 5000 ? y[i - 5000] : (float)(-log(uniform) * scale / rate);
  }
}
