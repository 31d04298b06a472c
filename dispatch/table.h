// The dispatch tables. The generator writes them as constant data; nothing registers itself.

#ifndef THAW_DISPATCH_TABLE_H_
#define THAW_DISPATCH_TABLE_H_

#include <array>
#include <atomic>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "thaw/core/device.h"
#include "thaw/core/dtype.h"
#include "thaw/core/side.h"

namespace thaw {

class TensorBase;

namespace internal {

struct Arguments;  // See boxed.h.
struct Exports;    // See export.h.
struct Library;
struct Promises;  // See promises.h.

// An adapter, with its type erased; all adapters of one op have the same type. It points to a
// function pointer, since a cast between function pointers is not a constant expression.
using Kernel = const void*;

template <auto kFunction>
inline constexpr auto kFunctionPointer = kFunction;
template <auto kFunction>
inline constexpr Kernel kKernel = &kFunctionPointer<kFunction>;

struct TableSide {
  constexpr bool is_candidate() const { return name != to_string(role); }

  std::string_view name;
  Side role;
  Kernel kernel;
  bool converts = false;  // It takes the tensors of a call that promotes as they are.
};

// The kernels of an op for one backend and dtype.
struct TableRow {
  constexpr TableRow(Backend backend, Dtype dtype, Side route, std::span<const TableSide> sides)
      : backend(backend), dtype(dtype), route(route), sides(sides) {
    for (const TableSide& side : sides) {
      if (!side.is_candidate()) by_role_[static_cast<int>(side.role)] = side.kernel;
    }
  }

  // Null if there is none.
  Kernel kernel(Side role) const { return by_role_[static_cast<int>(role)]; }
  Kernel kernel(std::string_view name) const;

  Backend backend;
  Dtype dtype;
  Side route;  // The declared default.
  std::span<const TableSide> sides;

 private:
  Kernel by_role_[std::size(kBothSides)] = {};  // So that a call need not search.
};

// Advice for a caller who passes a dtype that the op does not take.
struct Hint {
  Dtype dtype;
  const char* text;
};

// An argument of the schema.
struct Parameter {
  // Whether it has a say in the dtype that an op promotes to.
  constexpr bool is_operand() const {
    return (type == Type::kTensor && !has_own_dtype) || (type == Type::kScalar && !keyword_only);
  }

  // The place of `text` among the choices; their number if it is none of them.
  constexpr int64_t PlaceOf(std::string_view text) const {
    size_t place = 0;
    while (place < choices.size() && choices[place] != text) ++place;
    return static_cast<int64_t>(place);
  }

  const char* name;
  Type type;
  bool optional;
  bool keyword_only;
  bool mutated;
  const char* default_value;  // As ParseDefault takes it. Null if there is none.
  bool is_list = false;       // Tensor[].
  std::span<const std::string_view> choices = {};  // See spec::Argument.
  bool has_own_dtype = false;                      // From `types`.
};

// What changes about a row at run time. It starts as zeros, and has a cache line to itself.
struct alignas(64) RowState {
  std::atomic<Kernel> plain;   // The kernel, if a call need do nothing but call it.
  std::atomic<uint64_t> plan;  // A Plan; see route.h.
  std::atomic<uint64_t> calls[std::size(kBothSides)];
  std::atomic<uint64_t> compared;
  std::atomic<uint64_t> skipped;
  std::atomic<uint64_t> mismatches;
  std::atomic<uint64_t> outside_domain;
};
using RouteCache = RowState[kNumBackends][kNumDtypes];

// Calls one form of an op through its typed API. `results` has a tensor for each result: the form
// kOut writes into them, and the other forms assign to them.
using BoxedForm = void (*)(const Arguments& arguments, std::span<TensorBase> results);

struct OpTable {
  // Null if there is no such row.
  const TableRow* FindRow(Backend backend, Dtype dtype) const;

  bool has(Form form) const { return forms[static_cast<int>(form)] != nullptr; }

  RowState& state(Backend backend, Dtype dtype) const {
    return (*cache)[static_cast<int>(backend)][static_cast<int>(dtype)];
  }

  const Library* library;
  std::string_view name;       // "var"
  std::string_view full_name;  // "var.dim"
  std::string_view schema;
  std::span<const Parameter> parameters;
  std::span<const char* const> results;  // The names of the new tensors that it returns.
  std::span<const TableRow> rows;        // Empty for an overload that forwards to another.
  std::span<const Hint> hints;
  Promotion promotion = Promotion::kNone;
  RouteCache* cache;
  BoxedForm forms[std::size(kAllForms)];  // By Form; null where the op has no such form.
  const Promises* promises = nullptr;     // Null unless some row has both sides.
  std::string_view fingerprint = {};      // Of the declaration; see spec/fingerprint.h.
  const Exports* exports = nullptr;       // Null if it has no C functions.
};

// Tells this copy of the dispatcher from another in the same process, by its address.
extern const char kThisRuntime;

struct Library {
  // Null if there is no such op.
  const OpTable* FindOp(std::string_view full_name) const;

  const char* runtime = &kThisRuntime;  // First in every version.
  std::string_view name;                // The namespace.
  std::span<const OpTable* const> ops;
};

// Every library in the program and in the shared objects that it has loaded.
std::vector<const Library*> LoadedLibraries();

// Adds one that was made at run time, and will never be destroyed.
void PublishLibrary(const Library& library);

}  // namespace internal
}  // namespace thaw

// Lets LoadedLibraries find `symbol`, an extern "C" Library of hidden visibility. It writes an ELF
// note, which the loader maps with the rest of the constant data. The note gives the distances to
// the symbol and to the ELF header: their difference holds even after patchelf has moved the note.
#define THAW_INTERNAL_PUBLISH_LIBRARY(symbol)   \
  asm(".pushsection .note.thaw, \"a\", %note\n" \
      ".balign 4\n"                             \
      ".long 5, 8, 1\n"                         \
      ".asciz \"thaw\"\n"                       \
      ".balign 4\n"                             \
      ".hidden __ehdr_start\n"                  \
      ".long " #symbol                          \
      " - .\n"                                  \
      ".long __ehdr_start - .\n"                \
      ".popsection")

#endif  // THAW_DISPATCH_TABLE_H_
