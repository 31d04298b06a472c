namespace: mixed
includes: [converts.h]
ops:
  - func: product(Tensor self, Tensor other) -> Tensor
    kind: elementwise
    promotion: common
    dtypes: [float32]
    reference: self * other
    contract: exact
    dispatch:
      CPU:
        legacy: {call: 'product("legacy", out, self, other)'}
        native: {call: 'product("native", out, self, other)', converts: true}
