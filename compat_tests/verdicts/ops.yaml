# Each op is a way in which a verdict could say more than was shown. verdicts_test.py has the right ones.
namespace: verdicts
c_includes: [kernels.h]
link: [-lm]

ops:
  # References that cannot say.

  - func: undecided(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    reference: log(1 + exp(x))
    contract: {ulp: 2}
    dispatch:
      CPU:
        legacy: softplus(x.data, out.data, x.numel)
        native: softplus_that_overflows(x.data, out.data, x.numel)

  - func: broken_down(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-9, 9], x.numel: [0, 64]}
    reference: sin(x) / x
    contract: {ulp: 1}
    dispatch:
      CPU:
        legacy: sinc(x.data, out.data, x.numel)
        native: naive_sinc(x.data, out.data, x.numel)

  - func: broken_down_but_agreed(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-9, 9], x.numel: [0, 64]}
    reference: sin(x) / x
    contract: {ulp: 1}
    dispatch:
      CPU:
        legacy: sinc(x.data, out.data, x.numel)
        native: sinc(x.data, out.data, x.numel)

  - func: broken_down_call(Tensor x) -> Tensor
    kind: custom
    dtypes: [float32]
    shapes: {x: [N], out: [N]}
    domain: {x: [-9, 9], N: [0, 64]}
    reference: naive_sinc_in_float64(x.data, out.data, x.numel)
    contract: {ulp: 1}
    dispatch:
      CPU:
        legacy: sinc(x.data, out.data, x.numel)
        native: naive_sinc(x.data, out.data, x.numel)

  - func: overflowing_call(Tensor x) -> Tensor
    kind: custom
    dtypes: [float32]
    shapes: {x: [N], out: [N]}
    domain: {x: [-9, 9000], N: [0, 64]}
    reference: naive_softplus_in_float64(x.data, out.data, x.numel)
    contract: {rtol: 1.0e-6, atol: 1.0e-9}
    dispatch:
      CPU:
        legacy: softplus(x.data, out.data, x.numel)
        native: softplus(x.data, out.data, x.numel)

  - func: outside_a_functions_domain(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-9, 9], x.numel: [0, 64]}
    reference: sqrt(x) + 0 * x
    dispatch:
      CPU:
        legacy: root(x.data, out.data, x.numel)
        native: root_or_zero(x.data, out.data, x.numel)

  - func: difference_of_infinities(Tensor x, Tensor y) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 600]}
    reference: x - y
    dispatch:
      CPU:
        native: subtract_but_zero_if_equal(x.data, y.data, out.data, out.numel)

  - func: wide_integers(Tensor x) -> Tensor
    kind: custom
    dtypes: [int64]
    shapes: {x: [N], out: [N]}
    domain: {x: [-4.0e+18, 4.0e+18], N: [0, 64]}
    reference: copy_in_float64(x.data, out.data, x.numel)
    dispatch:
      CPU:
        legacy: copy(x.data, out.data, x.numel)
        native: copy_through_float64(x.data, out.data, x.numel)

  - func: wide_integers_kept(Tensor x) -> Tensor
    kind: custom
    dtypes: [int64]
    shapes: {x: [N], out: [N]}
    domain: {x: [-4.0e+18, 4.0e+18], N: [0, 64]}
    reference: copy_in_float64(x.data, out.data, x.numel)
    dispatch:
      CPU:
        legacy: copy(x.data, out.data, x.numel)
        native: copy(x.data, out.data, x.numel)

  - func: slow_reference(Tensor x) -> Tensor
    kind: custom
    dtypes: [float32]
    shapes: {x: [N], out: [N]}
    domain: {N: [0, 6000]}
    reference: slow_twice_in_float64(x.data, out.data, x.numel)
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: wrong_if_long(x.data, out.data, x.numel)

  - func: scalar_as_a_float(Tensor x, float factor=0.9) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    reference: x * factor
    dispatch:
      CPU:
        legacy: scale(x.data, out.data, x.numel, factor)
        native: scale(x.data, out.data, x.numel, factor)

  - func: scalar_as_a_double(Tensor x, float factor=0.9) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    reference: x * factor
    dispatch:
      CPU:
        legacy: scale_in_float64(x.data, out.data, x.numel, factor)
        native: scale_in_float64(x.data, out.data, x.numel, factor)

  - func: scalar_newly_narrowed(Tensor x, float factor=0.9) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    reference: x * factor
    dispatch:
      CPU:
        legacy: scale_in_float64(x.data, out.data, x.numel, factor)
        native: scale(x.data, out.data, x.numel, factor)

  - func: call_passes_nan_on(Tensor x) -> Tensor
    kind: custom
    dtypes: [float32]
    shapes: {x: [N], out: [N]}
    domain: {N: [0, 64]}
    reference: relu_in_float64(x.data, out.data, x.numel)
    dispatch:
      CPU:
        native: relu_that_drops_nan(x.data, out.data, x.numel)

  - func: call_overflows_to_zero(Tensor x) -> Tensor
    kind: custom
    dtypes: [float32]
    shapes: {x: [N], out: [N]}
    domain: {x: [0, 1000], N: [0, 64]}
    reference: naive_small_sigmoid_in_float64(x.data, out.data, x.numel)
    contract: {ulp: 1}
    dispatch:
      CPU:
        legacy: small_sigmoid(x.data, out.data, x.numel)
        native: small_sigmoid(x.data, out.data, x.numel)

  - func: call_loses_digits(Tensor x) -> Tensor
    kind: custom
    dtypes: [int32]
    shapes: {x: [N], out: [N]}
    domain: {N: [0, 64]}
    reference: square_modulo_in_float64(x.data, out.data, x.numel)
    dispatch:
      CPU:
        legacy: square_modulo(x.data, out.data, x.numel)
        native: square_modulo(x.data, out.data, x.numel)

  # no_worse_than_legacy.

  - func: beside_a_nan(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [0, 100], x.numel: [0, 64]}
    reference: 2 * x
    contract: no_worse_than_legacy
    dispatch:
      CPU:
        legacy: twice_but_nan_at_zero(x.data, out.data, x.numel)
        native: thrice(x.data, out.data, x.numel)

  - func: beside_a_wrong_zero(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-9, 9], x.numel: [0, 64]}
    reference: 2 * x
    contract: no_worse_than_legacy
    dispatch:
      CPU:
        legacy: twice_but_unsigned_zero(x.data, out.data, x.numel)
        native: thrice(x.data, out.data, x.numel)

  - func: beside_a_bad_range(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-4, 4], x.numel: [0, 64]}
    reference: expm1(x)
    contract: no_worse_than_legacy
    dispatch:
      CPU:
        legacy: naive_expm1(x.data, out.data, x.numel)
        native: expm1_wrong_above_one(x.data, out.data, x.numel)

  - func: better_than_a_bad_range(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-4, 4], x.numel: [0, 6000]}
    reference: expm1(x)
    contract: no_worse_than_legacy
    dispatch:
      CPU:
        legacy: naive_expm1(x.data, out.data, x.numel)
        native: true_expm1(x.data, out.data, x.numel)

  - func: as_bad_as_legacy(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-4, 4], x.numel: [0, 6000]}
    reference: expm1(x)
    contract: no_worse_than_legacy
    dispatch:
      CPU:
        legacy: naive_expm1(x.data, out.data, x.numel)
        native: naive_expm1(x.data, out.data, x.numel)

  - func: beside_a_cancelling_sum(Tensor x) -> Tensor
    kind: reduction
    dtypes: [float32]
    domain: {x: [-1000, 1000], x.numel: [0, 6000]}
    reference: sum(x)
    contract: no_worse_than_legacy
    dispatch:
      CPU:
        legacy: sum_in_order(x.data, out.data, x.numel)
        native: sum_without_remainder(x.data, out.data, x.numel)

  - func: better_sum(Tensor x) -> Tensor
    kind: reduction
    dtypes: [float32]
    domain: {x: [-1000, 1000], x.numel: [0, 6000]}
    reference: sum(x)
    contract: no_worse_than_legacy
    dispatch:
      CPU:
        legacy: sum_in_order(x.data, out.data, x.numel)
        native: sum_in_float64(x.data, out.data, x.numel)

  - func: where_legacy_overflows(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-200, 200], x.numel: [0, 64]}
    reference: fmax(x, 0) + log1p(exp(-abs(x)))
    contract: no_worse_than_legacy
    dispatch:
      CPU:
        legacy: naive_softplus(x.data, out.data, x.numel)
        native: softplus_wrong_if_large(x.data, out.data, x.numel)

  - func: where_legacy_is_waived(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [1, 9], x.numel: [0, 64]}
    reference: 2 * x
    contract: no_worse_than_legacy
    divergences: [{side: legacy, reason: It is old.}]
    dispatch:
      CPU:
        legacy: answer(x.data, out.data, x.numel)
        native: thrice(x.data, out.data, x.numel)

  - func: sum_in_another_order(Tensor x) -> Tensor
    kind: reduction
    dtypes: [float32]
    domain: {x: [-100, 100], x.numel: [0, 600]}
    reference: sum(x)
    contract: no_worse_than_legacy
    dispatch:
      CPU:
        legacy: sum_in_order(x.data, out.data, x.numel)
        native: sum_in_lanes(x.data, out.data, x.numel)

  - func: slow_sum_kept(Tensor x) -> Tensor
    kind: reduction
    dtypes: [float32]
    domain: {x: [-100, 100], x.numel: [0, 6000]}
    reference: sum(x)
    contract: no_worse_than_legacy
    dispatch:
      CPU:
        legacy: slow_sum_in_order(x.data, out.data, x.numel)
        native: sum_in_order(x.data, out.data, x.numel)

  - func: slow_sum_spoilt(Tensor x) -> Tensor
    kind: reduction
    dtypes: [float32]
    domain: {x: [-100, 100], x.numel: [0, 6000]}
    reference: sum(x)
    contract: no_worse_than_legacy
    dispatch:
      CPU:
        legacy: slow_sum_in_order(x.data, out.data, x.numel)
        native: sum_too_large_if_long(x.data, out.data, x.numel)

  # Divergences.

  - func: only_as_declared(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    reference: 2 * x
    divergences: [{side: native, when: isnan(x), reason: It gives 0 for NaN.}]
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: twice_but_zero_for_nan(x.data, out.data, x.numel)

  - func: native_overrun(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    reference: 2 * x
    divergences: [{side: native, when: isnan(x), reason: It gives 0 for NaN.}]
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: overrun_at_nan(x.data, out.data, x.numel, 0)

  - func: legacy_overrun(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    reference: 2 * x
    divergences: [{side: legacy, when: isnan(x), reason: It gives 0 for NaN.}]
    dispatch:
      CPU:
        legacy: overrun_at_nan(x.data, out.data, x.numel, 0)
        native: twice(x.data, out.data, x.numel)

  - func: declared_overrun(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    reference: 2 * x
    divergences: [{side: legacy, when: isnan(x), faults: out_of_bounds, reason: It overruns at NaN.}]
    dispatch:
      CPU:
        legacy: overrun_at_nan(x.data, out.data, x.numel, 0)
        native: twice(x.data, out.data, x.numel)

  - func: overrun_then_error(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    reference: 2 * x
    divergences: [{side: native, when: isnan(x), reason: It refuses NaN.}]
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: {call: "overrun_at_nan(x.data, out.data, x.numel, 1)", ok: status == 0}

  - func: native_crash(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    reference: 2 * x
    divergences: [{side: native, when: isnan(x), reason: It gives 0 for NaN.}]
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: abort_at_nan(x.data, out.data, x.numel)

  - func: legacy_waived_throughout(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    divergences: [{side: legacy, reason: It is old.}]
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: answer(x.data, out.data, x.numel)

  - func: legacy_held_to_its_own(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    divergences: [{side: legacy, reference: 2 * x, reason: It doubles.}]
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: answer(x.data, out.data, x.numel)

  - func: native_waived_throughout(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    reference: 2 * x
    divergences: [{side: native, reason: It is new.}]
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: answer(x.data, out.data, x.numel)

  - func: boundless_contract(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-9, 9], x.numel: [0, 64]}
    reference: 2 * x
    contract: {rtol: 0, atol: 1.0e+300}
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: answer(x.data, out.data, x.numel)

  # A legacy kernel that is of little use.

  - func: alone(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    dispatch:
      CPU:
        native: answer(x.data, out.data, x.numel)

  - func: legacy_always_crashes(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    dispatch:
      CPU:
        legacy: abort()
        native: answer(x.data, out.data, x.numel)

  - func: legacy_crashes_first(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 6000]}
    dispatch:
      CPU:
        legacy: abort_if_short(x.data, out.data, x.numel)
        native: wrong_if_long(x.data, out.data, x.numel)

  - func: slow_legacy(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 6000]}
    reference: 2 * x
    dispatch:
      CPU:
        legacy: slow_twice(x.data, out.data, x.numel)
        native: wrong_if_long(x.data, out.data, x.numel)

  - func: slow_legacy_and_no_reference(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 6000]}
    dispatch:
      CPU:
        legacy: slow_twice(x.data, out.data, x.numel)
        native: short_if_long(x.data, out.data, x.numel)

  - func: slow_legacy_and_right_native(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 6000]}
    dispatch:
      CPU:
        legacy: slow_twice(x.data, out.data, x.numel)
        native: twice(x.data, out.data, x.numel)

  - func: slow_legacy_refuses_too(Tensor x) -> Tensor
    kind: custom
    dtypes: [float32]
    shapes: {x: [N], out: [N]}
    domain: {x: [-9, 9], N: [0, 600]}
    dispatch:
      CPU:
        legacy: {call: "(dawdle_if_long(N), invert(x.data, out.data, N, 1))", ok: status == 0}
        native: {call: "invert(x.data, out.data, N, 1)", ok: status == 0}

  - func: always_refused(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    dispatch:
      CPU:
        legacy: {call: "abs(7)", ok: status == 0}
        native: {call: "abs(7)", ok: status == 0}

  - func: singular(Tensor x) -> Tensor
    kind: custom
    dtypes: [float32]
    shapes: {x: [N], out: [N]}
    domain: {x: [-9, 9], N: [0, 64]}
    dispatch:
      CPU:
        legacy: {call: "invert(x.data, out.data, N, 1)", ok: status == 0}
        native: invert(x.data, out.data, N, 0)

  # Findings.

  - func: one_bug(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 600]}
    reference: 2 * x
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: answer(x.data, out.data, x.numel)

  - func: one_bug_and_no_reference(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 600]}
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: answer(x.data, out.data, x.numel)

  - func: one_bug_in_a_sum(Tensor x) -> Tensor
    kind: reduction
    dtypes: [float32]
    domain: {x.numel: [0, 600]}
    reference: sum(x)
    contract: {ulp: 4, scale: sum(abs(x))}
    dispatch:
      CPU:
        legacy: sum_in_float64(x.data, out.data, x.numel)
        native: sum_without_remainder(x.data, out.data, x.numel)

  - func: two_bugs(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [1, 2], x.numel: [0, 64]}
    reference: 2 * x
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: twice_roughly_and_nan_at_one(x.data, out.data, x.numel)

  - func: tolerance(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [-1, 1], x.numel: [0, 64]}
    reference: 2 * x
    contract: {rtol: 0, atol: 1.0e-3}
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: twice_and_a_bit(x.data, out.data, x.numel)

  - func: true_zero(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float64]
    domain: {x: [1, 2], x.numel: [0, 64]}
    reference: 0 * x
    contract: {rtol: 0, atol: 0.5}
    dispatch:
      CPU:
        legacy: zero(x.data, out.data, x.numel)
        native: not_zero(x.data, out.data, x.numel)

  - func: called_reference(Tensor x) -> Tensor
    kind: custom
    dtypes: [float32]
    shapes: {x: [N], out: [N]}
    domain: {x: [700, 800], N: [0, 64]}
    reference: twice_in_float64(x.data, out.data, x.numel)
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: thrice(x.data, out.data, x.numel)

  # Errors that are no kernel's.

  - func: killed(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 6000]}
    reference: 2 * x
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: killed_if_long(x.data, out.data, x.numel)

  - func: reference_crashes(Tensor x) -> Tensor
    kind: custom
    dtypes: [float32]
    shapes: {x: [N], out: [N]}
    domain: {N: [0, 64]}
    reference: die(x.data)
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: twice(x.data, out.data, x.numel)

  - func: near_a_tie(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float64]
    domain: {x: [4503599627370497, 4503599627370497], x.numel: [0, 8]}
    reference: sqrt(x)
    contract: {ulp: 0.5001}
    dispatch:
      CPU:
        legacy: out = sqrt(x.value)
        native: out = nextafter(sqrt(x.value), INFINITY)

  - func: rounds_to_infinity(Tensor x, Tensor y) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x: [3.4028234e+38, 3.4028235e+38], y: [8.378e+34, 8.379e+34], x.numel: [0, 8]}
    reference: sqrt(x * x + y * y)
    contract: auto
    dispatch:
      CPU:
        legacy: out = fmin(hypot(double(x.value), double(y.value)), 0x1.fffffep127)
        native: out = float(hypot(double(x.value), double(y.value)))

  - func: no_memory(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    reference: 2 * x
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: {call: "twice(x.data, out.data, x.numel)", workspace: "x.numel > 9 ? 1L << 50 : 8"}

  - func: last(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float32]
    domain: {x.numel: [0, 64]}
    reference: 2 * x
    dispatch:
      CPU:
        legacy: twice(x.data, out.data, x.numel)
        native: twice(x.data, out.data, x.numel)
