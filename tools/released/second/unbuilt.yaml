# The other keys that are new in the second release. These ops have no kernels.
namespace: unbuilt
ops:
  - func: quotient(Tensor self, Tensor other, *, str? rounding=None) -> Tensor
    kind: elementwise
    dtypes: [int32, float32, complex64]
    promotion: {floating_if: "!rounding.has_value()"}
    dispatch: &whole {CPU: {native: kernel(out)}}

  - func: running(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor
    dtypes: [uint8, float32]
    types: {out: {chosen_by: dtype, uint8: int64}}
    axis: dim
    shapes: {self: [..., N], out: [..., N]}
    dispatch: *whole

  - func: affine(Tensor bias, Tensor a, Tensor x) -> Tensor
    dtypes: [float8_e4m3fn, float32]
    shapes: {bias: [M], a: [M, N], x: [N], out: [M]}
    accepts: {bias: broadcast}
    sizes: [{M: 64, N: 300}]
    reference: {"out[i]": "bias[i] + sum(j < N, a[i, j] * x[j])"}
    contract: {auto: {accumulate: bfloat16, operands: tfloat32}}
    dispatch:
      CPU:
        native:
          call: kernel(bias.data, a.data, a.stride(1), x.data, x.step, out.data, work)
          layout: {a: {order: column}, x: {negative_step: true}}
          clobbers: [a]
          workspace: {work: "double[64 * N]"}

  - func: positives(Tensor x) -> Tensor
    dtypes: [float32]
    shapes: {x: [N], out: [L]}
    capacity: {L: N}
    contract: any
    ensures: ["all(i < L, out[i] > 0)"]
    dispatch: {CPU: {native: "L = kernel(x.data, N, out.data)"}}

  - func: turn(Tensor by, Tensor(a!) work, bool wants_angle) -> (Tensor turned, Tensor angle)
    dtypes: [float32]
    shapes: {by: [2], work: [8], turned: [2], angle: [1]}
    structure: {by: [unit]}
    scratch: [work]
    written: {angle: wants_angle}
    dispatch: {CPU: {native: "kernel(by.data, work.data, turned.data, angle.data)"}}

  - func: quantize(Tensor x) -> (Tensor scale, Tensor q)
    dtypes: [float32]
    types: {q: int8}
    shapes: {x: [B, 32], scale: [B], q: [B, 32]}
    dispatch: {CPU: {native: {call: "kernel(x.data, blocks.data, B)", packed: {blocks: [scale, q]}}}}
