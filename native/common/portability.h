// Defines attributes and helpers for code that both the CPU compilers and nvcc read.
#pragma once

#include <cstdint>

/// This marks a plain function that host code and kernels both call.
#ifdef __CUDACC__
#define CF_HOST_DEVICE __host__ __device__ inline
#else
#define CF_HOST_DEVICE inline
#endif

/// This marks a function on `Lanes`. It is inlined, since a call would pass its vectors through
/// memory.
#if defined(__CUDACC__)
#define CF_LANE_FN __device__ __forceinline__
#elif defined(COLDFRAME_SANITIZE)
#define CF_LANE_FN inline
#else
#define CF_LANE_FN __attribute__((always_inline)) inline
#endif

namespace coldframe {

/// A group is this many lanes, which step together and share one stream of words.
constexpr int kGroupLanes = 32;

/// Returns the number of bits needed to write `value`, which is 0 for zero.
CF_HOST_DEVICE int bitLength(uint32_t value) {
#ifdef __CUDA_ARCH__
  return 32 - __clz(value);
#else
  return value == 0 ? 0 : 32 - __builtin_clz(value);
#endif
}

template <class T>
CF_HOST_DEVICE constexpr T divideRoundingUp(T dividend, T divisor) {
  return (dividend + divisor - 1) / divisor;
}

}  // namespace coldframe
