// Turns samples of any type into numbers whose steps can be compared.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "samples/sample_values.h"

namespace coldframe::layout {

/// Finite numbers, in a unit in which a step of 1 is small.
using Signal = std::span<const double>;

/// Returns about log2(1 + |step|), and at most 64. It is the same on every processor.
inline float stepBits(double step) {
  constexpr double kLargest = 0x1p64;
  constexpr int32_t kOne = std::bit_cast<int32_t>(1.0F);
  // A float's bits, read as an integer, are linear between the powers of two.
  const auto size = static_cast<float>(std::min(1 + std::abs(step), kLargest));
  return static_cast<float>(std::bit_cast<int32_t>(size) - kOne) * 0x1p-23F;
}

/// Returns 1 for integers. For floats it is a small one of the steps between samples `lag` apart.
double signalUnit(const SampleValues& samples, size_t lag);

/// Fills `signal` with the first samples, in this unit.
void readSignal(const SampleValues& samples, double unit, std::span<double> signal);

}  // namespace coldframe::layout
