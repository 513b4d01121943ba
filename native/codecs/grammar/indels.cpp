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

}  // namespace

std::optional<Anchor> findIndel(const Sources& sources, const Diagonal& diagonal,
                                uint32_t mismatch) {
  std::array<uint8_t, kLongestIndel + kProbe> source;
  if (mismatch + source.size() > sources.validRange(diagonal).end) return {};
  sources.read(diagonal, mismatch, source);
  const uint8_t* text = &sources.text()[mismatch];
  if (mismatchesInProbe(text, source.data()) < kMinMismatchesForIndel) return {};

  uint32_t fewest = kMaxMismatchesAfterIndel + 1;
  int32_t bestShift = 0;
  for (int32_t length = 1; length <= int32_t{kLongestIndel}; ++length) {
    const uint32_t ifDeleted = mismatchesInProbe(text, source.data() + length);
    const uint32_t ifInserted = mismatchesInProbe(text + length, source.data());
    if (std::min(ifDeleted, ifInserted) >= fewest) continue;
    fewest = std::min(ifDeleted, ifInserted);
    bestShift = ifDeleted <= ifInserted ? length : -length;
  }
  if (bestShift == 0) return {};

  Diagonal shifted = diagonal;
  shifted.origin += diagonal.reversed ? -bestShift : bestShift;
  const uint32_t resumed = mismatch + std::max(0, -bestShift);
  return Anchor{resumed + kProbe / 2, resumed + kProbe, shifted};
}

}  // namespace coldframe::grammar
