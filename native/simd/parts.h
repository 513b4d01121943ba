// Chooses the parts of this instruction set, and joins them into `Lanes` and `Mask`.
#pragma once

#include <cstdint>

#include "common/portability.h"
#include "simd/target.h"

#if defined(CF_CUDA)
#include "simd/part_cuda.h"
#elif defined(CF_AVX512)
#include "simd/part_avx512.h"
#elif defined(CF_AVX2)
#include "simd/part_avx2.h"
#elif defined(CF_NEON)
#include "simd/part_neon.h"
#else
#include "simd/part_portable.h"
#endif

#ifdef COLDFRAME_SANITIZE
#define CF_UNROLL
#elif defined(__CUDACC__) || defined(__clang__)
#define CF_UNROLL _Pragma("unroll")
#else
#define CF_UNROLL _Pragma("GCC unroll 32")
#endif

#define CF_EACH_PART(p) CF_UNROLL for (int p = 0; (p) < part::kCount; ++(p))

/// This is the body of a function that returns `Result`, given the expression for its part `p`.
#define CF_FROM_PARTS(Result, ...)                 \
  Result result;                                   \
  CF_EACH_PART(p) result.parts[p] = (__VA_ARGS__); \
  return result

CF_BEGIN_ISA
namespace coldframe::CF_ISA {

#ifndef CF_NEON
namespace part {

/// Adds up `dotPairs`, wrapping.
class PairSums {
 public:
  PairSums() = default;
  CF_LANE_FN explicit PairSums(int32_t start) : total_(broadcast(start)) {}

  CF_LANE_FN void add(Ints a, Ints b) {
    total_ = (Ints)((Unsigneds)total_ + (Unsigneds)dotPairs(a, b));
  }
  CF_LANE_FN Ints total() const { return total_; }

 private:
  Ints total_;
};

}  // namespace part
#endif

/// The lanes are signed 32-bit integers. Addition, subtraction, multiplication and left shifts
/// wrap.
struct Lanes {
  part::Ints parts[part::kCount];

  Lanes() = default;
  /// This is implicit, so that a number can stand wherever lanes can.
  CF_LANE_FN Lanes(int32_t value) { CF_EACH_PART(p) parts[p] = part::broadcast(value); }
};

/// A mask has one boolean for each lane.
struct Mask {
  part::Flags parts[part::kCount];
};

}  // namespace coldframe::CF_ISA
CF_END_ISA
