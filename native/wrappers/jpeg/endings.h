// The part of a recipe that lists how the intervals end, as runs of equal endings.
#pragma once

#include <algorithm>

#include "wrappers/jpeg/stuffing.h"

namespace coldframe::jpeg {

class EndingWriter {
 public:
  explicit EndingWriter(Process process) : usualPadding_(process == Process::kLs ? 0 : 0xff) {}

  void add(const Ending& ending) {
    const bool agrees =
        ((ending.padding ^ run_.padding) & ending.paddingMask & run_.paddingMask) == 0 &&
        ending.isCut == run_.isCut &&
        std::equal(ending.gap.begin(), ending.gap.end(), run_.gap.begin(), run_.gap.end());
    if (!agrees) closeRun();
    if (count_++ == 0) run_ = ending;
    run_.padding |= ending.padding;
    run_.paddingMask |= ending.paddingMask;
  }

  Bytes finish() {
    closeRun();
    return bytes_;
  }

 private:
  void closeRun() {
    if (count_ == 0) return;
    appendNumber(bytes_, 2 * (count_ - 1) + (run_.isCut ? 1 : 0));
    // Bits that were never seen get the standard's value, so that recipes repeat.
    bytes_.push_back(run_.padding | (usualPadding_ & ~run_.paddingMask));
    appendSizedBytes(bytes_, run_.gap);
    count_ = 0;
  }

  uint8_t usualPadding_;
  ByteVector bytes_;
  Ending run_;
  uint64_t count_ = 0;
};

class EndingReader {
 public:
  explicit EndingReader(ByteReader& recipe) : recipe_(recipe) {}

  const Ending& next() {
    if (left_ == 0) {
      const uint64_t head = recipe_.varint(UINT32_MAX);
      left_ = head / 2 + 1;
      run_.isCut = head % 2 == 1;
      run_.padding = recipe_.byte();
      run_.gap = recipe_.sized();
    }
    left_--;
    return run_;
  }

  void expectEnd() const {
    requireWellFormed(left_ == 0 && recipe_.remaining() == 0, "its recipe has endings left over");
  }

 private:
  ByteReader& recipe_;
  Ending run_;
  uint64_t left_ = 0;
};

}  // namespace coldframe::jpeg
