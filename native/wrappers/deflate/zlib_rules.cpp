#include "wrappers/deflate/zlib_rules.h"

namespace coldframe::deflate {
namespace {

constexpr std::array<ZlibRules, kMaxLevel> kZlibLevels{{{ZlibStyle::kGreedy, 0, 0, 8, 4, 4},
                                                        {ZlibStyle::kGreedy, 0, 0, 16, 8, 5},
                                                        {ZlibStyle::kGreedy, 0, 0, 32, 32, 6},
                                                        {ZlibStyle::kLazy, 4, 4, 16, 16},
                                                        {ZlibStyle::kLazy, 8, 16, 32, 32},
                                                        {ZlibStyle::kLazy, 8, 16, 128, 128},
                                                        {ZlibStyle::kLazy, 8, 32, 128, 256},
                                                        {ZlibStyle::kLazy, 32, 128, 258, 1024},
                                                        {ZlibStyle::kLazy, 32, 258, 258, 4096}}};

/// Its higher levels are those of zlib.
constexpr std::array<ZlibRules, 6> kZlibNgLevels{
    {{ZlibStyle::kGreedy, 0, 0, 258, 1, 1, false, true, 4},
     {ZlibStyle::kGreedy, 0, 0, 8, 4, 4, true, false, 4},
     {ZlibStyle::kGreedy, 0, 0, 16, 6, 96, true, false, 4},
     {ZlibStyle::kGreedy, 0, 0, 32, 24, 192, true, false, 4},
     {ZlibStyle::kMedium, 0, 0, 32, 32, 256, true, false, 4},
     {ZlibStyle::kMedium, 0, 0, 128, 128, 256, true, false, 4}}};

Hash hashOf(Model model) {
  constexpr uint32_t kChromiumFactor = 66521;
  constexpr uint32_t kZlibNgFactor = 2654435761;
  const uint32_t bits = model.hashBits;
  if (model.writer == Writer::kChromium) {
    if (model.has(variant::kCrcHash))
      return CrcHash{bits, model.level < 6 ? kFourBytes : kThreeBytes};
    return ProductHash{bits, kChromiumFactor, kFourBytes, 16, kChromiumFactor};
  }
  if (model.writer == Writer::kZlib || model.level == kMaxLevel) return RollingHash{bits};
  if (model.has(variant::kCrcHash)) return CrcHash{bits};
  return ProductHash{bits, kZlibNgFactor, kFourBytes, 16};
}

}  // namespace

ZlibRules zlibRulesOf(Model model) {
  const bool isNg = model.writer == Writer::kZlibNg;
  const size_t index = model.level - 1;
  ZlibRules rules =
      isNg && index < kZlibNgLevels.size() ? kZlibNgLevels[index] : kZlibLevels[index];
  rules.hash = hashOf(model);
  if (isNg && model.level >= 3 && model.has(variant::kIndexesAll)) rules.maxIndexed = kMaxMatch;
  if (rules.style == ZlibStyle::kLazy) {
    if (!isNg) rules.maxShortDistance = 4096;
    if (model.has(variant::kFiltered)) rules.shortest = 6;
  }
  return rules;
}

}  // namespace coldframe::deflate
