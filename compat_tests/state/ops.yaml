# Legacy is right throughout. Native has the fault that the variable FAULT numbers.
namespace: state
c_includes: [kernels.h]
sources: [kernels.c]
templates:
  - &stream
    kind: custom
    dtypes: [float32]
    domain: {x: [-8, 8], N: [0, 2100]}
ops:
  - func: compact(Tensor x) -> Tensor
    <<: *stream
    variants: [function, out]
    shapes: {x: [N], out: [L]}
    capacity: {L: N}
    reference: L = true_compact(x.data, N, out.data)
    dispatch:
      CPU:
        legacy: L = compact(x.data, N, out.data, RIGHT)
        native: L = compact(x.data, N, out.data, fault())

  - func: compact_with_places(Tensor x) -> (Tensor kept, Tensor places)
    <<: *stream
    types: {places: int32}
    shapes: {x: [N], kept: [L], places: [L, 1]}
    capacity: {L: N + 1}
    reference:
      L: sum(i < N, x[i] > 0)
    dispatch:
      CPU:
        legacy: compact_with_places(x.data, N, kept.data, places.data, &L, RIGHT)
        native:
          call: compact_with_places(x.data, N, kept.data, places.data, &L, fault())
          ok: status == 0

  - func: reverse(Tensor x) -> Tensor
    <<: *stream
    shapes: {x: [N], out: [N]}
    keep: [N]
    dispatch:
      CPU:
        legacy: &planned
          setup: plan_reversal(N, x.data, out.data)
          call: reverse(ctx, x.data, out.data, RIGHT)
          teardown: drop_reversal(ctx)
        native:
          <<: *planned
          call: reverse(ctx, x.data, out.data, fault())

  - func: pair_up(Tensor x) -> Tensor
    <<: *stream
    shapes: {x: [N], out: [N]}
    dispatch:
      CPU:
        legacy:
          setup: start_pairing(&ctx)
          call: pair_up(&ctx, x.data, N, out.data, RIGHT)
        native:
          setup: start_pairing(&ctx)
          call: pair_up(&ctx, x.data, N, out.data, fault())
          chunks: N

  # With no reference, its sides can only differ.
  - func: halve(Tensor x) -> Tensor
    <<: *stream
    shapes: {x: [N], out: [L]}
    capacity: {L: N}
    chunks: N
    dispatch:
      CPU:
        legacy:
          setup: int ctx = 0
          call: L = halve(&ctx, x.data, N, out.data, RIGHT)
        native:
          setup: int ctx = 0
          call: L = halve(&ctx, x.data, N, out.data, fault())

  - func: apply_gain(Tensor x, Tensor(a!) gain) -> Tensor
    <<: *stream
    shapes: {x: [N], gain: [], out: [N]}
    domain: {x: [-8, 8], gain: [0, 1], N: [0, 500]}
    cases: gain.data[0] = 1
    reference: {out: x * gain, gain: 1}
    contract: {rtol: 1.0e-4, atol: 1.0e-30}
    dispatch:
      CPU:
        legacy: apply_gain(x.data, N, gain.data, out.data, RIGHT)
        native: apply_gain(x.data, N, gain.data, out.data, fault())

  - func: total(Tensor x, Tensor(a!) work, bool wants_squares) -> (Tensor sum, Tensor squares)
    <<: *stream
    shapes: {x: [N], work: [1], squares: [N]}
    scratch: [work]
    written: {squares: wants_squares}
    dispatch:
      CPU:
        legacy: sum = total(x.data, N, work.data, wants_squares, squares.data, RIGHT)
        native: sum = total(x.data, N, work.data, wants_squares, squares.data, fault())
