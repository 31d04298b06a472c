# The libraries that the examples in this folder check. What the manual says of them is true of
# these versions.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - fftw=3.3.11
  - gsl=2.8
  - libblas=3.11=*netlib
  - libcblas=3.11=*netlib
  - libdeflate=1.26
  - liblapack=3.11=*netlib
  - liblapacke=3.11=*netlib
  - libopenblas=0.3.34
  - volk=3.3.0
  - zlib=1.3.2
