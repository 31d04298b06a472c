#!/usr/bin/env bash
# Checks the libraries of environment.yml, and fails unless thaw finds just what docs/libraries.md
# says that it finds.
set -uo pipefail

cd "$(dirname "$(readlink -f "$0")")" || exit 2
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
status=0

# Usage: expect FILE [OP...]
# The OPs must be the only ones of FILE that do not match, with native to blame.
expect() {
  local file=$1 op wanted='' found
  shift
  for op; do wanted+="$op native_wrong;"; done
  ./thaw.sh check "$file" --save-cases "$scratch" | tee "$scratch/table"
  (($? == ($# > 0))) || status=1
  found=$(awk '/^[^ ]/ && $2 == "cpu" && $3 !~ /:/ && $4 != "match" { printf "%s %s;", $1, $4 }' \
    "$scratch/table")
  if [[ $found != "$wanted" ]]; then
    echo "$file: expected '$wanted' but found '$found'" >&2
    status=1
  fi
}

# Usage: replay NAME STATUS
replay() {
  ./thaw.sh replay "findings/$1.case.json"
  if (($? != $2)); then
    echo "$1: its replay should end with status $2" >&2
    status=1
  fi
}

expect blas.yaml
expect lapack.yaml
expect fft.yaml
expect zlib.yaml
expect gsl.yaml erfc
expect volk.yaml tanh
replay gsl-erfc 1
replay volk-tanh 1
replay volk-sin 0
exit $status
