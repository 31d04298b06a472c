#include "thaw/dispatch/shadow/sieve.h"

#include <cstring>

namespace thaw::internal::shadow {
namespace {

const void* Lowest(const TensorBase& tensor) {
  return tensor.internal_impl()->data + tensor.internal_impl()->low;
}

// Returns visit(test, a, b), with the test and the pointers typed.
template <typename Visit>
auto WithTypes(const Sieve& sieve, const TensorBase& a, const TensorBase& b, const Visit& visit) {
  return VisitDtype(a.dtype(), [&]<typename T>(std::type_identity<T>) {
    const auto* x = static_cast<const Stored<T>*>(Lowest(a));
    const auto* y = static_cast<const Stored<T>*>(Lowest(b));
    return std::visit([&](auto test) { return visit(test, x, y); }, sieve);
  });
}

}  // namespace

bool AllPass(const Sieve& sieve, const TensorBase& a, const TensorBase& b) {
  const int64_t count = a.numel();
  if (count == 0) return true;
#if THAW_WITH_CUDA
  if (a.is_cuda()) return AllPassOnGpu(sieve, Lowest(a), Lowest(b), a);
#endif
  const bool compares = !std::holds_alternative<WithinRange>(sieve);
  if (compares && std::memcmp(Lowest(a), Lowest(b), count * a.element_size()) == 0) return true;
  return WithTypes(sieve, a, b, [count]<typename T>(auto test, const T* x, const T* y) {
    Bits<T> failed = 0;
    for (int64_t i = 0; i < count; ++i) failed |= test(x[i], y[i]) ? 0 : 1;
    return failed == 0;
  });
}

int64_t FindFailure(const Sieve& sieve, const TensorBase& a, const TensorBase& b, int64_t start) {
  return WithTypes(sieve, a, b, [&](auto test, const auto* x, const auto* y) {
    int64_t i = start;
    while (i < a.numel() && test(x[i], y[i])) ++i;
    return i;
  });
}

}  // namespace thaw::internal::shadow
