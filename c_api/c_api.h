// thaw's C ABI: calls by name on DLPack tensors, for every library of ops in the program. It is
// valid C99 and C++.
//
//   thaw_value args[] = {thaw_tensor(&x), thaw_keyword("out", thaw_tensor(&y))};
//   if (thaw_call("log2", args, 2, NULL, 0) != THAW_OK) puts(thaw_last_error());
//
// No function throws, prints or exits, and any thread may call any of them.

#ifndef THAW_C_API_H_
#define THAW_C_API_H_

// NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C.

#include <dlpack/dlpack.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Rises when something is added. Nothing is ever changed or removed, so a program can run wherever
// thaw_abi_version() >= THAW_ABI_VERSION.
#define THAW_ABI_VERSION 2
int32_t thaw_abi_version(void);

// The release, as in "0.1.0".
const char* thaw_version(void);

// Errors. Later versions may tell more kinds apart: any status but THAW_OK is a failure.

typedef int32_t thaw_status;
enum {
  THAW_OK = 0,
  THAW_ERROR = 1,          // A shape, dtype, value or setting was refused, or a kernel failed.
  THAW_UNKNOWN_OP = 2,     // The name is that of no op, or of several.
  THAW_BAD_ARGUMENTS = 3,  // They fit no overload, or a pointer is NULL.
  THAW_OUT_OF_MEMORY = 4
};

// The message of this thread's last failure, or "". It is valid until the next one.
const char* thaw_last_error(void);

// Random numbers. An op that is given no generator uses the default one.

typedef struct thaw_generator thaw_generator;

thaw_status thaw_generator_new(uint64_t seed, thaw_generator** generator);
// Accepts NULL.
void thaw_generator_free(thaw_generator* generator);
// Restarts `generator`, or the default one if it is NULL.
thaw_status thaw_manual_seed(thaw_generator* generator, uint64_t seed);

// Arguments. They only borrow what they point to, for the length of a call.

enum {
  THAW_KIND_NONE = 0,
  THAW_KIND_TENSOR = 1,
  THAW_KIND_MANAGED_TENSOR = 2,  // Its read-only flag is obeyed; its deleter is not called.
  THAW_KIND_BOOL = 3,
  THAW_KIND_INT = 4,
  THAW_KIND_FLOAT = 5,
  THAW_KIND_INTS = 6,
  THAW_KIND_GENERATOR = 7,
  THAW_KIND_TENSORS = 16,
  THAW_KIND_FLOATS = 17,
  THAW_KIND_STRING = 18,
  THAW_KIND_DTYPE = 19,
  THAW_KIND_DEVICE = 20
};

typedef struct thaw_value {
  const char* keyword;  // NULL for a positional argument.
  int32_t kind;
  union {
    const DLTensor* tensor;
    const DLManagedTensorVersioned* managed_tensor;
    int64_t integer;  // Also for a bool.
    double real;
    struct {
      const int64_t* data;
      size_t size;
    } ints;
    const thaw_generator* generator;
    struct {
      const struct thaw_value* data;
      size_t size;
    } tensors;
    struct {
      const double* data;
      size_t size;
    } floats;
    const char* text;  // Also for a dtype.
    DLDevice device;
  } as;
} thaw_value;

static inline thaw_value thaw_none(void) {
  const thaw_value value = {NULL, THAW_KIND_NONE, {NULL}};
  return value;
}

static inline thaw_value thaw_tensor(const DLTensor* tensor) {
  const thaw_value value = {NULL, THAW_KIND_TENSOR, {tensor}};
  return value;
}

static inline thaw_value thaw_managed_tensor(const DLManagedTensorVersioned* tensor) {
  thaw_value value = {NULL, THAW_KIND_MANAGED_TENSOR, {NULL}};
  value.as.managed_tensor = tensor;
  return value;
}

static inline thaw_value thaw_bool(int truth) {
  thaw_value value = {NULL, THAW_KIND_BOOL, {NULL}};
  value.as.integer = truth;
  return value;
}

static inline thaw_value thaw_int(int64_t integer) {
  thaw_value value = {NULL, THAW_KIND_INT, {NULL}};
  value.as.integer = integer;
  return value;
}

static inline thaw_value thaw_float(double real) {
  thaw_value value = {NULL, THAW_KIND_FLOAT, {NULL}};
  value.as.real = real;
  return value;
}

