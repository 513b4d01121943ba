// Chains the positions of a writer's chains again, by more of their bytes.
#pragma once

#include <vector>

#include "wrappers/deflate/chain.h"

namespace coldframe::deflate {

/// A writer's chain can be long, as in DNA, while few of its positions match for long. These few
/// are all in the finer chain, and their ranks tell whether the writer would have got so far.
class FinerChain {
 public:
  FinerChain(Bytes window, uint32_t hashedBytes)
      : window_(window),
        hashedBytes_(hashedBytes),
        factor_(kGoldenRatio << (64 - 8 * hashedBytes)),
        links_(window.size()),
        ranks_(Links::kRingSize) {}

  const Links& links() const { return links_; }
  uint32_t hashedBytes() const { return hashedBytes_; }
  uint32_t end() const { return end_; }

  /// Counts the steps from a position to an earlier one, if both are in one of the writer's chains.
  uint32_t rank(uint32_t position, uint32_t distance) const {
    return static_cast<uint16_t>(ranks_[position % Links::kRingSize] -
                                 ranks_[(position - distance) % Links::kRingSize]);
  }

  /// Indexes what `chain` has, from a window before `position` on, short of the last eight bytes.
  void catchUp(const Chain& chain, uint32_t position);
  /// Takes out the positions from `from` on.
  void undo(uint32_t from);

 private:
  static constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

  auto hasher() const {
    return [bytes = window_.data(), factor = factor_](uint32_t at) {
      return load<uint64_t>(bytes + at) * factor >> 48;
    };
  }

  Bytes window_;
  uint32_t hashedBytes_;
  uint64_t factor_;
  Links links_;
  std::vector<uint16_t> ranks_;
  uint32_t end_ = 0;
};

}  // namespace coldframe::deflate
