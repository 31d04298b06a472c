# What the build needs besides a C++20 compiler and, optionally, the CUDA Toolkit.
# ./bazelw creates this environment on first use, and again whenever this file changes.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - bazel=7.7.1
  # The library and the command.
  - cli11=2
  - dlpack=1.3
  - eigen=5.0
  - fmt=12
  - libboost-headers=1.91
  - libhwy=1.4
  - mpfr=4.2
  - nlohmann_json=3.12
  - yaml=0.2
  # The packages.
  - cloudpickle=3.1
  - nanobind=2.12
  - patchelf=0.19
  - pip
  - python=3.12
  # Tests, benchmarks and examples.
  - benchmark=1.9
  - cmake=4
  - gmock=1.17
  - gtest=1.17
  - libblas=3.11=*netlib
  - libdeflate=1
  - libopenblas=0.3
  - ninja=1
  - numpy=2
  - pkg-config
  - pytest=9
  - sleef=3.9
  - zlib=1
