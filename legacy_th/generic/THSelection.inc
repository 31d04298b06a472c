#ifndef TH_REAL_IS_HALF

TH_COMPARISON(eq, ==)
TH_COMPARISON(ne, !=)
TH_COMPARISON(lt, <)
TH_COMPARISON(le, <=)
TH_COMPARISON(gt, >)
TH_COMPARISON(ge, >=)

void THTensorOp_(maskedFill)(THTensor* self, THByteTensor* mask, scalar_t value) {
  checkMask(mask, &self->shape);
  TH_TENSOR_APPLY2(scalar_t, self, uint8_t, mask, if (*mask_data)* self_data = value);
}

void THTensorOp_(maskedSelect)(THTensor* r, THTensor* t, THByteTensor* mask) {
  THTensor_(resize1d)(r, checkMask(mask, &t->shape));
  scalar_t* const data = THTensor_(data)(r);
  int64_t count = 0;
  TH_TENSOR_APPLY2(scalar_t, t, uint8_t, mask,
                   if (*mask_data) data[count++ * r->shape.stride[0]] = *t_data);
}

void THTensorOp_(nonzero)(THLongTensor* r, THTensor* t) {
  const int rank = t->shape.nDimension;
  int64_t count = 0;
  TH_TENSOR_APPLY(scalar_t, t, count += *t_data != 0);
  THLongTensor_resize2d(r, count, rank);
  int64_t* const data = THLongTensor_data(r);
  int64_t row = 0;
  int64_t element = 0;
  TH_TENSOR_APPLY(scalar_t, t, {
    if (*t_data != 0) {
      int64_t rest = element;
      for (int d = rank - 1; d >= 0; rest /= t->shape.size[d--])
        data[row * r->shape.stride[0] + d * r->shape.stride[1]] = rest % t->shape.size[d];
      ++row;
    }
    ++element;
  });
}

#endif
