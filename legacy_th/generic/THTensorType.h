typedef struct THTensor {
  THStorage* storage;  // Never NULL.
  int refcount;
  TH_SHAPE_MEMBERS;
} THTensor;
