// Separates the numbers in a text from what lies around them. See docs/format/decimals.md.
#pragma once

#include <cstdint>
#include <vector>

#include "common/bytes.h"

namespace coldframe::decimals {

constexpr uint32_t kMaxColumns = 16384;

struct Parts {
  /// This holds the formats of the columns, and then the text with a mark for each number.
  ByteVector skeleton;
  std::vector<int32_t> integers;
};

/// `point` is the character before the decimals.
std::vector<uint32_t> numbersInLines(Bytes text, uint8_t point);

/// Takes the first `columns` numbers of each line that has so many or, for 0, all numbers as one
/// column. Any bytes can be split.
Parts split(Bytes text, uint32_t columns, uint8_t point);

/// Fills `text`, or throws MalformedFrame.
void join(Bytes skeleton, Bytes integers, MutableBytes text);

}  // namespace coldframe::decimals
