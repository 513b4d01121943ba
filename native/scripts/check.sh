#!/usr/bin/env bash
# Builds the native tests with ASan and UBSan and runs them, the CUDA kernels under emulation among
# them, then each fuzzer for a few seconds. COLDFRAME_SKIP_SLOW=1 leaves the fuzzers out.
# Needs CMake, Ninja, Clang and doctest.
set -euo pipefail
cd "$(dirname "$0")/../.."

fuzz=ON
[[ -z ${COLDFRAME_SKIP_SLOW:-} ]] || fuzz=OFF
cmake -S native -B build/check -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++ \
  -DCOLDFRAME_TESTS=ON -DCOLDFRAME_SANITIZE=ON -DCOLDFRAME_FUZZ="$fuzz"
cmake --build build/check --parallel "$(nproc)"
ctest --test-dir build/check --parallel "$(nproc)" --output-on-failure
