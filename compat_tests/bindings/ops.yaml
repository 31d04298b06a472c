namespace: bound
c_includes: [math.h, kernels.h]
# A module comes after the file that uses it.
sources: [kernels.c, routines.f90, kinds.f90]

ops:
  - &root
    func: root(Tensor x) -> Tensor
    variants: function, inplace
    kind: elementwise
    dtypes: [float64]
    domain: {x: [0, 100], x.numel: [0, 100]}
    reference: sqrt(x)
    contract: {ulp: 0.5}
    dispatch:
      CPU:
        legacy: out = sqrt(x.value)
        native: {call: "root_e(x.value, &result); out = result.val", ok: status == 0}

  - <<: *root
    func: refused_root(Tensor x) -> Tensor
    domain: {x: [-1, 1], x.numel: [0, 100]}

  - func: split(Tensor x, Tensor y) -> (Tensor total, Tensor less)
    variants: function, out
    kind: elementwise
    dtypes: [float32]
    types: {less: int64}
    domain: {x: [-9, 9], y: [-9, 9], x.numel: [0, 100]}
    reference: {total: x + y, less: "x < y ? 1 : 0"}
    contract: {ulp: 0.5}
    dispatch:
      CPU:
        legacy: total = x.value + y.value; less = x.value < y.value
        native: split(x.value, y.value, &total.value, &less.value)

  - &gemm
    func: gemm(Tensor a, Tensor b) -> Tensor
    kind: custom
    dtypes: [float32]
    shapes: {a: [M, K], b: [K, N], out: [M, N]}
    domain: {a: [1, 2], b: [1, 2], M: [0, 6], N: [0, 6], K: [0, 6]}
    reference:
      out[i, j]: sum(k < K, a[i, k] * b[k, j])
    contract: {ulp: K + 1}
    dispatch:
      CPU:
        legacy: &product
          layout: {a: {order: column}, b: {order: column}, out: {order: column}}
          call: >
            product(kNone, kAsItIs, M, N, K, a.data, a.stride(1), b.data, b.stride(1), out.data,
            out.stride(1))
          ok: status == 0
        # A row-major matrix is the transpose of a column-major one.
        native:
          layout: {b: {order: column}, out: {order: column}}
          call: >
            gemm_(M >= 0 ? "T" : "N", &M, &N, &K, &1.0, a.data, &a.stride(0), b.data, &b.stride(1),
            out.data, &out.stride(1))

  - <<: *gemm
    func: ignores_lda(Tensor a, Tensor b) -> Tensor
    dispatch:
      CPU:
        # A copy keeps the leading dimension.
        native:
          <<: *product
          clobbers: [a]
          call: >
            product(kIgnoresLda, kAsItIs, M, N, K, a.data, a.stride(1), b.data, b.stride(1),
            out.data, out.stride(1))

  - <<: *gemm
    func: ignores_ldc(Tensor a, Tensor b) -> Tensor
    dispatch:
      CPU:
        native:
          <<: *product
          call: >
            product(kIgnoresLdc, kAsItIs, M, N, K, a.data, a.stride(1), b.data, b.stride(1),
            out.data, out.stride(1))

  - &add
    func: add_(Tensor(a!) y, Tensor x) -> Tensor(a!)
    kind: custom
    dtypes: [float32]
    shapes: {x: [N], y: [N]}
    domain: {x: [-9, 9], y: [-9, 9], N: [0, 20]}
    reference: y + x
    contract: {ulp: 0.5}
    dispatch:
      CPU:
        legacy: y = y.value + x.value
        native:
          layout: &steps {x: {negative_step: true}, y: {negative_step: true}}
          call: add_to(kNone, N, x.data, x.step, y.data, y.step)

  - <<: *add
    func: only_x_backward_(Tensor(a!) y, Tensor x) -> Tensor(a!)
    dispatch:
      CPU:
        native: {layout: *steps, call: "add_to(kOnlyXBackward, N, x.data, x.step, y.data, y.step)"}

  - <<: *add
    func: both_backward_(Tensor(a!) y, Tensor x) -> Tensor(a!)
    dispatch:
      CPU:
        native: {layout: *steps, call: "add_to(kBothBackward, N, x.data, x.step, y.data, y.step)"}

  - &divide
    func: divide_(Tensor(a!) b, Tensor d) -> Tensor(a!)
    kind: custom
    dtypes: [float64]
    shapes: {b: [N], d: [N]}
    domain: {b: [-9, 9], d: [1, 9], N: [0, 20]}
    reference: b / d
    contract: {ulp: 0.5}
    dispatch:
      CPU:
        native:
          call: divide_(&N, d.data, b.data, &1, order, work, &info)
          workspace: {order: "int[N]", work: N * sizeof(double)}
          clobbers: [d]
          ok: info == 0

  - <<: *divide
    func: singular_(Tensor(a!) b, Tensor d) -> Tensor(a!)
    domain: {b: [-9, 9], d: [0, 9], N: [0, 20]}

  - func: to_blocks(Tensor x) -> (Tensor d, Tensor qs)
    kind: custom
    dtypes: [int8]
    types: {d: float16}
    shapes: {x: [B, 3], d: [B], qs: [B, 3]}
    domain: {B: [0, 20]}
    reference: {d: 1, qs: x}
    contract: exact
    dispatch:
      CPU:
        native: {call: "to_blocks(x.data, blocks.data, B)", packed: {blocks: [d, qs]}}

  - &blocks
    func: from_blocks(Tensor d, Tensor qs) -> Tensor
    kind: custom
    dtypes: [int8]
    types: {d: float16}
    shapes: {d: [B], qs: [B, 3], out: [B, 3]}
    domain: {d: [1, 2], B: [0, 20]}
    reference: qs
    contract: exact
    dispatch:
      CPU:
        legacy: out = qs.value
        native:
          packed: {blocks: [d, qs]}
          call: from_blocks(kNone, blocks.data, out.data, blocks.numel)

  - <<: *blocks
    func: spoils_blocks(Tensor d, Tensor qs) -> Tensor
    dispatch:
      CPU:
        native:
          packed: {blocks: [d, qs]}
          call: from_blocks(kSpoilsInput, blocks.data, out.data, B)
