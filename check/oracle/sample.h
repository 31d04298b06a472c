#ifndef THAW_CHECK_ORACLE_SAMPLE_H_
#define THAW_CHECK_ORACLE_SAMPLE_H_

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "thaw/check/oracle/stretch.h"
#include "thaw/core/parts.h"
#include "thaw/dispatch/cases/call.h"
#include "thaw/spec/model.h"

namespace thaw::check {

using cases::Call;
using cases::Input;
using cases::Output;
using internal::Axis;
using internal::Product;

// Valid arguments for an op, as mathematical objects. A Trial says how they are passed.
struct Sample : Call {
  Sample() = default;
  Sample(const spec::Op& of, Call call) : Call(std::move(call)), op(&of) {}

  // A size as the kernel sees it.
  int64_t Seen(int64_t size) const {
    return stretched && size == Stretch::kKept ? Stretch::kSeen : size;
  }

  // The value of the argument that `axis` names, as it was given. With none, the last dimension.
  int64_t axis() const { return op->axis ? std::get<int64_t>(inputs[*op->axis].value) : -1; }

  // The dimension of size 1 that `keepdim` adds to that result, whose declared shape has this rank.
  std::optional<int64_t> KeptAxis(std::string_view result, int64_t rank) const {
    const auto found = std::ranges::find(op->results, result, &spec::Result::name);
    if (found == op->results.end() || !found->may_keep_axis ||
        !std::get<bool>(inputs[op->FindArgument("keepdim") - op->arguments.data()].value)) {
      return std::nullopt;
    }
    return axis() < 0 ? axis() + rank + 1 : axis();
  }

  // The symbols' sizes, in the order of Op::symbols.
  std::vector<int64_t> SymbolSizes() const {
    std::vector<int64_t> sizes;
    for (const std::string& name : op->symbols) sizes.push_back(symbols.at(name));
    return sizes;
  }

  const spec::Op* op = nullptr;
  std::map<std::string, int64_t> symbols;
  int64_t index = 0;      // In the row's plan.
  int64_t draws = 0;      // How many a random op should give, in as many calls as that takes.
  bool brief = false;     // It is there for its values alone, so plain calls are enough.
  bool declared = false;  // Its shapes are an entry of `sizes`.
};

// These take a contiguous tensor on the CPU, and only values of its dtype. Of a complex one, the
// first two take only its PartsOf, and FillWith and AllNumbers speak of both parts.
inline internal::Number NumberAt(const TensorBase& tensor, int64_t i) {
  return internal::Load(tensor.data_ptr(), tensor.dtype(), i);
}

inline void SetNumber(const TensorBase& tensor, int64_t i, internal::Number value) {
  internal::Store(tensor.data_ptr(), tensor.dtype(), i, value);
}

inline internal::Point PointAt(const TensorBase& tensor, int64_t i) {
  return internal::LoadPoint(tensor.data_ptr(), tensor.dtype(), i);
}

inline void FillWith(const TensorBase& tensor, internal::Number value) {
  const TensorBase one = TensorBase::empty({}, tensor.dtype());
  internal::StorePoint(one.data_ptr(), one.dtype(), 0, {value, value});
  tensor.copy_(one);
}

template <typename F>
bool AllNumbers(const TensorBase& tensor, const F& holds) {
  const TensorBase parts = internal::PartsOf(tensor);
  for (int64_t i = 0; i < parts.numel(); ++i) {
    if (!holds(NumberAt(parts, i))) return false;
  }
  return true;
}

}  // namespace thaw::check

#endif  // THAW_CHECK_ORACLE_SAMPLE_H_
