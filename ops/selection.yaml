namespace: thaw
includes: [thaw/aten_native/prototypes/selection.h, thaw/ops/bridge/th.h, thaw/ops/bridge/thc.h]
type_names:
  Real: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float32: Float, float64: Double}
  CudaReal: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float16: Half, float32: "", float64: Double}

templates:
  - &numbers [uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
  - &all [bool, uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
  - &th {dtypes: [uint8, int8, int16, int32, int64, float32, float64]}
  - &thc {dtypes: [uint8, int8, int16, int32, int64, float16, float32, float64]}

  - &clamp
    doc: >-
      The lesser of `max` and the greater of self and `min`. Either bound may be left out, and a NaN
      in any of the three gives NaN.
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *numbers
    requires:
      - {that: min.has_value() || max.has_value(), message: at least one of min and max must be given}
    reference: min(max(self, min.value_or(-inf)), max.value_or(inf))
  - &masked_fill
    doc: self, with `value` in the place of each element for which `mask` is true.
    variants: function, method, inplace, out
    kind: elementwise
    dtypes: *all
    types: {mask: bool}
    reference: "mask ? value : self"

ops:
  - func: where(Tensor condition, Tensor self, Tensor other) -> Tensor
    doc: The element of self where `condition` is true, and that of other where it is false.
    variants: function, out
    kind: elementwise
    promotion: common
    dtypes: *all
    types: {condition: bool}
    reference: "condition ? self : other"
    dispatch:
      CPU:
        native: {call: "thaw::native::cpu::where(out, condition, self, other)", alias: true, converts: true}
      CUDA:
        native: {call: "thaw::native::cuda::where(out, condition, self, other)", alias: true, converts: true}

  - func: clamp(Tensor self, Scalar? min=None, Scalar? max=None) -> Tensor
    <<: *clamp
    # To TH and THC the two zeros are equal, so an element that is one of them stays as it is.
    legacy_contract:
      float16: {ulp: 0.5, scale: "abs(min(max(self, min.value_or(-inf)), max.value_or(inf)))"}
      float32, float64: {ulp: 0, scale: 0}
    divergences:
      - side: legacy
        when: "!(min.value_or(-inf) <= max.value_or(inf))"
        reason: TH and THC ignore a bound that is NaN, and of reversed bounds test `min` first.
    dispatch:
      CPU:
        legacy:
          <<: *th
          alias: true
          call: thaw::th::call(legacy_TH${Real}Tensor_clamp, out, self, thaw::bridge::Lower<scalar_t>(min), thaw::bridge::Upper<scalar_t>(max))
        native: {call: "thaw::native::cpu::clamp(out, self, min, max)", alias: true, converts: true}
        route: native
      CUDA:
        legacy:
          <<: *thc
          alias: true
          call: thaw::thc::call(legacy_THCuda${CudaReal}Tensor_clamp, out, self, thaw::bridge::Lower<scalar_t>(min), thaw::bridge::Upper<scalar_t>(max))
        native: {call: "thaw::native::cuda::clamp(out, self, min, max)", alias: true, converts: true}
        route: native

  - func: clamp.Tensor(Tensor self, Tensor? min=None, Tensor? max=None) -> Tensor
    <<: *clamp
    dispatch:
      CPU:
        native: {call: "thaw::native::cpu::clamp(out, self, min, max)", alias: true, converts: true}
      CUDA:
        native: {call: "thaw::native::cuda::clamp(out, self, min, max)", alias: true, converts: true}

  - func: masked_fill(Tensor self, Tensor mask, Scalar value) -> Tensor
    <<: *masked_fill
    dispatch:
      CPU:
        legacy:
          <<: *th
          alias: true
          call: thaw::th::update(legacy_TH${Real}Tensor_maskedFill, out, self, mask, value)
        native: {call: "thaw::native::cpu::masked_fill(out, self, mask, value)", alias: true}
        route: native
      CUDA:
        legacy:
          <<: *thc
          alias: true
          call: thaw::thc::update(legacy_THCuda${CudaReal}Tensor_maskedFill, out, self, mask, value)
        native: {call: "thaw::native::cuda::masked_fill(out, self, mask, value)", alias: true}
        route: native

  - func: masked_fill.Tensor(Tensor self, Tensor mask, Tensor value) -> Tensor
    <<: *masked_fill
    dispatch:
      CPU:
        native: {call: "thaw::native::cpu::masked_fill(out, self, mask, value)", alias: true}
      CUDA:
        native: {call: "thaw::native::cuda::masked_fill(out, self, mask, value)", alias: true}

  - func: masked_select(Tensor self, Tensor mask) -> Tensor
    doc: A vector of the elements for which `mask` is true, in row-major order. The two broadcast.
    variants: function, method, out
    dtypes: *all
    types: {mask: bool}
    shapes: {self: [...N], mask: [...N], out: [L]}
    accepts: {self: broadcast, mask: broadcast}
    capacity: {L: N}
    where:
      # The place of the first true element from n on, and that of the one numbered k.
      next[n]: "n >= N || mask[n] ? n : next[n + 1]"
      place[k]: "next[k > 0 ? place[k - 1] + 1 : 0]"
    reference:
      L: sum(n < N, mask[n])
      out[k]: self[place[k]]
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: L = thaw::th::count(legacy_TH${Real}Tensor_maskedSelect, out, self, mask)
        native: L = thaw::native::cpu::masked_select(out, self, mask)
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: L = thaw::thc::count(legacy_THCuda${CudaReal}Tensor_maskedSelect, out, self, mask)
        native: L = thaw::native::cuda::masked_select(out, self, mask)
        route: native

  - func: nonzero(Tensor self) -> Tensor
    doc: A row with the indices of each element that is not zero, in row-major order.
    variants: function, method, out
    dtypes: *all
    types: {out: int64}
    shapes: {self: [...N], out: [L, self.dim]}
    capacity: {L: N}
    where:
      next[n]: "n >= N || self[n] != 0 ? n : next[n + 1]"
      place[k]: "next[k > 0 ? place[k - 1] + 1 : 0]"
      step[d]: prod(d + 1 <= e < self.dim, self.size(e))
    reference:
      L: sum(n < N, self[n] != 0)
      out[k, d]: floor(place[k] / step[d]) % self.size(d)
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: L = thaw::th::count(legacy_TH${Real}Tensor_nonzero, out, self)
        native: L = thaw::native::cpu::nonzero(out, self)
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: L = thaw::thc::count(legacy_THCuda${CudaReal}Tensor_nonzero, out, self)
        native: L = thaw::native::cuda::nonzero(out, self)
        route: native
