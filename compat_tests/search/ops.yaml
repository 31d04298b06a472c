namespace: inside
c_includes: [kernels.h]
sources: [kernels.c]

ops:
  - &twice
    func: dead_code(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-100, 100], x.numel: [0, 5000]}
    reference: 2 * x
    contract: exact
    dispatch:
      CPU:
        legacy: &plain twice(out.data, x.data, x.numel)
        native: twice_with_dead_code(out.data, x.data, x.numel)

  - <<: *twice
    func: gap(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_with_gap(out.data, x.data, x.numel)

  - <<: *twice
    func: overrun(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_reading_past_buffer(out.data, x.data, x.numel)

  - &overflow
    <<: *twice
    func: undeclared(Tensor x) -> Tensor
    divergences: [{side: legacy, reason: A value may differ., when: x.numel == 9 || x.numel == 2777}]
    dispatch:
      CPU:
        legacy: twice_with_harmless_overflow(out.data, x.data, x.numel)
        native: *plain

  - <<: *overflow
    func: declared(Tensor x) -> Tensor
    divergences: [{side: legacy, reason: Its hash overflows., faults: [sanitizer]}]

  - <<: *overflow
    func: declared_in_part(Tensor x) -> Tensor
    divergences: [{side: legacy, reason: Its hash overflows., faults: [sanitizer], when: x.numel == 9}]

  - <<: *twice
    func: stale(Tensor x) -> Tensor
    divergences: [{side: legacy, reason: Its hash overflows., faults: [sanitizer]}]
