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
  clang-tidy --quiet --config-file=.clang-tidy "$1" -- "${flags[@]}" \
    2> >(grep -v ' warnings\? generated' >&2)
}

# Most of clang-tidy's time goes on the standard headers, so it first reads a folder as one file.
# Only if that fails, if only by a clash of private names, does it read each file alone.
tidy_folder() {
  local sources file status=0
  mapfile -t sources < <(grep -E "^$1/[^/]+$" "$scratch/sources")
  if [[ $1 == native/core* || $1 == native/test ]]; then
    mkdir -p "$scratch/$1"
    cat "${sources[@]}" >"$scratch/$1/joined.cpp"
    tidy "$scratch/$1/joined.cpp" &>/dev/null && return
  fi
  for file in "${sources[@]}"; do tidy "$file" || status=1; done
  return "$status"
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export scratch
export -f tidy tidy_folder
printf '%s\n' "${files[@]}" | sed '/\.h$/d' >"$scratch/sources"
xargs -r dirname <"$scratch/sources" | sort -u | xargs -r -P "$(nproc)" -n 1 bash -c 'tidy_folder "$1"' _
