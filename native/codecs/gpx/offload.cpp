#include "codecs/gpx/offload.h"

namespace coldframe::gpx {
namespace {

using offload::Direction;
using offload::Slot;
using offload::Staging;

/// This covers a slot's jobs, short arrays and padding on the card.
constexpr size_t kSmallAllocationBytes = 64 << 10;

/// A fitted model codes noise in little over its own size. The card declines anything longer.
size_t payloadWordsFor(const Layout& layout) {
  return layout.words + layout.words / 16 + layout.streams() * streamCapacity(0);
}

}  // namespace

Slot stageEncoding(Bytes source, const Options& options, MutableBytes space) {
  const Layout layout = layoutOf(source.size(), options);
  requireArgument(options.candidates.bits != 0, "GPX needs a candidate");
  Staging staging(space);
  const EncodeOrder order{layout,
                          options.candidates,
                          staging.put(source),
                          {},
                          {staging.room<Level>(kBankCells), staging.room<Level>(kBankCells)},
                          staging.room<uint32_t>(layout.streams()),
                          staging.room<uint16_t>(payloadWordsFor(layout))};
  const size_t cardBytes = source.size() +
                           size_t{kTables} * kBankCells * (sizeof(uint32_t) + sizeof(Level)) +
                           2 * layout.allSlotWords() * sizeof(uint16_t) + kSmallAllocationBytes;
  return staging.seal({kName, Direction::Encode}, order, {cardBytes, layout.groups()});
}

Encoded finishEncoding(Slot slot, MutableBytes output) {
  const auto& order = slot.order<EncodeOrder>();
  const auto modelOf = [&](Bank bank) {
    const std::span<Level> levels = slot[order.levels[bank]];
    return ModelLevels(kBankShape, {levels.begin(), levels.end()});
  };
  const ModelLevels high = modelOf(kHigh);
  const ModelLevels low = modelOf(kLow);
  ByteReader payload(
      bytesOf(slot[order.payload].data(), slot[order.payload].data() + order.payload.count));
  std::vector<Bytes> streams;
  for (const uint32_t words : slot[order.streamWords])
    streams.push_back(payload.bytes(words * sizeof(uint16_t)));
  return writeFrame(slot[order.source], order.layout, order.selection, {&high, &low}, streams,
                    output);
}

Slot stageDecoding(Bytes bytes, size_t sourceBytes, MutableBytes space) {
  const Frame frame = readFrame(bytes, sourceBytes);
  Staging staging(space);
  const DecodeOrder order{
      frame.layout,
      frame.representation,
      {staging.put(frame.models[kHigh].levels()), staging.put(frame.models[kLow].levels())},
      staging.put(frame.firstWords),
      staging.put(frame.streamStarts),
      staging.put(frame.payload),
      staging.put(frame.tail),
      staging.room<uint8_t>(sourceBytes - frame.tail.size()),
      0};
  const size_t bankBytes =
      kBankCells * sizeof(Level) + size_t{kBankRows} * kSlots * sizeof(uint32_t);
  const size_t cardBytes = bytes.size() + sourceBytes + kBanks * bankBytes + kSmallAllocationBytes;
  return staging.seal({kName, Direction::Decode}, order, {cardBytes, frame.layout.groups()});
}

void finishDecoding(Slot slot, MutableBytes output) {
  const auto& order = slot.order<DecodeOrder>();
  requireWellFormed(order.malformedGroups == 0, "a stream is damaged");
  ByteWriter writer(output);
  writer.bytes(slot[order.words]);
  writer.bytes(slot[order.tail]);
}

}  // namespace coldframe::gpx
