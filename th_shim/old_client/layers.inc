void Layer_(linear)(THTensor* output, THTensor* input, THTensor* weight, THTensor* bias) {
  THAssert(input->nDimension == 2);
  THAssertMsg(input->size[1] == weight->size[1], "the weight has %d columns", (int)weight->size[1]);
  THTensor* const repeated = THTensor_(new)();
  THTensor_(setStorage2d)(repeated, bias->storage, bias->storageOffset, input->size[0], 0,
                          bias->size[0], bias->stride[0]);
  if (!THTensor_(isSameSizeAs)(output, repeated)) THTensor_(resizeAs)(output, repeated);
  THTensor_(copy)(output, repeated);
  THTensor_(free)(repeated);
  THBlas_(gemm)('t', 'n', weight->size[0], input->size[0], input->size[1], 1,
                THTensor_(data)(weight), weight->stride[0], THTensor_(data)(input),
                input->stride[0], 1, THTensor_(data)(output), output->stride[0]);
}

double Layer_(shift)(THTensor* output, THTensor* input, int dimension) {
  THTensor_(resizeAs)(output, input);
  TH_TENSOR_DIM_APPLY2(real, output, real, input, dimension, {
    real greatest = -THInf;
    for (int64_t i = 0; i < input_size; ++i)
      greatest = THMax(greatest, input_data[i * input_stride]);
    for (int64_t i = 0; i < input_size; ++i)
      output_data[i * output_stride] = input_data[i * input_stride] - greatest;
  });
  accreal sum = 0;
  TH_TENSOR_APPLY(real, output, sum += TH_CONVERT_REAL_TO_ACCREAL(*output_data);)
  return sum;
}
