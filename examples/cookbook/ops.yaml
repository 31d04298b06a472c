# The kernels that people most often rewrite. docs/cookbook.md goes through these entries.
namespace: cookbook
c_includes: [kernels.h]
includes: [gpu.cuh]
sources: [old.c, new.c, gpu.cu]
link: [-lm]

ops:
  - func: matmul(Tensor a, Tensor b) -> Tensor
    dtypes: [float32]
    shapes: {a: [M, K], b: [K, N], out: [M, N]}
    domain: {a: [-100, 100], b: [-100, 100], M: [0, 200], N: [0, 200], K: [0, 200]}
    reference:
      out[i, j]: sum(k < K, a[i, k] * b[k, j])
    contract: auto
    dispatch:
      CPU:
        legacy: old_matmul(a.data, b.data, out.data, M, N, K)
        native: new_matmul(M, N, K, a.data, a.stride(0), b.data, b.stride(0), out.data)

  - func: conv2d(Tensor x, Tensor w, Tensor? bias, int stride, int pad) -> Tensor
    dtypes: [float32]
    shapes:
      x: [C, H, W]
      w: [F, C, R, R]
      bias: [F]
      out: [F, (H + 2 * pad - R) / stride + 1, (W + 2 * pad - R) / stride + 1]
    requires: ["min(H, W) + 2 * pad >= R"]
    domain: {x: [-9, 9], w: [-9, 9], bias: [-9, 9], stride: [1, 3], pad: [0, 3],
             C: [1, 16], F: [1, 16], H: [1, 40], W: [1, 40], R: [1, 5]}
    where:
      padded[c, i, j]: "i >= 0 && i < H && j >= 0 && j < W ? x[c, i, j] : 0"
    reference:
      out[f, i, j]: >
        sum(c < C, r < R, s < R, w[f, c, r, s] * padded[c, i * stride + r - pad, j * stride + s - pad])
        + (bias.has_value() ? bias[f] : 0)
    contract: auto
    dispatch:
      CPU:
        legacy: old_conv2d(x.data, w.data, bias.data, out.data, C, H, W, F, R, stride, pad)
        native: new_conv2d(x.data, w.data, bias.data, out.data, C, H, W, F, R, stride, pad)

  - func: softmax(Tensor x) -> Tensor
    dtypes: [float32]
    shapes: {x: [B, N], out: [B, N]}
    domain: {x: [-inf, 1000], B: [0, 64], N: [1, 4096]}
    where: {e: exp(x - max(x))}
    reference: e / sum(e)
    contract: auto
    dispatch:
      CPU:
        legacy: old_softmax(x.data, out.data, B, N)
        native: new_softmax(x.data, out.data, B, N)
      CUDA:
        native: gpu_softmax(x.data, out.data, B, N, stream)

  - func: layer_norm(Tensor x, Tensor? weight=None, float eps=1e-5) -> Tensor
    dtypes: [float32]
    shapes: {x: [B, N], weight: [N], out: [B, N]}
    domain: {x: [-1000, 1000], weight: [-4, 4], eps: [1.0e-6, 0.1], B: [0, 64], N: [1, 4096]}
    where:
      centre[b]: sum(n < N, x[b, n]) / N
      spread[b]: sqrt(sum(n < N, pow(x[b, n] - centre[b], 2)) / N + eps)
      gain[n]: "weight.has_value() ? weight[n] : 1"
    reference:
      out[b, n]: (x[b, n] - centre[b]) / spread[b] * gain[n]
    contract: auto
    dispatch:
      CPU:
        legacy: old_layer_norm(x.data, weight.data, out.data, B, N, eps)
        native: new_layer_norm(x.data, weight.data, out.data, B, N, eps)
      CUDA:
        native: gpu_layer_norm(x.data, weight.data, out.data, B, N, eps, stream)

  - func: attention(Tensor q, Tensor k, Tensor v) -> Tensor
    dtypes: [float32]
    shapes: {q: [T, D], k: [T, D], v: [T, D], out: [T, D]}
    domain: {q: [-4, 4], k: [-4, 4], v: [-4, 4], T: [1, 160], D: [1, 64]}
    where:
      weight[i, j]: exp(sum(c < D, q[i, c] * k[j, c]) / sqrt(D))
      total[i]: sum(j < i + 1, weight[i, j])
    reference:
      out[i, d]: sum(j < i + 1, weight[i, j] * v[j, d]) / total[i]
    contract: auto
    dispatch:
      CPU:
        legacy:
          workspace: T * sizeof(float)
          call: old_attention(q.data, k.data, v.data, out.data, T, D, workspace)
        native: new_attention(q.data, k.data, v.data, out.data, T, D)
      CUDA:
        native: gpu_attention(q.data, k.data, v.data, out.data, T, D, stream)

  - func: rope(Tensor x, Tensor position) -> Tensor
    dtypes: [float32]
    types: {position: int32}
    shapes: {x: [T, P, 2], position: [T], out: [T, P, 2]}
    domain: {x: [-100, 100], position: [0, 8191], T: [0, 256], P: [1, 64]}
    where:
      angle[t, p]: position[t] * pow(10000, -p / P)
    reference:
      out[t, p, h]: x[t, p, h] * cos(angle[t, p]) + (2 * h - 1) * x[t, p, 1 - h] * sin(angle[t, p])
    contract: auto
    dispatch:
      CPU:
        legacy: old_rope(x.data, position.data, out.data, T, P)
        native: new_rope(x.data, position.data, out.data, T, P)

  - func: adamw_(Tensor(a!) p, Tensor(b!) m, Tensor(c!) v, Tensor g, float lr, int step) -> ()
    dtypes: [float32]
    shapes: {p: [N], m: [N], v: [N], g: [N]}
    domain: {p: [-9, 9], m: [-9, 9], v: [0, 81], g: [-9, 9], lr: [0, 0.1], step: [1, 100000]}
    where:
      m1: 0.9 * m + 0.1 * g
      v1: 0.999 * v + 0.001 * g * g
      rate: lr / (1 - pow(0.9, step)) / (sqrt(v1 / (1 - pow(0.999, step))) + 1e-8)
    reference: {p: p * (1 - lr * 0.01) - rate * m1, m: m1, v: v1}
    contract: auto
    dispatch:
      CPU:
        legacy: old_adamw(p.data, m.data, v.data, g.data, N, lr, step)
        native: new_adamw(p.data, m.data, v.data, g.data, N, lr, step)

  - func: quantize(Tensor x) -> (Tensor scale, Tensor q)
    dtypes: [float32]
    types: {q: int8}
    shapes: {x: [B, 32], scale: [B], q: [B, 32]}
    domain: {x: [-1.0e+30, 1.0e+30], B: [0, 512]}
    contract: any
    ensures:
      - all(b < B, scale[b] <= 1.0001 * max(max(i < 32, abs(x[b, i])) / 127, 1e-30))
      - all(b < B, i < 32, abs(scale[b] * q[b, i] - x[b, i]) <= 0.5001 * scale[b])
    dispatch:
      CPU:
        legacy: {call: "old_quantize(x.data, blocks.data, B)", packed: {blocks: [scale, q]}}
        native: {call: "new_quantize(x.data, blocks.data, B)", packed: {blocks: [scale, q]}}

  - func: block_dot(Tensor scale, Tensor q, Tensor x) -> float
    dtypes: [float32]
    types: {q: int8}
    shapes: {scale: [B], q: [B, 32], x: [B, 32]}
    domain: {scale: [1.0e-3, 1], x: [-100, 100], B: [0, 512]}
    reference: sum(b < B, i < 32, scale[b] * q[b, i] * x[b, i])
    contract: auto
    dispatch:
      CPU:
        legacy: {call: "out = old_block_dot(blocks.data, x.data, B)", packed: {blocks: [scale, q]}}
        native: {call: "out = new_block_dot(blocks.data, x.data, B)", packed: {blocks: [scale, q]}}

  - func: embedding(Tensor table, Tensor index) -> Tensor
    dtypes: [float32]
    types: {index: int64}
    shapes: {table: [V, D], index: [N], out: [N, D]}
    domain: {index: [0, V - 1], V: [1, 1000], D: [0, 100], N: [0, 1000]}
    reference:
      out[n, d]: table[index[n], d]
    dispatch:
      CPU:
        legacy: old_embedding(table.data, index.data, out.data, N, D)
        native: new_embedding(table.data, index.data, out.data, N, D)

  - func: top_k(Tensor x, int K) -> Tensor
    dtypes: [float32]
    types: {out: int32}
    shapes: {x: [N], out: [K]}
    requires: [K <= N]
    domain: {x: [-inf, inf], N: [1, 1000], K: [1, 20]}
    contract: any
    ensures:
      - {that: "all(i < K, j < i, out[j] != out[i] && x[out[j]] >= x[out[i]])", message: not in order}
      - {that: "all(n < N, x[n] <= x[out[K - 1]] || any(i < K, out[i] == n))", message: one is missing}
    dispatch:
      CPU:
        legacy: old_top_k(x.data, N, K, out.data)
        native: new_top_k(x.data, N, K, out.data)

  - func: keep_positive(Tensor x) -> Tensor
    dtypes: [float32]
    shapes: {x: [N], out: [L]}
    capacity: {L: N}
    domain: {N: [0, 5000]}
    where:
      before[n]: "n > 0 ? before[n - 1] + (x[n - 1] > 0) : 0"
    contract: any
    ensures:
      - L == before[N]
      - all(n < N, !(x[n] > 0) || out[before[n]] == x[n])
    dispatch:
      CPU:
        legacy: L = old_keep_positive(x.data, N, out.data)
        native: L = new_keep_positive(x.data, N, out.data)

  - func: resonate(Tensor x, float a1, float a2) -> Tensor
    dtypes: [float32]
    shapes: {x: [N], out: [N]}
    domain: {x: [-1, 1], a1: [-1.9, 1.9], a2: [0.95, 0.998], N: [0, 100000]}
    reference:
      out[n]: "x[n] - (n > 0 ? a1 * out[n - 1] : 0) - (n > 1 ? a2 * out[n - 2] : 0)"
    contract: auto
    dispatch:
      CPU:
        legacy: old_resonate(x.data, out.data, N, a1, a2)
        native:
          setup: Resonator ctx = {float(a1), float(a2), 0, 0};
          call: new_resonate(&ctx, x.data, out.data, N)
          chunks: N
