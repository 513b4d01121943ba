#!/usr/bin/env bash
# lint.sh [FILE...]: clang-format and clang-tidy, on all native code or on the files named.
set -euo pipefail
cd "$(dirname "$0")/../.."

if (($# == 0)); then
  mapfile -t files < <(find native -name '*.h' -o -name '*.cpp' -o -name '*.cu' | sort)
else
  files=("$@")
fi
clang-format --dry-run -Werror "${files[@]}"

tidy() {
  local flags=(-xc++ -std=c++20 -I"$PWD/native" -Wall -Wextra -Wno-psabi)
  case $1 in
    */binding/*)
      flags+=(-isystem node_modules/node-addon-api -isystem node_modules/node-api-headers/include
        -DNAPI_VERSION=8 -DNAPI_CPP_EXCEPTIONS)
      ;;&
    */cuda/* | */shim/*) flags+=(-I"$PWD/native/test/shim" -DCF_CUDA -DCF_ISA=cuda) ;;
    */cpu/*) flags+=(-DCF_ISA=portable) ;;
  esac
  clang-tidy --quiet "$1" -- "${flags[@]}" 2> >(grep -v ' warnings\? generated' >&2)
}
export -f tidy
printf '%s\n' "${files[@]}" | { grep -v '\.h$' || true; } | xargs -r -P "$(nproc)" -n 1 bash -c 'tidy "$1"' _
