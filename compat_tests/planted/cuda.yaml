# Every family again, on the GPU.
namespace: planted
includes: [cuda.cuh]
sources: [cuda.cu]

ops:
  - &elementwise
    func: native_unwritten_neg_skips_last_block(Tensor self) -> Tensor
    kind: elementwise
    dtypes: [float32]
    reference: -self
    contract: exact
    dispatch:
      CUDA:
        legacy: &neg gpu::plain_neg(out.data, self.data, out.numel, stream)
        native: gpu::neg_of_whole_blocks(out.data, self.data, out.numel, stream)

  - <<: *elementwise
    func: legacy_unwritten_neg_stops_at_capped_grid(Tensor self) -> Tensor
    dispatch:
      CUDA:
        legacy: gpu::neg_with_capped_grid(out.data, self.data, out.numel, stream)
        native: *neg

  - <<: *elementwise
    func: native_crash_neg_loads_misaligned_float4(Tensor self) -> Tensor
    dispatch:
      CUDA:
        legacy: *neg
        native: gpu::neg_by_float4(out.data, self.data, out.numel, stream)

  - <<: *elementwise
    func: both_out_of_bounds_neg_writes_or_reads_past_end(Tensor self) -> Tensor
    dispatch:
      CUDA:
        legacy: gpu::neg_one_too_far(out.data, self.data, out.numel, stream)
        native: gpu::neg_reading_whole_tile(out.data, self.data, out.numel, stream)

  - <<: *elementwise
    func: native_any_neg_does_not_wait_for_its_input(Tensor self) -> Tensor
    dispatch:
      CUDA:
        legacy: *neg
        native: gpu::neg_on_private_stream(out.data, self.data, out.numel, stream)

  - <<: *elementwise
    func: native_value_log2_flushes_subnormals(Tensor self) -> Tensor
    reference: log2(self)
    contract: {ulp: 2}
    dispatch:
      CUDA:
        legacy: gpu::plain_log2(out.data, self.data, out.numel, stream)
        native: gpu::log2_flushing_subnormals(out.data, self.data, out.numel, stream)

  - <<: *elementwise
    func: legacy_value_relu_loses_nan(Tensor self) -> Tensor
    reference: "self <= 0 ? 0 : self"
    dispatch:
      CUDA:
        legacy: gpu::relu_by_fmax(out.data, self.data, out.numel, stream)
        native: gpu::plain_relu(out.data, self.data, out.numel, stream)

  - <<: *elementwise
    func: correct_neg_on_joined_stream(Tensor self) -> Tensor
    domain: {self.numel: &few [0, 2000]}
    dispatch:
      CUDA:
        legacy: *neg
        native: gpu::neg_on_joined_stream(out.data, self.data, out.numel, stream)

  - <<: *elementwise
    func: native_value_neg_has_gap(Tensor self) -> Tensor
    domain: {self: [-100, 100], self.numel: *few}
    dispatch:
      CUDA:
        legacy: *neg
        native: gpu::neg_with_gap(out.data, self.data, out.numel, stream)

  - <<: *elementwise
    func: native_sanitizer_neg_waits_outside_its_mask(Tensor self) -> Tensor
    domain: {self: [-100, 100], self.numel: *few}
    dispatch:
      CUDA:
        legacy: *neg
        native: gpu::neg_with_short_mask(out.data, self.data, out.numel, stream)

  - <<: *elementwise
    func: native_sanitizer_neg_reads_past_shared_memory(Tensor self) -> Tensor
    domain: {self: [-100, 100], self.numel: *few}
    dispatch:
      CUDA:
        legacy: *neg
        native: gpu::neg_reading_past_shared(out.data, self.data, out.numel, stream)

  - &sum
    func: native_value_sum_halves_odd_count_of_blocks(Tensor self) -> Tensor
    kind: reduction
    dtypes: [float32]
    domain: {self: [-1.0e+6, 1.0e+6]}
    reference: sum(self)
    # atomicAdd flushes subnormals.
    contract: {ulp: 130, scale: sum(abs(self)) + dtype_min_normal / dtype_epsilon}
    dispatch:
      CUDA:
        legacy: &plain_sum
          workspace: gpu::kPartials * sizeof(double)
          call: gpu::plain_sum(out.data, self.data, self.numel, workspace, stream)
        native:
          <<: *plain_sum
          call: gpu::sum_by_even_tree(out.data, self.data, self.numel, workspace, stream)

  - <<: *sum
    func: legacy_unstable_sum_adds_to_old_output(Tensor self) -> Tensor
    dispatch:
      CUDA:
        legacy:
          <<: *plain_sum
          call: gpu::sum_onto_old_output(out.data, self.data, self.numel, workspace, stream)
        native: *plain_sum

  - <<: *sum
    func: native_any_sum_finishes_on_default_stream(Tensor self) -> Tensor
    dispatch:
      CUDA:
        legacy: *plain_sum
        native:
          <<: *plain_sum
          call: gpu::sum_finished_on_default_stream(out.data, self.data, self.numel, workspace, stream)

  - <<: *sum
    func: correct_sum_by_atomics(Tensor self) -> Tensor
    domain: {self: [-1.0e+6, 1.0e+6], self.numel: *few}
    dispatch:
      CUDA:
        legacy: *plain_sum
        native:
          <<: *plain_sum
          call: gpu::sum_by_atomics(out.data, self.data, self.numel, workspace, stream)

  - <<: *sum
    func: native_race_sum_lacks_barrier(Tensor self) -> Tensor
    domain: {self: [-1.0e+6, 1.0e+6], self.numel: *few}
    dispatch:
      CUDA:
        legacy: *plain_sum
        native:
          <<: *plain_sum
          call: gpu::sum_without_barrier(out.data, self.data, self.numel, workspace, stream)

  - <<: *sum
    func: native_unstable_sum_reads_unwritten_shared_memory(Tensor self) -> Tensor
    domain: {self: [-1.0e+6, 1.0e+6], self.numel: *few}
    dispatch:
      CUDA:
        legacy: *plain_sum
        native:
          <<: *plain_sum
          call: gpu::sum_of_unwritten_shared(out.data, self.data, self.numel, workspace, stream)

  - &geometric
    func: >-
      legacy_distribution_geometric_forms_complement_in_float_(Tensor(a!) self, float p, *,
      Generator? generator=None) -> Tensor(a!)
    kind: random
    dtypes: [float32]
    domain: {p: [1.0e-7, 0.999]}
    reference: geometric(p)
    dispatch:
      CUDA:
        legacy:
          setup: generator.reserve(4)
          call: gpu::geometric_with_float_complement(self.data, self.numel, p, ctx.seed, ctx.offset, stream)
        native: &plain_geometric
          setup: generator.reserve(4)
          call: gpu::plain_geometric(self.data, self.numel, p, ctx.seed, ctx.offset, stream)

  - <<: *geometric
    func: >-
      native_dependence_geometric_repeats_after_200_blocks_(Tensor(a!) self, float p, *,
      Generator? generator=None) -> Tensor(a!)
    dispatch:
      CUDA:
        legacy: *plain_geometric
        native:
          <<: *plain_geometric
          call: gpu::geometric_with_too_few_streams(self.data, self.numel, p, ctx.seed, ctx.offset, stream)

  - <<: *geometric
    func: >-
      native_dependence_geometric_never_advances_counter_(Tensor(a!) self, float p, *,
      Generator? generator=None) -> Tensor(a!)
    dispatch:
      CUDA:
        legacy: *plain_geometric
        native:
          <<: *plain_geometric
          setup: generator.reserve(0)
