#!/usr/bin/env bash
# Builds the native tests with ASan and UBSan and runs them, the CUDA kernels under emulation among
# them, then each fuzzer for a few seconds. Needs CMake, Ninja and Clang.
set -euo pipefail
cd "$(dirname "$0")/../.."

cmake -S native -B build/check -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++ \
  -DCOLDFRAME_SANITIZE=ON -DCOLDFRAME_FUZZ=ON
cmake --build build/check --parallel "$(nproc)"
ctest --test-dir build/check --parallel "$(nproc)" --output-on-failure

# Where there is an nvcc, the kernels must compile with no register spills.
if command -v nvcc >/dev/null; then
  cmake -S native -B build/gpu --log-level=WARNING -DCOLDFRAME_FORBID_SPILLS=ON
  cmake --build build/gpu --parallel "$(nproc)" --target gpu_cuda
else
  echo "The check for register spills was skipped: there is no nvcc."
fi
