// The model predicts 16 symbols, so where there are more qualities, rare neighbours share a class.
// Which member of its class a quality is depends little on context, and has fixed frequencies.
#pragma once

#include <array>

#include "codecs/reads/records.h"
#include "codecs/reads/rows.h"

namespace coldframe::reads {

struct QualityClasses {
  /// Returns the table that suits these records.
  static ByteVector tableFor(const Records& records);

  /// The table has two bytes for each quality, in ascending order: the quality, and its frequency
  /// less one. A class ends when its frequencies add up to 256.
  explicit QualityClasses(Bytes table);

  static constexpr uint32_t kSlots = 256;

  struct Member {
    uint8_t quality;
    /// Its place among all qualities, out of 64.
    uint8_t level;
    /// Its first slot within its class, and how many follow that.
    uint8_t start, more;
  };

  uint32_t count = 0;
  bool areAllSingle = true;
  std::array<uint8_t, 256> classOf{};
  std::array<Member, 256> byQuality{};
  /// By class, and then by slot.
  std::array<Member, kRowSymbols * kSlots> bySlot{};
};

}  // namespace coldframe::reads
