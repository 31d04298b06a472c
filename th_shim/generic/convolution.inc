#ifdef TH_REAL_IS_FLOATING

static void THTensor_(slide)(const Sliding* s, Sum sum, scalar_t* r, scalar_t alpha,
                             const scalar_t* t, const scalar_t* k) {
  const int64_t area = s->window[1] * s->window[2];
  const int64_t count = volumeOf(s->window);
  for (int64_t q = 0; q < count; ++q) {
    const int64_t weight = s->flipped ? count - 1 - q : q;
    for (int64_t row = 0; row < s->places[0] * s->places[1]; ++row) {
      const int64_t z = row / s->places[1] * s->step[0] + q / area;
      const int64_t y = row % s->places[1] * s->step[1] + q % area / s->window[2];
      const int64_t start = (z * s->whole[1] + y) * s->whole[2] + q % s->window[2];
      for (int64_t x = 0; x < s->places[2]; ++x) {
        const int64_t place = row * s->places[2] + x;
        const int64_t whole = start + x * s->step[2];
        if (sum == kPlaces) r[place] += alpha * t[whole] * k[weight];
        if (sum == kWhole) r[whole] += alpha * t[place] * k[weight];
        if (sum == kWindow) r[weight] += alpha * t[whole] * k[place];
      }
    }
  }
}

static void THTensor_(slide2D)(Sum sum, scalar_t* r, scalar_t alpha, const scalar_t* t, int64_t ir,
                               int64_t ic, const scalar_t* k, int64_t kr, int64_t kc, int64_t sr,
                               int64_t sc) {
  Sliding sliding;
  initSliding(&sliding, sum, (int64_t[]){1, ir, ic}, (int64_t[]){1, kr, kc},
              (int64_t[]){1, sr, sc});
  THTensor_(slide)(&sliding, sum, r, alpha, t, k);
}

void THTensor_(validXCorr2Dptr)(scalar_t* r, scalar_t alpha, const scalar_t* t, int64_t ir,
                                int64_t ic, const scalar_t* k, int64_t kr, int64_t kc, int64_t sr,
                                int64_t sc) {
  THTensor_(slide2D)(kPlaces, r, alpha, t, ir, ic, k, kr, kc, sr, sc);
}

void THTensor_(fullConv2Dptr)(scalar_t* r, scalar_t alpha, const scalar_t* t, int64_t ir,
                              int64_t ic, const scalar_t* k, int64_t kr, int64_t kc, int64_t sr,
                              int64_t sc) {
  THTensor_(slide2D)(kWhole, r, alpha, t, ir, ic, k, kr, kc, sr, sc);
}

void THTensor_(validXCorr2DRevptr)(scalar_t* r, scalar_t alpha, const scalar_t* t, int64_t ir,
                                   int64_t ic, const scalar_t* k, int64_t kr, int64_t kc,
                                   int64_t sr, int64_t sc) {
  THTensor_(slide2D)(kWindow, r, alpha, t, ir, ic, k, kr, kc, sr, sc);
}

// Slides every kernel plane over every input plane. The results of one kernel's planes are summed,
// unless `sum` is kWindow.
static void THTensor_(slidePlanes)(const Sliding* s, Sum sum, const int64_t result[3], THTensor* r,
                                   scalar_t beta, scalar_t alpha, THTensor* t, THTensor* k) {
  const int64_t outputs = k->size[0];
  const int64_t inputs = t->size[0];
  const ptrdiff_t before = THTensor_(nElement)(r);
  if (sum == kWindow) {
    THTensor_(resize5d)(r, outputs, inputs, result[0], result[1], result[2]);
  } else {
    THTensor_(resize4d)(r, outputs, result[0], result[1], result[2]);
  }
  if (before != THTensor_(nElement)(r)) beta = 0;
  TH_TENSOR_APPLY(scalar_t, r, *r_data = beta == 0 ? 0 : beta * *r_data);
  THTensor* const packed = THTensor_(newContiguous)(r);
  t = THTensor_(newContiguous)(t);
  k = THTensor_(newContiguous)(k);
  for (int64_t pair = 0; pair < outputs * inputs; ++pair) {
    const int64_t output = pair / inputs;
    THTensor_(slide)(s, sum,
                     THTensor_(data)(packed) + (sum == kWindow ? pair : output) * volumeOf(result),
                     alpha, THTensor_(data)(t) + pair % inputs * volumeOf(t->size + 1),
                     THTensor_(data)(k) +
                         (sum == kWindow ? output : pair) * volumeOf(k->size + k->nDimension - 3));
  }
  THTensor_(free)(k);
  THTensor_(free)(t);
  THTensor_(freeCopyTo)(packed, r);
}

void THTensor_(conv3Dmv)(THTensor* r, scalar_t beta, scalar_t alpha, THTensor* t, THTensor* k,
                         int64_t sdepth, int64_t srow, int64_t scol, const char* extent,
                         const char* kind) {
  THArgCheck(t->nDimension == 4, 3, "input: 4D Tensor expected");
  THArgCheck(k->nDimension == 5, 4, "kernel: 5D Tensor expected");
  THArgCheck(k->size[1] == t->size[0], 2, "invalid number of input planes");
  THArgCheck(*extent == 'V' || *extent == 'F', 8, "the extent must be V or F");
  THArgCheck(*kind == 'X' || *kind == 'C', 8, "the kind must be X or C");
  const Sum sum = *extent == 'V' ? kPlaces : kWhole;
  Sliding sliding;
  const int64_t* const result =
      initSliding(&sliding, sum, t->size + 1, k->size + 2, (int64_t[]){sdepth, srow, scol});
  sliding.flipped = (*extent == 'V') == (*kind == 'C');
  THTensor_(slidePlanes)(&sliding, sum, result, r, beta, alpha, t, k);
}

void THTensor_(conv3DRevger)(THTensor* r, scalar_t beta, scalar_t alpha, THTensor* t, THTensor* k,
                             int64_t sdepth, int64_t srow, int64_t scol) {
  THArgCheck(t->nDimension == 4, 3, "input: 4D Tensor expected");
  THArgCheck(k->nDimension == 4, 4, "kernel: 4D Tensor expected");
  Sliding sliding;
  const int64_t* const result =
      initSliding(&sliding, kWindow, t->size + 1, k->size + 1, (int64_t[]){sdepth, srow, scol});
  THTensor_(slidePlanes)(&sliding, kWindow, result, r, beta, alpha, t, k);
}

#endif
