#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "samples/sample_type.h"

namespace coldframe::test {

/// Returns the bits that a sample of this type and value has in a file.
inline uint64_t wordOf(SampleType type, double value) {
  if (type.encoding != SampleEncoding::Float) return std::llround(value);
  if (type.bits == 64) return std::bit_cast<uint64_t>(value);
  return std::bit_cast<uint32_t>(static_cast<float>(value));
}

}  // namespace coldframe::test
