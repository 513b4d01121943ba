#pragma once

#include <cstdint>

#include "common/bytes.h"

namespace coldframe {

/// Adds a varint to a recipe whose length is not known beforehand.
inline void appendVarint(ByteVector& recipe, uint64_t value) {
  uint8_t digits[kMaxVarintBytes];
  ByteWriter writer(digits);
  writer.varint(value);
  recipe.insert(recipe.end(), digits, digits + writer.size());
}

}  // namespace coldframe
