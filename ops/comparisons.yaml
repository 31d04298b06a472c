namespace: thaw
includes: [thaw/aten_native/prototypes/comparisons.h, thaw/ops/bridge/th.h, thaw/ops/bridge/thc.h]
type_names:
  Real: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float32: Float, float64: Double}
  CudaReal: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float16: Half, float32: "", float64: Double}

templates:
  - &th {dtypes: [uint8, int8, int16, int32, int64, float32, float64], alias: true}
  - &thc {dtypes: [uint8, int8, int16, int32, int64, float16, float32, float64], alias: true}
  - &comparison
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: [bool, uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
    types: {out: bool}
  - &with_tensor
    <<: *comparison
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::call(legacy_TH${Real}Tensor_${op}Tensor, out, self, other)
        native: {call: "thaw::native::cpu::${op}(out, self, other)", alias: true, converts: true}
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::call(legacy_THCuda${CudaReal}Tensor_${op}Tensor, out, self, other)
        native: {call: "thaw::native::cuda::${op}(out, self, other)", alias: true, converts: true}
        route: native
  - &with_number
    <<: *comparison
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::call(legacy_TH${Real}Tensor_${op}Value, out, self, other)
        native: {call: "thaw::native::cpu::${op}(out, self, other)", alias: true, converts: true}
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::call(legacy_THCuda${CudaReal}Tensor_${op}Value, out, self, other)
        native: {call: "thaw::native::cuda::${op}(out, self, other)", alias: true, converts: true}
        route: native

  - &eq
    doc: Whether self equals other. NaN equals nothing, and -0 equals +0.
    reference: self == other
  - &ne
    doc: Whether self differs from other, as NaN does from everything.
    reference: self != other
  - &lt
    doc: Whether self is less than other. It is false if either is NaN.
    reference: self < other
  - &le
    doc: Whether self is at most other. It is false if either is NaN.
    reference: self <= other
  - &gt
    doc: Whether self is greater than other. It is false if either is NaN.
    reference: self > other
  - &ge
    doc: Whether self is at least other. It is false if either is NaN.
    reference: self >= other

ops:
  - func: eq(Tensor self, Tensor other) -> Tensor
    <<: [*eq, *with_tensor]
  - func: eq.Scalar(Tensor self, Scalar other) -> Tensor
    <<: [*eq, *with_number]

  - func: ne(Tensor self, Tensor other) -> Tensor
    <<: [*ne, *with_tensor]
  - func: ne.Scalar(Tensor self, Scalar other) -> Tensor
    <<: [*ne, *with_number]

  - func: lt(Tensor self, Tensor other) -> Tensor
    <<: [*lt, *with_tensor]
  - func: lt.Scalar(Tensor self, Scalar other) -> Tensor
    <<: [*lt, *with_number]

  - func: le(Tensor self, Tensor other) -> Tensor
    <<: [*le, *with_tensor]
  - func: le.Scalar(Tensor self, Scalar other) -> Tensor
    <<: [*le, *with_number]

  - func: gt(Tensor self, Tensor other) -> Tensor
    <<: [*gt, *with_tensor]
  - func: gt.Scalar(Tensor self, Scalar other) -> Tensor
    <<: [*gt, *with_number]

  - func: ge(Tensor self, Tensor other) -> Tensor
    <<: [*ge, *with_tensor]
  - func: ge.Scalar(Tensor self, Scalar other) -> Tensor
    <<: [*ge, *with_number]
