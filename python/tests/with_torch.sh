#!/usr/bin/env bash
# Usage: python/tests/with_torch.sh [PYTEST ARGUMENT...]
# Runs the tests that need PyTorch or JAX, which Bazel's Python does not have. It builds the wheel
# first, unless THAW_WHEEL_DIR has one.
set -euo pipefail

cd "$(dirname "$(readlink -f "$0")")/../.."
python=$(tools/environment.sh python/tests/environment.yml)/bin/python3
[[ -v THAW_WHEEL_DIR ]] || ./bazelw build --noshow_progress //:wheel
"$python" -c 'import expecttest, jax, torch, triton' # Without them the tests would be skipped, and that would pass.
THAW_WHEEL_DIR=${THAW_WHEEL_DIR:-bazel-bin/wheel} exec "$python" -B -m pytest -p no:cacheprovider \
  --numprocesses=auto python/tests/{jax,opinfo,pickling,torch,torch_compare,torch_ops}_test.py "$@"
