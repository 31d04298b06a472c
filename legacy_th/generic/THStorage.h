typedef struct THStorage {
  scalar_t* data;
  ptrdiff_t size;
  int refcount;
  int borrowed;  // data is someone else's, so TH neither resizes nor frees it.
} THStorage;

// New elements, here and after a resize, are uninitialised.
TH_API THStorage* THStorage_(new)(void);
TH_API THStorage* THStorage_(newWithSize)(ptrdiff_t size);
// It takes over memory from malloc or THAlloc.
TH_API THStorage* THStorage_(newWithData)(scalar_t* data, ptrdiff_t size);
TH_API void THStorage_(resize)(THStorage* self, ptrdiff_t size);
TH_API void THStorage_(retain)(THStorage* self);
TH_API void THStorage_(free)(THStorage* self);

TH_API scalar_t* THStorage_(data)(const THStorage* self);
TH_API ptrdiff_t THStorage_(size)(const THStorage* self);
TH_API scalar_t THStorage_(get)(const THStorage* self, ptrdiff_t index);
TH_API void THStorage_(set)(THStorage* self, ptrdiff_t index, scalar_t value);
TH_API void THStorage_(fill)(THStorage* self, scalar_t value);
