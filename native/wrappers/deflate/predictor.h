// Gives each stretch of a run, from one restart to the next, a matcher of its own.
#pragma once

#include "wrappers/deflate/matcher.h"
#include "wrappers/deflate/script.h"
#include "wrappers/deflate/script_fields.h"

namespace coldframe::deflate {

class Predictor {
 public:
  Predictor(RunContent content, Model model, Restarts restarts)
      : window_(content.window), model_(model), restarts_(restarts) {
    startStretch(content.historyBytes, restarts.period != 0 ? restarts.first : content.size());
  }

  Matcher& matcher() { return *matcher_; }
  uint32_t position() const { return start_ + matcher_->position(); }
  /// No block goes beyond this.
  uint32_t stretchEnd() const { return end_; }

  void startBlock() {
    if (position() == end_ && end_ < window_.size()) startStretch(end_, restarts_.period);
    matcher_->startBlock();
  }

 private:
  void startStretch(uint32_t position, uint32_t length) {
    const uint32_t end = position + length;
    if (restarts_.period != 0) start_ = end - std::min(end, restarts_.period + restarts_.carried);
    end_ = std::min(end, static_cast<uint32_t>(window_.size()));
    matcher_.reset();
    matcher_ = Matcher::create(model_, window_.subspan(start_, end_ - start_), position - start_);
  }

  Bytes window_;
  Model model_;
  Restarts restarts_;
  /// These bound the matcher's own window.
  uint32_t start_ = 0;
  uint32_t end_ = 0;
  std::unique_ptr<Matcher> matcher_;
};

}  // namespace coldframe::deflate
