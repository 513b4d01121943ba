// Compares the text with one diagonal's source, a window at a time.
#pragma once

#include "core/grammar/sources.h"

namespace coldframe::grammar {

class MismatchFinder {
 public:
  MismatchFinder(const Sources& sources, const Diagonal& diagonal)
      : sources_(&sources), diagonal_(diagonal), reach_(sources.reach(diagonal)) {}

  const Diagonal& diagonal() const { return diagonal_; }
  Sources::Range reach() const { return reach_; }

  /// The first mismatch from `position` on, or the end of the reach.
  uint32_t next(uint32_t position) {
    const uint8_t* text = sources_->text().data();
    while (position < reach_.end) {
      if (position < start_ || position >= end_) load(position, widthUpTo(reach_.end - position));
      position += commonPrefix(text + position, &window_[position - start_], end_ - position);
      if (position == end_) continue;
      if (!sources_->isWildcard(position)) break;
      ++position;
    }
    return position;
  }

  /// The start of the matching stretch that ends at `position`, and not below `floor`.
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

  /// Windows widen as a diagonal proves itself.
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
  Sources::Range reach_;
  uint32_t start_ = 0;
  uint32_t end_ = 0;
  Bytes window_;
};

}  // namespace coldframe::grammar
