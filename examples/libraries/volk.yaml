# VOLK's generic kernels against its AVX ones. Without `_manual`, VOLK picks one for the processor.
namespace: volk
includes: [volk/volk.h]
link: [-lvolk]

ops:
  - func: rotate(Tensor x, Tensor turn, Tensor(a!) phase) -> Tensor
    dtypes: [complex64]
    shapes: {x: [N], turn: [], phase: [], out: [N]}
    domain: {x: [-1, 1], N: [0, 3000]}
    structure: {turn: [unit], phase: [unit]}
    where:
      wave[n]: exp(complex(0, arg(phase) + n * arg(turn)))
    reference: {"out[n]": "x[n] * wave[n]", phase: "wave[N]"}
    contract: {rtol: 5.0e-4, atol: 1.0e-37}
    dispatch:
      CPU:
        legacy: volk_32fc_s32fc_x2_rotator2_32fc_manual(out.data, x.data, turn.data, phase.data, N, "generic")
        native: volk_32fc_s32fc_x2_rotator2_32fc_manual(out.data, x.data, turn.data, phase.data, N, "u_avx")

  - func: multiply(Tensor x, Tensor y) -> Tensor
    kind: elementwise
    dtypes: [complex64]
    domain: {x: [-1.0e+18, 1.0e+18], y: [-1.0e+18, 1.0e+18]}
    reference: x * y
    contract: auto
    dispatch:
      CPU:
        legacy: volk_32fc_x2_multiply_32fc_manual(out.data, x.data, y.data, out.numel, "generic")
        native: volk_32fc_x2_multiply_32fc_manual(out.data, x.data, y.data, out.numel, "u_avx")

  - func: tanh(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-100, 100]}
    reference: tanh(x)
    contract: {rtol: 1.0e-3, atol: 1.0e-3}
    dispatch:
      CPU:
        legacy: volk_32f_tanh_32f_manual(out.data, x.data, x.numel, "generic")
        native: volk_32f_tanh_32f_manual(out.data, x.data, x.numel, "u_avx")

  - func: sin(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-100, 100]}
    reference: sin(x)
    contract: {rtol: 1.0e-3, atol: 1.0e-3}
    dispatch:
      CPU:
        legacy: volk_32f_sin_32f_manual(out.data, x.data, x.numel, "generic")
        native: volk_32f_sin_32f_manual(out.data, x.data, x.numel, "u_avx2")

  - func: argmax(Tensor x) -> Tensor
    dtypes: [float32]
    types: {out: uint32}
    shapes: {x: [N]}
    domain: {x: [-inf, inf], N: [1, 100000]}
    contract: any
    ensures: ["x[out] == max(n < N, x[n])"]
    dispatch:
      CPU:
        legacy: volk_32f_index_max_32u_manual(out.data, x.data, N, "generic")
        native: volk_32f_index_max_32u_manual(out.data, x.data, N, "u_avx")
