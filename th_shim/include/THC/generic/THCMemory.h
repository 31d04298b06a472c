// A storage's memory is on the GPU that was current when it first had any. A function that returns
// an element, or writes to the host's memory, waits for the stream.

TH_API THCStorage* THCStorage_(new)(THCState* state);
TH_API THCStorage* THCStorage_(newWithSize)(THCState* state, ptrdiff_t size);
TH_API void THCStorage_(resize)(THCState* state, THCStorage* self, ptrdiff_t size);
TH_API void THCStorage_(retain)(THCState* state, THCStorage* self);
TH_API void THCStorage_(free)(THCState* state, THCStorage* self);
TH_API scalar_t* THCStorage_(data)(THCState* state, const THCStorage* self);
TH_API ptrdiff_t THCStorage_(size)(THCState* state, const THCStorage* self);
TH_API scalar_t THCStorage_(get)(THCState* state, const THCStorage* self, ptrdiff_t index);
TH_API void THCStorage_(set)(THCState* state, THCStorage* self, ptrdiff_t index, scalar_t value);
TH_API void THCStorage_(fill)(THCState* state, THCStorage* self, scalar_t value);

// -1 if it has no memory.
TH_API int THCTensor_(getDevice)(THCState* state, const THCTensor* self);

// As `copy`, between the host and a GPU.
TH_API void THCTensor_(copyCPU)(THCState* state, THCTensor* self, THTensor* src);
TH_API void THTensor_(copyCuda)(THCState* state, THTensor* self, THCTensor* src);

// And with a conversion: THCudaTensor_copyLong, THCudaTensor_copyCudaLong,
// THFloatTensor_copyCudaLong. NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define THC_DECLARE_COPIES(FROM)                                                                  \
  TH_API void THCTensor_(copy##FROM)(THCState * state, THCTensor * self, TH##FROM##Tensor * src); \
  TH_API void THCTensor_(copyCuda##FROM)(THCState * state, THCTensor * self,                      \
                                         TH_CONCAT(THC_NAME_##FROM, Tensor) * src);               \
  TH_API void THTensor_(copyCuda##FROM)(THCState * state, THTensor * self,                        \
                                        TH_CONCAT(THC_NAME_##FROM, Tensor) * src);
THC_DECLARE_COPIES(Byte)
THC_DECLARE_COPIES(Char)
THC_DECLARE_COPIES(Short)
THC_DECLARE_COPIES(Int)
THC_DECLARE_COPIES(Long)
THC_DECLARE_COPIES(Half)
THC_DECLARE_COPIES(Float)
THC_DECLARE_COPIES(Double)
#undef THC_DECLARE_COPIES
