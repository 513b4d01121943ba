// `Shorts` is `Lanes` at half the width: 32 signed 16-bit values, so twice as many to a register.
// All arithmetic wraps.
#pragma once

#include <cstdint>

#include "simd/lanes.h"

#ifdef CF_CUDA
#include "simd/shorts_cuda.h"
#else
#include "simd/shorts_vector.h"
#endif

#define CF_EACH_HALF(p) CF_UNROLL for (int p = 0; (p) < half::kCount; ++(p))

/// This is the body of a function that returns `Shorts`, given the expression for its part `p`.
#define CF_FROM_HALVES(...)                                    \
  Shorts result;                                               \
  CF_EACH_HALF(p) result.parts[p] = (half::Ints)(__VA_ARGS__); \
  return result

CF_BEGIN_ISA
namespace coldframe::CF_ISA {

struct Shorts {
  half::Ints parts[half::kCount];

  Shorts() = default;
  /// Takes the low 16 bits.
  CF_LANE_FN explicit Shorts(int32_t value) {
    CF_EACH_HALF(p) parts[p] = half::broadcast(static_cast<int16_t>(value));
  }
};

CF_LANE_FN Shorts loadShorts(const uint16_t* source) { CF_FROM_HALVES(half::load(source, p)); }
CF_LANE_FN void store(uint16_t* target, Shorts values) {
  CF_EACH_HALF(p) half::store(target, p, values.parts[p]);
}

#define CF_SHORTS_OPERATOR(op)                                                  \
  CF_LANE_FN Shorts operator op(Shorts a, Shorts b) {                           \
    CF_FROM_HALVES((half::Unsigneds)a.parts[p] op(half::Unsigneds) b.parts[p]); \
  }                                                                             \
  CF_LANE_FN Shorts operator op(Shorts a, int32_t b) { return a op Shorts(b); }

CF_SHORTS_OPERATOR(+)
CF_SHORTS_OPERATOR(-)
CF_SHORTS_OPERATOR(&)
CF_SHORTS_OPERATOR(|)
CF_SHORTS_OPERATOR(^)
#undef CF_SHORTS_OPERATOR

CF_LANE_FN Shorts operator<<(Shorts a, int count) {
  CF_FROM_HALVES((half::Unsigneds)a.parts[p] << count);
}
CF_LANE_FN Shorts operator>>(Shorts a, int count) { CF_FROM_HALVES(a.parts[p] >> count); }
CF_LANE_FN Shorts shiftRightUnsigned(Shorts a, int count) {
  CF_FROM_HALVES((half::Unsigneds)a.parts[p] >> count);
}

CF_LANE_FN Shorts min(Shorts a, Shorts b) { CF_FROM_HALVES(half::min(a.parts[p], b.parts[p])); }
/// -32768 stays as it is.
CF_LANE_FN Shorts abs(Shorts a) { CF_FROM_HALVES(half::abs(a.parts[p])); }

CF_LANE_FN Shorts ifLess(Shorts a, Shorts b, Shorts then, Shorts otherwise) {
  CF_FROM_HALVES(a.parts[p] < b.parts[p] ? then.parts[p] : otherwise.parts[p]);
}
CF_LANE_FN Shorts ifEqual(Shorts a, Shorts b, Shorts then, Shorts otherwise) {
  CF_FROM_HALVES(a.parts[p] == b.parts[p] ? then.parts[p] : otherwise.parts[p]);
}

CF_LANE_FN Shorts zigzag(Shorts a) { return (a << 1) ^ (a >> 15); }
CF_LANE_FN Shorts unzigzag(Shorts a) { return shiftRightUnsigned(a, 1) ^ ((a << 15) >> 15); }

/// Lane i gets lane i - 1 of `values`, and the first lane keeps its `edge`.
CF_LANE_FN Shorts fromLaneBelow(Shorts values, Shorts edge) {
  CF_FROM_HALVES(p == 0 ? half::firstFromBelow(values.parts[p], edge.parts[p])
                        : half::fromBelow(values.parts[p], values.parts[p > 0 ? p - 1 : p]));
}

/// Lane i gets lane i + 1 of `values`, and the last lane keeps its `edge`.
CF_LANE_FN Shorts fromLaneAbove(Shorts values, Shorts edge) {
  constexpr int kLast = half::kCount - 1;
  CF_FROM_HALVES(p == kLast
                     ? half::lastFromAbove(values.parts[p], edge.parts[p])
                     : half::fromAbove(values.parts[p], values.parts[p < kLast ? p + 1 : p]));
}

/// Widens the values as unsigned numbers.
CF_LANE_FN Lanes widen(Shorts values) { CF_FROM_PARTS(Lanes, half::widen(values.parts, p)); }
/// Keeps the low 16 bits of each lane.
CF_LANE_FN Shorts narrow(Lanes values) { CF_FROM_HALVES(half::narrow(values.parts, p)); }

}  // namespace coldframe::CF_ISA
CF_END_ISA
