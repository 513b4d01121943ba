#!/usr/bin/env bash
# Builds the native tests with ASan and UBSan and runs them, the CUDA kernels under emulation among
# them, then each fuzzer for a few seconds. Needs CMake, Ninja, Clang and doctest.
set -euo pipefail
cd "$(dirname "$0")/../.."

cmake -S native -B build/check -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++ \
  -DCOLDFRAME_TESTS=ON -DCOLDFRAME_SANITIZE=ON -DCOLDFRAME_FUZZ=ON
cmake --build build/check --parallel "$(nproc)"
ctest --test-dir build/check --parallel "$(nproc)" --output-on-failure
