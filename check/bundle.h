// What generated code gives the checking engine.

#ifndef THAW_CHECK_BUNDLE_H_
#define THAW_CHECK_BUNDLE_H_

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "thaw/dispatch/table.h"
#include "thaw/dispatch/value.h"
#include "thaw/spec/source.h"

namespace thaw::check {

// The user's code at work on one case. Tensors are contiguous, on the CPU, and never shared.
struct HookCall {
  std::span<Value> arguments;           // In the order of the schema.
  std::span<const TensorBase> results;  // For a reference; they come allocated.
  std::span<const int64_t> symbols;     // In the order of Op::symbols.
  Dtype dtype;                          // The row's.
  const Generator& generator;           // Behind `rng`.
  int condition = -1;                   // Which entry of `ensures` is asked for,
  bool* holds = nullptr;                // and what it makes false if that is broken.
};

// The parts of an op's declaration that are C++. Each is null if it was not declared.
struct Hooks {
  std::string_view op;  // The full name.
  // A `reference` that is a call. Each tensor is float64 or complex128. It writes the op's outputs.
  void (*reference)(const HookCall&) = nullptr;
  // `cases`. It rewrites the values, though not the shapes, of arguments that the engine has drawn.
  void (*cases)(const HookCall&) = nullptr;
  // The calls under `ensures`. The op's outputs follow its arguments, and the sizes that a kernel
  // decides follow the symbols.
  void (*ensures)(const HookCall&) = nullptr;
};

// A generated library, and the declarations that it was generated from.
struct Bundle {
  const internal::Library* library;
  std::vector<spec::SourceFile> files;
  std::vector<Hooks> hooks = {};
};

}  // namespace thaw::check

// A plugin is generated code, with its kernels, that exports this function. It takes thaw's runtime
// from the program that loads it, so that a process has one set of routes and one allocator.
extern "C" [[gnu::visibility("default")]] void thaw_plugin_bundle(thaw::check::Bundle* bundle);

#endif  // THAW_CHECK_BUNDLE_H_
