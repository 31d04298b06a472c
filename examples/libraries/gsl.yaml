# The C library's scalar functions against GSL's.
namespace: gsl
includes: [math.h, gsl/gsl_errno.h, gsl/gsl_math.h, gsl/gsl_sf.h]
link: [-lgsl, -lgslcblas, -lm]

ops:
  - func: j0(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float64]
    domain: {x: [-1000, 1000]}
    reference: j0(x)
    # It crosses zero, so its error is measured against the height of its waves.
    contract: {ulp: 8, scale: 1 / sqrt(1 + abs(x))}
    dispatch:
      CPU:
        legacy: out = j0(x.value)
        native: out = gsl_sf_bessel_J0(x.value)

  - func: erfc(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float64]
    reference: erfc(x)
    # Rounding x * x costs that many ULP in exp(-x * x).
    contract: {ulp: "8 + fmin(2 * x * x, 2000)"}
    dispatch:
      CPU:
        legacy: out = erfc(x.value)
        native: out = gsl_sf_erfc(x.value)

  - func: hypot(Tensor x, Tensor y) -> Tensor
    kind: elementwise
    dtypes: [float64]
    reference: hypot(x, y)
    contract: {ulp: 4}
    dispatch:
      CPU:
        legacy: out = hypot(x.value, y.value)
        native: out = gsl_hypot(x.value, y.value)

  - func: asinh(Tensor x) -> Tensor
    kind: elementwise
    dtypes: [float64]
    reference: asinh(x)
    contract: {ulp: 4}
    dispatch:
      CPU:
        legacy: out = asinh(x.value)
        native: out = gsl_asinh(x.value)
