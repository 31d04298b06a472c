// The order in which a kernel expects a tensor's dimensions to lie in memory.

#ifndef THAW_DISPATCH_ORDER_H_
#define THAW_DISPATCH_ORDER_H_

#include <cstdint>
#include <string_view>

namespace thaw::internal {

enum class Order : uint8_t {
  kRow,      // The last dimension is innermost.
  kColumn,   // As kRow, but with the last two swapped: a batch of column-major matrices.
  kFortran,  // The first dimension is innermost, and the last outermost.
};
inline constexpr Order kAllOrders[] = {Order::kRow, Order::kColumn, Order::kFortran};

constexpr std::string_view to_string(Order order) {
  return order == Order::kRow ? "row" : order == Order::kColumn ? "column" : "fortran";
}

// The dimension that lies at `place`, counted from the outermost. It is its own inverse, and so
// also gives the place of a dimension.
constexpr int64_t DimensionAt(Order order, int64_t place, int64_t rank) {
  if (order == Order::kFortran) return rank - 1 - place;
  return order == Order::kColumn && rank > 1 && place >= rank - 2 ? 2 * rank - 3 - place : place;
}

}  // namespace thaw::internal

#endif  // THAW_DISPATCH_ORDER_H_
