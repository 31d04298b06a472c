// clamp.

#include <optional>

#include "thaw/aten_native/cuda/elementwise.cuh"
#include "thaw/aten_native/prototypes/selection.h"
#include "thaw/aten_native/rounding-inl.h"

namespace thaw::native::cuda {
namespace {

struct Loop {
  template <class T, class... Arguments>
  static void Map(const Arguments&... arguments) {
    cuda::Map<T>(arguments...);
  }
};

using Ops = math::RoundingOps<Loop>;

}  // namespace

void clamp(Promoted out, Promoted self, const std::optional<Scalar>& min,
           const std::optional<Scalar>& max) {
  Ops::Limit(out, self, min, max);
}

void clamp(Promoted out, Promoted self, Promoted min, Promoted max) {
  Ops::Limit(out, self, min, max);
}

}  // namespace thaw::native::cuda
