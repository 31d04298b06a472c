// Only the tensor functions that the ops need. The THShape functions make views.

// Has shape [0].
TH_API THCTensor* THCTensor_(new)(THCState* state);
TH_API void THCTensor_(free)(THCState* state, THCTensor* self);
TH_API void THCTensor_(resizeNd)(THCState* state, THCTensor* self, int nDimension,
                                 const int64_t* size, const int64_t* stride);
TH_API void THCTensor_(resizeAs)(THCState* state, THCTensor* self, THCTensor* src);
// The sizes must agree.
TH_API void THCTensor_(copy)(THCState* state, THCTensor* self, THCTensor* src);
