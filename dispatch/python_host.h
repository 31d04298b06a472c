// What check/host/bridge.py calls, through ctypes. None of it is public.

#ifndef THAW_DISPATCH_PYTHON_HOST_H_
#define THAW_DISPATCH_PYTHON_HOST_H_

#include <dlpack/dlpack.h>

#include <cstdint>

namespace thaw::internal {
struct PythonAnswer;
}  // namespace thaw::internal

extern "C" {

// `request` is JSON, in which a tensor is the address of a DLManagedTensor that is now the host's.
using ThawPythonHost = void (*)(const char* request, thaw::internal::PythonAnswer* answer);

// The first host stays.
void thawpy_attach(ThawPythonHost host);

// Each of these adds a result. `dtype` is null unless DLPack could not say it. `source` is the
// PyObject of a torch.Tensor, which the tensor keeps alive, or null.
void thawpy_give(thaw::internal::PythonAnswer* answer, DLManagedTensor* tensor, const char* dtype,
                 void* source);
void thawpy_give_number(thaw::internal::PythonAnswer* answer, const char* text);

// Sets the answer's text. `kind` is 0 for no failure, 1 for an exception, 2 for a lack of memory,
// 3 for a result that is no array and 4 for one in the memory of an earlier one.
void thawpy_say(thaw::internal::PythonAnswer* answer, int kind, const char* text);

// Whether a check is under way on this thread, and not a timing or a program's own call.
int thawpy_is_checking();

// Memory from thaw's allocator, and so under a check's guards. Null if there is no check under way
// on this thread.
DLManagedTensor* thawpy_allocate(int64_t bytes, int on_gpu);

// Returns the address of its first element.
void* thawpy_data(const DLManagedTensor* tensor);
void thawpy_release(DLManagedTensor* tensor);
}

#endif  // THAW_DISPATCH_PYTHON_HOST_H_
