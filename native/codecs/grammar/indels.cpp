#include "codecs/grammar/indels.h"

#include <array>

namespace coldframe::grammar {
namespace {

constexpr uint32_t kLongestIndel = 32;
constexpr uint32_t kProbe = 16;
/// If a probe has fewer mismatches than this, the diagonal still fits and no indel is looked for.
constexpr uint32_t kMinMismatchesForIndel = 4;
constexpr uint32_t kMaxMismatchesAfterIndel = 3;

uint32_t mismatchesInProbe(const uint8_t* left, const uint8_t* right) {
  uint64_t flags = 0;
  for (uint32_t at = 0; at < kProbe; at += sizeof(uint64_t)) {
    const uint64_t difference = loadWord(left + at) ^ loadWord(right + at);
    flags += (difference | difference >> 1) & inEveryByte(1);
  }
  return static_cast<uint32_t>(flags * inEveryByte(1) >> 56);
}

using ShiftedMismatches = std::array<uint8_t, kLongestIndel>;

/// Element i is `mismatchesInProbe(fixed, shifted + i + 1)`. A vector holds 16 shifts.
ShiftedMismatches mismatchesAtEachShift(const uint8_t* fixed, const uint8_t* shifted) {
  using Vector = uint8_t __attribute__((vector_size(16)));
  ShiftedMismatches mismatches;
  for (uint32_t first = 0; first < kLongestIndel; first += sizeof(Vector)) {
    Vector counts = Vector{} + kProbe;
    for (uint32_t at = 0; at < kProbe; ++at) {
      Vector bases;
      std::memcpy(&bases, shifted + first + at + 1, sizeof bases);
      // A true comparison is -1.
      counts += (Vector)(((bases ^ fixed[at]) & kBaseMask) == 0);
    }
    std::memcpy(&mismatches[first], &counts, sizeof counts);
  }
  return mismatches;
}

}  // namespace

std::optional<Anchor> findIndel(const Sources& sources, const Diagonal& diagonal,
                                uint32_t mismatch) {
  std::array<uint8_t, kLongestIndel + kProbe> source;
  if (mismatch + source.size() > sources.validRange(diagonal).end) return {};
  sources.read(diagonal, mismatch, source);
  const uint8_t* text = &sources.text()[mismatch];
  if (mismatchesInProbe(text, source.data()) < kMinMismatchesForIndel) return {};

  const ShiftedMismatches deletions = mismatchesAtEachShift(text, source.data());
  const ShiftedMismatches insertions = mismatchesAtEachShift(source.data(), text);
  uint8_t fewest = UINT8_MAX;
  for (uint32_t i = 0; i < kLongestIndel; ++i) {
    // GCC does not vectorise this with std::min, which returns a reference.
    const uint8_t fewer = deletions[i] < insertions[i] ? deletions[i] : insertions[i];
    fewest = fewer < fewest ? fewer : fewest;
  }
  if (fewest > kMaxMismatchesAfterIndel) return {};

  // The shortest indel wins a tie, and then a deletion.
  int32_t length = 1;
  while (deletions[length - 1] != fewest && insertions[length - 1] != fewest) ++length;
  const int32_t bestShift = deletions[length - 1] == fewest ? length : -length;

  Diagonal shifted = diagonal;
  shifted.origin += diagonal.reversed ? -bestShift : bestShift;
  const uint32_t resumed = mismatch + std::max(0, -bestShift);
  return Anchor{resumed + kProbe / 2, resumed + kProbe, shifted};
}

}  // namespace coldframe::grammar
