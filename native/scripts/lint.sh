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
    */binding/* | */binding.cpp)
      flags+=(-isystem node_modules/node-addon-api -isystem node_modules/node-api-headers/include
        -isystem node_modules/zstd-napi/deps/zstd/lib/common -DNAPI_VERSION=8 -DNAPI_CPP_EXCEPTIONS)
      ;;&
    */cuda/* | */gpu/*) flags+=(-I"$PWD/native/gpu/emulator" -DCF_CUDA -DCF_ISA=cuda) ;;
    */cpu/*) flags+=(-DCF_ISA=portable) ;;
  esac
  clang-tidy --quiet --config-file=.clang-tidy "$1" -- "${flags[@]}" \
    2> >(grep -v ' warnings\? generated' >&2)
}

# Most of clang-tidy's time goes on the standard headers, so it first reads a group of files as one.
# If that fails it reads each alone, to say where.
tidy_group() {
  local sources file status=0
  mapfile -t sources < <(awk -v group="$1" '$1 == group { print $2 }' "$scratch/groups")
  if ((${#sources[@]} > 1)); then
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
export -f tidy tidy_group
for file in "${files[@]}"; do
  case $file in
    *.h) ;;
    */testing/main.cpp) ;; # It is all doctest's code.
    */emulator/* | *.cu | *_fuzz.cpp | *_bench.cpp) echo "$file $file" ;;
    */binding.cpp) echo "native/binding $file" ;;
    */cuda/test/* | */gpu/test/*) echo "$file $file" ;;
    */test/cpu/*) echo "$file $file" ;;
    */test/*) echo "native/tests $file" ;;
    *) echo "${file%/*} $file" ;;
  esac
done >"$scratch/groups"
cut -d ' ' -f 1 "$scratch/groups" | sort -u | xargs -r -P "$(nproc)" -n 1 bash -c 'tidy_group "$1"' _
