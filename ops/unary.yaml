namespace: thaw
includes: [thaw/aten_native/prototypes/unary.h, thaw/ops/bridge/th.h, thaw/ops/bridge/thc.h]
type_names:
  Real: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float16: Half, float32: Float, float64: Double}
  CudaReal: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float16: Half, float32: "", float64: Double}

templates:
  # Bindings.
  - &th
    call: thaw::th::call(legacy_TH${Real}Tensor_${op}, out, self)
    dtypes: [float32, float64]
    alias: true
  - &thc
    call: thaw::thc::call(legacy_THCuda${CudaReal}Tensor_${op}, out, self)
    dtypes: [float16, float32, float64]
    alias: true
  - &native_cpu {call: "thaw::native::cpu::${op}(out, self)", alias: true, converts: true}
  - &native_cuda {call: "thaw::native::cuda::${op}(out, self)", alias: true, converts: true}
  - &cpu {legacy: *th, native: *native_cpu, route: native}
  - &cuda {legacy: *thc, native: *native_cuda, route: native}
  # The `dispatch` of an op that TH did not have.
  - &native_only {CPU: {native: *native_cpu}, CUDA: {native: *native_cuda}}

  # Contracts, for functions that CUDA gives to 2 ULP in float32, or in float64 as well.
  - &two_in_cuda_float {default: {ulp: 1}, CUDA: {float32: {ulp: 2.5}, float64: {ulp: 1.5}}}
  - &two_in_cuda {default: {ulp: 1}, CUDA: {float32: {ulp: 2.5}, float64: {ulp: 2.5}}}

  # Families of ops.
  - &unary
    variants: function, method, inplace, out
    kind: elementwise
    dtypes: [float16, bfloat16, float32, float64]
    dispatch: {CPU: *cpu, CUDA: *cuda}
  - &rounding
    <<: *unary
    dtypes: [uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
  - &signed
    <<: *rounding
    dispatch:
      CPU:
        <<: *cpu
        legacy: {<<: *th, dtypes: [uint8, int8, int16, int32, int64, float32, float64]}
      CUDA:
        <<: *cuda
        legacy: {<<: *thc, dtypes: [uint8, int8, int16, int32, int64, float16, float32, float64]}
  - &floating
    <<: *unary
    promotion: floating
  - &transcendental
    <<: *floating
    contract: {default: {ulp: 1}, CUDA: {float32: {ulp: 1.5}, float64: {ulp: 1.5}}}
    legacy_contract: {CPU: {ulp: 1.5}}

ops:
  # Exact ops, which keep the dtype.

  - func: frac(Tensor self) -> Tensor
    doc: The fractional part of each element, x - trunc(x). That of an infinity is NaN.
    <<: *unary
    reference: self - trunc(self)

  - func: floor(Tensor self) -> Tensor
    doc: Rounds each element down to an integer.
    <<: *rounding
    reference: floor(self)

  - func: ceil(Tensor self) -> Tensor
    doc: Rounds each element up to an integer.
    <<: *rounding
    reference: ceil(self)

  - func: round(Tensor self) -> Tensor
    doc: Rounds each element to the nearest integer. A tie goes to the even one.
    <<: *rounding
    reference: rint(self)

  - func: trunc(Tensor self) -> Tensor
    doc: Rounds each element towards zero, to an integer.
    <<: *rounding
    reference: trunc(self)

  - func: neg(Tensor self) -> Tensor
    doc: Negates each element. Integers wrap, and floats flip their sign bit.
    <<: *signed
    operator: "-"
    hints: {bool: "to invert a mask, use the ~ operator or bitwise_not"}
    reference: wrap(-self)

  - func: abs(Tensor self) -> Tensor
    doc: The magnitude of each element. The least signed integer gives itself, and floats clear their sign bit.
    <<: *signed
    reference: wrap(abs(self))

  - func: bitwise_not(Tensor self) -> Tensor
    doc: Inverts every bit of each integer, or the truth of each bool.
    <<: *unary
    operator: "~"
    dtypes: [bool, uint8, int8, int16, int32, int64]
    reference: wrap(-1 - self)
    dispatch: *native_only

  # The rest take bool and integers too, and give float32 for them.

  - func: sqrt(Tensor self) -> Tensor
    doc: The square root of each element, correctly rounded.
    <<: *floating
    reference: sqrt(self)

  - func: reciprocal(Tensor self) -> Tensor
    doc: 1 / x for each element, correctly rounded.
    <<: *floating
    reference: 1 / self
    dispatch:
      CPU:
        <<: *cpu
        legacy: {<<: *th, call: "thaw::th::call(legacy_TH${Real}Tensor_cinv, out, self)"}
      CUDA:
        <<: *cuda
        legacy: {<<: *thc, call: "thaw::thc::call(legacy_THCuda${CudaReal}Tensor_cinv, out, self)"}

  # On the GPU both sides call CUDA's functions, and on the CPU legacy calls the C library's. Both
  # count their bounds from the correctly rounded result, so each is 0.5 more from the true one.
  # Halves are computed in float, and are within 1 ULP everywhere.

  - func: rsqrt(Tensor self) -> Tensor
    doc: 1 / sqrt(x) for each element.
    <<: *floating
    reference: 1 / sqrt(self)
    contract:
      default: {ulp: 1}
      CPU: {float32: {ulp: 2}, float64: {ulp: 2}}
      CUDA: {float32: {ulp: 2.5}, float64: {ulp: 1.5}}

  - func: exp(Tensor self) -> Tensor
    doc: e to the power of each element.
    <<: *transcendental
    reference: exp(self)
    contract: *two_in_cuda_float

  - func: expm1(Tensor self) -> Tensor
    doc: exp(x) - 1 for each element, without cancellation near 0.
    <<: *transcendental
    reference: expm1(self)

  - func: log(Tensor self) -> Tensor
    doc: The natural logarithm of each element.
    <<: *transcendental
    reference: log(self)

  - func: log2(Tensor self) -> Tensor
    doc: The base-2 logarithm of each element, exact on powers of two.
    <<: *floating
    reference: log2(self)
    contract: {ulp: 1} # The native kernel is thaw's own on the GPU too.
    legacy_contract: {CUDA: {float64: {ulp: 1.5}}}

  - func: log10(Tensor self) -> Tensor
    doc: The base-10 logarithm of each element.
    <<: *transcendental
    reference: log10(self)
    contract: *two_in_cuda_float
    legacy_contract: {CPU: {ulp: 2.5}}

  - func: log1p(Tensor self) -> Tensor
    doc: log(1 + x) for each element, without loss near 0.
    <<: *transcendental
    reference: log1p(self)

  - func: sin(Tensor self) -> Tensor
    doc: The sine of each element, in radians. Its bound holds however large they are.
    <<: *transcendental
    reference: sin(self)
    contract: *two_in_cuda

  - func: cos(Tensor self) -> Tensor
    doc: The cosine of each element, in radians. Its bound holds however large they are.
    <<: *transcendental
    reference: cos(self)
    contract: *two_in_cuda

  - func: tanh(Tensor self) -> Tensor
    doc: The hyperbolic tangent of each element.
    <<: *transcendental
    reference: tanh(self)
    contract: *two_in_cuda_float
    legacy_contract: {CPU: {ulp: 2.5}}

  - func: erf(Tensor self) -> Tensor
    doc: The error function of each element.
    <<: *transcendental
    reference: erf(self)
    contract: *two_in_cuda

  - func: sigmoid(Tensor self) -> Tensor
    doc: 1 / (1 + exp(-x)) for each element.
    <<: *floating
    reference: 1 / (1 + exp(-self))
    # CUDA has no sigmoid. The error of its exp may count double, and the division adds 0.5.
    contract:
      default: {ulp: 1}
      CPU: {float32: {ulp: 2}, float64: {ulp: 2}}
      CUDA: {float32: {ulp: 5.5}, float64: {ulp: 3.5}}
    # Legacy also rounds the sum, which may count double as well.
    legacy_contract:
      CPU: {ulp: 4.5}
      CUDA: {float32: {ulp: 6.5}, float64: {ulp: 4.5}}
    divergences:
      - side: legacy
        dtype: [float32, float64]
        when: -self > log(dtype_max)
        reference: "0"
        reason: TH and THC give 0 once exp(-x) overflows, where the result is still a subnormal number.
