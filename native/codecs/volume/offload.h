// Stages a volume's work for a card, and finishes it. The results are those of `encode` and
// `decode`. The host turns samples into planes and back, and fits the weights.
#pragma once

#include <array>

#include "codecs/volume/codec.h"
#include "offload/slot.h"

namespace coldframe::volume {

constexpr const char* kName = "volume";
constexpr int kMaxPlanes = 2;

/// A warp fetches its stream in pieces of this many bytes, which may reach past its end.
constexpr size_t kWindowBytes = 512;

struct StagedPlan {
  Layout layout;
  SpecialValues special;
  int32_t ticks;
  size_t places;
  size_t historyWords;
  offload::Array<Stream> streams;
  offload::Array<Stage> stages;
  offload::Array<Segment> segments;
};

struct EncodePlane {
  /// This is what the body holds after the plane before, up to the model.
  offload::Array<uint8_t> head;
  /// This spans the next three, so that one copy takes them to the card.
  offload::Array<uint8_t> input;
  StagedPlan plan;
  offload::Array<uint32_t> probes;
  offload::Array<uint16_t> words;
  /// The card fills the rest.
  offload::Array<uint16_t> probedCells;
  offload::Array<Level> levels;
  offload::Array<uint32_t> streamWords;
  offload::Array<uint16_t> payload;
};

struct EncodeOrder {
  int planeCount;
  std::array<EncodePlane, kMaxPlanes> planes;
  size_t planBytes;
  /// These are the costs before the planes add theirs.
  offload::Array<double> costs;
};

struct DecodePlane {
  offload::Array<Level> levels;
  /// This spans the plan and the streams.
  offload::Array<uint8_t> input;
  StagedPlan plan;
  offload::Array<offload::Array<uint8_t>> streams;
  /// The card fills the rest.
  offload::Array<uint16_t> words;
  uint32_t damagedStreams;
};

struct DecodeOrder {
  int planeCount;
  std::array<DecodePlane, kMaxPlanes> planes;
  /// This is the start of the body, which holds its `Form`.
  offload::Array<uint8_t> form;
  size_t outputBytes;
};

template <class Order>
auto planesOf(Order& order) {
  return std::span(order.planes).first(order.planeCount);
}

/// `parts` is the length of the `costs` that `finishEncoding` will get. The body is a part of
/// `output`.
offload::Slot stageEncoding(const Shape& shape, Bytes source, size_t parts, MutableBytes space);
Encoded finishEncoding(offload::Slot slot, std::span<double> costs, MutableBytes output);

offload::Slot stageDecoding(Bytes body, size_t outputBytes, MutableBytes space);
void finishDecoding(offload::Slot slot, MutableBytes output);

}  // namespace coldframe::volume
