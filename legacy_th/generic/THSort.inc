#ifndef TH_REAL_IS_HALF

// Sedgewick's quicksort, from "Implementing Quicksort programs" (1978), and the selection that
// partitions in the same way. The order in which equal elements end up follows from their details.

typedef struct THTensor_(Entry) {
  scalar_t value;
  int64_t index;
} THTensor_(Entry);

static inline int THTensor_(follows)(scalar_t a, scalar_t b, Order order) {
  const scalar_t x = order == kDescending ? b : a;
  const scalar_t y = order == kDescending ? a : b;
  return x > y || (order != kBlindToNan && isnan((double)x) && !isnan((double)y));
}

static inline void THTensor_(swap)(THTensor_(Entry) * a, THTensor_(Entry) * b) {
  const THTensor_(Entry) old = *a;
  *a = *b;
  *b = old;
}

static inline void THTensor_(order)(THTensor_(Entry) * a, THTensor_(Entry) * b, Order order) {
  if (THTensor_(follows)(a->value, b->value, order)) THTensor_(swap)(a, b);
}

// Parts three or more elements around the median of the first, the middle and the last. Returns
// the median's place as `first`, and the last place before the upper part.
static Part THTensor_(partition)(THTensor_(Entry) * x, Part part, Order order) {
  THTensor_(Entry)* const first = x + part.first;
  THTensor_(swap)(x + (part.first + part.last) / 2, first + 1);
  THTensor_(order)(first + 1, x + part.last, order);
  THTensor_(order)(first, x + part.last, order);
  THTensor_(order)(first + 1, first, order);
  const scalar_t median = first->value;
  int64_t up = part.first + 1;
  int64_t down = part.last;
  for (;;) {
    while (THTensor_(follows)(median, x[++up].value, order)) continue;
    while (THTensor_(follows)(x[--down].value, median, order)) continue;
    if (down < up) break;
    THTensor_(swap)(x + up, x + down);
  }
  THTensor_(swap)(first, x + down);
  return (Part){down, up - 1};
}

// It recurses into the shorter part, and so no deeper than the logarithm of the length.
static void THTensor_(sortRoughly)(THTensor_(Entry) * x, Part part, Order order) {
  while (part.last - part.first >= kShortPart) {
    const Part middle = THTensor_(partition)(x, part, order);
    const Part lower = {part.first, middle.first - 1};
    const Part upper = {middle.last + 1, part.last};
    const int lowerIsShorter = lower.last - lower.first < upper.last - upper.first;
    THTensor_(sortRoughly)(x, lowerIsShorter ? lower : upper, order);
    part = lowerIsShorter ? upper : lower;
  }
}

static void THTensor_(sortEntries)(THTensor_(Entry) * x, int64_t count, Order order) {
  if (count > kShortPart + 1) THTensor_(sortRoughly)(x, (Part){0, count - 1}, order);
  for (int64_t start = count - 2; start >= 0; --start) {
    const THTensor_(Entry) entry = x[start];
    int64_t i = start;
    for (; i + 1 < count && THTensor_(follows)(entry.value, x[i + 1].value, order); ++i)
      x[i] = x[i + 1];
    x[i] = entry;
  }
}

// Puts the element of that rank in its place, with none greater before it and none less after it.
static void THTensor_(selectEntry)(THTensor_(Entry) * x, int64_t count, int64_t rank) {
  Part part = {0, count - 1};
  while (part.last - part.first > 1) {
    const Part middle = THTensor_(partition)(x, part, kBlindToNan);
    if (middle.first <= rank) part.first = middle.last + 1;
    if (middle.first >= rank) part.last = middle.first - 1;
  }
  if (part.last - part.first == 1) THTensor_(order)(x + part.first, x + part.last, kBlindToNan);
}

// Returns the first of the k.
static THTensor_(Entry) * THTensor_(chooseEntries)(THTensor_(Entry) * x, int64_t count, int64_t k,
                                                   int largest, int sorted) {
  if (!largest) {
    if (k > 0) THTensor_(selectEntry)(x, count, k - 1);
    if (sorted) THTensor_(sortEntries)(x, k - 1, kAscending);
    return x;
  }
  if (k < count) THTensor_(selectEntry)(x, count, count - k - 1);
  if (sorted) THTensor_(sortEntries)(x + count - k, k, kDescending);
  return x + count - k;
}

// A negative k stands for a sort.
static void THTensor_(arrange)(THTensor* r, THLongTensor* indices, THTensor* source, int64_t k,
                               int dimension, int descending, int sorted) {
  THTensor before = *source;  // It may be r.
  THTensor* const t = &before;
  THShape shape = t->shape;
  const int64_t length = shape.nDimension > 0 ? shape.size[dimension] : 1;
  THArgCheck(k <= length, 2, "k not in range for dimension");
  if (k >= 0) shape.size[dimension] = k;
  THTensor_(resizeNd)(r, shape.nDimension, shape.size, NULL);
  THLongTensor_resizeNd(indices, shape.nDimension, shape.size, NULL);
  if (THShape_nElement(&shape) == 0) return;
  THTensor_(Entry)* const entries = malloc((size_t)length * sizeof *entries);
  if (!entries) THError("not enough memory to sort %td elements", (ptrdiff_t)length);
  TH_TENSOR_DIM_APPLY3(scalar_t, t, scalar_t, r, int64_t, indices, dimension, {
    for (int64_t i = 0; i < length; ++i) {
      entries[i].value = t_data[i * t_stride];
      entries[i].index = i;
    }
    if (k < 0) THTensor_(sortEntries)(entries, length, descending ? kDescending : kAscending);
    const THTensor_(Entry)* const first =
        k < 0 ? entries : THTensor_(chooseEntries)(entries, length, k, descending, sorted);
    for (int64_t i = 0; i < r_size; ++i) {
      r_data[i * r_stride] = first[i].value;
      indices_data[i * indices_stride] = first[i].index;
    }
  });
  free(entries);
}

void THTensorOp_(sort)(THTensor* r, THLongTensor* indices, THTensor* t, int dimension,
                       int descending) {
  THShape_checkAxis(&t->shape, dimension, 2);
  THTensor_(arrange)(r, indices, t, -1, dimension, descending, 1);
}

void THTensorOp_(topk)(THTensor* r, THLongTensor* indices, THTensor* t, int64_t k, int dimension,
                       int largest, int sorted) {
  THShape_checkAxis(&t->shape, dimension, 3);
  THArgCheck(k >= 0, 2, "k not in range for dimension");
  THTensor_(arrange)(r, indices, t, k, dimension, largest, sorted);
}

#endif
