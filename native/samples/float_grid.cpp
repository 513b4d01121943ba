#include "samples/float_grid.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "common/least_squares.h"
#include "samples/float_word.h"
#include "samples/grid_search.h"
#include "samples/kernels.h"
#include "samples/ranks.h"

namespace coldframe {
namespace {

constexpr int kRunWidthBits = 5;
/// Codes 0 and 1 stand for corrections of -1 and +1. This code repeats the last larger correction,
/// and higher codes are zigzagged corrections.
constexpr uint64_t kSameAsLastCode = 2;

/// Returns some distinct finite values, sorted. They come from all over the plane, and from a run
/// of neighbours, whose values lie close together.
template <class Word>
std::vector<double> probeValues(std::span<const Word> words) {
  using Format = FloatWord<Word>;
  constexpr size_t kProbes = 128;
  std::vector<double> values;
  const auto probe = [&](size_t i) {
    if (Format::isFinite(words[i])) values.push_back(Format::valueOf(words[i]) + 0.0);
  };
  for (size_t i = 0; i < words.size(); i += words.size() / kProbes | 1) probe(i);
  const size_t middle = words.size() / 2;
  for (size_t i = middle; i < std::min(middle + kProbes, words.size()); ++i) probe(i);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// Returns the mantissa bits that lie below the grid's step, less what corrections cost, per value.
template <class Word>
double bitsSavedBy(Grid grid, std::span<const double> values) {
  using Format = FloatWord<Word>;
  constexpr int kBitsToPlaceCorrection = 1;
  double saved = 0;
  for (const double value : values) {
    const double stepsFromZero = std::max(std::abs(value) / grid.step, 1.0);
    const int64_t correction = correctionAt(grid, grid.indexOf(value), Format::nearest(value));
    saved += std::max(Format::kMantissaBits + 0.5 - portableLog2(stepsFromZero), 0.0);
    if (correction != 0) {
      saved -= kBitsToPlaceCorrection + 2 * static_cast<int>(std::bit_width(zigzag64(correction)));
    }
  }
  return saved / static_cast<double>(std::max<size_t>(values.size(), 1));
}

/// Writes corrections that are all -1 or +1. They can be most of the samples, so each one's
/// position and sign are joined into a single field, and fields are written in batches.
template <class Distance>
void writeSigns(std::span<const Distance> distances, std::span<const uint32_t> positions,
                int runWidth, SideWriter& side) {
  constexpr size_t kBatchFields = 256;
  uint64_t fields[kBatchFields];
  uint64_t widths[kBatchFields];
  size_t filled = 0;
  uint32_t next = 0;
  for (const uint32_t position : positions) {
    uint32_t zeros = (position - next) >> runWidth;
    if (filled == kBatchFields || zeros + runWidth + 2 > kMaxFieldBits) {
      side.putEach(fields, widths, std::exchange(filled, 0));
      for (; zeros + runWidth + 2 > kMaxFieldBits; --zeros) side.putFlag(false);
    }
    const uint64_t sign = distances[position] > 0;
    fields[filled] = ((sign << runWidth | lowBitsOf(position - next, runWidth)) << 1 | 1) << zeros;
    widths[filled++] = zeros + runWidth + 2;
    next = position + 1;
  }
  side.putEach(fields, widths, filled);
}

/// Writes the `count` distances that are not zero, and their positions.
template <class Distance>
void writeCorrections(std::span<const Distance> distances, size_t count, SideWriter& side) {
  side.putNumber(count);
  if (count == 0) return;

  // This loop avoids branches, which would be unpredictable.
  std::vector<uint32_t> positions(count + 1);
  size_t found = 0;
  for (uint32_t position = 0; position < distances.size(); ++position) {
    positions[found] = position;
    found += distances[position] != 0;
  }
  positions.pop_back();
  const bool signsOnly = std::ranges::all_of(positions, [&](uint32_t position) {
    return zigzag64(distances[position]) <= kSameAsLastCode;
  });
  const int runWidth = static_cast<int>(std::bit_width(distances.size() / count / 2 | 1)) - 1;
  side.put(runWidth, kRunWidthBits);
  side.putFlag(signsOnly);
  if (signsOnly) return writeSigns(distances, positions, runWidth, side);

  size_t next = 0;
  int64_t lastFar = 0;
  for (const uint32_t position : positions) {
    const int64_t distance = distances[position];
    side.putUnary((position - next) >> runWidth);
    side.put(position - next, runWidth);
    next = position + 1;
    if (zigzag64(distance) <= kSameAsLastCode) {
      side.putScaled(distance > 0 ? 1 : 0, 1);
    } else {
      side.putScaled(distance == lastFar ? kSameAsLastCode : zigzag64(distance), 1);
      lastFar = distance;
    }
  }
}

/// Returns the reader, which it takes by value so that it stays in registers.
template <class Word>
[[gnu::flatten]] SideReader applyCorrections(SideReader side, std::span<Word> words) {
  using Format = FloatWord<Word>;
  const uint32_t count = side.getAtMost(words.size(), "too many corrections");
  if (count == 0) return side;
  const auto runWidth = static_cast<int>(side.get(kRunWidthBits));
  const bool signsOnly = side.getFlag();
  uint64_t position = 0;
  int64_t lastFar = 0;
  for (uint32_t i = 0; i < count; ++i, ++position) {
    position += side.getUnary() << runWidth;
    position += side.get(runWidth);
    requireWellFormed(position < words.size(), "a correction lies beyond the samples");
    const uint64_t code = signsOnly ? side.get(1) : side.getScaled(1);
    if (code > kSameAsLastCode) lastFar = unzigzag64(code);
    const Word distance = code < kSameAsLastCode ? 2 * code - 1 : lastFar;
    words[position] = Format::ordered(Format::ordered(words[position]) + distance);
  }
  return side;
}

}  // namespace

template <class Word>
bool floatsToGrid(std::span<const Word> words, std::span<int32_t> plane, SideWriter& side) {
  constexpr double kMinBitsSaved = 0.5;
  const std::vector<double> probes = probeValues(words);
  Grid grid{};
  double bitsSaved = 0;
  for (const Grid candidate : plausibleGrids(probes)) {
    const double saved = bitsSavedBy<Word>(candidate, probes);
    if (saved <= bitsSaved) continue;
    grid = candidate;
    bitsSaved = saved;
  }
  if (bitsSaved < kMinBitsSaved) return false;

  std::vector<std::make_signed_t<Word>> distances(words.size());
  const size_t corrected =
      floatKernels<Word>().snapToGrid(grid, words, plane.data(), distances.data());
  for (const double field : {grid.origin, grid.step}) {
    side.putFlag(field != 0);
    if (field != 0) side.putWide(std::bit_cast<uint64_t>(field), 64);
  }
  closeGaps(plane, side);

  // The probes may have missed whole regions that are off the grid.
  constexpr double kMaxBitsPerSample = 8;
  const size_t start = side.bitCount();
  writeCorrections<std::make_signed_t<Word>>(distances, corrected, side);
  const auto spent = static_cast<double>(side.bitCount() - start);
  return spent <= std::min(bitsSaved + 1, kMaxBitsPerSample) * static_cast<double>(words.size());
}

template <class Word>
void gridToFloats(std::span<int32_t> plane, SideReader& side, std::span<Word> words) {
  Grid grid{};
  for (double* field : {&grid.origin, &grid.step}) {
    if (side.getFlag()) *field = std::bit_cast<double>(side.getWide(64));
    requireWellFormed(std::isfinite(*field), "a grid is not finite");
  }
  reopenGaps(plane, side);
  floatKernels<Word>().evaluateGrid(grid, plane, words.data());
  side = applyCorrections(side, words);
}

template bool floatsToGrid(std::span<const uint32_t>, std::span<int32_t>, SideWriter&);
template bool floatsToGrid(std::span<const uint64_t>, std::span<int32_t>, SideWriter&);
template void gridToFloats(std::span<int32_t>, SideReader&, std::span<uint32_t>);
template void gridToFloats(std::span<int32_t>, SideReader&, std::span<uint64_t>);

}  // namespace coldframe
