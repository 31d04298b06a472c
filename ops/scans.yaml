namespace: thaw
includes: [thaw/aten_native/prototypes/scans.h, thaw/ops/bridge/th.h, thaw/ops/bridge/thc.h]
type_names:
  # Integers are widened first.
  Real: {uint8: Long, int8: Long, int16: Long, int32: Long, int64: Long, float32: Float, float64: Double}
  CudaReal: {uint8: Long, int8: Long, int16: Long, int32: Long, int64: Long, float16: Half, float32: "", float64: Double}

templates:
  - &th {dtypes: [uint8, int8, int16, int32, int64, float32, float64]}
  - &thc {dtypes: [uint8, int8, int16, int32, int64, float16, float32, float64]}
  - &scan
    variants: function, method, inplace, out
    dtypes: [bool, uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
    types: {out: {"bool, uint8, int8, int16, int32": int64}}
    axis: dim
    shapes: {self: [..., N], out: [..., N]}
    accepts: {self: scalar}
  # The overloads that convert the elements first. The Python tests try the other dtypes.
  - &converting
    types: {out: {chosen_by: dtype, "bool, uint8, int8, int16, int32": int64}}
    domain: {dtype: [float32, float64]}

  - &cumsum
    <<: *scan
    doc: >-
      The running sum along `dim`. That of bool or integers is int64, and wraps. With `dtype`, the
      elements are converted to that first.
    where:
      term[n]: round_to_dtype(self[n])
      mass[n]: "abs(term[n]) + (n > 0 ? mass[n - 1] : 0)"
    reference:
      out[i]: "wrap(term[i] + (i > 0 ? out[i - 1] : 0))"
    # The sums are kept in float64, where each loses up to 2^-53 of the terms' magnitudes.
    contract:
      ulp: "dtype_is_integer ? 0 : dtype_epsilon < 0x1p-30 ? i + 1 : 1"
      scale: "dtype_epsilon < 0x1p-30 ? mass[i] : max(abs(out[i]), mass[i] * (i + 1) * 0x1p-28)"
  - &cumprod
    <<: *scan
    doc: >-
      The running product along `dim`. That of bool or integers is int64, and wraps. Nothing
      overflows or underflows on the way to a result. With `dtype`, the elements are converted to
      that first.
    reference:
      out[i]: "wrap(round_to_dtype(self[i]) * (i > 0 ? out[i - 1] : 1))"
    contract:
      ulp: "dtype_is_integer ? 0 : 0.501 + (i + 1) * 0x1p-52 / dtype_epsilon"

ops:
  - func: cumsum(Tensor self, int dim) -> Tensor
    <<: *cumsum
    legacy_contract:
      CUDA:
        float16: {ulp: 1 + i / 8192, scale: "mass[i]"}
        float32: {ulp: i + 1, scale: "mass[i]"}
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::run(legacy_TH${Real}Tensor_cumsum, out, self, dim)
        native: {call: "thaw::native::cpu::cumsum(out, self, dim)", alias: true}
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::run(legacy_THCuda${CudaReal}Tensor_cumsum, out, self, dim)
        native: {call: "thaw::native::cuda::cumsum(out, self, dim)", alias: true}
        route: native

  - func: cumsum.dtype(Tensor self, int dim, *, ScalarType? dtype) -> Tensor
    <<: [*converting, *cumsum]
    dispatch:
      CPU:
        native: {call: "thaw::native::cpu::cumsum(out, self, dim)", alias: true}
      CUDA:
        native: {call: "thaw::native::cuda::cumsum(out, self, dim)", alias: true}

  - func: cumprod(Tensor self, int dim) -> Tensor
    <<: *cumprod
    where:
      # The binades that the factors so far may have taken a product up, and down.
      binades[n]: "(self[n] != 0 && isfinite(self[n]) ? log2(abs(self[n])) : 0)"
      up[n]: "max(binades[n], 0) + (n > 0 ? up[n - 1] : 0)"
      down[n]: "max(-binades[n], 0) + (n > 0 ? down[n - 1] : 0)"
    legacy_contract:
      CUDA:
        float16: {ulp: 0.501 + (i + 1) / 8192}
        float32: {ulp: i + 1}
    divergences:
      - side: legacy
        backend: CPU
        dtype: [float32, float64]
        when: max(up[i], down[i]) > 1020
        reason: The running product is a double, which can overflow or underflow for good.
      - side: legacy
        backend: CUDA
        dtype: [float16, float32, float64]
        when: "max(up[i], down[i]) > (dtype_epsilon < 0x1p-30 ? 1020 : 124)"
        reason: The partial products are floats or doubles, which can overflow or underflow for good.
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::run(legacy_TH${Real}Tensor_cumprod, out, self, dim)
        native: {call: "thaw::native::cpu::cumprod(out, self, dim)", alias: true}
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::run(legacy_THCuda${CudaReal}Tensor_cumprod, out, self, dim)
        native: {call: "thaw::native::cuda::cumprod(out, self, dim)", alias: true}
        route: native

  - func: cumprod.dtype(Tensor self, int dim, *, ScalarType? dtype) -> Tensor
    <<: [*converting, *cumprod]
    dispatch:
      CPU:
        native: {call: "thaw::native::cpu::cumprod(out, self, dim)", alias: true}
      CUDA:
        native: {call: "thaw::native::cuda::cumprod(out, self, dim)", alias: true}
