// Turns the bits of a restart interval into the bytes that are stored, and back.
#pragma once

#include "wrappers/jpeg/bits.h"
#include "wrappers/jpeg/jpeg.h"

namespace coldframe::jpeg {

constexpr uint8_t kMarkerStart = 0xff;

/// How a writer went from an interval's last bit to the next marker.
struct Ending {
  /// Its low bits fill the last byte.
  uint8_t padding = 0;
  /// The bits of `padding` that were seen.
  uint8_t paddingMask = 0;
  /// Whether a last `ff 00` is left out.
  bool isCut = false;
  Bytes gap;
};

class StoredInterval {
 public:
  /// Takes the start of `rest`, up to a marker. `buffer` holds its bits.
  StoredInterval(Process process, Bytes rest, ByteVector& buffer);

  BitSource bits() const { return bits_; }
  /// Its length, with any fill bytes before the marker.
  size_t size() const { return bytes_.size(); }
  Ending endingAfter(size_t bitCount) const;

 private:
  int stuffedBits_;
  Bytes bytes_;
  /// `bytes_` without the fill bytes.
  Bytes data_;
  BitSource bits_{nullptr, 0};
};

void appendInterval(Process process, BitSource bits, size_t bitCount, const Ending& ending,
                    ByteVector& output);

}  // namespace coldframe::jpeg
