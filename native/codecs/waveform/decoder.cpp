#include "codecs/waveform/decoder.h"

#include "codecs/waveform/kernels.h"
#include "codecs/waveform/plan_format.h"
#include "codecs/waveform/records.h"
#include "codecs/waveform/workspace.h"
#include "samples/planes.h"

namespace coldframe::waveform {
namespace {

CodedTile readTile(uint32_t version, const Tile& tile, ByteReader& input) {
  CodedTile coded{input.sized(), input.sized(), {}};
  coded.streams.resize(version == 1 ? 1 : input.varint(tile.channels()));
  requireWellFormed(!coded.streams.empty(), "a tile has no streams");
  for (Bytes& stream : coded.streams) {
    stream = input.sized();
    requireWellFormed(version > 1 || !stream.empty(), "a stream is empty");
  }
  return coded;
}

class TileDecoder final : ChannelSink {
 public:
  TileDecoder(const Recording& recording, const Tile& tile, const CodedTile& coded,
              uint8_t* records)
      : tile_(tile),
        streams_(coded.streams),
        plans_(coded.plans),
        writer_(recording, tile, coded.side, records) {}

  void decode(const uint32_t* table) {
    for (size_t index = 0; index < streams_.size(); ++index) {
      const ChannelRange channels = tile_.channelsOfStream(index, streams_.size());
      requireWellFormed(waveformCoding().decode(streams_[index], table, work_.history(tile_),
                                                channels, *this, work_.plane()),
                        "a stream does not end where it should");
    }
    requireWellFormed(plans_.isAtEnd(), "a tile does not end where it should");
    writer_.finish();
  }

  const ChannelPlan& plan(int channel) override {
    readPlan(plans_, channel, tile_.steps(), plan_);
    return plan_;
  }

  void take(int channel, const int32_t* sums) override {
    int32_t* series = work_.series();
    waveformCoding().joinLanes(sums, tile_.steps(), plan_.firstValue, series);
    writer_.write(channel, series);
  }

 private:
  const Tile& tile_;
  std::span<const Bytes> streams_;
  SideReader plans_;
  TileWriter writer_;
  Workspace& work_ = Workspace::ofThread();
  ChannelPlan plan_;
};

}  // namespace

ParsedFrame parseFrame(uint32_t version, Bytes body, size_t blockBytes) {
  ByteReader input(body);
  ParsedFrame frame{Recording::read(input, blockBytes), Model::read(kModelShape, input), {}};
  for (const Tile& tile : frame.recording.tiles()) {
    frame.tiles.push_back(readTile(version, tile, input));
  }
  input.expectEnd();
  return frame;
}

void TileWriter::write(int channel, int32_t* series) {
  const ChannelBatch batch = ChannelBatch::around(recording_, tile_, channel);
  uint8_t* samples = Workspace::ofThread().batch(batch.bytes());
  const int place = batch.placeOf(channel);
  planeToSamples(recording_.sampleType(), {series, tile_.samples}, side_,
                 samples + place * batch.channelBytes());
  if (place + 1 == batch.tile.channels()) waveformRecords().copyToRecords(batch, samples, records_);
}

void TileWriter::finish() const {
  requireWellFormed(side_.isAtEnd(), "a tile does not end where it should");
}

void restoreOpaque(const Recording& recording, Bytes opaque, uint8_t* records) {
  requireWellFormed(opaque.size() == recording.opaqueBytes(), "the opaque bytes do not fit");
  const uint8_t* next = opaque.data();
  for (const Tile& tile : recording.opaqueTiles()) {
    const ChannelBatch batch{recording, tile};
    waveformRecords().copyToRecords(batch, next, records);
    next += batch.bytes();
  }
}

void decode(uint32_t version, Bytes body, Bytes opaque, MutableBytes block) {
  thread_local DecodeTable decodeTable;
  const ParsedFrame frame = parseFrame(version, body, block.size());
  const Recording& recording = frame.recording;
  const uint32_t* table = decodeTable.load(frame.model);
  uint8_t* records =
      recording.isPacked() ? Workspace::ofThread().unpacked(block.size()) : block.data();
  restoreOpaque(recording, opaque, records);
  for (size_t index = 0; index < frame.tiles.size(); ++index) {
    TileDecoder(recording, recording.tiles()[index], frame.tiles[index], records).decode(table);
  }
  if (recording.isPacked()) waveformRecords().pack212(records, block);
}

}  // namespace coldframe::waveform
