#include "common/bytes.h"

namespace coldframe {
namespace {

constexpr int kDigitBits = 7;
constexpr uint8_t kMoreDigits = 1 << kDigitBits;

}  // namespace

uint64_t ByteReader::varint(uint64_t limit) {
  uint64_t value = 0;
  for (int shift = 0;; shift += kDigitBits) {
    const uint8_t next = byte();
    const uint64_t digit = next % kMoreDigits;
    requireWellFormed(shift < 64 && digit <= (limit - value) >> shift,
                      "a number in the frame is too large");
    value += digit << shift;
    if (next < kMoreDigits) return value;
  }
}

void ByteWriter::varint(uint64_t value) {
  for (; value >= kMoreDigits; value >>= kDigitBits)
    byte(static_cast<uint8_t>(value | kMoreDigits));
  byte(static_cast<uint8_t>(value));
}

}  // namespace coldframe
