// The strided loop. TH_TENSOR_APPLY2(float, r, float, t, *r_data = -*t_data)
// runs its statement once per element, in row-major order whatever the strides,
// with NAME_data pointing to the element of each tensor NAME.
#ifndef THAW_LEGACY_TH_THTENSORAPPLY_H_
#define THAW_LEGACY_TH_THTENSORAPPLY_H_

#include "THShape.h"

// Walks a shape in runs of evenly spaced elements. Dimensions that follow each
// other in memory are merged, so a contiguous tensor is a single run.
typedef struct THCursor {
  ptrdiff_t position;  // Of the current element, in the storage.
  int nDimension;      // At least 1. Dimension 0 is the innermost: the run.
  int64_t size[TH_MAX_DIMS];
  int64_t stride[TH_MAX_DIMS];
  int64_t index[TH_MAX_DIMS];
} THCursor;

// Starts at the element numbered `first`, which must exist.
TH_API void THCursor_init(THCursor* self, const THShape* shape, int64_t first);

// The elements left in the current run, or `limit` if that is fewer.
static inline int64_t THCursor_run(const THCursor* self, int64_t limit) {
  const int64_t left = self->size[0] - self->index[0];
  return left < limit ? left : limit;
}

// `count` must not pass the end of the current run.
static inline void THCursor_advance(THCursor* self, int64_t count) {
  for (int d = 0; d < self->nDimension; ++d, count = 1) {
    if (self->index[d] + count < self->size[d]) {
      self->index[d] += count;
      self->position += count * self->stride[d];
      return;
    }
    self->position -= self->index[d] * self->stride[d];
    self->index[d] = 0;
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.

#define TH_MAY_BE_UNUSED __attribute__((unused))

#define TH_APPLY_OPEN(T, BEGIN)                 \
  THCursor T##_cursor;                          \
  THCursor_init(&T##_cursor, &T->shape, BEGIN); \
  const int64_t T##_step = T##_cursor.stride[0]

#define TH_APPLY_RUN_START(TYPE, T) TYPE* const T##_run = T->storage->data + T##_cursor.position

// The _RANGE forms visit the elements numbered [BEGIN, END). They spell the loop
// twice, so that the compiler can vectorise the one with unit steps.
#define TH_TENSOR_APPLY_RANGE(TYPE, A, BEGIN, END, ...)                \
  do {                                                                 \
    int64_t th_left = (END) - (BEGIN);                                 \
    if (th_left <= 0) break;                                           \
    TH_APPLY_OPEN(A, BEGIN);                                           \
    int TH_TENSOR_APPLY_hasFinished = 0;                               \
    while (th_left > 0 && !TH_TENSOR_APPLY_hasFinished) {              \
      const int64_t th_n = THCursor_run(&A##_cursor, th_left);         \
      TH_APPLY_RUN_START(TYPE, A);                                     \
      if (A##_step == 1) {                                             \
        for (int64_t th_i = 0; th_i < th_n; ++th_i) {                  \
          TYPE* A##_data TH_MAY_BE_UNUSED = A##_run + th_i;            \
          __VA_ARGS__;                                                 \
        }                                                              \
      } else {                                                         \
        for (int64_t th_i = 0; th_i < th_n; ++th_i) {                  \
          TYPE* A##_data TH_MAY_BE_UNUSED = A##_run + th_i * A##_step; \
          __VA_ARGS__;                                                 \
        }                                                              \
      }                                                                \
      THCursor_advance(&A##_cursor, th_n);                             \
      th_left -= th_n;                                                 \
    }                                                                  \
  } while (0)

#define TH_TENSOR_APPLY2_RANGE(TYPE_A, A, TYPE_B, B, BEGIN, END, ...)                     \
  do {                                                                                    \
    int64_t th_left = (END) - (BEGIN);                                                    \
    if (th_left <= 0) break;                                                              \
    TH_APPLY_OPEN(A, BEGIN);                                                              \
    TH_APPLY_OPEN(B, BEGIN);                                                              \
    int TH_TENSOR_APPLY_hasFinished = 0;                                                  \
    while (th_left > 0 && !TH_TENSOR_APPLY_hasFinished) {                                 \
      const int64_t th_n = THCursor_run(&A##_cursor, THCursor_run(&B##_cursor, th_left)); \
      TH_APPLY_RUN_START(TYPE_A, A);                                                      \
      TH_APPLY_RUN_START(TYPE_B, B);                                                      \
      if (A##_step == 1 && B##_step == 1) {                                               \
        for (int64_t th_i = 0; th_i < th_n; ++th_i) {                                     \
          TYPE_A* A##_data TH_MAY_BE_UNUSED = A##_run + th_i;                             \
          TYPE_B* B##_data TH_MAY_BE_UNUSED = B##_run + th_i;                             \
          __VA_ARGS__;                                                                    \
        }                                                                                 \
      } else {                                                                            \
        for (int64_t th_i = 0; th_i < th_n; ++th_i) {                                     \
          TYPE_A* A##_data TH_MAY_BE_UNUSED = A##_run + th_i * A##_step;                  \
          TYPE_B* B##_data TH_MAY_BE_UNUSED = B##_run + th_i * B##_step;                  \
          __VA_ARGS__;                                                                    \
        }                                                                                 \
      }                                                                                   \
      THCursor_advance(&A##_cursor, th_n);                                                \
      THCursor_advance(&B##_cursor, th_n);                                                \
      th_left -= th_n;                                                                    \
    }                                                                                     \
  } while (0)

#define TH_TENSOR_APPLY3_RANGE(TYPE_A, A, TYPE_B, B, TYPE_C, C, BEGIN, END, ...)       \
  do {                                                                                 \
    int64_t th_left = (END) - (BEGIN);                                                 \
    if (th_left <= 0) break;                                                           \
    TH_APPLY_OPEN(A, BEGIN);                                                           \
    TH_APPLY_OPEN(B, BEGIN);                                                           \
    TH_APPLY_OPEN(C, BEGIN);                                                           \
    int TH_TENSOR_APPLY_hasFinished = 0;                                               \
    while (th_left > 0 && !TH_TENSOR_APPLY_hasFinished) {                              \
      const int64_t th_n = THCursor_run(                                               \
          &A##_cursor, THCursor_run(&B##_cursor, THCursor_run(&C##_cursor, th_left))); \
      TH_APPLY_RUN_START(TYPE_A, A);                                                   \
      TH_APPLY_RUN_START(TYPE_B, B);                                                   \
      TH_APPLY_RUN_START(TYPE_C, C);                                                   \
      if (A##_step == 1 && B##_step == 1 && C##_step == 1) {                           \
        for (int64_t th_i = 0; th_i < th_n; ++th_i) {                                  \
          TYPE_A* A##_data TH_MAY_BE_UNUSED = A##_run + th_i;                          \
          TYPE_B* B##_data TH_MAY_BE_UNUSED = B##_run + th_i;                          \
          TYPE_C* C##_data TH_MAY_BE_UNUSED = C##_run + th_i;                          \
          __VA_ARGS__;                                                                 \
        }                                                                              \
      } else {                                                                         \
        for (int64_t th_i = 0; th_i < th_n; ++th_i) {                                  \
          TYPE_A* A##_data TH_MAY_BE_UNUSED = A##_run + th_i * A##_step;               \
          TYPE_B* B##_data TH_MAY_BE_UNUSED = B##_run + th_i * B##_step;               \
          TYPE_C* C##_data TH_MAY_BE_UNUSED = C##_run + th_i * C##_step;               \
          __VA_ARGS__;                                                                 \
        }                                                                              \
      }                                                                                \
      THCursor_advance(&A##_cursor, th_n);                                             \
      THCursor_advance(&B##_cursor, th_n);                                             \
      THCursor_advance(&C##_cursor, th_n);                                             \
      th_left -= th_n;                                                                 \
    }                                                                                  \
  } while (0)

// The forms below are blocks, after which old code may leave out the semicolon. Their statement can
// end the loop with `TH_TENSOR_APPLY_hasFinished = 1; break;`.
#define TH_TENSOR_APPLY(TYPE, A, ...)                                            \
  {                                                                              \
    TH_TENSOR_APPLY_RANGE(TYPE, A, 0, THShape_nElement(&A->shape), __VA_ARGS__); \
  }

// The shapes may differ, but not the numbers of elements.
#define TH_TENSOR_APPLY2(TYPE_A, A, TYPE_B, B, ...)                         \
  {                                                                         \
    const ptrdiff_t th_count = THShape_commonCount(&A->shape, &B->shape);   \
    TH_TENSOR_APPLY2_RANGE(TYPE_A, A, TYPE_B, B, 0, th_count, __VA_ARGS__); \
  }

#define TH_TENSOR_APPLY3(TYPE_A, A, TYPE_B, B, TYPE_C, C, ...)                         \
  {                                                                                    \
    const ptrdiff_t th_count = THShape_commonCount(&A->shape, &B->shape);              \
    THShape_commonCount(&A->shape, &C->shape);                                         \
    TH_TENSOR_APPLY3_RANGE(TYPE_A, A, TYPE_B, B, TYPE_C, C, 0, th_count, __VA_ARGS__); \
  }

// NOLINTEND(bugprone-macro-parentheses)

#endif  // THAW_LEGACY_TH_THTENSORAPPLY_H_
