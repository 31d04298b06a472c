// The kernel around a CUDA binding that names `.value`, and so is a __device__ function. Only nvcc
// compiles this file.

#ifndef THAW_DISPATCH_ELEMENT_LAUNCH_H_
#define THAW_DISPATCH_ELEMENT_LAUNCH_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "thaw/core/cuda.h"
#include "thaw/core/scalar.h"
#include "thaw/dispatch/element_loop.h"

namespace thaw::internal {

// `failed` is null if the binding has no `ok`.
template <typename Body, typename... Elements>
__global__ void ElementKernel(Body body, int64_t length, bool* failed, Lane<Elements>... lanes) {
  const int64_t threads = int64_t{gridDim.x} * blockDim.x;
  for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < length; i += threads) {
    if (!body(lanes[i]...)) *failed = true;
  }
}

template <typename Body, typename... Elements>
void LaunchLanes(const Body& body, int64_t length, bool* failed, Lane<Elements>... lanes) {
  constexpr int64_t kThreads = 256;  // Few enough for a function that needs every register.
  constexpr int64_t kMostBlocks = int64_t{1} << 30;  // Within the limit of a grid.
  const auto blocks = static_cast<unsigned>(std::min((length - 1) / kThreads + 1, kMostBlocks));
  ElementKernel<<<blocks, kThreads, 0, cuda::current_stream()>>>(body, length, failed, lanes...);
  CheckCudaLaunch();
}

// As ForEachElement, on the current stream and in no order. If `tested`, it waits for the stream,
// and returns whether `body` was true of every element.
template <typename... Elements, typename Body>
bool LaunchForEachElement(std::array<TensorBase, sizeof...(Elements)> tensors, bool tested,
                          const Body& body) {
  BroadcastTogether(tensors);
  if (tensors[0].numel() == 0) return true;
  TensorBase failed;
  if (bool initial = false; tested) {
    failed = TensorBase::from_blob(&initial, {}, Dtype::kBool).to(tensors[0].device());
  }
  [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
    // One launch takes one run. An input that is the same element throughout is a run too.
    constexpr Access kAccess[] = {std::is_same_v<Elements, ReadElement<typename Elements::Type>>
                                      ? Access::kRead
                                      : Access::kReadWrite...};
    const Staged staged[] = {Staged(
        tensors[kIndex], {.access = kAccess[kIndex],
                          .strides = Runs({&tensors[kIndex]}).length() == tensors[kIndex].numel()
                                         ? Strides::kTensor
                                         : Strides::kOneRun})...};
    const Runs runs({&staged[kIndex].get()...});
    LaunchLanes(body, runs.length(), tested ? failed.data_ptr<bool>() : nullptr,
                LaneOf<Elements>(staged[kIndex].get(), runs, kIndex)...);
    for (size_t i = 0; i < sizeof...(Elements); ++i) {
      if (kAccess[i] != Access::kRead) staged[i].WriteBack();
    }
  }(std::index_sequence_for<Elements...>());
  return !tested || !failed.item<bool>();
}

// A Scalar as device code takes it, in a row of T.
template <typename T>
auto DeviceScalar(const Scalar& scalar) {
  if constexpr (std::is_integral_v<T> || kIsComplex<T>) {
    return scalar.to<T>();
  } else {
    return static_cast<double>(scalar);
  }
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_ELEMENT_LAUNCH_H_
