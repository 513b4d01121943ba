#include "core/gzip/crc32.h"

#include <array>

namespace coldframe::gzip {
namespace {

constexpr uint32_t kPolynomial = 0xEDB88320;
constexpr size_t kStep = 16;

/// Table `n` holds what a byte adds to the remainder once `n` more bytes have followed it.
constexpr auto kTables = [] {
  std::array<std::array<uint32_t, 256>, kStep> tables{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t remainder = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) remainder = remainder >> 1 ^ (remainder & 1) * kPolynomial;
      table[byte] = remainder;
    }
  }
  return tables;
}();

}  // namespace

uint32_t crc32(Bytes bytes, uint32_t before) {
  uint32_t remainder = ~before;
  for (; bytes.size() >= kStep; bytes = bytes.subspan(kStep)) {
    uint32_t next = 0;
    for (size_t i = sizeof remainder; i < kStep; ++i) next ^= kTables[kStep - 1 - i][bytes[i]];
    // Only these four wait for the step before.
    for (size_t i = 0; i < sizeof remainder; ++i) {
      next ^= kTables[kStep - 1 - i][bytes[i] ^ lowBits(remainder >> (8 * i), 8)];
    }
    remainder = next;
  }
  for (const uint8_t byte : bytes) {
    remainder = remainder >> 8 ^ kTables[0][byte ^ lowBits(remainder, 8)];
  }
  return ~remainder;
}

}  // namespace coldframe::gzip
