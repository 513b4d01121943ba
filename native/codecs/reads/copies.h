// An aligner repeats a read's bases and qualities at each place where it fits. They are coded once.
#pragma once

#include "codecs/reads/records.h"

namespace coldframe::reads {

/// How many mates back the read is that this one copies, or 0.
constexpr uint32_t copyStepsOf(const Read& read) { return (read.style & kCopySteps) / kCopyStep; }

class Copies {
 public:
  explicit Copies(Records& records) : records_(records) {}

  /// Marks the copies, and gives them the codes that a decoder has for them.
  void find() {
    for (size_t index = 0; index < records_.reads.size(); ++index)
      records_.reads[index].style |= kCopyStep * stepsToOriginal(index);
    for (const Read& read : records_.reads) {
      if (read.isCopy()) std::fill_n(&records_.bases[read.bases.start], read.bases.length, 0);
    }
  }

  /// Fills them in, once the other reads have their letters.
  void restore() {
    for (size_t index = 0; index < records_.reads.size(); ++index) {
      const Span own = records_.reads[index].bases;
      size_t original = index;
      for (uint32_t steps = copyStepsOf(records_.reads[index]); steps > 0; --steps) {
        requireWellFormed(records_.reads[original].mate > 0, "a copy has no original");
        original -= records_.reads[original].mate;
      }
      if (original == index) continue;
      requireWellFormed(records_.reads[original].bases.length == own.length,
                        "a copy differs in length");
      for (uint32_t at = 0; at < own.length; ++at) {
        const auto [base, quality] = copied(original, index, at);
        records_.bases[own.start + at] = base;
        records_.qualities[own.start + at] = quality;
      }
    }
  }

 private:
  static constexpr uint32_t kLeastBases = 16;

  struct Call {
    uint8_t base, quality;
    bool operator==(const Call&) const = default;
  };

  Call callAt(uint32_t at) const { return {records_.bases[at], records_.qualities[at]}; }

  Call copied(size_t original, size_t copy, uint32_t at) const {
    const Span from = records_.reads[original].bases;
    const auto& alignments = records_.alignments;
    if (alignments.empty() ||
        ((alignments[original].flag ^ alignments[copy].flag) & kReverseFlag) == 0)
      return callAt(from.start + at);
    Call call = callAt(from.end() - 1 - at);
    constexpr std::string_view kLetters = "ACGT";
    const size_t code = kLetters.find(static_cast<char>(call.base));
    if (code != std::string_view::npos) call.base = kLetters[3 - code];
    return call;
  }

  bool areAlike(size_t original, size_t copy) const {
    const Read &from = records_.reads[original], &to = records_.reads[copy];
    if (from.bases.length != to.bases.length || ((from.style ^ to.style) & kNoQualities) != 0)
      return false;
    for (uint32_t at = 0; at < to.bases.length; ++at) {
      if (copied(original, copy, at) != callAt(to.bases.start + at)) return false;
    }
    return true;
  }

  uint32_t stepsToOriginal(size_t copy) const {
    if (records_.reads[copy].bases.length < kLeastBases) return 0;
    size_t earlier = copy;
    for (uint32_t steps = 1; steps <= kCopySteps / kCopyStep; ++steps) {
      if (records_.reads[earlier].mate == 0) break;
      earlier -= records_.reads[earlier].mate;
      if (areAlike(earlier, copy)) return steps;
    }
    return 0;
  }

  Records& records_;
};

}  // namespace coldframe::reads
