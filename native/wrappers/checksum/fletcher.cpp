#include "wrappers/checksum/fletcher.h"

#include <algorithm>

namespace coldframe {
namespace {

/// The weighted sum of this many words fits 32 bits.
constexpr size_t kBatchWords = 256;
constexpr uint32_t kFletcherModulus = 65535;

/// Only zero becomes zero. Other multiples of the modulus become the modulus.
uint32_t folded(uint64_t sum) { return sum == 0 ? 0 : (sum - 1) % kFletcherModulus + 1; }

}  // namespace

uint32_t fletcher32(Bytes bytes) {
  uint32_t low = 0;
  uint32_t high = 0;
  while (bytes.size() >= 2) {
    const auto words = static_cast<uint16_t>(std::min(kBatchWords, bytes.size() / 2));
    uint32_t sum = 0;
    uint32_t weightedSum = 0;
    for (size_t at = 0; at < words; at++) {
      const auto word = static_cast<uint16_t>(bytes[2 * at] << 8 | bytes[2 * at + 1]);
      sum += word;
      weightedSum += uint32_t{word} * static_cast<uint16_t>(words - at);
    }
    high = folded(high + uint64_t{low} * words + weightedSum);
    low = folded(low + sum);
    bytes = bytes.subspan(2 * size_t{words});
  }
  if (!bytes.empty()) {
    low = folded(low + (bytes[0] << 8));
    high = folded(high + low);
  }
  return high << 16 | low;
}

}  // namespace coldframe
