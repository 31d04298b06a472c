// What follows from a call's arguments, as the front works it out.

#ifndef THAW_CHECK_CASES_BIND_H_
#define THAW_CHECK_CASES_BIND_H_

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "thaw/check/oracle/sample.h"

namespace thaw::check {

// No tensor of a sample has more elements, whatever the declaration.
inline constexpr int64_t kMostElements = int64_t{1} << 24;

// Except in a sample whose shapes are an entry of `sizes`.
inline constexpr int64_t kMostDeclared = int64_t{1} << 32;

// A tensor with no shape has the dimensions that it stands for.
using internal::kEllipsis;

// Why some arguments make no sample.
struct Refusal {
  static Refusal TooLarge(int64_t most);

  std::string reason;
  const spec::Requirement* unmet = nullptr;  // If that is the reason.
};

// Fills in the axes, symbols and outputs from the values of the inputs, unless the front would
// refuse them or a result would have more than `most` elements.
std::optional<Refusal> BindOrRefuse(Sample& sample, int64_t most);
bool Bind(Sample& sample, int64_t most = kMostElements);

// The sizes of a declared shape, given the dimensions that each symbol and kEllipsis stand for.
// Its expressions are computed from `sample`, and may give negative sizes.
Dims ResolveShape(const spec::Shape& shape, const std::map<std::string, Dims>& variables,
                  const Sample& sample);

// Whether such a shape has more than `most` elements. An empty dimension counts as one element,
// since a result may lack it.
inline bool IsLarger(IntArrayRef sizes, int64_t most) {
  double elements = 1;
  for (const int64_t size : sizes) elements *= static_cast<double>(std::max<int64_t>(size, 1));
  return elements > static_cast<double>(most);
}

// The size of a bound sample that a key of `domain` stands for. Nothing if the key is not a shape
// symbol or a `numel`.
std::optional<int64_t> SizeNamed(const Sample& sample, const std::string& key);

// Nothing if the sizes of a bound sample are within the declared domain, its scalars are within
// their computed ends, and its tensors can have their domains and structures.
std::optional<Refusal> OutsideDomain(const Sample& sample);
bool SizesAreInDomain(const Sample& sample);

// Whether `argument` lists the dimensions that `op` reduces.
bool IsReducedDims(const spec::Op& op, const spec::Argument& argument);

// Whether it does, or is the op's `axis`.
bool IsDimension(const spec::Op& op, const spec::Argument& argument);

}  // namespace thaw::check

#endif  // THAW_CHECK_CASES_BIND_H_
