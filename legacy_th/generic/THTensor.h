// Nothing here says where the elements are, so the THC shim has these functions too.

// Lifetime. Every `new` function returns a reference for the caller to free.

// Has shape [0].
TH_API THTensor* THTensor_(new)(void);
TH_API THTensor* THTensor_(newWithSize1d)(int64_t size0);
TH_API THTensor* THTensor_(newWithSize2d)(int64_t size0, int64_t size1);
TH_API THTensor* THTensor_(newWithSize3d)(int64_t size0, int64_t size1, int64_t size2);
TH_API THTensor* THTensor_(newWithSize4d)(int64_t size0, int64_t size1, int64_t size2,
                                          int64_t size3);
// These grow `storage` to hold the view, or make one if it is NULL. A negative
// stride stands for the row-major one.
TH_API THTensor* THTensor_(newWithStorage1d)(THStorage* storage, ptrdiff_t storageOffset,
                                             int64_t size0, int64_t stride0);
TH_API THTensor* THTensor_(newWithStorage2d)(THStorage* storage, ptrdiff_t storageOffset,
                                             int64_t size0, int64_t stride0, int64_t size1,
                                             int64_t stride1);
TH_API THTensor* THTensor_(newWithStorage3d)(THStorage* storage, ptrdiff_t storageOffset,
                                             int64_t size0, int64_t stride0, int64_t size1,
                                             int64_t stride1, int64_t size2, int64_t stride2);
TH_API THTensor* THTensor_(newWithStorage4d)(THStorage* storage, ptrdiff_t storageOffset,
                                             int64_t size0, int64_t stride0, int64_t size1,
                                             int64_t stride1, int64_t size2, int64_t stride2,
                                             int64_t size3, int64_t stride3);
// Another view of the same elements.
TH_API THTensor* THTensor_(newWithTensor)(THTensor* src);
// A contiguous copy.
TH_API THTensor* THTensor_(newClone)(THTensor* src);
// src itself if it is contiguous, or else a clone.
TH_API THTensor* THTensor_(newContiguous)(THTensor* src);
TH_API void THTensor_(retain)(THTensor* self);
// Accepts NULL.
TH_API void THTensor_(free)(THTensor* self);
// Undoes newContiguous: copies self to dst, unless it is dst, and frees it.
TH_API void THTensor_(freeCopyTo)(THTensor* self, THTensor* dst);

// Access. Dimensions and indices start at 0, and are checked.

TH_API int THTensor_(nDimension)(const THTensor* self);
TH_API int64_t THTensor_(size)(const THTensor* self, int dimension);
TH_API int64_t THTensor_(stride)(const THTensor* self, int dimension);
TH_API ptrdiff_t THTensor_(nElement)(const THTensor* self);
TH_API scalar_t* THTensor_(data)(const THTensor* self);
TH_API THStorage* THTensor_(storage)(const THTensor* self);
TH_API ptrdiff_t THTensor_(storageOffset)(const THTensor* self);
TH_API int THTensor_(isContiguous)(const THTensor* self);
TH_API scalar_t THTensor_(get0d)(const THTensor* self);
TH_API scalar_t THTensor_(get1d)(const THTensor* self, int64_t x0);
TH_API scalar_t THTensor_(get2d)(const THTensor* self, int64_t x0, int64_t x1);
TH_API scalar_t THTensor_(get3d)(const THTensor* self, int64_t x0, int64_t x1, int64_t x2);
TH_API scalar_t THTensor_(get4d)(const THTensor* self, int64_t x0, int64_t x1, int64_t x2,
                                 int64_t x3);
TH_API void THTensor_(set0d)(THTensor* self, scalar_t value);
TH_API void THTensor_(set1d)(THTensor* self, int64_t x0, scalar_t value);
TH_API void THTensor_(set2d)(THTensor* self, int64_t x0, int64_t x1, scalar_t value);
TH_API void THTensor_(set3d)(THTensor* self, int64_t x0, int64_t x1, int64_t x2, scalar_t value);
TH_API void THTensor_(set4d)(THTensor* self, int64_t x0, int64_t x1, int64_t x2, int64_t x3,
                             scalar_t value);
TH_API void THTensor_(fill)(THTensor* self, scalar_t value);
TH_API void THTensor_(zero)(THTensor* self);
// In row-major order. Only the number of elements has to agree.
TH_API void THTensor_(copy)(THTensor* self, THTensor* src);

// Resizing. The same shape keeps its strides. Another gets row-major strides
// (or resizeNd's, if not NULL) at the same offset, and the storage, which other
// tensors may share, grows to fit. It never shrinks.

