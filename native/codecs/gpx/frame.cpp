#include "codecs/gpx/frame.h"

namespace coldframe::gpx {
namespace {

constexpr uint8_t kRepresentationMask = 0x03;
constexpr uint8_t kSplitFlag = 0x04;
constexpr uint8_t kLongChunkFlag = 0x08;
constexpr uint8_t kBigEndianFlag = 0x10;
constexpr uint8_t kKnownBits = 0x1f;

/// A state takes four bytes, of which about one carries data.
constexpr size_t kStateOverheadBytes = 3;

uint8_t formByte(const Layout& layout, Representation representation) {
  return static_cast<uint8_t>(representation) | (layout.splitBanks ? kSplitFlag : 0) |
         (layout.chunkWords * sizeof(uint16_t) == kLongChunkBytes ? kLongChunkFlag : 0) |
         (layout.bigEndian ? kBigEndianFlag : 0);
}

}  // namespace

Layout layoutOf(size_t sourceBytes, const Options& options) {
  requireArgument(sourceBytes <= kMaxTileBytes, "a GPX tile holds at most 256 MiB");
  requireArgument(options.chunkBytes == kShortChunkBytes || options.chunkBytes == kLongChunkBytes,
                  "a GPX chunk is 8 or 64 KiB");
  return {static_cast<uint32_t>(sourceBytes / 2), options.chunkBytes / 2, options.splitBanks,
          options.bigEndian};
}

size_t maxFrameBytes(size_t sourceBytes) {
  // A byte costs little over 12 bits at worst, which leaves ample room for the lanes' states.
  return 2 * sourceBytes + kBanks * kBankShape.maxBytes();
}

Selection select(const Layout& layout, Candidates candidates,
                 std::span<const ModelScore, kTables> scores) {
  const size_t laneBytes = sizeof(uint16_t) + layout.streamsPerGroup() * kStateOverheadBytes;
  Selection selection{};
  size_t smallest = SIZE_MAX;
  for (int index = 0; index < kRepresentations; ++index) {
    const auto candidate = static_cast<Representation>(index);
    if (!candidates.has(candidate)) continue;
    selection.scores[index] = scores[tableOf(candidate, kHigh)].totalBytes() +
                              scores[tableOf(candidate, kLow)].totalBytes() +
                              layout.chunks() * laneBytes;
    if (selection.scores[index] < smallest) {
      smallest = selection.scores[index];
      selection.winner = candidate;
    }
  }
  requireArgument(smallest != SIZE_MAX, "GPX needs a candidate");
  return selection;
}

Encoded writeFrame(Bytes source, const Layout& layout, const Selection& selection,
                   const std::array<const ModelLevels*, kBanks>& models,
                   std::span<const Bytes> streams, MutableBytes output) {
  ByteWriter writer(output);
  writer.byte(formByte(layout, selection.winner));
  writer.bytes(source.subspan(layout.words * sizeof(uint16_t)));
  for (size_t chunk = 0; chunk < layout.chunks(); ++chunk) {
    writer.bytes(source.subspan(chunk * layout.chunkWords * sizeof(uint16_t), sizeof(uint16_t)));
  }

  const size_t modelStart = writer.size();
  for (const ModelLevels* model : models) model->write(writer);
  const size_t modelBytes = writer.size() - modelStart;

  for (const Bytes stream : streams) writer.varint(stream.size() / sizeof(uint16_t));
  const size_t payloadStart = writer.size();
  for (const Bytes stream : streams) writer.bytes(stream);
  return {selection, writer.size(), modelBytes, writer.size() - payloadStart};
}

Frame readFrame(Bytes bytes, size_t sourceBytes) {
  requireWellFormed(sourceBytes <= kMaxTileBytes && bytes.size() <= maxFrameBytes(sourceBytes),
                    "the frame is too large");
  ByteReader reader(bytes);
  const uint8_t form = reader.byte();
  requireWellFormed((form & ~kKnownBits) == 0 && (form & kRepresentationMask) < kRepresentations,
                    "the frame's form is unknown");
  const Layout layout = layoutOf(
      sourceBytes, {.candidates = {},
                    .chunkBytes = (form & kLongChunkFlag) != 0 ? kLongChunkBytes : kShortChunkBytes,
                    .splitBanks = (form & kSplitFlag) != 0,
                    .bigEndian = (form & kBigEndianFlag) != 0});
  const Bytes tail = reader.bytes(sourceBytes % sizeof(uint16_t));
  std::vector<uint16_t> firstWords(size_t{layout.groups()} * kGroupLanes);
  for (uint32_t chunk = 0; chunk < layout.chunks(); ++chunk)
    firstWords[chunk] = reader.fixed<uint16_t>();

  std::array<ModelLevels, kBanks> models{ModelLevels::read(kBankShape, reader),
                                         ModelLevels::read(kBankShape, reader)};

  std::vector<uint32_t> streamStarts{0};
  for (uint32_t stream = 0; stream < layout.streams(); ++stream) {
    const uint64_t words = reader.varint((bytes.size() - streamStarts.back()) / sizeof(uint16_t));
    streamStarts.push_back(static_cast<uint32_t>(streamStarts.back() + words * sizeof(uint16_t)));
  }
  const Bytes payload = reader.bytes(streamStarts.back());
  reader.expectEnd();
  return {layout,
          static_cast<Representation>(form & kRepresentationMask),
          std::move(models),
          std::move(firstWords),
          std::move(streamStarts),
          payload,
          tail};
}

}  // namespace coldframe::gpx
