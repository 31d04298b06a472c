#ifndef THAW_TH_SHIM_OLD_CLIENT_CLIENT_H_
#define THAW_TH_SHIM_OLD_CLIENT_CLIENT_H_

#include <TH.h>

// output = input @ weight^T + bias, through the BLAS.
TH_API void FloatLayer_linear(THFloatTensor* output, THFloatTensor* input, THFloatTensor* weight,
                              THFloatTensor* bias);
TH_API void DoubleLayer_linear(THDoubleTensor* output, THDoubleTensor* input,
                               THDoubleTensor* weight, THDoubleTensor* bias);

// Takes from each slice along `dimension` its greatest element, and returns the sum of what is
// left.
TH_API double FloatLayer_shift(THFloatTensor* output, THFloatTensor* input, int dimension);
TH_API double DoubleLayer_shift(THDoubleTensor* output, THDoubleTensor* input, int dimension);

#endif  // THAW_TH_SHIM_OLD_CLIENT_CLIENT_H_
