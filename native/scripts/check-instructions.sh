#!/usr/bin/env bash
# check-instructions.sh FILE...: fails if x86-64 objects or addons use an instruction set outside
# the namespace that is named after it. Such a function could run on a processor that lacks the
# instructions. See simd/target.h.
set -euo pipefail

# Mangled names are matched, as a demangled one may start with its return type. AVX instructions
# start with a VEX prefix (c4 or c5), as do those of BMI, and AVX-512 ones with an EVEX prefix (62).
objdump --disassemble --insn-width=16 "$@" | awk -F '\t' '
  /^[0-9a-f]+ <.*>:$/ {
    name = $0
    gsub(/^[0-9a-f]+ <|>:$/, "", name)
    allowed = name ~ /^_ZZ*N[KRO]*9coldframe6avx512/ ? 2 : name ~ /^_ZZ*N[KRO]*9coldframe4avx2/
    next
  }
  NF >= 3 {
    needed = $2 ~ /^(6[457] )*62 / || $3 ~ /^k/ ? 2 : $2 ~ /^(6[457] )*c[45] / || $3 ~ /^popcnt/
    seen += needed
    if (needed > allowed && !reported[name]++) {
      print name " may run on any processor, but has the instruction " $3
      failed = 1
    }
  }
  END {
    if (!seen) print "No vector instruction was found, so nothing was checked."
    exit failed || !seen
  }
' | c++filt
