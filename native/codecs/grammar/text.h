// A text is the bytes of one block as the grammar sees them: bases coded 0 to 3, or any bytes.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "common/bytes.h"

namespace coldframe::grammar {

enum class Alphabet : uint32_t { AnyBytes = 0, Bases = 1 };

constexpr uint32_t kMaxTextLength = 1 << 23;
/// A, C, G and T are 0 to 3, so XOR with this gives the other strand.
constexpr uint8_t kComplement = 3;
constexpr uint8_t kBaseMask = 3;
/// Marks a place among bases where the file has another letter, such as N. That letter is kept
/// elsewhere, so the text may hold whichever base is cheapest.
constexpr uint8_t kWildcard = 4;

static_assert(std::endian::native == std::endian::little);

inline uint64_t loadWord(const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

constexpr uint64_t inEveryByte(uint8_t byte) { return 0x0101010101010101ULL * byte; }

template <class Container>
uint32_t countOf(const Container& items) {
  return static_cast<uint32_t>(items.size());
}

/// Returns the position where a byte first occurs, or else the length.
inline uint32_t findByte(Bytes bytes, uint8_t byte) {
  const void* found = bytes.empty() ? nullptr : std::memchr(bytes.data(), byte, bytes.size());
  if (found == nullptr) return countOf(bytes);
  return static_cast<uint32_t>(static_cast<const uint8_t*>(found) - bytes.data());
}

}  // namespace coldframe::grammar
