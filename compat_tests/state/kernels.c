#include "kernels.h"

#include <stdlib.h>

int fault(void) { return getenv("FAULT") == NULL ? RIGHT : (int)strtol(getenv("FAULT"), NULL, 10); }

long compact(const float* x, long n, float* kept, int fault) {
  long count = 0;
  for (long i = 0; i < n; ++i) {
    kept[count] = x[i];
    count += fault == FAULTY ? x[i] >= 0 : x[i] > 0;
  }
  return fault == OTHERWISE_FAULTY && n > 2 && count == n ? n + 1 : count;
}

int compact_with_places(const float* x, long n, float* kept, int* places, unsigned* count,
                        int fault) {
  if (*count < n) return -1;
  *count = (unsigned)compact(x, n, kept, fault);
  for (long i = 0, k = 0; i < n; ++i) {
    places[k] = (int)i;
    k += fault == FAULTY ? x[i] >= 0 : x[i] > 0;
  }
  return 0;
}

long true_compact(const double* x, long n, double* kept) {
  long count = 0;
  for (long i = 0; i < n; ++i) {
    if (x[i] > 0) kept[count++] = x[i];
  }
  return count;
}

struct reversal {
  long n;
  float buffer[];
};

reversal* plan_reversal(long n, float* x, float* y) {
  for (long i = 0; i < n; ++i) x[i] = y[i] = 0;
  reversal* plan = calloc(1, sizeof(reversal) + n * sizeof(float));
  plan->n = n;
  return plan;
}

void reverse(reversal* plan, const float* x, float* y, int fault) {
  for (long i = 0; i < plan->n; ++i) {
    if (fault == RIGHT || plan->buffer[i] == 0) plan->buffer[i] = x[i];
  }
  for (long i = 0; i < plan->n; ++i) y[i] = plan->buffer[plan->n - 1 - i];
}

void drop_reversal(reversal* plan) { free(plan); }

void start_pairing(pairing* state) { *state = (pairing){0}; }

void pair_up(pairing* state, const float* x, long n, float* y, int fault) {
  if (fault == FAULTY && n == 0) state->last = 0;
  if (fault == OTHERWISE_FAULTY && state->started && n > 0) state->last = x[-1];
  for (long i = 0; i < n; ++i) {
    y[i] = x[i] + state->last;
    state->last = x[i];
    state->started = 1;
  }
}

long halve(int* skip, const float* x, long n, float* y, int fault) {
  if (fault == FAULTY) *skip = 0;
  long count = 0;
  for (long i = 0; i < n; ++i, *skip = !*skip) {
    if (!*skip) y[count++] = x[i];
  }
  return count;
}

void apply_gain(const float* x, long n, float* gain, float* y, int fault) {
  for (long i = 0; i < n; ++i) y[i] = x[i] * *gain;
  *gain = fault == FAULTY && n < 32 ? *gain * (1 - 0x1p-20F) : 1;
}

float total(const float* x, long n, float* work, int wants_squares, float* squares, int fault) {
  if (fault == RIGHT) *work = 0;
  for (long i = 0; i < n; ++i) {
    *work += x[i];
    if (wants_squares) squares[i] = x[i] * x[i];
  }
  const float sum = *work;
  *work = (float)rand();
  return sum;
}
