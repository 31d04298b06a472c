// The loop over slices. TH_TENSOR_DIM_APPLY2(float, r, float, t, dimension, STATEMENT) runs its
// statement once for each line of elements along that dimension. For each tensor NAME, NAME_data
// points to the line's first element, and NAME_size and NAME_stride describe it. The tensors' other
// sizes must agree.

#ifndef THAW_LEGACY_TH_THTENSORDIMAPPLY_H_
#define THAW_LEGACY_TH_THTENSORDIMAPPLY_H_

#include "THTensorApply.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.

#define TH_DIM_APPLY_OPEN(T, FIRST)                                 \
  THShape_checkSlicesAgree(&FIRST->shape, &T->shape, th_dimension); \
  THSlices T##_slices;                                              \
  THShape_slices(&T##_slices, &T->shape, th_dimension);             \
  const int64_t T##_size TH_MAY_BE_UNUSED = T##_slices.length;      \
  const int64_t T##_stride TH_MAY_BE_UNUSED = T##_slices.stride;    \
  THCursor T##_cursor;                                              \
  THCursor_init(&T##_cursor, &T##_slices.starts, 0)

#define TH_DIM_APPLY_NEXT(TYPE, T)                                                                \
  TYPE* T##_data TH_MAY_BE_UNUSED = T##_size > 0 ? T->storage->data + T##_cursor.position : NULL; \
  THCursor_advance(&T##_cursor, 1)

#define TH_DIM_APPLY(A, DIMENSION, OPEN, NEXT, ...)                        \
  {                                                                        \
    const int th_dimension = (DIMENSION);                                  \
    THShape_checkAxis(&A->shape, th_dimension, 3);                         \
    OPEN;                                                                  \
    int TH_TENSOR_DIM_APPLY_hasFinished = 0;                               \
    for (int64_t th_slices = THShape_nElement(&A##_slices.starts);         \
         th_slices > 0 && !TH_TENSOR_DIM_APPLY_hasFinished; --th_slices) { \
      NEXT;                                                                \
      {                                                                    \
        __VA_ARGS__;                                                       \
      }                                                                    \
    }                                                                      \
  }

#define TH_TENSOR_DIM_APPLY(TYPE, A, DIMENSION, ...) \
  TH_DIM_APPLY(A, DIMENSION, TH_DIM_APPLY_OPEN(A, A), TH_DIM_APPLY_NEXT(TYPE, A), __VA_ARGS__)

#define TH_TENSOR_DIM_APPLY2(TYPE_A, A, TYPE_B, B, DIMENSION, ...)    \
  TH_DIM_APPLY(A, DIMENSION, TH_DIM_APPLY_OPEN(A, A);                 \
               TH_DIM_APPLY_OPEN(B, A), TH_DIM_APPLY_NEXT(TYPE_A, A); \
               TH_DIM_APPLY_NEXT(TYPE_B, B), __VA_ARGS__)

#define TH_DIM_APPLY3(TYPE_A, A, TYPE_B, B, TYPE_C, C, DIMENSION, ...)         \
  TH_DIM_APPLY(A, DIMENSION, TH_DIM_APPLY_OPEN(A, A); TH_DIM_APPLY_OPEN(B, A); \
               TH_DIM_APPLY_OPEN(C, A), TH_DIM_APPLY_NEXT(TYPE_A, A);          \
               TH_DIM_APPLY_NEXT(TYPE_B, B); TH_DIM_APPLY_NEXT(TYPE_C, C), __VA_ARGS__)

// PyTorch's form names its check of the sizes before the statement, and Torch7's does not. That
// name becomes a pair, which picks the macro that drops it.
#define TH_TENSOR_DIM_APPLY3_SIZE_EQ_EXCEPT_DIM (~, TH_DIM_APPLY3_AFTER_CHECK)
#define TH_DIM_APPLY3_AFTER_CHECK(TYPE_A, A, TYPE_B, B, TYPE_C, C, DIMENSION, CHECK, ...) \
  TH_DIM_APPLY3(TYPE_A, A, TYPE_B, B, TYPE_C, C, DIMENSION, __VA_ARGS__)
#define TH_UNPACK(...) __VA_ARGS__
#define TH_FIRST(FIRST, ...) FIRST
#define TH_SECOND_OF(FIRST, SECOND, ...) SECOND
#define TH_SECOND(...) TH_SECOND_OF(__VA_ARGS__)
#define TH_DIM_APPLY3_FORM(FIRST) TH_SECOND(TH_UNPACK FIRST, TH_DIM_APPLY3, ~)
#define TH_TENSOR_DIM_APPLY3(TYPE_A, A, TYPE_B, B, TYPE_C, C, DIMENSION, ...)              \
  TH_DIM_APPLY3_FORM(TH_FIRST(__VA_ARGS__, ~))(TYPE_A, A, TYPE_B, B, TYPE_C, C, DIMENSION, \
                                               __VA_ARGS__)

// NOLINTEND(bugprone-macro-parentheses)

#endif  // THAW_LEGACY_TH_THTENSORDIMAPPLY_H_
