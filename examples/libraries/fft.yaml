# GSL's mixed-radix transform against FFTW. Each keeps a plan for each length.
namespace: fft
includes: [fftw3.h, gsl/gsl_fft_complex.h]
link: [-lfftw3, -lgsl, -lgslcblas]

ops:
  - func: fft_(Tensor(a!) x) -> Tensor(a!)
    dtypes: [complex128]
    shapes: {x: [N]}
    domain: {x: [-1000, 1000], N: [1, 400]}
    reference:
      x[k]: sum(n < N, x[n] * exp(complex(0, -2 * pi * k * n / N)))
    contract: auto
    dispatch:
      CPU:
        legacy:
          setup: auto ctx = std::pair(gsl_fft_complex_wavetable_alloc(N), gsl_fft_complex_workspace_alloc(N));
          keep: [N]
          call: gsl_fft_complex_forward(x.data, x.step, N, ctx.first, ctx.second)
          teardown: gsl_fft_complex_wavetable_free(ctx.first); gsl_fft_complex_workspace_free(ctx.second);
        native:
          setup: fftw_plan_dft_1d(N, x.data, x.data, FFTW_FORWARD, FFTW_ESTIMATE)
          keep: [N]
          layout: {x: {align: 64}}
          call: fftw_execute_dft(ctx, x.data, x.data)
          teardown: fftw_destroy_plan(ctx)
