#!/usr/bin/env bash
# On a machine with an NVIDIA GPU, CMake, nvcc and doctest, runs every GPU test, plainly and under
# each tool of compute-sanitizer, and then times each codec on the card and on all the cores.
# If doctest is not installed, CMAKE_INCLUDE_PATH can name a folder that holds doctest/doctest.h.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build/gpu

command -v nvcc >/dev/null || { echo "nvcc is not on the PATH." >&2 && exit 1; }
cmake -S "$root/native" -B "$build" --log-level=WARNING -DCOLDFRAME_TESTS=ON -DCOLDFRAME_FORBID_SPILLS=ON
cmake --build "$build" --parallel "$(nproc)" --target gpu_programs >"$build/build.log" ||
  { cat "$build/build.log" && exit 1; }

status=0
report() {
  local name=$1 tool=$2 result=passed
  shift 2
  "$@" >"$build/$name.$tool.log" 2>&1 || { result="FAILED: see $build/$name.$tool.log" && status=1; }
  printf '%-24s %-10s %s\n' "$name" "$tool" "$result"
}

for program in "$build"/gpu_*_test; do
  name=$(basename "$program")
  report "$name" plain "$program"
  for tool in memcheck racecheck synccheck initcheck; do
    report "$name" "$tool" compute-sanitizer --tool "$tool" --error-exitcode 1 "$program"
  done
done

echo
"$build/gpu_codecs_bench" || status=1
exit "$status"
