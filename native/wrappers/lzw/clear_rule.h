// Predicts when a writer clears its table.
#pragma once

#include <cstdint>

namespace coldframe::lzw {

struct ClearHabit {
  /// It clears after this many strings, or never if this is zero.
  uint32_t fullTable;
  /// It also clears when its compression ratio stops rising.
  bool watchesRatio;

  bool operator==(const ClearHabit&) const = default;
};

constexpr ClearHabit kLibtiffHabit{3836, true};

class ClearRule {
 public:
  explicit ClearRule(ClearHabit habit)
      : fullTable_(habit.fullTable), checkpoint_(habit.watchesRatio ? kCheckGap : UINT32_MAX) {}

  bool isDue() const { return isDue_; }
  /// The number of strings since the last clear.
  uint32_t count() const { return count_; }

  void passClear(int width, uint32_t position) {
    isDue_ = false;
    count_ = 0;
    ratio_ = 0;
    bits_ = width;
    // The writer has read one byte beyond the last string.
    base_ = position == 0 ? 0 : position + 1;
  }

  /// `position` is the string's end.
  void passString(int width, uint32_t position, bool isLast) {
    bits_ += width;
    isDue_ = ++count_ == fullTable_;
    const uint32_t bytes = position + 1 - base_;
    if (bytes < checkpoint_ || isDue_ || isLast || widens()) return;
    checkpoint_ = bytes + kCheckGap;
    const uint64_t ratio = bytes < kCoarseBytes ? (uint64_t{bytes} << 8) / bits_
                                                : bytes / (bits_ < 256 ? 1 : bits_ >> 8);
    isDue_ = ratio <= ratio_;
    ratio_ = ratio;
  }

 private:
  static constexpr uint32_t kCheckGap = 10000;
  /// From here on libtiff divides in another way, to stay within 32 bits.
  static constexpr uint32_t kCoarseBytes = 1 << 23;

  bool widens() const { return count_ == 254 || count_ == 766 || count_ == 1790; }

  uint32_t fullTable_;
  uint32_t checkpoint_;
  uint32_t count_ = 0;
  uint32_t base_ = 0;
  uint64_t bits_ = 0;
  uint64_t ratio_ = 0;
  bool isDue_ = true;
};

}  // namespace coldframe::lzw
