THStorage* THStorage_(new)(void) { return THStorage_(newWithSize)(0); }

THStorage* THStorage_(newWithSize)(ptrdiff_t size) {
  const size_t bytes = byteCount(size, sizeof(scalar_t));
  scalar_t* data = bytes > 0 ? malloc(bytes) : NULL;
  THStorage* self = malloc(sizeof *self);
  if (!self || (bytes > 0 && !data)) {
    free(self);
    free(data);
    THError("not enough memory for %td elements", size);
  }
  *self = (THStorage){.data = data, .size = size, .refcount = 1};
  return self;
}

THStorage* THStorage_(newWithData)(scalar_t* data, ptrdiff_t size) {
  THStorage* self = THStorage_(new)();
  self->data = data;
  self->size = size;
  return self;
}

void THStorage_(resize)(THStorage* self, ptrdiff_t size) {
  if (self->borrowed) THError("a borrowed storage cannot be resized");
  const size_t bytes = byteCount(size, sizeof(scalar_t));
  scalar_t* data = NULL;
  if (bytes > 0) {
    data = realloc(self->data, bytes);
    if (!data) THError("not enough memory for %td elements", size);
  } else {
    free(self->data);
  }
  self->data = data;
  self->size = size;
}

void THStorage_(retain)(THStorage* self) {
  if (self) THRefcount_retain(&self->refcount);
}

void THStorage_(free)(THStorage* self) {
  if (!self || !THRefcount_release(&self->refcount)) return;
  if (!self->borrowed) free(self->data);
  free(self);
}

scalar_t* THStorage_(data)(const THStorage* self) { return self->data; }

ptrdiff_t THStorage_(size)(const THStorage* self) { return self->size; }

scalar_t THStorage_(get)(const THStorage* self, ptrdiff_t index) {
  checkIndex(index, self->size);
  return self->data[index];
}

void THStorage_(set)(THStorage* self, ptrdiff_t index, scalar_t value) {
  checkIndex(index, self->size);
  self->data[index] = value;
}

void THStorage_(fill)(THStorage* self, scalar_t value) {
  scalar_t* const data = self->data;
  const ptrdiff_t size = self->size;
  for (ptrdiff_t i = 0; i < size; ++i) data[i] = value;
}
