namespace: thaw
includes: [thaw/aten_native/prototypes/indexing.h, thaw/ops/bridge/th.h, thaw/ops/bridge/thc.h]
type_names:
  Real: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float32: Float, float64: Double}
  CudaReal: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float16: Half, float32: "", float64: Double}

templates:
  - &th {dtypes: [uint8, int8, int16, int32, int64, float32, float64]}
  - &thc {dtypes: [uint8, int8, int16, int32, int64, float16, float32, float64]}
  - &indexing
    variants: function, method, out
    dtypes: [bool, uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
    types: {index: int64}
    axis: dim
    domain: {index: [0, N - 1]}
  - &updating
    <<: *indexing
    variants: function, method, inplace, out
  - &scattering
    <<: *updating
    shapes: {self: [..., N], index: [..., K], src: [..., K], out: [..., N]}
    accepts: {self: [larger, scalar], index: [convertible, scalar], src: [larger, scalar]}
  # Each sum is rounded to the dtype, and they are made in any order, with self's element as one
  # more term.
  - &adding
    contract:
      default: auto
      float16: {auto: {accumulate: float16}}
      bfloat16: {auto: {accumulate: bfloat16}}

ops:
  - func: index_select(Tensor self, int dim, Tensor index) -> Tensor
    doc: The slices of self along `dim` that `index` lists.
    <<: *indexing
    shapes: {self: [..., N], index: [K], out: [..., K]}
    accepts: {self: scalar, index: [convertible, scalar]}
    reference:
      out[k]: self[index[k]]
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::run(legacy_TH${Real}Tensor_indexSelect, out, self, dim, index)
        native: thaw::native::cpu::index_select(out, self, dim, index)
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::run(legacy_THCuda${CudaReal}Tensor_indexSelect, out, self, dim, index)
        native: thaw::native::cuda::index_select(out, self, dim, index)
        route: native

  - func: gather(Tensor self, int dim, Tensor index, *, bool sparse_grad=False) -> Tensor
    doc: >-
      For each element of `index`, that of self which has the same place but along `dim`, where it
      has that index. `sparse_grad` changes no result.
    <<: *indexing
    shapes: {self: [..., N], index: [..., K], out: [..., K]}
    accepts: {self: [larger, scalar], index: [convertible, scalar]}
    reference:
      out[k]: self[index[k]]
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::run(legacy_TH${Real}Tensor_gather, out, self, dim, index)
        native: thaw::native::cpu::gather(out, self, dim, index)
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::run(legacy_THCuda${CudaReal}Tensor_gather, out, self, dim, index)
        native: thaw::native::cuda::gather(out, self, dim, index)
        route: native

  - func: scatter(Tensor self, int dim, Tensor index, Tensor src) -> Tensor
    doc: >-
      self, with each element of `src` put where `gather` would have taken it from. If several go to
      one place, any of them may be left there.
    <<: *scattering
    contract: any
    ensures:
      - that: >-
          all(n < N, any(k < K, index[k] == n) ?
          any(k < K, index[k] == n && (isnan(src[k]) ? isnan(out[n]) : out[n] == src[k] && signbit(out[n]) == signbit(src[k]))) :
          isnan(self[n]) ? isnan(out[n]) : out[n] == self[n] && signbit(out[n]) == signbit(self[n]))
        message: an element is neither one that was sent there nor, if none was, that of self
    dispatch:
      CPU:
        legacy:
          <<: *th
          alias: true
          call: thaw::th::update(legacy_TH${Real}Tensor_scatter, out, self, dim, index, src)
        native: {call: "thaw::native::cpu::scatter(out, self, dim, index, src)", alias: true}
        route: native
      CUDA:
        legacy:
          <<: *thc
          alias: true
          call: thaw::thc::update(legacy_THCuda${CudaReal}Tensor_scatter, out, self, dim, index, src)
        native: {call: "thaw::native::cuda::scatter(out, self, dim, index, src)", alias: true}
        route: native

  - func: scatter.value(Tensor self, int dim, Tensor index, Scalar value) -> Tensor
    doc: self, with `value` in each place that `gather` would have taken an element from.
    <<: *updating
    shapes: {self: [..., N], index: [..., K], out: [..., N]}
    accepts: {self: [larger, scalar], index: [convertible, scalar]}
    reference:
      out[n]: "any(k < K, index[k] == n) ? value : self[n]"
    dispatch:
      CPU:
        legacy:
          <<: *th
          alias: true
          call: thaw::th::update(legacy_TH${Real}Tensor_scatterFill, out, self, dim, index, value)
        native: {call: "thaw::native::cpu::scatter(out, self, dim, index, value)", alias: true}
        route: native
      CUDA:
        legacy:
          <<: *thc
          alias: true
          call: thaw::thc::update(legacy_THCuda${CudaReal}Tensor_scatterFill, out, self, dim, index, value)
        native: {call: "thaw::native::cuda::scatter(out, self, dim, index, value)", alias: true}
        route: native

  - func: scatter_add(Tensor self, int dim, Tensor index, Tensor src) -> Tensor
    doc: >-
      self, with each element of `src` added where `gather` would have taken it from. Integers wrap,
      and for bools it is the logical or.
    <<: [*scattering, *adding]
    where:
      total[n]: "sum(k < K + 1, k == K ? self[n] : index[k] == n ? src[k] : 0)"
    reference:
      out[n]: "dtype_max == 1 ? saturate(total[n]) : wrap(total[n])"
    dispatch:
      CPU:
        legacy:
          <<: *th
          alias: true
          call: thaw::th::update(legacy_TH${Real}Tensor_scatterAdd, out, self, dim, index, src)
        native: {call: "thaw::native::cpu::scatter_add(out, self, dim, index, src)", alias: true}
        route: native
      CUDA:
        legacy:
          <<: *thc
          alias: true
          call: thaw::thc::update(legacy_THCuda${CudaReal}Tensor_scatterAdd, out, self, dim, index, src)
        native: {call: "thaw::native::cuda::scatter_add(out, self, dim, index, src)", alias: true}
        route: native

  - func: index_add(Tensor self, int dim, Tensor index, Tensor source, *, Scalar alpha=1) -> Tensor
    doc: >-
      self, with `alpha` times each slice of `source` along `dim` added to the slice that `index`
      names. Integers wrap, and for bools it is the logical or.
    <<: [*updating, *adding]
    shapes: {self: [..., N], index: [K], source: [..., K], out: [..., N]}
    accepts: {self: scalar, index: [convertible, scalar], source: scalar}
    where:
      total[n]: "sum(k < K + 1, k == K ? self[n] : index[k] == n ? alpha * source[k] : 0)"
    reference:
      out[n]: "dtype_max == 1 ? saturate(total[n]) : wrap(total[n])"
    divergences:
      - {side: legacy, when: alpha != 1, reason: "TH and THC have no alpha, and refuse any but 1."}
    dispatch:
      CPU:
        legacy:
          <<: *th
          alias: true
          setup: thaw::bridge::RequireOne("alpha", alpha)
          call: thaw::th::update(legacy_TH${Real}Tensor_indexAdd, out, self, dim, index, source)
        native: {call: "thaw::native::cpu::index_add(out, self, dim, index, source, alpha)", alias: true}
        route: native
      CUDA:
        legacy:
          <<: *thc
          alias: true
          setup: thaw::bridge::RequireOne("alpha", alpha)
          call: thaw::thc::update(legacy_THCuda${CudaReal}Tensor_indexAdd, out, self, dim, index, source)
        native: {call: "thaw::native::cuda::index_add(out, self, dim, index, source, alpha)", alias: true}
        route: native

  - func: cat(Tensor[] tensors, int dim=0) -> Tensor
    doc: The tensors, end to end along `dim`, in their common dtype.
    variants: function, out
    dtypes: [bool, uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
    axis: dim
    shapes: {tensors: [..., "N[t]"], out: [..., "sum(t < tensors.size(), N[t])"]}
    accepts: {tensors: [convertible, empty]}
    requires:
      - {that: tensors.size() > 0, message: there must be at least one tensor}
    domain: {tensors.size: [1, 200]}
    where:
      start[t]: "t > 0 ? start[t - 1] + N[t - 1] : 0"
      owner[i]: sum(t < tensors.size(), start[t + 1] <= i)
    reference:
      out[i]: tensors[owner[i]][i - start[owner[i]]]
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::run(legacy_TH${Real}Tensor_catArray, out, tensors, dim)
        native: thaw::native::cpu::cat(out, tensors, dim)
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::run(legacy_THCuda${CudaReal}Tensor_catArray, out, tensors, dim)
        native: thaw::native::cuda::cat(out, tensors, dim)
        route: native
