namespace: thaw
includes: [thaw/aten_native/prototypes/ordering.h, thaw/ops/bridge/th.h, thaw/ops/bridge/thc.h]
type_names:
  Real: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float32: Float, float64: Double}
  CudaReal: {uint8: Byte, int8: Char, int16: Short, int32: Int, int64: Long, float16: Half, float32: "", float64: Double}

templates:
  - &numbers [uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
  - &all [bool, uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
  - &th {dtypes: [uint8, int8, int16, int32, int64, float32, float64]}
  - &thc {dtypes: [uint8, int8, int16, int32, int64, float16, float32, float64]}

  # The place of the extreme among the elements up to n.
  - &max_place
    best[n]: "n == 0 ? 0 : !isnan(self[best[n - 1]]) && !(self[n] <= self[best[n - 1]]) ? n : best[n - 1]"
  - &min_place
    best[n]: "n == 0 ? 0 : !isnan(self[best[n - 1]]) && !(self[n] >= self[best[n - 1]]) ? n : best[n - 1]"
  - &along
    variants: function, method, out
    axis: dim
    accepts: {self: scalar}
  - &of_some
    <<: *along
    requires:
      - {that: N > 0, message: the dimension must not be empty}
    divergences:
      - side: legacy
        when: self.numel == 0
        reason: TH and THC refuse an empty tensor, even if the dimension to reduce is not empty.
  - &place
    <<: *of_some
    dtypes: *numbers
    types: {out: int64}
    shapes: {self: [..., N], out: [...]}
  - &extreme
    <<: *of_some
    dtypes: *all
    types: {indices: int64}
    shapes: {self: [..., N], values: [...], indices: [...]}
    reference: {values: "self[best[N - 1]]", indices: "best[N - 1]"}

  - &are_elements
    that: >-
      all(i < N, isnan(values[i]) ? isnan(self[indices[i]]) :
      values[i] == self[indices[i]] && signbit(values[i]) == signbit(self[indices[i]]))
    message: a value is not the element at its index
  - &sort
    <<: *along
    dtypes: *all
    types: {indices: int64}
    shapes: {self: [..., N], values: [..., N], indices: [..., N]}
    where:
      # Whether element a of self must come before element b. NaN is the greatest.
      less[a, b]: "!isnan(self[a]) && !(self[a] >= self[b])"
      before[a, b]: "descending ? less[b, a] : less[a, b]"

ops:
  - func: sort(Tensor self, int dim=-1, bool descending=False) -> (Tensor values, Tensor indices)
    doc: >-
      The elements in order along `dim`, and the index that each had. NaN is the greatest. Equal
      elements keep their order on the native route, and not on the legacy one.
    <<: *sort
    contract: {values: {ulp: 0, scale: 0}, indices: any}
    ensures:
      - *are_elements
      - {that: "all(i < N - 1, !before[indices[i + 1], indices[i]])", message: not in order}
      - {that: "all(i < N, j < i, indices[i] != indices[j])", message: an index is repeated}
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::run(legacy_TH${Real}Tensor_sort, values, indices, self, dim, descending)
        native: thaw::native::cpu::sort(values, indices, self, dim, descending)
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::run(legacy_THCuda${CudaReal}Tensor_sort, values, indices, self, dim, descending)
        native: thaw::native::cuda::sort(values, indices, self, dim, descending)
        route: native

  - func: sort.stable(Tensor self, *, bool? stable, int dim=-1, bool descending=False) -> (Tensor values, Tensor indices)
    doc: As `sort`, and equal elements keep their order on every route.
    <<: *sort
    contract: any
    ensures:
      - *are_elements
      - that: >-
          all(i < N - 1, before[indices[i], indices[i + 1]] ||
          (!before[indices[i + 1], indices[i]] && indices[i] < indices[i + 1]))
        message: not in a stable order
    dispatch:
      CPU:
        native: thaw::native::cpu::sort(values, indices, self, dim, descending)
      CUDA:
        native: thaw::native::cuda::sort(values, indices, self, dim, descending)

  - func: topk(Tensor self, int k, int dim=-1, bool largest=True, bool sorted=True) -> (Tensor values, Tensor indices)
    doc: >-
      The `k` greatest elements along `dim`, or the `k` least, and their indices. NaN is the
      greatest. If `sorted`, the most extreme comes first.
    <<: *along
    dtypes: *numbers
    types: {indices: int64}
    shapes: {self: [..., N], values: [..., k], indices: [..., k]}
    requires:
      - {that: k <= N, message: k must be at most the size of the dimension}
    where:
      less[a, b]: "!isnan(self[a]) && !(self[a] >= self[b])"
      before[a, b]: "largest ? less[b, a] : less[a, b]"
    contract: any
    ensures:
      - that: >-
          all(i < k, isnan(values[i]) ? isnan(self[indices[i]]) :
          values[i] == self[indices[i]] && signbit(values[i]) == signbit(self[indices[i]]))
        message: a value is not the element at its index
      - {that: "all(i < k, j < i, indices[i] != indices[j])", message: an index is repeated}
      - {that: "!sorted || all(i < k - 1, !before[indices[i + 1], indices[i]])", message: not in order}
      - that: all(i < k, sum(n < N, before[n, indices[i]]) == sum(j < k, before[indices[j], indices[i]]))
        message: an element that is left out beats one that is chosen
    divergences:
      - side: legacy
        backend: CPU
        dtype: [float32, float64]
        when: any(n < N, isnan(self[n]))
        reason: TH's selection takes a NaN for equal to everything, and can choose the wrong elements.
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::run(legacy_TH${Real}Tensor_topk, values, indices, self, k, dim, largest, sorted)
        native: thaw::native::cpu::topk(values, indices, self, dim, largest)
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::run(legacy_THCuda${CudaReal}Tensor_topk, values, indices, self, k, dim, largest, sorted)
        native: thaw::native::cuda::topk(values, indices, self, dim, largest)
        route: native

  - func: argmax(Tensor self, int? dim=None, bool keepdim=False) -> Tensor
    doc: >-
      The index of the greatest element along `dim`, or without one in the flattened tensor. Of
      equal elements it is the first, and a NaN beats any number.
    <<: *place
    where:
      <<: *max_place
    reference: best[N - 1]
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::run(legacy_TH${Real}Tensor_max, thaw::bridge::Unwanted(out, self), out, self, dim, keepdim)
        native: thaw::native::cpu::argmax(out, self, dim)
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::run(legacy_THCuda${CudaReal}Tensor_max, thaw::bridge::Unwanted(out, self), out, self, dim, keepdim)
        native: thaw::native::cuda::argmax(out, self, dim)
        route: native

  - func: argmin(Tensor self, int? dim=None, bool keepdim=False) -> Tensor
    doc: >-
      The index of the least element along `dim`, or without one in the flattened tensor. Of
      equal elements it is the first, and a NaN beats any number.
    <<: *place
    where:
      <<: *min_place
    reference: best[N - 1]
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::run(legacy_TH${Real}Tensor_min, thaw::bridge::Unwanted(out, self), out, self, dim, keepdim)
        native: thaw::native::cpu::argmin(out, self, dim)
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::run(legacy_THCuda${CudaReal}Tensor_min, thaw::bridge::Unwanted(out, self), out, self, dim, keepdim)
        native: thaw::native::cuda::argmin(out, self, dim)
        route: native

  - func: max.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)
    doc: The greatest element along `dim`, and its index as `argmax` gives it.
    <<: *extreme
    where:
      <<: *max_place
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::run(legacy_TH${Real}Tensor_max, values, indices, self, dim, keepdim)
        native: thaw::native::cpu::max(values, indices, self, dim)
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::run(legacy_THCuda${CudaReal}Tensor_max, values, indices, self, dim, keepdim)
        native: thaw::native::cuda::max(values, indices, self, dim)
        route: native

  - func: max(Tensor self) -> Tensor
    doc: The greatest of all elements.
    variants: function, method, out
    forward: amax(self)

  - func: max.other(Tensor self, Tensor other) -> Tensor
    doc: The greater of self and other.
    variants: function, method, out
    forward: maximum(self, other)

  - func: min.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)
    doc: The least element along `dim`, and its index as `argmin` gives it.
    <<: *extreme
    where:
      <<: *min_place
    dispatch:
      CPU:
        legacy:
          <<: *th
          call: thaw::th::run(legacy_TH${Real}Tensor_min, values, indices, self, dim, keepdim)
        native: thaw::native::cpu::min(values, indices, self, dim)
        route: native
      CUDA:
        legacy:
          <<: *thc
          call: thaw::thc::run(legacy_THCuda${CudaReal}Tensor_min, values, indices, self, dim, keepdim)
        native: thaw::native::cuda::min(values, indices, self, dim)
        route: native

  - func: min(Tensor self) -> Tensor
    doc: The least of all elements.
    variants: function, method, out
    forward: amin(self)

  - func: min.other(Tensor self, Tensor other) -> Tensor
    doc: The lesser of self and other.
    variants: function, method, out
    forward: minimum(self, other)
