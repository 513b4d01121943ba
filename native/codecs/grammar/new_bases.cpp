#include "codecs/grammar/new_bases.h"

#include <algorithm>

namespace coldframe::grammar {
namespace {

/// Chooses the context length. More bases can train a longer context.
uint32_t orderFor(size_t count) {
  constexpr int kBitsPerContext = 12;
  return std::max(static_cast<int>(std::bit_width(count)) - kBitsPerContext, 0) / 2;
}

/// A base is coded as its high bit and then its low bit. Every bit waits for the one before, so
/// these loops are written out to keep that wait short.
struct alignas(16) BaseModel {
  BitModel high;
  std::array<BitModel, 2> lowByHigh;
};

std::vector<BaseModel> modelsFor(size_t count) {
  return std::vector<BaseModel>(size_t{1} << 2 * orderFor(count));
}

uint32_t pick(uint32_t mask, uint32_t ifSet, uint32_t ifClear) {
  return ifClear ^ ((ifSet ^ ifClear) & mask);
}

}  // namespace

[[gnu::flatten]] void encodeBases(RangeEncoder& encoder, Bytes bases) {
  std::vector<BaseModel> models = modelsFor(bases.size());
  const size_t lastContext = models.size() - 1;
  // No store can alias a local copy, so it stays in registers.
  RangeEncoder local = encoder;
  size_t context = 0;
  for (const uint8_t base : bases) {
    BaseModel& model = models[context];
    const bool high = model.high.code(local, (base & 2) != 0);
    model.lowByHigh[high].code(local, (base & 1) != 0);
    context = (context << 2 | (base & kBaseMask)) & lastContext;
  }
  encoder = local;
}

[[gnu::flatten]] void decodeBases(RangeDecoder& decoder, std::span<uint8_t> bases) {
  std::vector<BaseModel> models = modelsFor(bases.size());
  const size_t lastContext = models.size() - 1;
  RangeDecoder local = decoder;
  size_t context = 0;
  uint32_t probability = models[context].high.probability();
  for (uint8_t& base : bases) {
    // Both probabilities that may come next are loaded before the bit that picks one is known.
    BaseModel& model = models[context];
    const uint32_t highIsZero = local.decodeMask(probability);
    const uint32_t high = highIsZero + 1;
    model.high.learn(high);
    const uint32_t lowIsZero = local.decodeMask(
        pick(highIsZero, model.lowByHigh[0].probability(), model.lowByHigh[1].probability()));
    const uint32_t low = lowIsZero + 1;
    const size_t ifLowIsZero = (context << 2 | high << 1) & lastContext;
    const size_t ifLowIsOne = (ifLowIsZero | 1) & lastContext;
    probability = pick(lowIsZero, models[ifLowIsZero].high.probability(),
                       models[ifLowIsOne].high.probability());
    model.lowByHigh[high].learn(low);
    context = (ifLowIsZero | low) & lastContext;
    base = static_cast<uint8_t>(high << 1 | low);
  }
  decoder = local;
}

}  // namespace coldframe::grammar
