void THCTensorOp_(topk)(THCState* state, THCTensor* r, THCudaLongTensor* indices, THCTensor* t,
                        int64_t k, int dimension, int largest, int /*sorted*/) {
  THShape shape = t->shape;
  THShape_checkAxis(&shape, dimension, 6);
  THArgCheck(k >= 0 && k <= (shape.nDimension > 0 ? shape.size[dimension] : 1), 5,
             "k not in range for dimension");
  shape.size[dimension] = k;
  THCTensor_(resizeNd)(state, r, shape.nDimension, shape.size, nullptr);
  legacy_THCudaLongTensor_resizeNd(state, indices, shape.nDimension, shape.size, nullptr);
  legacy_thc::sortSlices(state, r, indices, t, dimension, largest != 0);
}

void THCTensorOp_(sort)(THCState* state, THCTensor* r, THCudaLongTensor* indices, THCTensor* t,
                        int dimension, int descending) {
  THShape_checkAxis(&t->shape, dimension, 5);
  THCTensorOp_(topk)(state, r, indices, t, t->shape.nDimension > 0 ? t->shape.size[dimension] : 1,
                     dimension, descending, 1);
}
