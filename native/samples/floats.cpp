#include "samples/floats.h"

#include <algorithm>
#include <vector>

#include "samples/fixed_point.h"
#include "samples/float_grid.h"
#include "samples/float_word.h"
#include "samples/ranks.h"

namespace coldframe {
namespace {

using Single = FloatWord<uint32_t>;
using Double = FloatWord<uint64_t>;

/// `kAsSingles` is for doubles only, and `kAsPatterns` for singles only.
enum FloatMap : uint8_t { kOnGrid, kFixedPoint, kAsSingles, kAsPatterns };
constexpr int kFloatMapBits = 2;
constexpr int kExtraMantissaBits = Double::kMantissaBits - Single::kMantissaBits;

/// Converts a single to a double. NaNs are converted bit by bit, since processors treat their
/// payloads differently.
uint64_t widen(uint32_t word) {
  if (Single::isFinite(word)) return Double::nearest(Single::valueOf(word));
  return uint64_t{word & Single::kSign} << 32 |
         uint64_t{Double::kTopExponent} << Double::kMantissaBits |
         uint64_t{word & Single::kMantissa} << kExtraMantissaBits;
}

uint32_t narrow(uint64_t word) {
  if (Double::isFinite(word)) return Single::nearest(Double::valueOf(word));
  return (word >> 32 & Single::kSign) | (word >> kExtraMantissaBits & ~Single::kSign);
}

/// Writes the map's number and runs it. If the map gives up, the side stream is rewound.
template <class Attempt>
bool tryMap(FloatMap map, SideWriter& side, const Attempt& attempt) {
  const size_t start = side.bitCount();
  side.put(map, kFloatMapBits);
  if (attempt()) return true;
  side.rewind(start);
  return false;
}

bool patternsToRanks(std::span<const uint32_t> words, std::span<int32_t> plane, SideWriter& side) {
  std::ranges::transform(words, plane.begin(), Single::ordered);
  return tryRanks(plane, side);
}

template <class Word>
void restore(uint64_t map, std::span<int32_t> plane, SideReader& side, std::span<Word> words) {
  if (map == kOnGrid) return gridToFloats(plane, side, words);
  requireWellFormed(map == kFixedPoint, "unknown float map");
  fixedPointToFloats<Word>(plane, side, words);
}

}  // namespace

void floatsToPlane(std::span<const uint32_t> words, std::span<int32_t> plane, SideWriter& side) {
  if (tryMap(kOnGrid, side, [&] { return floatsToGrid(words, plane, side); })) return;
  if (tryMap(kAsPatterns, side, [&] { return patternsToRanks(words, plane, side); })) return;
  side.put(kFixedPoint, kFloatMapBits);
  floatsToFixedPoint(words, plane, side);
}

void floatsToPlane(std::span<const uint64_t> words, std::span<int32_t> plane, SideWriter& side) {
  if (std::ranges::all_of(words, [](uint64_t word) { return widen(narrow(word)) == word; })) {
    std::vector<uint32_t> singles(words.size());
    std::ranges::transform(words, singles.begin(), narrow);
    side.put(kAsSingles, kFloatMapBits);
    return floatsToPlane(singles, plane, side);
  }
  if (tryMap(kOnGrid, side, [&] { return floatsToGrid(words, plane, side); })) return;
  side.put(kFixedPoint, kFloatMapBits);
  floatsToFixedPoint(words, plane, side);
}

void planeToFloats(std::span<int32_t> plane, SideReader& side, std::span<uint32_t> words) {
  const uint64_t map = side.get(kFloatMapBits);
  if (map != kAsPatterns) return restore(map, plane, side, words);
  reopenGaps(plane, side);
  std::ranges::transform(plane, words.begin(), Single::ordered);
}

void planeToFloats(std::span<int32_t> plane, SideReader& side, std::span<uint64_t> words) {
  const uint64_t map = side.get(kFloatMapBits);
  if (map != kAsSingles) return restore(map, plane, side, words);
  std::vector<uint32_t> singles(words.size());
  planeToFloats(plane, side, singles);
  std::ranges::transform(singles, words.begin(), widen);
}

}  // namespace coldframe
