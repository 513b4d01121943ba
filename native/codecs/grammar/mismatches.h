// Compares the text with one diagonal's source, a window at a time.
#pragma once

#include "codecs/grammar/sources.h"

namespace coldframe::grammar {

class MismatchFinder {
 public:
  MismatchFinder(const Sources& sources, const Diagonal& diagonal)
      : sources_(&sources), diagonal_(diagonal), validRange_(sources.validRange(diagonal)) {}

  const Diagonal& diagonal() const { return diagonal_; }
  Sources::Range validRange() const { return validRange_; }

  /// Returns the first mismatch from `position` on, or the end of the valid range.
  uint32_t next(uint32_t position) {
    const uint8_t* text = sources_->text().data();
    while (position < validRange_.end) {
      if (position < start_ || position >= end_)
        load(position, widthUpTo(validRange_.end - position));
      position += commonPrefix(text + position, &window_[position - start_], end_ - position);
      if (position == end_) continue;
      if (!sources_->isWildcard(position)) break;
      ++position;
    }
    return position;
  }

  /// Returns the start of the exact match that ends at `position`, but no less than `floor`.
  uint32_t matchStart(uint32_t position, uint32_t floor) {
    const uint8_t* text = sources_->text().data();
    while (position > floor) {
      if (position <= start_ || position > end_) {
        const uint32_t width = widthUpTo(position - floor);
        load(position - width, width);
      }
      position -= commonSuffix(text + position, &window_[0] + position - start_, position - start_);
      if (position == start_) continue;
      if (!sources_->isWildcard(position - 1)) break;
      --position;
    }
    return position;
  }

 private:
  static constexpr uint32_t kNarrowest = 64;
  static constexpr uint32_t kWidest = 8192;

  /// Each window is twice as wide as the last, as a diagonal that has lasted is likely to go on.
  uint32_t widthUpTo(uint32_t limit) const {
    return std::min(limit, std::clamp(2 * (end_ - start_), kNarrowest, kWidest));
  }

  void load(uint32_t start, uint32_t width) {
    start_ = start;
    end_ = start + width;
    if (window_.size() < width) window_.resize(width);
    sources_->read(diagonal_, start, std::span(window_).first(width));
  }

  const Sources* sources_;
  Diagonal diagonal_;
  Sources::Range validRange_;
  uint32_t start_ = 0;
  uint32_t end_ = 0;
  ByteVector window_;
};

}  // namespace coldframe::grammar
