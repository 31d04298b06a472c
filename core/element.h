#ifndef THAW_CORE_ELEMENT_H_
#define THAW_CORE_ELEMENT_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "thaw/core/dtype_info.h"
#include "thaw/core/point.h"

namespace thaw::internal {

// One element of a tensor, as it is stored. It keeps what a Number would lose: its dtype, and the
// bits of a NaN.
class Element {
 public:
  // Element `index` of an array.
  static Element At(const void* data, Dtype dtype, int64_t index) {
    Element element(dtype);
    const int64_t size = element.info().size;
    std::memcpy(element.bytes_.data(), static_cast<const std::byte*>(data) + index * size, size);
    return element;
  }

  // `value` must be one of the dtype's.
  static Element Of(Dtype dtype, Point value) {
    Element element(dtype);
    StorePoint(element.bytes_.data(), dtype, 0, value);
    return element;
  }

  Dtype dtype() const { return dtype_; }
  const DtypeInfo& info() const { return DtypeInfo::Of(dtype_); }
  Number value() const { return info().load(bytes_.data()); }  // Throws if it is complex.
  Point point() const { return LoadPoint(bytes_.data(), dtype_, 0); }
  const void* data() const { return bytes_.data(); }

  // Bit for bit.
  friend bool operator==(const Element&, const Element&) = default;

 private:
  explicit Element(Dtype dtype) : dtype_(dtype) {}

  alignas(AnyElement) std::array<std::byte, sizeof(AnyElement)> bytes_ = {};
  Dtype dtype_;
};

}  // namespace thaw::internal

#endif  // THAW_CORE_ELEMENT_H_
