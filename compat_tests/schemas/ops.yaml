namespace: schemas
includes: [thaw/compat_tests/schemas/kernels.h]

ops:
  - func: biased(Tensor x, Tensor? bias=None) -> Tensor
    dtypes: [float32]
    shapes: {x: [B, N], bias: [N], out: [B, N]}
    domain: {B: [0, 20], N: [0, 100]}
    reference: x + bias.value_or(0)
    dispatch:
      CPU:
        legacy: kernels::Biased(false, x.data, bias.data, out.data, B, N)
        native: kernels::Biased(true, x.data, bias.data, out.data, B, N)

  - func: limit(Tensor x, Tensor? high) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 1000]}
    reference: "high.has_value() && high < x ? high : x"
    dispatch:
      CPU:
        native: kernels::Limit(x.data, x.step, high.data, high.step, out.data, out.step, out.numel)

  - func: count(Tensor x, Tensor(a!)? seen) -> Tensor
    dtypes: [int32]
    shapes: {x: [N], seen: [], out: [N]}
    domain: {seen: [0, 1000], N: [0, 100]}
    reference: {out: x, seen: seen + N}
    dispatch:
      CPU:
        native: kernels::Count(x.data, N, out.data, seen.data)

  - func: add_each_(Tensor(a!)[] xs, Tensor[] ys) -> ()
    kind: elementwise
    dtypes: [int32]
    domain: {xs: [-1000, 1000], ys: [-1000, 1000], numel: [0, 300]}
    reference: xs + ys
    dispatch:
      CPU:
        legacy: kernels::AddEach(false, xs.data, ys.data, xs.numels, xs.size())
        native: kernels::AddEach(true, xs.data, ys.data, xs.numels, xs.size())

  - func: scale_each_(Tensor(a!)[] xs, float[] factors) -> ()
    dtypes: [float32]
    shapes: {xs: ["N[t]"]}
    requires: [factors.size() == xs.size()]
    domain: {N: [0, 100], xs.size: [0, 9]}
    reference:
      xs[t][i]: xs[t][i] * factors[t]
    contract: {ulp: 1, scale: "abs(xs[t][i] * factors[t])"}
    dispatch:
      CPU:
        legacy: &scale kernels::ScaleEach(xs.data, xs.numels, factors.data(), xs.size())
        native: *scale

  - func: join(Tensor[] xs) -> Tensor
    dtypes: [float32]
    shapes: {xs: ["N[t]"], out: ["sum(t < xs.size(), N[t])"]}
    domain: {N: [0, 50], xs.size: [0, 20]}
    where:
      start[t]: "t > 0 ? start[t - 1] + N[t - 1] : 0"
      owner[i]: sum(t < xs.size(), start[t + 1] <= i)
    reference:
      out[i]: xs[owner[i]][i - start[owner[i]]]
    dispatch:
      CPU:
        legacy: kernels::Join(false, xs.data, xs.numels, xs.size(), out.data)
        native: kernels::Join(true, xs.data, xs.numels, xs.size(), out.data)

  - func: first(Tensor[] xs) -> Tensor
    dtypes: [int8]
    shapes: {xs: [M, N], out: [M, N]}
    requires: [xs.size() > 0]
    domain: {M: [0, 20], N: [0, 20]}
    reference:
      out[i, j]: xs[0][i, j]
    dispatch:
      CPU:
        native: std::memcpy(out.data, xs[0].data, M * N)

  - func: fold(Tensor x, str mode="sum") -> int
    dtypes: [int32]
    shapes: {x: [N]}
    requires: [mode == "sum" || mode == "min" || mode == "max"]
    domain: {N: [1, 200]}
    reference: 'mode == "sum" ? sum(x) : mode == "min" ? min(x) : max(x)'
    dispatch:
      CPU:
        legacy: out = kernels::Fold(false, x.data, N, mode)
        native: out = kernels::Fold(true, x.data, N, mode)

  - func: widen(Tensor x, ScalarType dtype) -> Tensor
    dtypes: [int32]
    types: {out: dtype}
    shapes: {x: [N], out: [N]}
    domain: {dtype: [int64, float64], N: [0, 100]}
    reference: x
    dispatch:
      CPU:
        legacy: kernels::Widen(false, x.data, N, out.data, dtype == thaw::Dtype::kFloat64)
        native: kernels::Widen(true, x.data, N, out.data, dtype == thaw::Dtype::kFloat64)

  - func: ramp(int N, *, ScalarType? dtype=None, Device? device=None) -> Tensor
    dtypes: [float32, int64]
    shapes: {out: [N]}
    domain: {N: [0, 1000]}
    reference:
      out[i]: i
    dispatch:
      CPU:
        native: kernels::Ramp(out.data, N)

  - func: same(Tensor x, Tensor y, bool[2] flags=[True, False]) -> bool
    dtypes: [int8]
    shapes: {x: [N], y: [N]}
    domain: {x: [0, 1], y: [0, 1], N: [0, 100]}
    reference: "all(i < N, x[i] == y[i]) ? flags[0] : flags[1]"
    dispatch:
      CPU:
        legacy: "out = flags[kernels::Same(false, x.data, y.data, N) ? 0 : 1]"
        native: "out = flags[kernels::Same(true, x.data, y.data, N) ? 0 : 1]"

  # A call is the reference of each kind of op.
  - func: difference(Tensor x, Tensor y) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-100, 100], y: [-100, 100], x.numel: [0, 1000], y.numel: [0, 1000]}
    reference: kernels::Difference(false, x.data, y.data, out.data, out.numel)
    contract: {ulp: 1}
    dispatch:
      CPU:
        native: kernels::Difference(true, x.data, y.data, out.data, out.numel)

  - func: greatest(Tensor x) -> float
    kind: reduction
    dtypes: [float32]
    requires: [x.numel > 0]
    domain: {x: [1, 100], x.numel: [1, 1000]}
    reference: out = kernels::Greatest(false, x.data, x.numel)
    dispatch:
      CPU:
        native: out = kernels::Greatest(true, x.data, x.numel)

  - func: throw_(Tensor(a!) self, Generator? generator=None) -> Tensor(a!)
    kind: random
    dtypes: [float32]
    reference: kernels::Throw(false, self.data, self.numel, rng)
    dispatch:
      CPU:
        native: kernels::Throw(true, self.data, self.numel, rng)
