# Ops with C functions.
namespace: exported
includes: [thaw/dispatch/tests/exported_kernels.h]

ops:
  - func: digest(Tensor x, int seed) -> Tensor
    dtypes: [uint8]
    types: {out: uint32}
    shapes: {x: [N]}
    domain: {seed: [0, 4294967295]}
    reference: wrap(seed + sum(n < N, x[n]))
    export: uint32_t digest(uint32_t seed, const uint8_t* x, size_t N)
    dispatch:
      CPU:
        legacy: out = OldDigest(seed, x.data, N)
        native: out = NewDigest(seed, x.data, N)

  - func: scaled(Tensor x, float factor) -> Tensor
    kind: elementwise
    dtypes: [float32, float64]
    requires:
      - {that: factor != 0, message: the factor must not be 0}
    reference: factor * x
    contract: {ulp: 1}
    export:
      - void scale_floats(float* out, const float* x, int numel, float factor)
      - {prototype: "int scale_(const int* numel, const double* factor, const double* x, double* out)", success: 0, failure: -1}
    dispatch:
      CPU:
        legacy: Scale(out.data, x.data, x.numel, factor)
        native: out = factor * x.value

  - func: positives(Tensor x) -> Tensor
    dtypes: [int32]
    shapes: {x: [N], out: [L]}
    capacity: {L: N}
    export: long positives(int* out, const int* x, long N)
    dispatch:
      CPU:
        legacy: L = Positives(out.data, x.data, N)
        native: L = Positives(out.data, x.data, N)
