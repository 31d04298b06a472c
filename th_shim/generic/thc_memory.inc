THCStorage* THCStorage_(new)(THCState* state) { return THCStorage_(newWithSize)(state, 0); }

THCStorage* THCStorage_(newWithSize)(THCState* /*state*/, ptrdiff_t size) {
  THCStorage* self = nullptr;
  RaiseIfThrows([&] {
    auto storage = std::make_unique<THCStorage>();
    storage->refcount = 1;
    Resize(*storage, size);
    self = storage.release();
  });
  return self;
}

void THCStorage_(resize)(THCState* /*state*/, THCStorage* self, ptrdiff_t size) {
  RaiseIfThrows([&] { Resize(*self, size); });
}

void THCStorage_(retain)(THCState* /*state*/, THCStorage* self) {
  if (self != nullptr) THRefcount_retain(&self->refcount);
}

void THCStorage_(free)(THCState* /*state*/, THCStorage* self) {
  if (self == nullptr || THRefcount_release(&self->refcount) == 0) return;
  Release(*self);
  delete self;
}

scalar_t* THCStorage_(data)(THCState* /*state*/, const THCStorage* self) { return self->data; }

ptrdiff_t THCStorage_(size)(THCState* /*state*/, const THCStorage* self) { return self->size; }

scalar_t THCStorage_(get)(THCState* /*state*/, const THCStorage* self, ptrdiff_t index) {
  scalar_t value = {};
  RaiseIfThrows([&] { Load(ElementAt(Elements(*self), index), &value); });
  return value;
}

void THCStorage_(set)(THCState* /*state*/, THCStorage* self, ptrdiff_t index, scalar_t value) {
  RaiseIfThrows([&] { Fill(ElementAt(Elements(*self), index), &value); });
}

void THCStorage_(fill)(THCState* /*state*/, THCStorage* self, scalar_t value) {
  RaiseIfThrows([&] { Fill(Elements(*self), &value); });
}

int THCTensor_(getDevice)(THCState* /*state*/, const THCTensor* self) {
  return self->storage->data != nullptr ? self->storage->device : -1;
}

TH_API void THC_STATELESS(fill)(THCTensor* self, scalar_t value) {
  RaiseIfThrows([&] { Fill(Operand(self).View(), &value); });
}

TH_API void THC_STATELESS(zero)(THCTensor* self) { THC_STATELESS(fill)(self, {}); }

TH_API void THC_STATELESS(copy)(THCTensor* self, THCTensor* src) { Copy(self, src); }

void THCTensor_(copyCPU)(THCState* /*state*/, THCTensor* self, THTensor* src) { Copy(self, src); }

void THTensor_(copyCuda)(THCState* /*state*/, THTensor* self, THCTensor* src) { Copy(self, src); }

#define THC_DEFINE_COPIES(FROM)                                                      \
  void THCTensor_(copy##FROM)(THCState*, THCTensor * self, TH##FROM##Tensor * src) { \
    Copy(self, src);                                                                 \
  }                                                                                  \
  void THCTensor_(copyCuda##FROM)(THCState*, THCTensor * self,                       \
                                  TH_CONCAT(THC_NAME_##FROM, Tensor) * src) {        \
    Copy(self, src);                                                                 \
  }                                                                                  \
  void THTensor_(copyCuda##FROM)(THCState*, THTensor * self,                         \
                                 TH_CONCAT(THC_NAME_##FROM, Tensor) * src) {         \
    Copy(self, src);                                                                 \
  }
THC_DEFINE_COPIES(Byte)
THC_DEFINE_COPIES(Char)
THC_DEFINE_COPIES(Short)
THC_DEFINE_COPIES(Int)
THC_DEFINE_COPIES(Long)
THC_DEFINE_COPIES(Half)
THC_DEFINE_COPIES(Float)
THC_DEFINE_COPIES(Double)
#undef THC_DEFINE_COPIES
