// These are the hashes by which writers find earlier occurrences of the next bytes.
#pragma once

#include <array>
#include <cstdint>

#include "wrappers/deflate/bits.h"

namespace coldframe::deflate {

constexpr uint32_t kThreeBytes = 0xFFFFFF;
constexpr uint32_t kFourBytes = 0xFFFFFFFF;

/// This is the hash of zlib and GNU gzip, over three bytes.
struct RollingHash {
  uint32_t bits;

  uint32_t operator()(uint32_t word) const {
    const uint32_t shift = (bits + 2) / 3;
    const uint32_t firstTwo = lowBits(word, 8) << shift ^ lowBits(word >> 8, 8);
    return lowBits(firstTwo << shift ^ lowBits(word >> 16, 8), bits);
  }
};

struct ProductHash {
  uint32_t bits;
  uint32_t factor;
  uint32_t byteMask = kFourBytes;
  uint32_t shift = 32 - bits;
  uint32_t addend = 0;

  uint32_t operator()(uint32_t word) const {
    return lowBits(((word & byteMask) * factor + addend) >> shift, bits);
  }
};

/// This is ISA-L's at level 3. It twice adds products of a word's signed halves.
struct PairedHash {
  uint32_t bits;

  uint32_t operator()(uint32_t word) const {
    const auto mix = [](uint32_t value) {
      return static_cast<uint32_t>(static_cast<int16_t>(value) * -6069 +
                                   static_cast<int16_t>(value >> 16) * -26703);
    };
    return lowBits(mix(mix(word)), bits);
  }
};

/// This is what each of a word's bytes adds to the low half of its CRC-32C.
inline constexpr auto kCrcOfByte = [] {
  constexpr uint32_t kCastagnoli = 0x82F63B78;
  std::array<std::array<uint16_t, 256>, 4> tables{};
  for (uint32_t place = 0; place < 4; ++place) {
    for (uint32_t byte = 0; byte < 256; ++byte) {
      uint32_t crc = byte << 8 * place;
      for (int bit = 0; bit < 32; ++bit) crc = crc >> 1 ^ (crc & 1) * kCastagnoli;
      tables[place][byte] = static_cast<uint16_t>(crc);
    }
  }
  return tables;
}();

struct CrcHash {
  uint32_t bits;
  uint32_t byteMask = kFourBytes;

  uint32_t operator()(uint32_t word) const {
    word &= byteMask;
    return lowBits(kCrcOfByte[0][word & 255] ^ kCrcOfByte[1][word >> 8 & 255] ^
                       kCrcOfByte[2][word >> 16 & 255] ^ kCrcOfByte[3][word >> 24],
                   bits);
  }
};

}  // namespace coldframe::deflate
