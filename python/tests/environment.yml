# For with_torch.sh. It is apart from the build's environment because PyTorch takes 2 GB.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - numpy=2
  - pip
  - pytest=9
  - pytest-xdist
  - python=3.13
  - pytorch-cpu=2.14
  # conda-forge's builds of JAX and PyTorch ask for different versions of Abseil.
  - pip: [expecttest, jax, triton==3.6.*]
