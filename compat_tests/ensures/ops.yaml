namespace: lab
c_includes: [kernels.h]
link: [-lm]

templates:
  - &ranking
    dtypes: [float32]
    types: {out: int64}
    shapes: {x: [N], out: [N]}
    domain: {x: [-inf, inf], N: [1, 24]}
    contract: any
    ensures:
      - {that: "all(i < N - 1, x[out[i]] >= x[out[i + 1]])", message: not in order}
      - all(i < N, any(j < N, out[j] == i))
  - &stable rank(x.data, out.data, N, 0)
  - &by_call
    <<: *ranking
    ensures: [{call: "is_ranked(x.data, out.data, N)", message: not in order}]
  - &packing
    dtypes: [uint8]
    shapes: {x: [N], out: [L]}
    capacity: {L: 2 * N}
    domain: {N: [0, 300]}
    contract: any
    ensures: [{call: "unpacks_to(out.data, L, x.data, N)", message: no round trip}]

ops:
  # Right, though the sides differ.

  - func: ties_by_chance(Tensor x) -> Tensor
    <<: *ranking
    dispatch: {CPU: {legacy: *stable, native: "rank_by_chance(x.data, out.data, N)"}}

  - func: top(Tensor x, int k) -> (Tensor values, Tensor indices)
    dtypes: [float32]
    types: {indices: int64}
    shapes: {x: [N], values: [k], indices: [k]}
    requires: [k <= N]
    domain: {x: [-9, 9], N: [1, 24], k: [1, 8]}
    contract: {values: {rtol: 0}, indices: any}
    ensures:
      - all(i < k, values[i] == x[indices[i]])
      - all(i < k, j < i, indices[j] != indices[i])
    dispatch:
      CPU:
        legacy: top(x.data, values.data, indices.data, N, k, 0)
        native: top(x.data, values.data, indices.data, N, k, 1)

  - func: qr(Tensor a) -> (Tensor q, Tensor r)
    dtypes: [float32]
    shapes: {a: [N, N], q: [N, N], r: [N, N]}
    domain: {a: [-1, 1], N: [1, 8]}
    cases: make_dominant(a.data, N)
    contract: any
    ensures:
      - all(i < N, j < N, abs(sum(k < N, q[i, k] * r[k, j]) - a[i, j]) <= 1e-5 * N)
      - "all(i < N, j < N, abs(sum(k < N, q[k, i] * q[k, j]) - (i == j ? 1 : 0)) <= 1e-5)"
      - all(i < N, j < i, r[i, j] == 0)
    dispatch:
      CPU:
        legacy: qr(a.data, q.data, r.data, N, 1)
        native: qr(a.data, q.data, r.data, N, -1)

  - func: pack(Tensor x) -> Tensor
    <<: *packing
    dispatch:
      CPU:
        legacy: L = pack(x.data, N, out.data, 255)
        native: L = pack(x.data, N, out.data, 3)

  - func: sorted_alone_(Tensor(a!) x) -> Tensor(a!)
    dtypes: [float32]
    shapes: {x: [N]}
    domain: {x: [-9, 9], N: [1, 24]}
    ensures:
      - all(i < N - 1, after(x)[i] <= after(x)[i + 1])
      - call: has_least_first(x.data, after(x).data, N)
    dispatch: {CPU: {native: "sort_in_place(x.data, N)"}}

  - func: declared(Tensor x) -> Tensor
    <<: *ranking
    divergences: [{side: legacy, when: N > 1, reason: It leaves the last one where it is.}]
    dispatch: {CPU: {legacy: "rank_but_the_last(x.data, out.data, N)", native: *stable}}

  # Faulty.

  - func: out_of_order(Tensor x) -> Tensor
    <<: *ranking
    dispatch: {CPU: {legacy: *stable, native: "rank_but_the_last(x.data, out.data, N)"}}

  - func: out_of_range(Tensor x) -> Tensor
    <<: *ranking
    ensures: ["all(i < N, x[out[i]] <= x[out[0]])"]
    dispatch: {CPU: {legacy: "rank_from_one(x.data, out.data, N)", native: *stable}}

  - func: unwritten(Tensor x) -> Tensor
    <<: *ranking
    dispatch: {CPU: {legacy: *stable, native: "rank_lazily(x.data, out.data, N)"}}

  - func: ties_by_poison(Tensor x) -> Tensor
    <<: *ranking
    dispatch: {CPU: {legacy: *stable, native: "rank_by_old_contents(x.data, out.data, N)"}}

  - func: crashes_the_call(Tensor x) -> Tensor
    <<: *by_call
    dispatch: {CPU: {legacy: *stable, native: "rank_far_away(x.data, out.data, N)"}}

  - func: long_runs_wrap(Tensor x) -> Tensor
    <<: *packing
    dispatch:
      CPU:
        legacy: L = pack(x.data, N, out.data, 255)
        native: L = pack(x.data, N, out.data, 256)

  - func: speck(Tensor a, Tensor b) -> Tensor
    dtypes: [float32]
    shapes: {a: [M, K], b: [K, N], out: [M, N]}
    requires: [M == K && K == N && (M < 4 || M == 360)]
    domain: {a: [-1, 1], b: [-1, 1], M: [1, 360], K: [1, 360], N: [1, 360]}
    sizes: [{M: 360, K: 360, N: 360}]
    reference:  # A plain product would be cheap enough to judge whole.
      out[i, j]: sum(k < K, fmin(a[i, k] * b[k, j], 2))
    contract: {rtol: 1e-4, atol: 1e-3}
    dispatch:
      CPU:
        legacy: product(a.data, b.data, out.data, M, K, N)
        native: product_with_a_speck(a.data, b.data, out.data, M, K, N)

  # The declaration is at fault.

  - func: held_to_nothing(Tensor x) -> Tensor
    <<: *ranking
    ensures: ["all(i < N, out[i] == out[i])"]
    dispatch: {CPU: {legacy: *stable, native: *stable}}

  - func: never_decided(Tensor x) -> Tensor
    <<: *ranking
    domain: {x: [1, 2], N: [1, 2]}
    ensures:
      - all(i < N, any(j < N, out[j] == i))
      - exp(log(x[0] + 1)) == x[0] + 1 + 0 * out[0]
    dispatch: {CPU: {legacy: *stable, native: *stable}}

  - func: bound_backwards(Tensor x) -> Tensor
    dtypes: [float32]
    shapes: {x: [N], out: [N]}
    domain: {x: [-9, 9], N: [1, 8]}
    reference: -x
    dispatch:
      CPU:
        legacy: memcpy(out.data, x.data, 4 * N)
        native: memmove(out.data, x.data, 4 * N)

  - func: call_always_crashes(Tensor x) -> Tensor
    <<: *ranking
    ensures: [{call: "(abort(), true)"}]
    dispatch: {CPU: {legacy: *stable, native: *stable}}
