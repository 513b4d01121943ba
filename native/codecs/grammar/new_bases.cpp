#include "codecs/grammar/new_bases.h"

#include <algorithm>

namespace coldframe::grammar {
namespace {

/// Chooses the context length. More bases can train a longer context.
uint32_t orderFor(size_t count) {
  constexpr int kBitsPerContext = 12;
  return std::max(static_cast<int>(std::bit_width(count)) - kBitsPerContext, 0) / 2;
}

class BaseModel {
 public:
  explicit BaseModel(size_t count) : contexts_(size_t{1} << 2 * orderFor(count)) {}

  template <class Coder>
  uint8_t code(Coder& coder, uint8_t base) {
    base = static_cast<uint8_t>(contexts_[history_].code(coder, base));
    history_ = (history_ << 2 | base) & (contexts_.size() - 1);
    return base;
  }

 private:
  std::vector<TreeModel<2>> contexts_;
  size_t history_ = 0;
};

}  // namespace

void encodeBases(RangeEncoder& encoder, Bytes bases) {
  BaseModel model(bases.size());
  for (const uint8_t base : bases) model.code(encoder, base);
}

void decodeBases(RangeDecoder& decoder, std::span<uint8_t> bases) {
  BaseModel model(bases.size());
  // The stores below cannot alias a local copy, so it stays in registers.
  RangeDecoder local = decoder;
  for (uint8_t& base : bases) base = model.code(local, 0);
  decoder = local;
}

}  // namespace coldframe::grammar
