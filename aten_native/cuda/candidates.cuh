// What the stages of sort and topk pass on.

#ifndef THAW_ATEN_NATIVE_CUDA_CANDIDATES_CUH_
#define THAW_ATEN_NATIVE_CUDA_CANDIDATES_CUH_

#include <cstdint>

#include "thaw/aten_native/cuda/scratch.cuh"
#include "thaw/aten_native/keys.h"
#include "thaw/aten_native/slices.h"

namespace thaw::native::cuda {

// The elements of each slice that may still be among its first, in the slice's order. Key is
// uint64_t for elements of eight bytes, and otherwise uint32_t.
template <class Key>
struct Candidates {
  // One slice's.
  struct Row {
    __device__ uint32_t Index(int64_t i) const {
      return places != nullptr ? places[i] : static_cast<uint32_t>(i);
    }
    __device__ Key Element(uint32_t index) const {
      const char* const at = first + index * stride;
      if (sizeof(Key) == 8 || bytes == 4) return *reinterpret_cast<const Key*>(at);
      return bytes == 2 ? *reinterpret_cast<const uint16_t*>(at)
                        : *reinterpret_cast<const uint8_t*>(at);
    }

    const char* first;
    int64_t stride;
    int bytes;
    const uint32_t* places;
  };

  __device__ Row RowOf(int64_t slice) const {
    return {words + slices.Start(slice, slices.length) * bytes, slices.inner * bytes, bytes,
            places != nullptr ? places + slice * count : nullptr};
  }

  Keys<Key> keys;
  const char* words;
  int bytes;  // Of an element.
  Slices slices;
  int64_t count;           // In each slice.
  const uint32_t* places;  // Null while they are all there is.
};

// Leaves fewer candidates, but all of the `wanted` that come first, as long as that pays. The
// scratch holds their places.
template <class Key>
Scratch<uint32_t> Winnow(Candidates<Key>& candidates, int64_t wanted, Device device);

}  // namespace thaw::native::cuda

#endif  // THAW_ATEN_NATIVE_CUDA_CANDIDATES_CUH_