TH_API void THTensor_(resize0d)(THTensor* self);
TH_API void THTensor_(resize1d)(THTensor* self, int64_t size0);
TH_API void THTensor_(resize2d)(THTensor* self, int64_t size0, int64_t size1);
TH_API void THTensor_(resize3d)(THTensor* self, int64_t size0, int64_t size1, int64_t size2);
TH_API void THTensor_(resize4d)(THTensor* self, int64_t size0, int64_t size1, int64_t size2,
                                int64_t size3);
TH_API void THTensor_(resize5d)(THTensor* self, int64_t size0, int64_t size1, int64_t size2,
                                int64_t size3, int64_t size4);
TH_API void THTensor_(resizeNd)(THTensor* self, int nDimension, const int64_t* size,
                                const int64_t* stride);
TH_API void THTensor_(resizeAs)(THTensor* self, THTensor* src);

// Views. These make self a view of src, or of itself if src is NULL.

TH_API void THTensor_(set)(THTensor* self, THTensor* src);
TH_API void THTensor_(narrow)(THTensor* self, THTensor* src, int dimension, int64_t firstIndex,
                              int64_t size);
TH_API void THTensor_(select)(THTensor* self, THTensor* src, int dimension, int64_t index);
TH_API void THTensor_(transpose)(THTensor* self, THTensor* src, int dimension1, int dimension2);
// Windows of `size` elements, `step` apart, along a new last dimension.
TH_API void THTensor_(unfold)(THTensor* self, THTensor* src, int dimension, int64_t size,
                              int64_t step);
TH_API void THTensor_(squeeze1d)(THTensor* self, THTensor* src, int dimension);
TH_API void THTensor_(unsqueeze1d)(THTensor* self, THTensor* src, int dimension);

TH_API THTensor* THTensor_(newNarrow)(THTensor* src, int dimension, int64_t firstIndex,
                                      int64_t size);
TH_API THTensor* THTensor_(newSelect)(THTensor* src, int dimension, int64_t index);
TH_API THTensor* THTensor_(newTranspose)(THTensor* src, int dimension1, int dimension2);

// Sizes, and views of a storage. Where sizes and strides are storages, the strides may be NULL.

TH_API int THTensor_(isSameSizeAs)(const THTensor* self, const THTensor* src);
TH_API int THTensor_(isSize)(const THTensor* self, const THLongStorage* size);
// Whether both are one view of one storage.
TH_API int THTensor_(isSetTo)(const THTensor* self, const THTensor* src);
TH_API THDescBuff THTensor_(sizeDesc)(const THTensor* self);
TH_API THLongStorage* THTensor_(newSizeOf)(THTensor* self);
TH_API THLongStorage* THTensor_(newStrideOf)(THTensor* self);
TH_API THTensor* THTensor_(newWithSize)(THLongStorage* size, THLongStorage* stride);
TH_API THTensor* THTensor_(newWithStorage)(THStorage* storage, ptrdiff_t storageOffset,
                                           THLongStorage* size, THLongStorage* stride);
// Of a contiguous tensor. One size may be -1.
TH_API THTensor* THTensor_(newView)(THTensor* src, THLongStorage* size);
TH_API THTensor* THTensor_(newUnfold)(THTensor* src, int dimension, int64_t size, int64_t step);
TH_API void THTensor_(resize)(THTensor* self, THLongStorage* size, THLongStorage* stride);
// Drops every dimension of size 1.
TH_API void THTensor_(squeeze)(THTensor* self, THTensor* src);
TH_API void THTensor_(setStorage)(THTensor* self, THStorage* storage, ptrdiff_t storageOffset,
                                  THLongStorage* size, THLongStorage* stride);
TH_API void THTensor_(setStorageNd)(THTensor* self, THStorage* storage, ptrdiff_t storageOffset,
                                    int nDimension, const int64_t* size, const int64_t* stride);
TH_API void THTensor_(setStorage1d)(THTensor* self, THStorage* storage, ptrdiff_t storageOffset,
                                    int64_t size0, int64_t stride0);
TH_API void THTensor_(setStorage2d)(THTensor* self, THStorage* storage, ptrdiff_t storageOffset,
                                    int64_t size0, int64_t stride0, int64_t size1, int64_t stride1);
TH_API void THTensor_(setStorage3d)(THTensor* self, THStorage* storage, ptrdiff_t storageOffset,
                                    int64_t size0, int64_t stride0, int64_t size1, int64_t stride1,
                                    int64_t size2, int64_t stride2);
TH_API void THTensor_(setStorage4d)(THTensor* self, THStorage* storage, ptrdiff_t storageOffset,
                                    int64_t size0, int64_t stride0, int64_t size1, int64_t stride1,
                                    int64_t size2, int64_t stride2, int64_t size3, int64_t stride3);
