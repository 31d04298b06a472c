#ifndef TH_REAL_IS_HALF

// The loops of a TH that was built with no BLAS.
static void THTensor_(addProduct)(THTensor* r, scalar_t beta, THTensor* t, scalar_t alpha,
                                  THTensor* a, THTensor* b, int rank) {
  THShape_checkProduct(&t->shape, &a->shape, &b->shape, rank);
  THTensor_(resizeAs)(r, t);
  TH_TENSOR_APPLY2(scalar_t, r, scalar_t, t,
                   *r_data = beta == 0 ? 0 : (scalar_t)(TH_WRAPPING(beta) * *t_data));
  if (alpha == 0 || THShape_nElement(&r->shape) == 0 || THShape_nElement(&a->shape) == 0) return;
  THShape rs;
  THShape as;
  THShape bs;
  THShape_asBatch(&rs, &r->shape);
  THShape_asBatch(&as, &a->shape);
  THShape_asBatch(&bs, &b->shape);
  for (int64_t batch = 0; batch < rs.size[0]; ++batch) {
    for (int64_t i = 0; i < rs.size[1]; ++i) {
      const scalar_t* const row = THTensor_(data)(a) + batch * as.stride[0] + i * as.stride[1];
      for (int64_t j = 0; j < rs.size[2]; ++j) {
        const scalar_t* const column = THTensor_(data)(b) + batch * bs.stride[0] + j * bs.stride[2];
        scalar_t sum = 0;
        for (int64_t k = 0; k < as.size[2]; ++k)
          sum = (scalar_t)(sum + TH_WRAPPING(row[k * as.stride[2]]) * column[k * bs.stride[1]]);
        scalar_t* const to =
            THTensor_(data)(r) + batch * rs.stride[0] + i * rs.stride[1] + j * rs.stride[2];
        *to = (scalar_t)(*to + TH_WRAPPING(alpha) * sum);
      }
    }
  }
}

void THTensorOp_(addmv)(THTensor* r, scalar_t beta, THTensor* t, scalar_t alpha, THTensor* a,
                        THTensor* b) {
  THTensor_(addProduct)(r, beta, t, alpha, a, b, 1);
}

void THTensorOp_(addmm)(THTensor* r, scalar_t beta, THTensor* t, scalar_t alpha, THTensor* a,
                        THTensor* b) {
  THTensor_(addProduct)(r, beta, t, alpha, a, b, 2);
}

void THTensorOp_(baddbmm)(THTensor* r, scalar_t beta, THTensor* t, scalar_t alpha, THTensor* a,
                          THTensor* b) {
  THTensor_(addProduct)(r, beta, t, alpha, a, b, 3);
}

accreal THTensorOp_(dot)(THTensor* t, THTensor* src) {
  scalar_t sum = 0;
  TH_TENSOR_APPLY2(scalar_t, t, scalar_t, src,
                   sum = (scalar_t)(sum + TH_WRAPPING(*t_data) * *src_data));
  return sum;
}

#endif
