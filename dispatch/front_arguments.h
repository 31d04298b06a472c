// What a front does for the arguments that only some ops have: absent tensors, lists and strings.

#ifndef THAW_DISPATCH_FRONT_ARGUMENTS_H_
#define THAW_DISPATCH_FRONT_ARGUMENTS_H_

#include <forward_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "thaw/dispatch/front.h"
#include "thaw/dispatch/list_shapes.h"
#include "thaw/dispatch/lists.h"
#include "thaw/dispatch/real.h"

namespace thaw::internal {

// The tensors of a call, where their number is not fixed.
class FrontInputs {
 public:
  void Add(const FrontInput& input) { inputs_.push_back(input); }
  void AddIfPresent(const FrontInput& input) {
    if (input.tensor.defined()) Add(input);
  }
  // Each member, as "xs[0]" and so on.
  void AddList(std::string_view name, const TensorList& list, std::optional<Dtype> dtype,
               bool mutated);

  operator std::span<const FrontInput>() const { return inputs_; }

 private:
  std::vector<FrontInput> inputs_;
  std::forward_list<std::string> names_;
};

inline bool IsPresent(const TensorBase& tensor) { return tensor.defined(); }
inline bool IsPresent(const auto& scalar)
  requires requires { scalar.has_value(); }
{
  return scalar.has_value();
}

// The sizes of each member, as the shape solver takes them.
std::vector<IntArrayRef> SizesOfEach(const TensorList& list);

// Gives back a list that is declared with a length, as in `int[2]`, or throws if it has another. A
// single int stands for that many, which this object then holds.
struct FixedLength {
  template <typename T>
  ListRef<T> operator()(ListRef<T> list) const {
    Check(std::ssize(list));
    return list;
  }
  template <typename T>
  OptionalListRef<T> operator()(const OptionalListRef<T>& list) const {
    if (list) Check(std::ssize(*list));
    return list;
  }
  IntArrayRef operator()(IntArrayRef list);
  OptionalIntArrayRef operator()(const OptionalIntArrayRef& list);

  void Check(int64_t given) const;

  std::string_view op;
  std::string_view name;
  int64_t length;
  bool may_be_empty = false;  // As its default is.
  Dims repeated = {};
};

// Throws for a string that a kernel would take for a shorter one, or with `only_choices` for any
// but the parameter's choices.
void CheckString(const OpTable& op, const Parameter& parameter,
                 std::optional<std::string_view> text, bool only_choices);

// A `str` or a `ScalarType` as an expression has it: its place among the choices.
inline Real Chosen(const Parameter& parameter, std::string_view text) {
  return Real(parameter.PlaceOf(text));
}
inline Real Chosen(const Parameter& parameter, Dtype dtype) {
  return Chosen(parameter, to_string(dtype));
}

// The same as a message has it.
inline std::string Spelt(std::optional<std::string_view> text) {
  return text ? Concat({"\"", *text, "\""}) : "None";
}
inline std::string Spelt(std::optional<Dtype> dtype) { return dtype ? Concat({*dtype}) : "None"; }

// A number that an op returns. For a CUDA row it waits for the current stream.
template <typename T>
T NumberIn(const TensorBase& result) {
  return result.to(Backend::kCpu).to(dtype_of<T>).template item<T>();
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_FRONT_ARGUMENTS_H_
