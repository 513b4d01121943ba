#include <algorithm>
#include <array>
#include <cstring>

#include "wrappers/lzw/codes.h"
#include "wrappers/lzw/lzw.h"

namespace coldframe::lzw {
namespace {

/// A string up to this long is copied in one move, along with what follows it.
constexpr size_t kMoveBytes = 16;
/// Some writers make the end code a bit too narrow, so a bad code this near the end only stops.
constexpr size_t kMaxBadEndBits = 32;

constexpr auto kSingleBytes = [] {
  std::array<uint8_t, kClear + kMoveBytes> bytes{};
  for (uint32_t value = 0; value < kClear; value++) bytes[value] = static_cast<uint8_t>(value);
  return bytes;
}();

/// The newest entry ends with its own first byte, so the last byte is copied after the others.
void copyString(const uint8_t* from, size_t length, uint8_t* to, size_t room) {
  if (length <= kMoveBytes && room >= kMoveBytes) {
    std::memmove(to, from, kMoveBytes);
  } else {
    requireWellFormed(length <= room, "it holds more than it should");
    std::memcpy(to, from, length - 1);
  }
  to[length - 1] = from[length - 1];
}

}  // namespace

Survey decode(Bytes stored, MutableBytes room) {
  // An entry is a string that has been decoded, with the byte after it.
  const uint8_t* starts[kCodeCount];
  uint16_t lengths[kCodeCount];
  for (uint32_t code = 0; code < kClear; code++) {
    starts[code] = &kSingleBytes[code];
    lengths[code] = 1;
  }

  CodeReader reader(stored);
  Survey survey;
  size_t size = 0;
  size_t codes = 0;
  for (uint32_t count = 0; !survey.hasEnd; codes++) {
    const int width = codeWidth(reader.form(), count);
    const uint32_t code = reader.peek(width);
    if (reader.bitsLeft() < static_cast<size_t>(width) || code >= kFirstEntry + count) {
      requireWellFormed(reader.bitsLeft() <= kMaxBadEndBits, "it has an undefined LZW code");
      break;
    }
    reader.skip(width);
    if (code == kClear) {
      survey.fullestTable = std::max(survey.fullestTable, count);
      count = 0;
    } else if (code == kEnd) {
      survey.hasEnd = true;
    } else {
      const size_t length = lengths[code];
      copyString(starts[code], length, room.data() + size, room.size() - size);
      if (const uint32_t entry = kFirstEntry + count++; entry < kCodeCount) {
        starts[entry] = room.data() + size;
        lengths[entry] = static_cast<uint16_t>(length + 1);
      }
      size += length;
    }
  }
  survey.contentBytes = size;
  survey.codes = codes;
  return survey;
}

}  // namespace coldframe::lzw
