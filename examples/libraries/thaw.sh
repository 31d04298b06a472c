#!/usr/bin/env bash
# Usage: examples/libraries/thaw.sh VERB [ARGUMENT...]
# Runs thaw where it finds the libraries of environment.yml, which are installed on first use.
# THAW names the command; without it, that of this checkout is built.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
prefix=$("$here/../../tools/environment.sh" "$here/environment.yml")
if [[ ! -v THAW ]]; then
  (cd "$here" && ../../bazelw build --noshow_progress //cli:thaw)
  THAW=$here/../../bazel-bin/cli/thaw
fi
CPATH=$prefix/include LIBRARY_PATH=$prefix/lib LD_LIBRARY_PATH=$prefix/lib exec "$THAW" "$@"