// Also for a bool[], as zeros and ones.
static inline thaw_value thaw_ints(const int64_t* data, size_t size) {
  thaw_value value = {NULL, THAW_KIND_INTS, {NULL}};
  value.as.ints.data = data;
  value.as.ints.size = size;
  return value;
}

static inline thaw_value thaw_floats(const double* data, size_t size) {
  thaw_value value = {NULL, THAW_KIND_FLOATS, {NULL}};
  value.as.floats.data = data;
  value.as.floats.size = size;
  return value;
}

// A Tensor[], each of whose entries is from thaw_tensor or thaw_managed_tensor.
static inline thaw_value thaw_tensors(const thaw_value* data, size_t size) {
  thaw_value value = {NULL, THAW_KIND_TENSORS, {NULL}};
  value.as.tensors.data = data;
  value.as.tensors.size = size;
  return value;
}

static inline thaw_value thaw_string(const char* text) {
  thaw_value value = {NULL, THAW_KIND_STRING, {NULL}};
  value.as.text = text;
  return value;
}

// A ScalarType, by its name: "float32".
static inline thaw_value thaw_dtype(const char* name) {
  thaw_value value = {NULL, THAW_KIND_DTYPE, {NULL}};
  value.as.text = name;
  return value;
}

static inline thaw_value thaw_device(DLDevice device) {
  thaw_value value = {NULL, THAW_KIND_DEVICE, {NULL}};
  value.as.device = device;
  return value;
}

static inline thaw_value thaw_with_generator(const thaw_generator* generator) {
  thaw_value value = {NULL, THAW_KIND_GENERATOR, {NULL}};
  value.as.generator = generator;
  return value;
}

static inline thaw_value thaw_keyword(const char* keyword, thaw_value value) {
  value.keyword = keyword;
  return value;
}

// Calls.

// Calls `[namespace/]op[.overload]`. "log2_" works in place, and the keyword "out", given once for
// each result, names the tensors to write.
//
// Each of the `num_results` slots gets a result, whose deleter the caller must call, or NULL if the
// op has fewer or fails. Further results are dropped. One that is an argument, such as `out`, is a
// view of the caller's memory. A number is a 0-dim tensor on the CPU: int64, float64 or bool.
thaw_status thaw_call(const char* name, const thaw_value* args, size_t num_args,
                      DLManagedTensorVersioned** results, size_t num_results);

// The same, with the name looked up only once.
typedef struct thaw_function thaw_function;

thaw_status thaw_function_new(const char* name, thaw_function** function);
thaw_status thaw_function_call(const thaw_function* function, const thaw_value* args,
                               size_t num_args, DLManagedTensorVersioned** results,
                               size_t num_results);
// Accepts NULL.
void thaw_function_free(thaw_function* function);

// Settings of the process, in place of the environment's.

// As THAW_ROUTES, over which these rules win. "" clears them.
thaw_status thaw_set_routes(const char* rules);
// As THAW_ROUTES_FILE. Call it again to reload; "" leaves no file.
thaw_status thaw_load_routes(const char* path);
// As THAW_ISA: "avx512", "avx2" or "baseline".
thaw_status thaw_set_isa(const char* ceiling);
// As THAW_NUM_THREADS.
thaw_status thaw_set_num_threads(int32_t count);

// Settings of the calling thread.

// These rules win over all others until they are popped, or the thread ends.
thaw_status thaw_push_routes(const char* rules);
thaw_status thaw_pop_routes(void);
// Calls through this ABI queue their CUDA work on this cudaStream_t; NULL is the default stream.
void thaw_set_stream(void* stream);
// Waits for that stream. For the default stream, it waits on each GPU that the thread's calls ran
// on.
thaw_status thaw_synchronize(void);

// Watching a rollout.

// Says in a line which kernel this thread's calls take, and why, as in
// `thaw_explain("log2", "cpu", "float32", 1000, &text)`. The text is valid until the thread's next
// call of thaw_explain.
thaw_status thaw_explain(const char* op, const char* backend, const char* dtype, int64_t numel,
                         const char** text);

// Has a shadow route report its mismatches, or stop if `callback` is NULL. It is called on the op's
// thread, with the path of the saved case or "". A replaced one may still be running elsewhere.
typedef void (*thaw_mismatch_callback)(const char* message, const char* case_path, void* data);
thaw_status thaw_on_mismatch(thaw_mismatch_callback callback, void* data);

#ifdef __cplusplus
}  // extern "C"
#endif

// NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size)

#endif  // THAW_C_API_H_
