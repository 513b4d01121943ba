// Stages GPX's work for a card, and finishes it. The results are those of `encode` and `decode`.
#pragma once

#include "codecs/gpx/frame.h"
#include "offload/slot.h"

namespace coldframe::gpx {

constexpr const char* kName = "gpx";

struct EncodeOrder {
  Layout layout;
  Candidates candidates;
  offload::Array<uint8_t> source;
  /// The card fills the rest.
  Selection selection;
  std::array<offload::Array<Level>, kBanks> levels;
  offload::Array<uint32_t> streamWords;
  offload::Array<uint16_t> payload;
};

struct DecodeOrder {
  Layout layout;
  Representation representation;
  std::array<offload::Array<Level>, kBanks> levels;
  offload::Array<uint16_t> firstWords;
  offload::Array<uint32_t> streamStarts;
  offload::Array<uint8_t> payload;
  offload::Array<uint8_t> tail;
  /// The card fills the rest.
  offload::Array<uint8_t> words;
  uint32_t malformedGroups;
};

offload::Slot stageEncoding(Bytes source, const Options& options, MutableBytes space);
Encoded finishEncoding(offload::Slot slot, MutableBytes output);

offload::Slot stageDecoding(Bytes bytes, size_t sourceBytes, MutableBytes space);
void finishDecoding(offload::Slot slot, MutableBytes output);

}  // namespace coldframe::gpx
