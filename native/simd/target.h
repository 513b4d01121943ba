// Marks the code that may use the instructions of `CF_ISA`.
//
// No file is compiled with a flag such as -mavx2. With one, the file's copies of shared inline
// functions and templates, such as those of std::vector, would use AVX2 as well, and the linker
// could pick them for callers on any processor. Instead, the instructions are enabled only between
// CF_BEGIN_ISA and CF_END_ISA. Put those around `namespace coldframe::CF_ISA`, after all includes,
// so that every function that has them also has a name of its own.
// scripts/check-instructions.sh checks the machine code for this.
#pragma once

// An AVX-512 build defines both macros. `supportedIsas` tests for these same features.
#if defined(CF_AVX512)
#define CF_FEATURES "avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512cd,avx512dq,avx512vl"
#elif defined(CF_AVX2)
#define CF_FEATURES "avx2,bmi,bmi2,popcnt"
#elif defined(CF_NEON) && !defined(__ARM_FEATURE_CRC32)
// NEON itself is always enabled, and on Apple's processors so is this.
#ifdef __clang__
#define CF_FEATURES "crc"
#else
#define CF_FEATURES "+crc"
#endif
#endif

#define CF_PRAGMA_TEXT(...) _Pragma(#__VA_ARGS__)
#define CF_PRAGMA(...) CF_PRAGMA_TEXT(__VA_ARGS__)

#if !defined(CF_FEATURES)
#define CF_BEGIN_ISA
#define CF_END_ISA
#elif defined(__clang__)
#define CF_BEGIN_ISA \
  CF_PRAGMA(clang attribute push(__attribute__((target(CF_FEATURES))), apply_to = function))
#define CF_END_ISA CF_PRAGMA(clang attribute pop)
#else
#define CF_BEGIN_ISA CF_PRAGMA(GCC push_options) CF_PRAGMA(GCC target(CF_FEATURES))
#define CF_END_ISA CF_PRAGMA(GCC pop_options)
#endif
