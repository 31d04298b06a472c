# What callers of the bundled ops have been promised. A test holds ops/*.yaml to it with
# `thaw compat`, which reads no binding. Add to it at each release, and never take from it.
format: 1
namespace: thaw
ops:
  - func: frac(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    dtypes: &floating [float16, bfloat16, float32, float64]
    dispatch: &both {CPU: {native: kernel()}, CUDA: {native: kernel()}}

  - func: floor(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    dtypes: &numbers [uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
    dispatch: *both

  - func: ceil(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    dtypes: *numbers
    dispatch: *both

  - func: round(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    dtypes: *numbers
    dispatch: *both

  - func: trunc(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    dtypes: *numbers
    dispatch: *both

  - func: neg(Tensor self) -> Tensor
    variants: function, method, inplace, out
    operator: "-"
    kind: elementwise
    dtypes: *numbers
    dispatch: *both

  - func: abs(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    dtypes: *numbers
    dispatch: *both

  - func: bitwise_not(Tensor self) -> Tensor
    variants: function, method, inplace, out
    operator: "~"
    kind: elementwise
    dtypes: [bool, uint8, int8, int16, int32, int64]
    dispatch: *both

  - func: sqrt(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: reciprocal(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: rsqrt(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: exp(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: expm1(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: log(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: log2(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: log10(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: log1p(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: sin(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: cos(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: tanh(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: erf(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: sigmoid(Tensor self) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: add(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor
    variants: function, method, inplace, out
    operator: "+"
    kind: elementwise
    promotion: common
    dtypes: &all [bool, uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64]
    dispatch: *both

  - func: add.Scalar(Tensor self, Scalar other, *, Scalar alpha=1) -> Tensor
    variants: function, method, inplace, out
    operator: "+"
    kind: elementwise
    promotion: common
    dtypes: *all
    dispatch: *both

  - func: sub(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor
    variants: function, method, inplace, out
    operator: "-"
    kind: elementwise
    promotion: common
    dtypes: *numbers
    dispatch: *both

  - func: sub.Scalar(Tensor self, Scalar other, *, Scalar alpha=1) -> Tensor
    variants: function, method, inplace, out
    operator: "-"
    kind: elementwise
    promotion: common
    dtypes: *numbers
    dispatch: *both

  - func: mul(Tensor self, Tensor other) -> Tensor
    variants: function, method, inplace, out
    operator: "*"
    kind: elementwise
    promotion: common
    dtypes: *all
    dispatch: *both

  - func: mul.Scalar(Tensor self, Scalar other) -> Tensor
    variants: function, method, inplace, out
    operator: "*"
    kind: elementwise
    promotion: common
    dtypes: *all
    dispatch: *both

  - func: div(Tensor self, Tensor other) -> Tensor
    variants: function, method, inplace, out
    operator: "/"
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: div.Scalar(Tensor self, Scalar other) -> Tensor
    variants: function, method, inplace, out
    operator: "/"
    kind: elementwise
    promotion: floating
    dtypes: *floating
    dispatch: *both

  - func: trunc_divide(Tensor self, Tensor other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: &integers [uint8, int8, int16, int32, int64]
    dispatch: *both

  - func: trunc_divide.Scalar(Tensor self, Scalar other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *integers
    dispatch: *both

  - func: fmod(Tensor self, Tensor other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *numbers
    dispatch: *both

  - func: fmod.Scalar(Tensor self, Scalar other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *numbers
    dispatch: *both

  - func: pow(Tensor self, Tensor exponent) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *numbers
    dispatch: *both

  - func: pow.Scalar(Tensor self, Scalar exponent) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *numbers
    dispatch: *both

  - func: maximum(Tensor self, Tensor other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    dispatch: *both

  - func: maximum.Scalar(Tensor self, Scalar other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    dispatch: *both

  - func: minimum(Tensor self, Tensor other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    dispatch: *both

  - func: minimum.Scalar(Tensor self, Scalar other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    dispatch: *both

  - func: var(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> Tensor
    variants: function, method, out
    kind: reduction
    dtypes: *floating
    dispatch: *both

  - func: var.unbiased(Tensor self, bool unbiased) -> Tensor
    variants: function, method
    forward: "var(self, std::nullopt, unbiased ? 1 : 0)"

  - func: var.dim(Tensor self, int[1]? dim, bool unbiased, bool keepdim=False) -> Tensor
    variants: function, method, out
    forward: "var(self, dim, unbiased ? 1 : 0, keepdim)"

  - func: std(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> Tensor
    variants: function, method, out
    kind: reduction
    dtypes: *floating
    dispatch: *both

  - func: std.unbiased(Tensor self, bool unbiased) -> Tensor
    variants: function, method
    forward: "std(self, std::nullopt, unbiased ? 1 : 0)"

  - func: std.dim(Tensor self, int[1]? dim, bool unbiased, bool keepdim=False) -> Tensor
    variants: function, method, out
    forward: "std(self, dim, unbiased ? 1 : 0, keepdim)"

  - func: sum(Tensor self, int[1]? dim=None, bool keepdim=False) -> Tensor
    variants: function, method, out
    kind: reduction
    dtypes: *all
    types: {out: {'bool, uint8, int8, int16, int32': int64}}
    dispatch: *both

  - func: mean(Tensor self, int[1]? dim=None, bool keepdim=False) -> Tensor
    variants: function, method, out
    kind: reduction
    dtypes: *floating
    dispatch: *both

  - func: var_mean(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> (Tensor var, Tensor mean)
    variants: function, out
    kind: reduction
    dtypes: *floating
    dispatch: *both

  - func: var_mean.unbiased(Tensor self, bool unbiased) -> (Tensor var, Tensor mean)
    forward: "var_mean(self, std::nullopt, unbiased ? 1 : 0)"

  - func: var_mean.dim(Tensor self, int[1]? dim, bool unbiased, bool keepdim=False) -> (Tensor var, Tensor mean)
    variants: function, out
    forward: "var_mean(self, dim, unbiased ? 1 : 0, keepdim)"

  - func: amax(Tensor self, int[1]? dim=None, bool keepdim=False) -> Tensor
    variants: function, method, out
    kind: reduction
    dtypes: [bool, uint8, uint16, uint32, uint64, int8, int16, int32, int64, float16, bfloat16, float32, float64]
    dispatch: *both

  - func: amin(Tensor self, int[1]? dim=None, bool keepdim=False) -> Tensor
    variants: function, method, out
    kind: reduction
    dtypes: [bool, uint8, uint16, uint32, uint64, int8, int16, int32, int64, float16, bfloat16, float32, float64]
    dispatch: *both

  - func: uniform_(Tensor(a!) self, float from=0, float to=1, *, Generator? generator=None) -> Tensor(a!)
    variants: function, method
    kind: random
    dtypes: *floating
    dispatch: *both

  - func: normal_(Tensor(a!) self, float mean=0, float std=1, *, Generator? generator=None) -> Tensor(a!)
    variants: function, method
    kind: random
    dtypes: *floating
    dispatch: *both

  - func: exponential_(Tensor(a!) self, float lambd=1, *, Generator? generator=None) -> Tensor(a!)
    variants: function, method
    kind: random
    dtypes: *floating
    dispatch: *both

  - func: bernoulli_(Tensor(a!) self, float p=0.5, *, Generator? generator=None) -> Tensor(a!)
    variants: function, method
    kind: random
    dtypes: *all
    dispatch: *both

  - func: bernoulli_.Tensor(Tensor(a!) self, Tensor p, *, Generator? generator=None) -> Tensor(a!)
    variants: function, method
    kind: random
    dtypes: *floating
    dispatch: *both

  - func: geometric_(Tensor(a!) self, float p, *, Generator? generator=None) -> Tensor(a!)
    variants: function, method
    kind: random
    dtypes: *numbers
    dispatch: *both

  - func: batch_box_cox(Tensor data, Tensor lambda1, Tensor lambda2, int block_size=256) -> Tensor
    variants: function, inplace, out
    kind: custom
    dtypes: [float32, float64]
    shapes: {data: [N, ...D], lambda1: [...D], lambda2: [...D], out: [N, ...D]}
    dispatch: *both

  - func: renorm(Tensor self, Scalar p, int dim, Scalar maxnorm) -> Tensor
    variants: function, method, inplace, out
    kind: custom
    dtypes: *floating
    dispatch: *both

  - func: histc(Tensor self, int bins=100, Scalar min=0, Scalar max=0) -> Tensor
    variants: function, method, out
    kind: custom
    dtypes: [float32, float64]
    dispatch: *both

  - func: div.Tensor_mode(Tensor self, Tensor other, *, str? rounding_mode) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: {floating_if: '!rounding_mode.has_value()'}
    dtypes: *numbers
    dispatch: *both

  - func: div.Scalar_mode(Tensor self, Scalar other, *, str? rounding_mode) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: {floating_if: '!rounding_mode.has_value()'}
    dtypes: *numbers
    dispatch: *both

  - func: eq(Tensor self, Tensor other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    types: {out: bool}
    dispatch: *both

  - func: eq.Scalar(Tensor self, Scalar other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    types: {out: bool}
    dispatch: *both

  - func: ne(Tensor self, Tensor other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    types: {out: bool}
    dispatch: *both

  - func: ne.Scalar(Tensor self, Scalar other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    types: {out: bool}
    dispatch: *both

  - func: lt(Tensor self, Tensor other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    types: {out: bool}
    dispatch: *both

  - func: lt.Scalar(Tensor self, Scalar other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    types: {out: bool}
    dispatch: *both

  - func: le(Tensor self, Tensor other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    types: {out: bool}
    dispatch: *both

  - func: le.Scalar(Tensor self, Scalar other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    types: {out: bool}
    dispatch: *both

  - func: gt(Tensor self, Tensor other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    types: {out: bool}
    dispatch: *both

  - func: gt.Scalar(Tensor self, Scalar other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    types: {out: bool}
    dispatch: *both

  - func: ge(Tensor self, Tensor other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    types: {out: bool}
    dispatch: *both

  - func: ge.Scalar(Tensor self, Scalar other) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *all
    types: {out: bool}
    dispatch: *both

  - func: index_select(Tensor self, int dim, Tensor index) -> Tensor
    variants: function, method, out
    dtypes: *all
    types: {index: int64}
    axis: dim
    shapes: {self: ['...', N], index: [K], out: ['...', K]}
    accepts: {self: scalar, index: [convertible, scalar]}
    dispatch: *both

  - func: gather(Tensor self, int dim, Tensor index, *, bool sparse_grad=False) -> Tensor
    variants: function, method, out
    dtypes: *all
    types: {index: int64}
    axis: dim
    shapes: {self: ['...', N], index: ['...', K], out: ['...', K]}
    accepts: {self: [larger, scalar], index: [convertible, scalar]}
    dispatch: *both

  - func: scatter(Tensor self, int dim, Tensor index, Tensor src) -> Tensor
    variants: function, method, inplace, out
    dtypes: *all
    types: {index: int64}
    axis: dim
    shapes: {self: ['...', N], index: ['...', K], src: ['...', K], out: ['...', N]}
    accepts: {self: [larger, scalar], index: [convertible, scalar], src: [larger, scalar]}
    dispatch: *both

  - func: scatter.value(Tensor self, int dim, Tensor index, Scalar value) -> Tensor
    variants: function, method, inplace, out
    dtypes: *all
    types: {index: int64}
    axis: dim
    shapes: {self: ['...', N], index: ['...', K], out: ['...', N]}
    accepts: {self: [larger, scalar], index: [convertible, scalar]}
    dispatch: *both

  - func: scatter_add(Tensor self, int dim, Tensor index, Tensor src) -> Tensor
    variants: function, method, inplace, out
    dtypes: *all
    types: {index: int64}
    axis: dim
    shapes: {self: ['...', N], index: ['...', K], src: ['...', K], out: ['...', N]}
    accepts: {self: [larger, scalar], index: [convertible, scalar], src: [larger, scalar]}
    dispatch: *both

  - func: index_add(Tensor self, int dim, Tensor index, Tensor source, *, Scalar alpha=1) -> Tensor
    variants: function, method, inplace, out
    dtypes: *all
    types: {index: int64}
    axis: dim
    shapes: {self: ['...', N], index: [K], source: ['...', K], out: ['...', N]}
    accepts: {self: scalar, index: [convertible, scalar], source: scalar}
    dispatch: *both

  - func: cat(Tensor[] tensors, int dim=0) -> Tensor
    variants: function, out
    dtypes: *all
    axis: dim
    shapes: {tensors: ['...', 'N[t]'], out: ['...', 'sum(t < tensors.size(), N[t])']}
    accepts: {tensors: [convertible, empty]}
    dispatch: *both

  - func: sort(Tensor self, int dim=-1, bool descending=False) -> (Tensor values, Tensor indices)
    variants: function, method, out
    dtypes: *all
    types: {indices: int64}
    axis: dim
    shapes: {self: ['...', N], values: ['...', N], indices: ['...', N]}
    accepts: {self: scalar}
    dispatch: *both

  - func: sort.stable(Tensor self, *, bool? stable, int dim=-1, bool descending=False) -> (Tensor values, Tensor indices)
    variants: function, method, out
    dtypes: *all
    types: {indices: int64}
    axis: dim
    shapes: {self: ['...', N], values: ['...', N], indices: ['...', N]}
    accepts: {self: scalar}
    dispatch: *both

  - func: topk(Tensor self, int k, int dim=-1, bool largest=True, bool sorted=True) -> (Tensor values, Tensor indices)
    variants: function, method, out
    dtypes: *numbers
    types: {indices: int64}
    axis: dim
    shapes: {self: ['...', N], values: ['...', k], indices: ['...', k]}
    accepts: {self: scalar}
    dispatch: *both

  - func: argmax(Tensor self, int? dim=None, bool keepdim=False) -> Tensor
    variants: function, method, out
    dtypes: *numbers
    types: {out: int64}
    axis: dim
    shapes: {self: ['...', N], out: ['...']}
    accepts: {self: scalar}
    dispatch: *both

  - func: argmin(Tensor self, int? dim=None, bool keepdim=False) -> Tensor
    variants: function, method, out
    dtypes: *numbers
    types: {out: int64}
    axis: dim
    shapes: {self: ['...', N], out: ['...']}
    accepts: {self: scalar}
    dispatch: *both

  - func: max.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)
    variants: function, method, out
    dtypes: *all
    types: {indices: int64}
    axis: dim
    shapes: {self: ['...', N], values: ['...'], indices: ['...']}
    accepts: {self: scalar}
    dispatch: *both

  - func: max(Tensor self) -> Tensor
    variants: function, method, out
    forward: amax(self)

  - func: max.other(Tensor self, Tensor other) -> Tensor
    variants: function, method, out
    forward: 'maximum(self, other)'

  - func: min.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)
    variants: function, method, out
    dtypes: *all
    types: {indices: int64}
    axis: dim
    shapes: {self: ['...', N], values: ['...'], indices: ['...']}
    accepts: {self: scalar}
    dispatch: *both

  - func: min(Tensor self) -> Tensor
    variants: function, method, out
    forward: amin(self)

  - func: min.other(Tensor self, Tensor other) -> Tensor
    variants: function, method, out
    forward: 'minimum(self, other)'

  - func: dot(Tensor self, Tensor tensor) -> Tensor
    variants: function, method, out
    dtypes: *numbers
    shapes: {self: [N], tensor: [N], out: []}
    dispatch: {CPU: {native: kernel()}, CUDA: {native: {call: kernel(), dtypes: *floating}}}

  - func: addmv(Tensor self, Tensor mat, Tensor vec, *, Scalar beta=1, Scalar alpha=1) -> Tensor
    variants: function, method, inplace, out
    dtypes: *numbers
    shapes: {self: [M], mat: [M, K], vec: [K], out: [M]}
    accepts: {self: broadcast}
    dispatch: {CPU: {native: kernel()}, CUDA: {native: {call: kernel(), dtypes: *floating}}}

  - func: addmm(Tensor self, Tensor mat1, Tensor mat2, *, Scalar beta=1, Scalar alpha=1) -> Tensor
    variants: function, method, inplace, out
    dtypes: *numbers
    shapes: {self: [M, N], mat1: [M, K], mat2: [K, N], out: [M, N]}
    accepts: {self: broadcast}
    dispatch: {CPU: {native: kernel()}, CUDA: {native: {call: kernel(), dtypes: *floating}}}

  - func: bmm(Tensor self, Tensor mat2) -> Tensor
    variants: function, method, out
    dtypes: *numbers
    shapes: {self: [B, M, K], mat2: [B, K, N], out: [B, M, N]}
    dispatch: {CPU: {native: kernel()}, CUDA: {native: {call: kernel(), dtypes: *floating}}}

  - func: sum.dtype(Tensor self, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype) -> Tensor
    variants: function, method, out
    kind: reduction
    dtypes: *all
    types: {out: {chosen_by: dtype, 'bool, uint8, int8, int16, int32': int64}}
    dispatch: *both

  - func: mean.dtype(Tensor self, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype) -> Tensor
    variants: function, method, out
    kind: reduction
    dtypes: *all
    types: {out: dtype}
    dispatch: *both

  - func: cumsum(Tensor self, int dim) -> Tensor
    variants: function, method, inplace, out
    dtypes: *all
    types: {out: {'bool, uint8, int8, int16, int32': int64}}
    axis: dim
    shapes: {self: ['...', N], out: ['...', N]}
    accepts: {self: scalar}
    dispatch: *both

  - func: cumsum.dtype(Tensor self, int dim, *, ScalarType? dtype) -> Tensor
    variants: function, method, inplace, out
    dtypes: *all
    types: {out: {chosen_by: dtype, 'bool, uint8, int8, int16, int32': int64}}
    axis: dim
    shapes: {self: ['...', N], out: ['...', N]}
    accepts: {self: scalar}
    dispatch: *both

  - func: cumprod(Tensor self, int dim) -> Tensor
    variants: function, method, inplace, out
    dtypes: *all
    types: {out: {'bool, uint8, int8, int16, int32': int64}}
    axis: dim
    shapes: {self: ['...', N], out: ['...', N]}
    accepts: {self: scalar}
    dispatch: *both

  - func: cumprod.dtype(Tensor self, int dim, *, ScalarType? dtype) -> Tensor
    variants: function, method, inplace, out
    dtypes: *all
    types: {out: {chosen_by: dtype, 'bool, uint8, int8, int16, int32': int64}}
    axis: dim
    shapes: {self: ['...', N], out: ['...', N]}
    accepts: {self: scalar}
    dispatch: *both

  - func: where(Tensor condition, Tensor self, Tensor other) -> Tensor
    variants: function, out
    kind: elementwise
    promotion: common
    dtypes: *all
    types: {condition: bool}
    dispatch: *both

  - func: clamp(Tensor self, Scalar? min=None, Scalar? max=None) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *numbers
    dispatch: *both

  - func: clamp.Tensor(Tensor self, Tensor? min=None, Tensor? max=None) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    promotion: common
    dtypes: *numbers
    dispatch: *both

  - func: masked_fill(Tensor self, Tensor mask, Scalar value) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    dtypes: *all
    types: {mask: bool}
    dispatch: *both

  - func: masked_fill.Tensor(Tensor self, Tensor mask, Tensor value) -> Tensor
    variants: function, method, inplace, out
    kind: elementwise
    dtypes: *all
    types: {mask: bool}
    dispatch: *both

  - func: masked_select(Tensor self, Tensor mask) -> Tensor
    variants: function, method, out
    dtypes: *all
    types: {mask: bool}
    shapes: {self: ['...N'], mask: ['...N'], out: [L]}
    capacity: {L: N}
    accepts: {self: broadcast, mask: broadcast}
    dispatch: {CPU: {native: L = kernel()}, CUDA: {native: L = kernel()}}

  - func: nonzero(Tensor self) -> Tensor
    variants: function, method, out
    dtypes: *all
    types: {out: int64}
    shapes: {self: ['...N'], out: [L, self.dim]}
    capacity: {L: N}
    dispatch: {CPU: {native: L = kernel()}, CUDA: {native: L = kernel()}}
