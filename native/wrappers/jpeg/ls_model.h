// The parameters and the adaptive state of JPEG-LS: ITU-T T.87, annexes A and C.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>

#include "wrappers/jpeg/markers.h"

namespace coldframe::jpeg {

struct LsParameters {
  int maxValue;
  int reset;
  /// The standard's `qbpp` and `LIMIT`.
  int errorBits;
  int codeLimit;
  std::array<int, 3> thresholds;

  int range() const { return maxValue + 1; }

  /// Brings the difference of two samples into the range of errors.
  int reduced(int error) const {
    error += range() & (error >> 31);
    return error - (range() & ((maxValue / 2 - error) >> 31));
  }

  bool isReduced(int error) const {
    return static_cast<uint32_t>(error + range() / 2) <= static_cast<uint32_t>(maxValue);
  }

  /// Brings a prediction plus an error into the range of samples.
  int wrapped(int value) const {
    if (static_cast<uint32_t>(value) <= static_cast<uint32_t>(maxValue)) [[likely]] {
      return value;
    }
    return value < 0 ? value + range() : value - range();
  }
};

LsParameters lsParametersOf(const Scan& scan, int dialect);

/// Returns the least `k` for which `count << k` reaches `magnitudes`.
inline int golombOrder(uint32_t count, uint32_t magnitudes) {
  const int order = __builtin_clz(count) - __builtin_clz(magnitudes | count);
  return order + (count << order < magnitudes ? 1 : 0);
}

/// The standard's A, B, C and N, and the order of the next code.
struct RegularContext {
  uint32_t magnitudes = 0;
  int32_t bias = 0;
  int32_t count = 1;
  int16_t correction = 0;
  int16_t order = 0;

  /// Returns -1 where errors are complemented before they are mapped, and otherwise 0.
  int flip() const { return ((2 * bias + count - 1) & (order - 1)) >> 31; }

  void update(int error, int reset) {
    uint32_t newMagnitudes = magnitudes + std::abs(error);
    int newBias = bias + error;
    int newCount = count;
    if (newCount == reset) [[unlikely]] {
      newMagnitudes >>= 1;
      newBias >>= 1;
      newCount >>= 1;
    }
    newCount++;
    // These are masks, since a branch on either would be a toss-up.
    const int isLow = (newBias + newCount - 1) >> 31;
    const int isHigh = -newBias >> 31;
    newBias += (newCount & isLow) - (newCount & isHigh);
    bias = std::min(std::max(newBias, 1 - newCount), 0);
    const int newCorrection = correction + isLow - isHigh;
    if (newCorrection == static_cast<int8_t>(newCorrection)) [[likely]] {
      correction = static_cast<int16_t>(newCorrection);
    }
    magnitudes = newMagnitudes;
    count = newCount;
    order = static_cast<int16_t>(golombOrder(newCount, newMagnitudes));
  }
};

/// The standard's A, N and Nn for the samples that interrupt runs of one `RItype`.
struct InterruptionContext {
  int type = 0;
  uint32_t magnitudes = 0;
  int count = 1;
  int negatives = 0;

  int order() const { return golombOrder(count, magnitudes + type * (count >> 1)); }
  /// Whether a negative error has the lower number of the two of its size.
  bool favoursNegative(int order) const { return order > 0 || 2 * negatives >= count; }

  void update(int error, uint32_t mapped, int reset) {
    negatives += error < 0 ? 1 : 0;
    magnitudes += (mapped + 1 - type) >> 1;
    if (count == reset) {
      magnitudes >>= 1;
      count >>= 1;
      negatives >>= 1;
    }
    count++;
  }
};

/// The standard's `RUNindex`.
class RunState {
 public:
  int order() const { return kOrders[index_]; }
  void lengthen() { index_ = std::min(index_ + 1, 31); }
  void shorten() { index_ = std::max(index_ - 1, 0); }

 private:
  static constexpr std::array<uint8_t, 32> kOrders{0, 0, 0, 0, 1,  1,  1,  1,  2,  2, 2,
                                                   2, 3, 3, 3, 3,  4,  4,  5,  5,  6, 6,
                                                   7, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  int index_ = 0;
};

}  // namespace coldframe::jpeg
