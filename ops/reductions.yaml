namespace: thaw
includes: [thaw/aten_native/prototypes/reductions.h, thaw/ops/bridge/th.h, thaw/ops/bridge/thc.h]
type_names:
  Real: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float32: Float, float64: Double}
  CudaReal: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float16: Half, float32: "", float64: Double}
  # Those of a sum.
  Wide: {uint8: Long, int8: Long, int16: Long, int32: Long, int64: Long, float32: Float, float64: Double}
  CudaWide: {uint8: Long, int8: Long, int16: Long, int32: Long, int64: Long, float16: Half, float32: "", float64: Double}

templates:
  # The dtypes that TH and THC sum and compare.
  - &th_dtypes [uint8, int8, int16, int32, int64, float32, float64]
  - &thc_dtypes [uint8, int8, int16, int32, int64, float16, float32, float64]

  # Names for `where`.
  - &moments
    count: sum(1)
    divisor: max(0, count - correction.value_or(1))
    deviation: self - mean(self)
    squares: sum(deviation * deviation)
    variance: "count == 0 ? nan : squares / divisor"
    # The rest is for legacy, which rounds the mean. A deviation is then off by some ULP of the
    # values' own magnitude, however small the deviation is.
    magnitude: sqrt(sum(self * self) / divisor)
    roundings: 8 + count / 2
    sum_max: "dtype_max < 65536 ? 0x1p128 : dtype_max"  # Halves are summed as floats.
  - &sums
    count: sum(1)
    magnitudes: sum(abs(self))
    # Added up in float64, a sum is within 1 ULP of itself unless it cancels below the second term.
    sum_scale: max(abs(sum(self)), magnitudes * count * 0x1p-28)

  # Legacy's bounds, by its method.
  - &welford {ulp: 8 + log2(1 + count)}
  - &rounded_mean
    ulp: roundings
    scale: magnitude * (sqrt(variance) + roundings * dtype_epsilon * magnitude)
  - &rounded_mean_root {ulp: roundings, scale: magnitude}
  - &plain_sum {ulp: count, scale: magnitudes}
  - &plain_mean {ulp: count + 1, scale: magnitudes / count}

  # Contracts.
  - &variance_contract
    default: {ulp: 2}
    float64: {ulp: 16}
  - &legacy_variance
    CPU: {float32: *welford, float64: *rounded_mean}
    CUDA: {float16: {ulp: 2}, default: *rounded_mean}
  - &mean_contract
    default: {ulp: 1, scale: sum_scale / count}
    float64: {ulp: 4, scale: magnitudes / count}
  - &legacy_mean
    CPU:
      float32: {ulp: 2, scale: sum_scale / count}  # The sum is rounded before it is divided.
      float64: *plain_mean
    CUDA:
      float16: {ulp: 1 + count / 8192, scale: magnitudes / count}
      default: *plain_mean

  # Divergences.
  - &any_correction
    side: legacy
    when: correction.value_or(1) != 0 && correction.value_or(1) != 1
    reason: TH and THC have only a flag, biased or not, and refuse any other correction.
  - &several_dims
    side: legacy
    when: dim.size() > 1 && dim.size() < self.dim
    reason: TH and THC reduce one dimension or all of them, and refuse any other list.
  - &one_element
    side: legacy
    when: count == 1 && dim.size() == 1 && !isfinite(self)
    reference: 0
    reason: Along a dimension of length 1 the result is 0, even for NaN and infinity.
  - &overflow
    side: legacy
    when: >-
      sum(abs(self)) > sum_max / 2 ||
      squares + sum(self * self) * pow(roundings * dtype_epsilon, 2) > sum_max / 4
    reason: Sums, differences and their squares overflow before they are divided.
  - &long_half_sum
    side: legacy
    backend: CUDA
    dtype: float16
    # A float holds the sum of 8192 equal halves exactly. Beyond that the mean can be off by
    # 2^-19 of itself, and the square of that shows in a variance below this bound.
    when: count > 8192 && squares < sum(self * self) * 0x1p-26
    reason: The mean is summed in float, so a long constant tensor has a variance above 0.
  - &sum_overflows
    side: legacy
    dtype: [float32, float64]
    when: "sum(isfinite(self) ? abs(self) : 0) > dtype_max / 2"
    reason: The sum overflows on the way to the result.

  # Families of ops.
  - &reduction
    variants: function, method, out
    kind: reduction
  - &of_floats
    <<: *reduction
    dtypes: [float16, bfloat16, float32, float64]
    hints:
      bool, uint8, int8, int16, int32, int64: convert the tensor to a floating-point dtype first
  # The overloads that convert the elements first. The Python tests try the other dtypes.
  - &converting
    <<: *reduction
    dtypes: [bool, uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
    domain: {dtype: [float16, float32, float64]}
    where:
      total: sum(round_to_dtype(self))
      mass: sum(abs(round_to_dtype(self)))
      is_double: dtype_epsilon < 0x1p-30
      scale: "is_double ? mass : max(abs(total), mass * sum(1) * 0x1p-28)"
  - &extreme
    <<: *reduction
    dtypes: [bool, uint8, uint16, uint32, uint64, int8, int16, int32, int64, float16, bfloat16, float32, float64]
    requires:
      - {that: sum(1) > 0, message: each result needs at least one element to reduce}
    # Exact but for the sign of a zero: to TH and THC, +0 and -0 tie, and either may win.
    legacy_contract:
      float16, float32, float64: {ulp: 0, scale: 1}
    divergences:
      - *several_dims
      - side: legacy
        when: self.numel == 0
        reason: TH and THC refuse an empty tensor, even if the dimension to reduce is not empty.

ops:
  - func: var(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> Tensor
    doc: >-
      The variance over `dim`, or over all elements: the sum of squared deviations divided by
      max(0, n - correction). The correction is 1 unless given.
    <<: *of_floats
    where: *moments
    reference: variance
    contract: *variance_contract
    legacy_contract: *legacy_variance
    divergences:
      - *any_correction
      - *several_dims
      - *one_element
      - *overflow
      - *long_half_sum
    dispatch:
      CPU:
        legacy:
          call: >-
            thaw::th::moments(legacy_TH${Real}Tensor_varall, legacy_TH${Real}Tensor_var,
            out, self, dim, correction.value_or(1))
          dtypes: [float32, float64]
        native: thaw::native::cpu::var(out, self, dim, correction.value_or(1))
        route: native
      CUDA:
        legacy:
          call: >-
            thaw::thc::moments(legacy_THCuda${CudaReal}Tensor_varall, legacy_THCuda${CudaReal}Tensor_var,
            out, self, dim, correction.value_or(1))
          dtypes: [float16, float32, float64]
        native: thaw::native::cuda::var(out, self, dim, correction.value_or(1))
        route: native

  - func: var.unbiased(Tensor self, bool unbiased) -> Tensor
    doc: The variance of all elements, with a correction of 1 if `unbiased` and 0 if not.
    variants: function, method
    forward: "var(self, std::nullopt, unbiased ? 1 : 0)"

  - func: var.dim(Tensor self, int[1]? dim, bool unbiased, bool keepdim=False) -> Tensor
    doc: The variance over `dim`, with a correction of 1 if `unbiased` and 0 if not.
    variants: function, method, out
    forward: "var(self, dim, unbiased ? 1 : 0, keepdim)"

  - func: std(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> Tensor
    doc: The square root of `var`. It is finite whenever the true result is, even if `var` is not.
    <<: *of_floats
    where: *moments
    reference: sqrt(variance)
    contract: *variance_contract
    legacy_contract:
      CPU:
        float32: *welford
        float64: *rounded_mean_root
      CUDA:
        float16: {ulp: 2}
        default: *rounded_mean_root
    divergences:
      - *any_correction
      - *several_dims
      - *one_element
      - *overflow
      - *long_half_sum
      - side: legacy
        dtype: [float32, float64]
        when: variance > 0 && variance < dtype_min_normal
        reason: The variance underflows before its root is taken.
    dispatch:
      CPU:
        legacy:
          call: >-
            thaw::th::moments(legacy_TH${Real}Tensor_stdall, legacy_TH${Real}Tensor_std,
            out, self, dim, correction.value_or(1))
          dtypes: [float32, float64]
        native: thaw::native::cpu::std(out, self, dim, correction.value_or(1))
        route: native
      CUDA:
        legacy:
          call: >-
            thaw::thc::moments(legacy_THCuda${CudaReal}Tensor_stdall, legacy_THCuda${CudaReal}Tensor_std,
            out, self, dim, correction.value_or(1))
          dtypes: [float16, float32, float64]
        native: thaw::native::cuda::std(out, self, dim, correction.value_or(1))
        route: native

  - func: std.unbiased(Tensor self, bool unbiased) -> Tensor
    doc: The standard deviation of all elements, with a correction of 1 if `unbiased` and 0 if not.
    variants: function, method
    forward: "std(self, std::nullopt, unbiased ? 1 : 0)"

  - func: std.dim(Tensor self, int[1]? dim, bool unbiased, bool keepdim=False) -> Tensor
    doc: The standard deviation over `dim`, with a correction of 1 if `unbiased` and 0 if not.
    variants: function, method, out
    forward: "std(self, dim, unbiased ? 1 : 0, keepdim)"

  - func: sum(Tensor self, int[1]? dim=None, bool keepdim=False) -> Tensor
    doc: >-
      The sum over `dim`, or over all elements. That of bool or integers is int64, and wraps. A
      floating-point sum does not overflow on the way to a finite result.
    <<: *reduction
    dtypes: [bool, uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
    types: {out: {"bool, uint8, int8, int16, int32": int64}}
    where: *sums
    reference: "dtype_is_integer ? wrap(sum(self)) : sum(self)"
    contract:
      default: exact
      float16, bfloat16, float32: {ulp: 1, scale: sum_scale}
      float64: {ulp: 4, scale: magnitudes}
    legacy_contract:
      CPU:
        float64: *plain_sum
      CUDA:
        float16: {ulp: 1 + count / 8192, scale: magnitudes}
        float32, float64: *plain_sum
    divergences:
      - *several_dims
    dispatch:
      CPU:
        legacy:
          call: thaw::th::reduce(legacy_TH${Real}Tensor_sumall, legacy_TH${Wide}Tensor_sum, out, self, dim)
          dtypes: *th_dtypes
        native: thaw::native::cpu::sum(out, self, dim)
        route: native
      CUDA:
        legacy:
          call: >-
            thaw::thc::reduce(legacy_THCuda${CudaWide}Tensor_sumall, legacy_THCuda${CudaWide}Tensor_sum,
            out, self, dim)
          dtypes: *thc_dtypes
        native: thaw::native::cuda::sum(out, self, dim)
        route: native

  - func: sum.dtype(Tensor self, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype) -> Tensor
    doc: The sum of the elements once they are converted to `dtype`, which is that of the result.
    <<: *converting
    types: {out: {chosen_by: dtype, "bool, uint8, int8, int16, int32": int64}}
    reference: wrap(total)
    contract: {ulp: "dtype_is_integer ? 0 : is_double ? 4 : 1", scale: scale}
    dispatch:
      CPU: {native: "thaw::native::cpu::converted_sum(out, self, dim)"}
      CUDA: {native: "thaw::native::cuda::converted_sum(out, self, dim)"}

  - func: mean(Tensor self, int[1]? dim=None, bool keepdim=False) -> Tensor
    doc: >-
      The mean over `dim`, or over all elements. It is finite if they all are, and NaN if there are
      none.
    <<: *of_floats
    where: *sums
    reference: mean(self)
    contract: *mean_contract
    legacy_contract: *legacy_mean
    divergences:
      - *several_dims
      - *sum_overflows
    dispatch:
      CPU:
        legacy:
          call: thaw::th::reduce(legacy_TH${Real}Tensor_meanall, legacy_TH${Real}Tensor_mean, out, self, dim)
          dtypes: [float32, float64]
        native: thaw::native::cpu::mean(out, self, dim)
        route: native
      CUDA:
        legacy:
          call: >-
            thaw::thc::reduce(legacy_THCuda${CudaReal}Tensor_meanall, legacy_THCuda${CudaReal}Tensor_mean,
            out, self, dim)
          dtypes: [float16, float32, float64]
        native: thaw::native::cuda::mean(out, self, dim)
        route: native

  - func: mean.dtype(Tensor self, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype) -> Tensor
    doc: The mean of the elements once they are converted to `dtype`, which is that of the result.
    <<: *converting
    types: {out: dtype}
    requires:
      - that: >-
          dtype.has_value() ? dtype == "float16" || dtype == "bfloat16" || dtype == "float32" || dtype == "float64" :
          !dtype_is_integer
        message: the result's dtype must be a floating-point one
    reference: total / sum(1)
    contract: {ulp: "is_double ? 4 : 1", scale: scale / sum(1)}
    dispatch:
      CPU: {native: "thaw::native::cpu::converted_mean(out, self, dim)"}
      CUDA: {native: "thaw::native::cuda::converted_mean(out, self, dim)"}

  - func: var_mean(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> (Tensor var, Tensor mean)
    doc: Both `var` and `mean`, in one pass through memory.
    <<: *of_floats
    variants: function, out
    where: {<<: [*moments, *sums]}
    reference: {var: variance, mean: mean(self)}
    contract: {var: *variance_contract, mean: *mean_contract}
    legacy_contract: {var: *legacy_variance, mean: *legacy_mean}
    divergences:
      - *any_correction
      - *several_dims
      - *one_element
      - *overflow
      - *sum_overflows
      - *long_half_sum
    dispatch:
      CPU:
        legacy:
          call: >-
            thaw::th::var_mean(legacy_TH${Real}Tensor_varall, legacy_TH${Real}Tensor_var,
            legacy_TH${Real}Tensor_meanall, legacy_TH${Real}Tensor_mean,
            var, mean, self, dim, correction.value_or(1))
          dtypes: [float32, float64]
        native: thaw::native::cpu::var_mean(var, mean, self, dim, correction.value_or(1))
        route: native
      CUDA:
        legacy:
          call: >-
            thaw::thc::var_mean(legacy_THCuda${CudaReal}Tensor_varall, legacy_THCuda${CudaReal}Tensor_var,
            legacy_THCuda${CudaReal}Tensor_meanall, legacy_THCuda${CudaReal}Tensor_mean,
            var, mean, self, dim, correction.value_or(1))
          dtypes: [float16, float32, float64]
        native: thaw::native::cuda::var_mean(var, mean, self, dim, correction.value_or(1))
        route: native

  - func: var_mean.unbiased(Tensor self, bool unbiased) -> (Tensor var, Tensor mean)
    doc: The variance and the mean of all elements, with a correction of 1 if `unbiased` and 0 if not.
    forward: "var_mean(self, std::nullopt, unbiased ? 1 : 0)"

  - func: var_mean.dim(Tensor self, int[1]? dim, bool unbiased, bool keepdim=False) -> (Tensor var, Tensor mean)
    doc: The variance and the mean over `dim`, with a correction of 1 if `unbiased` and 0 if not.
    variants: function, out
    forward: "var_mean(self, dim, unbiased ? 1 : 0, keepdim)"

  - func: amax(Tensor self, int[1]? dim=None, bool keepdim=False) -> Tensor
    doc: The greatest element over `dim`, or of all. It is NaN if any is, and +0 is greater than -0.
    <<: *extreme
    reference: max(self)
    dispatch:
      CPU:
        legacy:
          call: thaw::th::reduce(legacy_TH${Real}Tensor_maxall, legacy_TH${Real}Tensor_max, out, self, dim)
          dtypes: *th_dtypes
        native: thaw::native::cpu::amax(out, self, dim)
        route: native
      CUDA:
        legacy:
          call: >-
            thaw::thc::reduce(legacy_THCuda${CudaReal}Tensor_maxall, legacy_THCuda${CudaReal}Tensor_max,
            out, self, dim)
          dtypes: *thc_dtypes
        native: thaw::native::cuda::amax(out, self, dim)
        route: native

  - func: amin(Tensor self, int[1]? dim=None, bool keepdim=False) -> Tensor
    doc: The least element over `dim`, or of all. It is NaN if any is, and -0 is less than +0.
    <<: *extreme
    reference: min(self)
    dispatch:
      CPU:
        legacy:
          call: thaw::th::reduce(legacy_TH${Real}Tensor_minall, legacy_TH${Real}Tensor_min, out, self, dim)
          dtypes: *th_dtypes
        native: thaw::native::cpu::amin(out, self, dim)
        route: native
      CUDA:
        legacy:
          call: >-
            thaw::thc::reduce(legacy_THCuda${CudaReal}Tensor_minall, legacy_THCuda${CudaReal}Tensor_min,
            out, self, dim)
          dtypes: *thc_dtypes
        native: thaw::native::cuda::amin(out, self, dim)
        route: native
