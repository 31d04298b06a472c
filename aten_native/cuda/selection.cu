// The comparisons, where and masked_fill.

#include "thaw/aten_native/cuda/mixed.cuh"
#include "thaw/aten_native/cuda/pack.cuh"
#include "thaw/aten_native/prototypes/comparisons.h"
#include "thaw/aten_native/prototypes/selection.h"
#include "thaw/aten_native/selection.h"

namespace thaw::native::cuda {
namespace {

struct Loop {
  // A GPU widens a half with one instruction.
  struct Widened {
    __device__ float operator()(auto half) const { return Widen(half); }
  };

  template <class... Types, class... Arguments>
  static void MapEach(const Arguments&... arguments) {
    cuda::MapEach<Types...>(arguments...);
  }
};

using Ops = SelectionOps<Loop>;

}  // namespace

void eq(Promoted out, Promoted self, TensorOrScalar other) { Ops::Compare(kEq, out, self, other); }

void ne(Promoted out, Promoted self, TensorOrScalar other) { Ops::Compare(kNe, out, self, other); }

void lt(Promoted out, Promoted self, TensorOrScalar other) { Ops::Compare(kLt, out, self, other); }

void le(Promoted out, Promoted self, TensorOrScalar other) { Ops::Compare(kLe, out, self, other); }

void gt(Promoted out, Promoted self, TensorOrScalar other) { Ops::Compare(kGt, out, self, other); }

void ge(Promoted out, Promoted self, TensorOrScalar other) { Ops::Compare(kGe, out, self, other); }

void where(Promoted out, Promoted condition, Promoted self, Promoted other) {
  Ops::Choose(out, condition, self, other);
}

void masked_fill(Promoted out, Promoted self, Promoted mask, TensorOrScalar value) {
  Ops::Choose(out, mask, value, self);
}

}  // namespace thaw::native::cuda
