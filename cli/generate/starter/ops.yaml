# `thaw check ops.yaml` compiles the sources, and holds both kernels of each op to its reference.
namespace: demo
c_includes: [kernels.h]
sources: [old.c, new.c]
link: [-lm]

ops:
  - func: softsign(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    dtypes: [float32]
    # With no `domain`, every value is tried: NaN, infinities and subnormals too.
    reference: self / (1 + abs(self))
    contract: auto  # As close as a careful kernel comes. thaw derives that from the reference.
    dispatch:
      CPU:
        legacy: old_softsign(self.data, out.data, self.numel)
        native: new_softsign(out.data, self.data, self.numel)
        route: legacy  # Until THAW_ROUTES=softsign=native says otherwise.

  - func: sum(Tensor self) -> Tensor
    kind: reduction
    dtypes: [float32]
    reference: sum(self)
    contract: auto
    dispatch:
      CPU:
        legacy: out = old_sum(self.data, self.numel)
        native: out = new_sum(self.data, self.numel)
