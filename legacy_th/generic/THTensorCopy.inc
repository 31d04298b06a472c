void THTensor_(fill)(THTensor* self, scalar_t value) {
  TH_TENSOR_APPLY(scalar_t, self, *self_data = value);
}

void THTensor_(zero)(THTensor* self) { THTensor_(fill)(self, (scalar_t){0}); }

void THTensor_(copy)(THTensor* self, THTensor* src) {
  TH_TENSOR_APPLY2(scalar_t, self, scalar_t, src, *self_data = *src_data);
}
