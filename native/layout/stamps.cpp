#include "layout/stamps.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <map>

#include "common/errors.h"
#include "layout/words.h"

namespace coldframe::layout {
namespace {

constexpr size_t kBytesPerSlot = 16;
/// Of the whole words with no zero byte, one in this many is followed.
constexpr uint64_t kThinning = 8;
/// A recurrence must reach across one part in this many.
constexpr size_t kLeastReach = 4;

constexpr size_t kLongestStamp = 512;
constexpr size_t kMostStampLengths = 96;
constexpr size_t kComparedRecords = 32;
/// A byte is taken into a stamp only if that saves this many bits.
constexpr double kLeastStampGain = 0.25;

/// The latest places of one word.
struct Sighting {
  uint32_t check = 0;
  uint32_t place = 0;
  uint32_t distance = 0;
  /// How many times in a row it has come back after that distance.
  uint32_t returns = 0;
};

bool hasZeroByte(uint64_t word) {
  return ((word - 0x0101010101010101) & ~word & 0x8080808080808080) != 0;
}

int differenceBits(uint8_t a, uint8_t b) {
  const uint8_t distance = std::min<uint8_t>(a - b, b - a);
  return distance == 0 ? 0 : 1 + static_cast<int>(std::bit_width(distance));
}

/// Some consecutive records, whose bytes are compared column by column.
struct Columns {
  std::span<const uint8_t> bytes;
  size_t period;
  size_t records;

  /// Returns running sums of the mean bits of a byte given the one `lag` before it, for `count`
  /// places from `first` on.
  std::vector<double> runningBits(size_t first, size_t count, size_t lag) const {
    std::vector<double> sums(count + 1);
    for (size_t column = 0; column < count; ++column) {
      int bits = 0;
      for (size_t record = 0, at = first + column; record < records; ++record, at += period) {
        bits += differenceBits(bytes[at], bytes[at - lag]);
      }
      sums[column + 1] = sums[column] + bits / static_cast<double>(records);
    }
    return sums;
  }
};

}  // namespace

std::vector<Recurrence> findRecurrences(std::span<const uint8_t> bytes, size_t shortest,
                                        size_t wordBytes) {
  requireArgument(bytes.size() <= INT32_MAX, "too many bytes");
  requireArgument(wordBytes > 0 && wordBytes <= sizeof(uint64_t), "no such word");
  const uint64_t beyondWord = ~(UINT64_MAX >> (64 - 8 * wordBytes));
  // Short words come back once by chance.
  const uint32_t returnsToKeep = beyondWord == 0 ? 1 : 2;
  std::vector<Sighting> table(std::bit_ceil(bytes.size() / kBytesPerSlot + 2));
  const int shift = 64 - std::countr_zero(table.size());
  struct Reach {
    size_t bytes = 0;
    size_t place = 0;
  };
  std::map<size_t, Reach> reaches;
  for (uint32_t at = 0; at + sizeof(uint64_t) <= bytes.size(); ++at) {
    const uint64_t word = wordAt(bytes, at) | beyondWord;
    const uint64_t hash = hashOfWord(word);
    const auto check = static_cast<uint32_t>(hash >> 8) | 1;
    if (beyondWord == 0 && !hasZeroByte(word) && (hash >> 32) % kThinning != 0) continue;
    Sighting& seen = table[hash >> shift];
    if (seen.check != check) {
      // A word keeps its slot while it may yet come back on time.
      const bool isDue = seen.returns >= returnsToKeep && seen.place + seen.distance >= at;
      if (!isDue) seen = {check, at, 0, 0};
      continue;
    }
    const uint32_t distance = at - seen.place;
    seen = {check, at, distance, distance == seen.distance ? seen.returns + 1 : 1};
    const size_t reach = size_t{seen.returns} * distance;
    if (seen.returns < 2 || distance < shortest || reach < bytes.size() / kLeastReach) continue;
    Reach& furthest = reaches[distance];
    if (reach > furthest.bytes) furthest = {reach, at};
  }
  std::vector<Recurrence> found;
  found.reserve(reaches.size());
  for (const auto& [period, reach] : reaches) found.push_back({period, reach.place});
  std::ranges::stable_sort(found, std::greater{},
                           [&](Recurrence one) { return reaches[one.period].bytes; });
  return found;
}

Stamp locateStamp(std::span<const uint8_t> bytes, Recurrence near, size_t frameBytes) {
  const size_t period = near.period;
  requireArgument(frameBytes > 0 && period > 0 && near.place < bytes.size(), "no such records");
  const size_t shortest = (period - 1) % frameBytes + 1;
  const size_t longest = std::min({std::max(kLongestStamp, shortest), period / 2,
                                   shortest + (kMostStampLengths - 1) * frameBytes});
  // The place lies in the stamp, or in the frame that follows it.
  const size_t radius = longest + frameBytes + sizeof(uint64_t);
  const size_t lowest = radius + std::max(period, radius);
  if (shortest > longest || lowest + radius > bytes.size()) return {};
  const size_t earliest = lowest + (near.place % period + period - lowest % period) % period;
  if (earliest + radius > bytes.size()) return {};
  const size_t available = (bytes.size() - radius - earliest) / period + 1;
  const Columns columns{bytes, period, std::min(available, kComparedRecords)};
  const size_t first = earliest - radius + (available - columns.records) / 2 * period;

  const auto byFrame = columns.runningBits(first, 2 * radius, frameBytes);
  const auto byRecord = columns.runningBits(first, 2 * radius, period);
  Stamp best;
  double bestGain = 0;
  for (size_t length = shortest; length <= longest; length += frameBytes) {
    const auto across = columns.runningBits(first, 2 * radius, frameBytes + length);
    for (size_t start = longest - length; start <= radius + sizeof(uint64_t); ++start) {
      const size_t end = start + length;
      const size_t joined = end + frameBytes;
      const double before = byFrame[joined] - byFrame[start];
      const double after = byRecord[end] - byRecord[start] + across[joined] - across[end];
      const double gain = before - after - kLeastStampGain * static_cast<double>(length);
      if (gain <= bestGain) continue;
      bestGain = gain;
      best = {first + start, length};
    }
  }
  return best;
}

}  // namespace coldframe::layout
