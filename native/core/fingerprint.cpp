#include "core/fingerprint.h"

#include <cstddef>
#include <cstring>

namespace coldframe {

uint32_t fingerprint(std::span<const uint8_t> bytes) {
  constexpr size_t wordBytes = sizeof(uint32_t);
  const size_t words = bytes.size() / wordBytes;
  // Any change within one word changes the sum.
  uint32_t sum = 0;
  for (size_t index = 0; index < words; index++) {
    uint32_t word = 0;
    std::memcpy(&word, bytes.data() + index * wordBytes, wordBytes);
    sum += word;
  }
  for (const uint8_t byte : bytes.subspan(words * wordBytes)) sum += byte;
  return sum;
}

}  // namespace coldframe
