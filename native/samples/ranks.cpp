#include "samples/ranks.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "common/least_squares.h"

namespace coldframe {
namespace {

enum GapMapKind : uint8_t { kUnchanged, kCommonStep, kRanks };
constexpr int kGapMapBits = 2;

constexpr size_t kMaxRanks = 65536;
/// With fewer samples per value than this, most gaps are there by chance.
constexpr size_t kMinSamplesPerRank = 8;
constexpr size_t kProbes = 1024;

/// The stride is odd, so that probes do not keep to one column of an image.
size_t probeStride(size_t count) { return count / kProbes | 1; }

/// Among dense values, a probe is as likely to be one above another probe as to be equal to it.
bool looksSparse(std::span<const int32_t> values) {
  constexpr uint32_t kBins = 4096;
  // A background or clipping level says nothing about the other values.
  constexpr int kDominantCount = kProbes / 8;
  std::array<int16_t, kBins + 1> counts{};
  for (size_t i = 0; i < values.size(); i += probeStride(values.size())) {
    ++counts[static_cast<uint32_t>(values[i]) % kBins];
  }
  for (int16_t& count : counts) count = count > kDominantCount ? int16_t{2} : count;
  int equal = 0;
  int adjacent = 0;
  for (uint32_t bin = 0; bin < kBins; ++bin) {
    equal += counts[bin] * static_cast<int16_t>(counts[bin] - 1);
    adjacent += counts[bin] * counts[bin + 1];
  }
  return 5 * adjacent < 4 * equal;
}

/// This is an open-addressed set of up to `limit` values, which learns their ranks once it is
/// complete.
class RankTable {
 public:
  explicit RankTable(size_t limit)
      : limit_(limit), slotBits_(std::bit_width(limit) + 1), slots_(size_t{1} << slotBits_) {}

  /// Returns false if there are too many distinct values.
  bool collect(std::span<const int32_t> values) {
    for (const int32_t value : values) {
      Slot& slot = slotOf(value);
      if (slot.rank != kEmpty) continue;
      if (sorted_.size() == limit_) return false;
      slot = {value, 0};
      sorted_.push_back(value);
    }
    std::ranges::sort(sorted_);
    int32_t rank = 0;
    for (const int32_t value : sorted_) slotOf(value).rank = rank++;
    return true;
  }

  int32_t rankOf(int32_t value) { return slotOf(value).rank; }

  void write(SideWriter& side) const {
    side.putNumber(sorted_.size());
    int64_t previous = 0;
    int64_t previousGap = 0;
    for (const int64_t value : sorted_) {
      side.putSigned(value - previous - previousGap);
      previousGap = value - previous;
      previous = value;
    }
  }

 private:
  static constexpr int32_t kEmpty = -1;
  struct Slot {
    int32_t value = 0;
    int32_t rank = kEmpty;
  };

  Slot& slotOf(int32_t value) {
    constexpr uint32_t kGoldenRatio = 0x9e3779b1;
    size_t index = static_cast<uint32_t>(value) * kGoldenRatio >> (32 - slotBits_);
    while (slots_[index].value != value && slots_[index].rank != kEmpty) {
      index = (index + 1) & (slots_.size() - 1);
    }
    return slots_[index];
  }

  size_t limit_;
  int slotBits_;
  std::vector<Slot> slots_;
  std::vector<int32_t> sorted_;
};

/// Estimates the saving from how much the steps between neighbours shrink.
double bitsSavedByRanks(std::span<const int32_t> values, RankTable& table) {
  const auto bitsOfStep = [](int64_t from, int64_t to) {
    return portableLog2(static_cast<double>(std::abs(to - from) + 1));
  };
  const size_t stride = probeStride(values.size());
  double saved = 0;
  for (size_t i = 1; i < values.size(); i += stride) {
    saved += bitsOfStep(values[i - 1], values[i]) -
             bitsOfStep(table.rankOf(values[i - 1]), table.rankOf(values[i]));
  }
  return saved * static_cast<double>(stride);
}

bool tryCommonStep(std::span<int32_t> values, SideWriter& side) {
  int64_t step = 0;
  for (const int64_t value : values) {
    const int64_t distance = value - values[0];
    if (distance != 0 && (step == 0 || distance % step != 0)) step = std::gcd(step, distance);
    if (step == 1) return false;
  }
  if (step == 0) return false;
  const int64_t origin = values[0] % step;
  side.put(kCommonStep, kGapMapBits);
  side.putNumber(step);
  side.putSigned(origin);
  for (int32_t& value : values) value = static_cast<int32_t>((value - origin) / step);
  return true;
}

std::vector<uint32_t> readRankTable(SideReader& side) {
  std::vector<uint32_t> sorted(side.getAtMost(kMaxRanks, "too many ranks"));
  uint32_t previous = 0;
  uint32_t gap = 0;
  for (uint32_t& value : sorted) {
    gap += static_cast<uint32_t>(side.getSigned());
    value = previous += gap;
  }
  return sorted;
}

}  // namespace

bool tryRanks(std::span<int32_t> values, SideWriter& side) {
  // The estimate is too high, as the uneven spacing of ranks is noise to a linear predictor.
  constexpr double kSafetyFactor = 2;
  constexpr double kMinBitsSavedPerSample = 1.0 / 32;
  if (!looksSparse(values)) return false;
  RankTable table(std::min(kMaxRanks, values.size() / kMinSamplesPerRank));
  if (!table.collect(values)) return false;

  const size_t start = side.bitCount();
  side.put(kRanks, kGapMapBits);
  table.write(side);
  const double cost = kSafetyFactor * static_cast<double>(side.bitCount() - start) +
                      kMinBitsSavedPerSample * static_cast<double>(values.size());
  if (bitsSavedByRanks(values, table) <= cost) {
    side.rewind(start);
    return false;
  }
  for (int32_t& value : values) value = table.rankOf(value);
  return true;
}

bool closeGaps(std::span<int32_t> values, SideWriter& side) {
  if (tryCommonStep(values, side) || tryRanks(values, side)) return true;
  side.put(kUnchanged, kGapMapBits);
  return false;
}

GapMap readGapMap(SideReader& side) {
  const uint64_t kind = side.get(kGapMapBits);
  requireWellFormed(kind <= kRanks, "unknown gap map");
  GapMap map;
  if (kind == kCommonStep) {
    map.step = static_cast<uint32_t>(side.getNumber());
    map.origin = static_cast<uint32_t>(side.getSigned());
  }
  map.hasRanks = kind == kRanks;
  if (map.hasRanks) map.table = readRankTable(side);
  return map;
}

void reopenGaps(std::span<int32_t> values, SideReader& side) {
  const auto [step, origin, hasRanks, table] = readGapMap(side);
  if (hasRanks) {
    for (int32_t& value : values) {
      requireWellFormed(static_cast<uint32_t>(value) < table.size(), "a rank has no value");
      value = static_cast<int32_t>(table[value]);
    }
  } else if (step != 1 || origin != 0) {
    for (int32_t& value : values) value = static_cast<int32_t>(origin + step * value);
  }
}

}  // namespace coldframe
