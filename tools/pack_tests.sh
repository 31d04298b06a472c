#!/usr/bin/env bash
# Usage: tools/pack_tests.sh DIR TARGET...
# Builds the targets and copies them, with their data and libraries, into DIR, for a GPU host that
# has no Bazel. There, DIR/NAME starts one of them, and DIR/run_all [WRAPPER...] runs every test,
# for instance as `run_all compute-sanitizer --error-exitcode 1`.
set -euo pipefail

if (($# < 2)); then
  sed -n '2,5s/^# //p' "$0" >&2
  exit 2
fi
mkdir -p "$1"
destination=$(readlink -f "$1")
shift
cd "$(dirname "$(readlink -f "$0")")/.."

./bazelw build -- "$@"
for label in $(./bazelw query "kind('cc_(test|binary)', set($*) + labels(actual, set($*)))"); do
  path=${label#//}
  path=${path/://}
  path=${path#/}
  name=${path//\//.}
  cp -rLf "bazel-bin/$path.runfiles/." "$destination/runfiles"
  chmod -R u+w "$destination/runfiles"
  for file in "$destination/runfiles/thaw/$path"{,.so,-python.so}; do # Beside a command.
    if [[ -e $file ]]; then strip "$file"; fi
  done
  cat >"$destination/$name" <<LAUNCHER
#!/usr/bin/env bash
cd "\$(dirname "\$0")/runfiles/thaw" && exec \${THAW_WRAPPER:-} "./$path" "\$@"
LAUNCHER
  chmod +x "$destination/$name"
done

cat >"$destination/run_all" <<'RUNNER'
#!/usr/bin/env bash
status=0
for test in "$(dirname "$0")"/*_test; do
  echo "== ${test##*/}"
  THAW_WRAPPER="$*" "$test" --gtest_brief=1 || status=1
done
exit $status
RUNNER
chmod +x "$destination/run_all"
