// Calling an op by name, with arguments whose types are known only at run time:
//
//   thaw::call("var", {x, 0}, {{"keepdim", true}})[0]
//
// A name is `[namespace/]op[.overload]`; the namespace is needed only where two libraries in the
// program have the op. `op` may be spelled as any function of the typed API: "log2", "log2_", or
// "log2_out", whose first arguments are the tensors to write. The keyword `out`, given once for
// each result, does the same as that last one.

#ifndef THAW_DISPATCH_CALL_H_
#define THAW_DISPATCH_CALL_H_

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "thaw/core/side.h"
#include "thaw/dispatch/value.h"

namespace thaw {

// An argument that is passed by its name in the schema.
struct Keyword {
  std::string_view name;
  Value value;
};

namespace internal {

struct Library;
struct OpTable;

// The name is that of no op, or of several.
class UnknownOpError : public Error {
 public:
  using Error::Error;
};

// The number, names or types of the arguments fit no overload.
class SignatureError : public Error {
 public:
  using Error::Error;
};

// One form of one schema.
struct Overload {
  const OpTable* op;
  Form form;
  std::vector<Value> defaults;  // For each parameter; None where it has no default.
};

}  // namespace internal

// The overloads of one name, looked up once. Any number of threads may call it at a time.
class Function {
 public:
  // Searches every library in the program. The one found must stay loaded.
  explicit Function(std::string_view name);
  // Not part of the public interface: searches one library.
  Function(const internal::Library& library, std::string_view name);

  // Calls the overload that fits best. Returns its results; for an op that makes none, the
  // tensors that it writes. A number comes as a 0-dim tensor on the CPU: int64, float64 or bool.
  std::vector<TensorBase> operator()(internal::ListRef<Value> arguments,
                                     internal::ListRef<Keyword> keywords = {}) const;

  // The schema of each overload.
  std::vector<std::string_view> schemas() const;

  // Not part of the public interface.
  std::span<const internal::Overload> internal_overloads() const { return overloads_; }

 private:
  Function(std::span<const internal::Library* const> libraries, std::string_view name);

  std::string name_;
  std::vector<internal::Overload> overloads_;
};

inline std::vector<TensorBase> call(std::string_view name, internal::ListRef<Value> arguments,
                                    internal::ListRef<Keyword> keywords = {}) {
  return Function(name)(arguments, keywords);
}

// "namespace/op" for every op in the program, sorted. Overloads share one entry.
std::vector<std::string> op_names();

}  // namespace thaw

#endif  // THAW_DISPATCH_CALL_H_
