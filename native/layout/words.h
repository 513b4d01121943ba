// Reads and hashes the eight bytes at any place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace coldframe::layout {

inline uint64_t wordAt(std::span<const uint8_t> bytes, size_t at) {
  uint64_t word = 0;
  std::memcpy(&word, &bytes[at], sizeof word);
  return word;
}

/// Its high bits are the best mixed.
inline uint64_t hashOfWord(uint64_t word) { return (word ^ word >> 29) * 0x9e3779b97f4a7c15; }

}  // namespace coldframe::layout
