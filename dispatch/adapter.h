// What generated adapters build on, beyond the names that a binding can use.

#ifndef THAW_DISPATCH_ADAPTER_H_
#define THAW_DISPATCH_ADAPTER_H_

#include <tuple>
#include <type_traits>

#include "thaw/core/cuda.h"
#include "thaw/core/promoted.h"
#include "thaw/dispatch/binding.h"
#include "thaw/dispatch/decided_size.h"
#include "thaw/dispatch/element_loop.h"
#include "thaw/dispatch/fitting.h"
#include "thaw/dispatch/list_operand.h"
#include "thaw/dispatch/packing.h"
#include "thaw/dispatch/pieces.h"
#include "thaw/dispatch/plans.h"
#include "thaw/dispatch/raw.h"
#include "thaw/dispatch/single.h"

#ifdef __CUDACC__
#include "thaw/dispatch/element_launch.h"
#endif

namespace thaw::internal {

// Runs `call`, which queues work on the default stream, in its place on the caller's stream.
template <typename F>
void OnDefaultStream(const F& call) {
  CudaOrderStreams(cuda::current_stream(), nullptr);
  call();
  CudaOrderStreams(nullptr, cuda::current_stream());
}

// A zeroed value of the type that parameter kIndex of `function` points to.
template <size_t kIndex, typename Result, typename... Parameters>
auto BlankOutParameter(Result (* /*function*/)(Parameters...)) {
  return std::remove_pointer_t<std::tuple_element_t<kIndex, std::tuple<Parameters...>>>();
}

}  // namespace thaw::internal

// The C function `name` of one shared library, looked up once. The header may rename it by a macro.
#define THAW_INTERNAL_IMPORT(library, name) THAW_INTERNAL_IMPORT_AS_IS(library, name)
#define THAW_INTERNAL_IMPORT_AS_IS(library, name)                               \
  [] {                                                                          \
    static void* const found = ::thaw::internal::FindInLibrary(library, #name); \
    return reinterpret_cast<decltype(&::name)>(found);                          \
  }()

#endif  // THAW_DISPATCH_ADAPTER_H_
