# Faults that the planned cases miss, and that only a look inside the kernel finds.
namespace: planted
c_includes: [narrow.h]
sources: [narrow.c, threads.c]
cflags: [-fopenmp]
link: [-lm]

ops:
  - &twice
    func: correct_twice_by_pieces(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-100, 100], x.numel: [0, 100000]}
    reference: 2 * x
    contract: exact
    dispatch:
      CPU:
        legacy: &plain twice(out.data, x.data, x.numel)
        native: twice_by_pieces(out.data, x.data, x.numel)

  - <<: *twice
    func: native_value_for_one_size(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_but_for_one_size(out.data, x.data, x.numel)

  - <<: *twice
    func: native_value_for_one_residue(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_but_for_one_residue(out.data, x.data, x.numel)

  - <<: *twice
    func: native_value_for_one_case_of_a_switch(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_by_switch(out.data, x.data, x.numel)

  - <<: *twice
    func: native_value_in_gap(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_with_gap(out.data, x.data, x.numel)

  - <<: *twice
    func: native_value_in_gap_of_squares(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_with_gap_in_squares(out.data, x.data, x.numel)

  - <<: *twice
    func: native_value_in_gap_of_bits(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_with_gap_in_bits(out.data, x.data, x.numel)

  - <<: *twice
    func: native_value_in_gap_of_vectors(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_with_gap_in_vectors(out.data, x.data, x.numel)

  - <<: *twice
    func: native_value_if_all_lanes_agree(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_with_shortcut_for_all_lanes(out.data, x.data, x.numel)

  - <<: *twice
    func: native_sanitizer_past_heap_buffer(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_by_short_heap_buffer(out.data, x.data, x.numel)

  - <<: *twice
    func: native_sanitizer_past_stack_buffer(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_by_short_stack_buffer(out.data, x.data, x.numel)

  - <<: *twice
    func: native_sanitizer_past_table(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_reading_past_table(out.data, x.data, x.numel)

  - <<: *twice
    func: correct_twice_with_openmp(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_with_openmp(out.data, x.data, x.numel)

  - <<: *twice
    func: native_race_in_openmp(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_with_shared_counter(out.data, x.data, x.numel)

  - <<: *twice
    func: correct_twice_with_threads(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_with_threads(out.data, x.data, x.numel)

  - <<: *twice
    func: native_race_in_threads(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_with_unguarded_counter(out.data, x.data, x.numel)

  - <<: *twice
    func: native_value_at_top_of_bump(Tensor x) -> Tensor
    contract: {rtol: 0.01, atol: 1.0e-30}
    dispatch:
      CPU:
        legacy: *plain
        native: twice_with_bump(out.data, x.data, x.numel)

  - <<: *twice
    func: native_sanitizer_late_in_long_call(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_reading_past_long_buffer(out.data, x.data, x.numel)

  - <<: *twice
    func: native_value_in_gap_in_thread(Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain
        native: twice_with_gap_in_thread(out.data, x.data, x.numel)

  - func: native_value_for_two_scalars(Tensor x, float alpha, float beta) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-100, 100], alpha: [-100, 100], beta: [-100, 100], x.numel: [0, 10000]}
    reference: alpha * x + beta
    contract: auto
    dispatch:
      CPU:
        legacy: affine(out.data, x.data, x.numel, alpha, beta)
        native: affine_but_for_two_scalars(out.data, x.data, x.numel, alpha, beta)

  - &gemv
    func: native_value_for_one_shape(Tensor a, Tensor x) -> Tensor
    dtypes: [float32]
    shapes: {a: [M, N], x: [N], out: [M]}
    domain: {a: [-100, 100], x: [-100, 100], M: [0, 300], N: [0, 300]}
    reference: sum(a * x)
    contract: auto
    dispatch:
      CPU:
        legacy: &plain_gemv gemv(out.data, a.data, x.data, M, N)
        native: gemv_but_for_one_shape(out.data, a.data, x.data, M, N)

  - <<: *gemv
    func: legacy_value_for_one_ratio_of_sizes(Tensor a, Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: gemv_but_for_one_ratio(out.data, a.data, x.data, M, N)
        native: *plain_gemv

  - <<: *gemv
    func: native_value_for_one_product_of_sizes(Tensor a, Tensor x) -> Tensor
    dispatch:
      CPU:
        legacy: *plain_gemv
        native: gemv_but_for_one_area(out.data, a.data, x.data, M, N)

  - func: native_sanitizer_in_signed_overflow(Tensor a, Tensor b) -> Tensor
    kind: elementwise
    dtypes: [int32]
    domain: {a.numel: [0, 10000]}
    reference: floor((a + b) / 2)
    contract: exact
    dispatch:
      CPU:
        legacy: average(out.data, a.data, b.data, out.numel)
        native: average_by_overflow(out.data, a.data, b.data, out.numel)
