namespace: thaw
includes: [thaw/aten_native/prototypes/binary.h, thaw/ops/bridge/th.h, thaw/ops/bridge/thc.h]
type_names:
  Real: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float16: Half, float32: Float, float64: Double}
  CudaReal: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float16: Half, float32: "", float64: Double}

templates:
  # Dtypes.
  - &integers [uint8, int8, int16, int32, int64]
  - &numbers [uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
  - &all [bool, uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]

  # Legacy bindings. TH's name for an op of two tensors starts with a c.
  - &th {dtypes: [uint8, int8, int16, int32, int64, float32, float64], alias: true}
  - &thc {dtypes: [uint8, int8, int16, int32, int64, float16, float32, float64], alias: true}
  - &th_tensor {<<: *th, call: "thaw::th::call(legacy_TH${Real}Tensor_c${op}, out, self, other)"}
  - &th_scalar {<<: *th, call: "thaw::th::call(legacy_TH${Real}Tensor_${op}, out, self, other)"}
  - &thc_tensor {<<: *thc, call: "thaw::thc::call(legacy_THCuda${CudaReal}Tensor_c${op}, out, self, other)"}
  - &thc_scalar {<<: *thc, call: "thaw::thc::call(legacy_THCuda${CudaReal}Tensor_${op}, out, self, other)"}

  # The native side of a backend.
  - &cpu {native: {call: "thaw::native::cpu::${op}(out, self, other)", alias: true, converts: true}, route: native}
  - &cuda {native: {call: "thaw::native::cuda::${op}(out, self, other)", alias: true, converts: true}, route: native}
  - &cpu_scaled {native: {call: "thaw::native::cpu::${op}(out, self, other, alpha)", alias: true, converts: true}, route: native}
  - &cuda_scaled {native: {call: "thaw::native::cuda::${op}(out, self, other, alpha)", alias: true, converts: true}, route: native}
  - &cpu_pow {native: {call: "thaw::native::cpu::pow(out, self, exponent)", alias: true, converts: true}, route: native}
  - &cuda_pow {native: {call: "thaw::native::cuda::pow(out, self, exponent)", alias: true, converts: true}, route: native}

  # Values for `dispatch`.
  - &with_tensor {CPU: {<<: *cpu, legacy: *th_tensor}, CUDA: {<<: *cuda, legacy: *thc_tensor}}
  - &with_scalar {CPU: {<<: *cpu, legacy: *th_scalar}, CUDA: {<<: *cuda, legacy: *thc_scalar}}
  - &with_scaled_tensor
    CPU:
      <<: *cpu_scaled
      legacy: {<<: *th, call: "thaw::th::call(legacy_TH${Real}Tensor_c${op}, out, self, alpha, other)"}
    CUDA:
      <<: *cuda_scaled
      legacy: {<<: *thc, call: "thaw::thc::call(legacy_THCuda${CudaReal}Tensor_c${op}, out, self, alpha, other)"}
  - &with_scaled_scalar
    CPU:
      <<: *cpu_scaled
      legacy: {<<: *th, call: "thaw::th::call(legacy_TH${Real}Tensor_${op}_scaled, out, self, other, alpha)"}
    CUDA:
      <<: *cuda_scaled
      legacy: {<<: *thc, call: "thaw::thc::call(legacy_THCuda${CudaReal}Tensor_${op}_scaled, out, self, other, alpha)"}

  # Divergences.
  - &unfused_sum
    side: legacy
    backend: CPU
    dtype: [float32, float64]
    when: abs(alpha) != 1
    reference: self + round_to_dtype(alpha * other)
    reason: The product with alpha is rounded, and may overflow, before it is used.
  - &unfused_difference {<<: *unfused_sum, reference: self - round_to_dtype(alpha * other)}
  - &division_overflow
    side: legacy
    dtype: [int32, int64]
    when: self == dtype_lowest && other == -1
    reason: The least integer over -1, which killed the process in TH, is an error.
  - &drops_nan_in_self
    side: legacy
    dtype: [float16, float32, float64]
    when: isnan(self)
    reference: other
    reason: TH and THC make one comparison, which drops a NaN in self.
  - &drops_nan_in_other
    side: legacy
    dtype: [float16, float32, float64]
    when: isnan(other)
    reference: self
    reason: TH and THC make one comparison, which drops a NaN in other.

  # What keeps zero from an integer division: `cases` for a tensor, and `requires` for a number.
  - &no_zero_divisors
    call: std::replace(other.data, other.data + other.numel, 0, 1)
    dtypes: *integers
  - &nonzero_divisor {that: "!dtype_is_integer || other != 0", message: integer division by zero}

  # What every op has, and then what the two overloads of each share.
  - &binary
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    contract: exact
  - &add
    <<: *binary
    doc: self + alpha * other, with one rounding. Integers wrap, and for bools it is the logical or.
    operator: "+"
    dtypes: *all
    requires:
      - that: alpha == 1 || dtype_is_integer || dtype_max == 1 || !isfinite(alpha) || abs(alpha) <= dtype_max
        message: alpha must be within the range of the result's dtype
    reference: "dtype_max == 1 ? saturate(self + alpha * other) : wrap(self + alpha * other)"
    contract:
      default: exact
      # The sum is rounded to float first, which can show only with an alpha.
      float16, bfloat16: {ulp: "abs(alpha) == 1 ? 0.5 : 0.5 + 0x1p-24 / dtype_epsilon"}
  - &sub
    <<: *add
    doc: self - alpha * other, with one rounding. Integers wrap.
    operator: "-"
    dtypes: *numbers
    hints: {bool: "to invert a mask, use the ~ operator or bitwise_not"}
    reference: wrap(self - alpha * other)
  - &mul
    <<: *binary
    doc: self * other. Integers wrap, and for bools it is the logical and.
    operator: "*"
    dtypes: *all
    reference: wrap(self * other)
  - &div
    <<: *binary
    doc: self / other. Without a `rounding_mode` it is true division, so integers give float32.
    operator: /
    promotion: floating
    dtypes: [float16, bfloat16, float32, float64]
    reference: self / other
  - &rounded_div
    <<: *binary
    doc: >-
      self / other, rounded to an integer towards zero ("trunc") or down ("floor"), or with None as
      `div` has it. An integer divisor of 0 is an error.
    promotion: {floating_if: "!rounding_mode.has_value()"}
    dtypes: *numbers
    domain: {rounding_mode: [trunc, floor]}
    where:
      quotient: self / other
      truncated: "trunc(dtype_is_integer ? quotient : round_to_dtype(quotient))"
      # As in Python, where -1 // inf is -1 and inf // 2 is NaN.
      floored: >-
        other == 0 ? quotient : isinf(self) ? nan :
        isinf(other) && self * other < 0 ? -1 : floor(quotient)
    reference: '!rounding_mode.has_value() ? quotient : wrap(rounding_mode == "trunc" ? truncated : floored)'
    # From 2^24 up, a float cannot hold the integer below it.
    contract:
      default: exact
      float16, bfloat16, float32, float64: {ulp: "abs(quotient) < 0x1p24 ? 0.5 : 1"}
    dispatch:
      CPU:
        native: {call: "thaw::native::cpu::div(out, self, other, rounding_mode)", alias: true, converts: true}
      CUDA:
        native: {call: "thaw::native::cuda::div(out, self, other, rounding_mode)", alias: true, converts: true}
  - &known_mode
    that: 'rounding_mode.has_value() ? rounding_mode == "trunc" || rounding_mode == "floor" : !dtype_is_integer'
    message: rounding_mode must be None, "trunc" or "floor"
  - &trunc_divide
    <<: *binary
    doc: >-
      The quotient of integers, rounded towards zero as in C. A zero divisor is an error, and the
      least integer over -1 wraps.
    dtypes: *integers
    hints: {"float16, bfloat16, float32, float64": use trunc of div}
    reference: wrap(trunc(self / other))
    divergences: [*division_overflow]
  - &fmod
    <<: *binary
    doc: >-
      The exact remainder of self / other, with the sign of self, as in C. A zero divisor gives
      NaN, and for integers is an error.
    dtypes: *numbers
    reference: fmod(self, other)
    divergences: [*division_overflow]
  - &pow
    <<: *binary
    dtypes: *numbers
    reference: "dtype_is_integer && exponent < 0 && abs(self) != 1 ? 0 : wrap(pow(self, exponent))"
    contract:
      default: exact
      float16, bfloat16, float32, float64: {ulp: 1}
      # CUDA promises 4 and 2 ULP from the correctly rounded result.
      CUDA: {float32: {ulp: 4.5}, float64: {ulp: 2.5}}
  - &maximum
    <<: *binary
    doc: The greater of self and other. A NaN in either gives NaN, and +0 is greater than -0.
    dtypes: *all
    reference: max(self, other)
  - &minimum
    <<: *binary
    doc: The lesser of self and other. A NaN in either gives NaN, and -0 is less than +0.
    dtypes: *all
    reference: min(self, other)

ops:
  - func: add(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor
    <<: *add
    divergences: [*unfused_sum]
    dispatch: *with_scaled_tensor

  - func: add.Scalar(Tensor self, Scalar other, *, Scalar alpha=1) -> Tensor
    <<: *add
    divergences: [*unfused_sum, {<<: *unfused_sum, backend: CUDA}]
    dispatch: *with_scaled_scalar

  - func: sub(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor
    <<: *sub
    divergences: [*unfused_difference]
    dispatch: *with_scaled_tensor

  - func: sub.Scalar(Tensor self, Scalar other, *, Scalar alpha=1) -> Tensor
    <<: *sub
    divergences: [*unfused_difference, {<<: *unfused_difference, backend: CUDA}]
    dispatch: *with_scaled_scalar

  - func: mul(Tensor self, Tensor other) -> Tensor
    <<: *mul
    dispatch: *with_tensor

  - func: mul.Scalar(Tensor self, Scalar other) -> Tensor
    <<: *mul
    dispatch: *with_scalar

  - func: div(Tensor self, Tensor other) -> Tensor
    <<: *div
    dispatch:
      CPU: {<<: *cpu, legacy: {<<: *th_tensor, dtypes: [float32, float64]}}
      CUDA: {<<: *cuda, legacy: {<<: *thc_tensor, dtypes: [float16, float32, float64]}}

  - func: div.Scalar(Tensor self, Scalar other) -> Tensor
    <<: *div
    # THC multiplies by the reciprocal, which for halves is a float.
    legacy_contract: {CUDA: {float16: {ulp: 0.5 + 0x1p-12}}}
    divergences:
      - side: legacy
        backend: CUDA
        dtype: [float32, float64]
        reference: self * round_to_dtype(1 / other)
        reason: THC multiplies by the rounded reciprocal.
      - {side: legacy, backend: CUDA, when: other == 0, reason: THC refuses to divide by the number 0.}
    dispatch:
      CPU: {<<: *cpu, legacy: {<<: *th_scalar, dtypes: [float32, float64]}}
      CUDA: {<<: *cuda, legacy: {<<: *thc_scalar, dtypes: [float16, float32, float64]}}

  - func: div.Tensor_mode(Tensor self, Tensor other, *, str? rounding_mode) -> Tensor
    <<: *rounded_div
    requires: [*known_mode]
    cases: *no_zero_divisors

  - func: div.Scalar_mode(Tensor self, Scalar other, *, str? rounding_mode) -> Tensor
    <<: *rounded_div
    requires: [*known_mode, *nonzero_divisor]

  - func: trunc_divide(Tensor self, Tensor other) -> Tensor
    <<: *trunc_divide
    cases: *no_zero_divisors
    dispatch:
      CPU:
        <<: *cpu
        legacy: {call: "thaw::th::call(legacy_TH${Real}Tensor_cdiv, out, self, other)", alias: true}
      CUDA:
        <<: *cuda
        legacy: {call: "thaw::thc::call(legacy_THCuda${CudaReal}Tensor_cdiv, out, self, other)", alias: true}

  - func: trunc_divide.Scalar(Tensor self, Scalar other) -> Tensor
    <<: *trunc_divide
    requires: [*nonzero_divisor]
    dispatch:
      CPU:
        <<: *cpu
        legacy: {call: "thaw::th::call(legacy_TH${Real}Tensor_div, out, self, other)", alias: true}
      CUDA:
        <<: *cuda
        legacy: {call: "thaw::thc::call(legacy_THCuda${CudaReal}Tensor_div, out, self, other)", alias: true}

  - func: fmod(Tensor self, Tensor other) -> Tensor
    <<: *fmod
    cases: *no_zero_divisors
    dispatch: *with_tensor

  - func: fmod.Scalar(Tensor self, Scalar other) -> Tensor
    <<: *fmod
    requires: [*nonzero_divisor]
    dispatch: *with_scalar

  - func: pow(Tensor self, Tensor exponent) -> Tensor
    doc: >-
      self to the power of exponent, with the special cases of C. Integers wrap, and one to a
      negative power is 0 unless it is 1 or -1.
    <<: *pow
    divergences:
      - side: legacy
        dtype: [int8, int16, int32, int64]
        when: exponent < 0
        reason: TH and THC refuse to raise an integer to a negative power.
    dispatch:
      CPU:
        <<: *cpu_pow
        legacy: {<<: *th, call: "thaw::th::call(legacy_TH${Real}Tensor_cpow, out, self, exponent)"}
      CUDA:
        <<: *cuda_pow
        legacy: {<<: *thc, call: "thaw::thc::call(legacy_THCuda${CudaReal}Tensor_cpow, out, self, exponent)"}

  - func: pow.Scalar(Tensor self, Scalar exponent) -> Tensor
    doc: self to the power of exponent, with the special cases of C. Integers wrap.
    <<: *pow
    requires:
      - that: "!dtype_is_integer || exponent >= 0"
        message: an integer cannot be raised to a negative power
    legacy_contract:
      CPU:
        # For these exponents TH takes two operations, and rounds after each.
        float32, float64: {ulp: "exponent == 3 || exponent == -2 || exponent == -0.5 ? 1.5 : 1"}
    divergences:
      - side: legacy
        dtype: [float32, float64]
        when: exponent == -2 && (self * self > dtype_max || self * self < dtype_min_normal)
        reference: 1 / round_to_dtype(self * self)
        reason: The square overflows or underflows before it is inverted.
      - side: legacy
        backend: CPU
        dtype: [float32, float64]
        when: abs(exponent) == 0.5 && (self == 0 || self == -inf)
        reference: pow(sqrt(self), 2 * exponent)
        reason: TH takes the square root, which keeps the sign of -0 and gives NaN for -inf.
    dispatch:
      CPU:
        <<: *cpu_pow
        legacy: {<<: *th, call: "thaw::th::call(legacy_TH${Real}Tensor_pow, out, self, exponent)"}
      CUDA:
        <<: *cuda_pow
        legacy: {<<: *thc, call: "thaw::thc::call(legacy_THCuda${CudaReal}Tensor_pow, out, self, exponent)"}

  - func: maximum(Tensor self, Tensor other) -> Tensor
    <<: *maximum
    divergences: [*drops_nan_in_self]
    dispatch:
      CPU:
        <<: *cpu
        legacy: {<<: *th, call: "thaw::th::call(legacy_TH${Real}Tensor_cmax, out, self, other)"}
      CUDA:
        <<: *cuda
        legacy: {<<: *thc, call: "thaw::thc::call(legacy_THCuda${CudaReal}Tensor_cmax, out, self, other)"}

  - func: maximum.Scalar(Tensor self, Scalar other) -> Tensor
    <<: *maximum
    divergences: [*drops_nan_in_other]
    dispatch:
      CPU:
        <<: *cpu
        legacy: {<<: *th, call: "thaw::th::call(legacy_TH${Real}Tensor_cmaxValue, out, self, other)"}
      CUDA:
        <<: *cuda
        legacy: {<<: *thc, call: "thaw::thc::call(legacy_THCuda${CudaReal}Tensor_cmaxValue, out, self, other)"}

  - func: minimum(Tensor self, Tensor other) -> Tensor
    <<: *minimum
    divergences: [*drops_nan_in_self]
    dispatch:
      CPU:
        <<: *cpu
        legacy: {<<: *th, call: "thaw::th::call(legacy_TH${Real}Tensor_cmin, out, self, other)"}
      CUDA:
        <<: *cuda
        legacy: {<<: *thc, call: "thaw::thc::call(legacy_THCuda${CudaReal}Tensor_cmin, out, self, other)"}

  - func: minimum.Scalar(Tensor self, Scalar other) -> Tensor
    <<: *minimum
    divergences: [*drops_nan_in_other]
    dispatch:
      CPU:
        <<: *cpu
        legacy: {<<: *th, call: "thaw::th::call(legacy_TH${Real}Tensor_cminValue, out, self, other)"}
      CUDA:
        <<: *cuda
        legacy: {<<: *thc, call: "thaw::thc::call(legacy_THCuda${CudaReal}Tensor_cminValue, out, self, other)"}
