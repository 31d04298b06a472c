#ifndef TH_REAL_IS_HALF

void THTensorOp_(cumsum)(THTensor* r, THTensor* t, int dimension) {
  THShape_checkAxis(&t->shape, dimension, 2);
  THTensor_(resizeAs)(r, t);
  TH_TENSOR_DIM_APPLY2(scalar_t, r, scalar_t, t, dimension, {
    accreal total = 0;
    for (int64_t i = 0; i < t_size; ++i) {
      total = (accreal)(TH_WRAPPING(total) + t_data[i * t_stride]);
      r_data[i * r_stride] = (scalar_t)total;
    }
  });
}

void THTensorOp_(cumprod)(THTensor* r, THTensor* t, int dimension) {
  THShape_checkAxis(&t->shape, dimension, 2);
  THTensor_(resizeAs)(r, t);
  TH_TENSOR_DIM_APPLY2(scalar_t, r, scalar_t, t, dimension, {
    accreal total = 1;
    for (int64_t i = 0; i < t_size; ++i) {
      total = (accreal)(TH_WRAPPING(total) * t_data[i * t_stride]);
      r_data[i * r_stride] = (scalar_t)total;
    }
  });
}

#endif
