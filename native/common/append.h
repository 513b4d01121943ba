// Writes the fields that ByteReader reads, where their total length is not known in advance.
#pragma once

#include "common/bytes.h"

namespace coldframe {

inline void appendBytes(ByteVector& target, Bytes bytes) {
  target.insert(target.end(), bytes.begin(), bytes.end());
}

template <class T>
void appendFixed(ByteVector& target, T value) {
  for (const uint8_t byte : bytesOf(&value, &value + 1)) target.push_back(byte);
}

inline void appendVarint(ByteVector& target, uint64_t value) {
  for (; value >= 0x80; value >>= 7) target.push_back(static_cast<uint8_t>(value | 0x80));
  target.push_back(static_cast<uint8_t>(value));
}

}  // namespace coldframe
