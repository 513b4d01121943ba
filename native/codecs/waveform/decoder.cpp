#include "codecs/waveform/decoder.h"

#include "codecs/waveform/plan_format.h"
#include "codecs/waveform/records.h"
#include "codecs/waveform/workspace.h"
#include "samples/planes.h"

namespace coldframe::waveform {
namespace {

/// Reads a tile's plans, and turns its decoded channels back into records.
class TileRestorer final : public ChannelSink {
 public:
  TileRestorer(const Recording& recording, const Tile& tile, const CodedTile& coded,
               uint8_t* records)
      : recording_(recording),
        tile_(tile),
        plans_(coded.plans),
        side_(coded.side),
        records_(records) {}

  const ChannelPlan& plan(int channel) override {
    readPlan(plans_, channel, tile_.steps(), plan_);
    return plan_;
  }

  void take(int channel, const int32_t* sums) override {
    int32_t* series = work_.series();
    waveformCoding().joinLanes(sums, tile_.steps(), plan_.firstValue, series);
    const ChannelBatch batch = ChannelBatch::around(recording_, tile_, channel);
    uint8_t* samples = work_.batch(batch.bytes());
    const int place = batch.placeOf(channel);
    planeToSamples(recording_.sampleType(), {series, tile_.samples}, side_,
                   samples + place * batch.channelBytes());
    if (place + 1 == batch.tile.channels())
      waveformRecords().copyToRecords(batch, samples, records_);
  }

  bool endedCleanly() const { return plans_.isAtEnd() && side_.isAtEnd(); }

 private:
  const Recording& recording_;
  const Tile& tile_;
  SideReader plans_;
  SideReader side_;
  uint8_t* records_;
  Workspace& work_ = Workspace::ofThread();
  ChannelPlan plan_;
};

void restoreOpaque(const Recording& recording, Bytes opaque, uint8_t* records) {
  requireWellFormed(opaque.size() == recording.opaqueBytes(), "the opaque bytes do not fit");
  const uint8_t* next = opaque.data();
  for (const Tile& tile : recording.opaqueTiles()) {
    const ChannelBatch batch{recording, tile};
    waveformRecords().copyToRecords(batch, next, records);
    next += batch.bytes();
  }
}

}  // namespace

ParsedFrame parseFrame(Bytes body, size_t blockBytes) {
  ByteReader input(body);
  ParsedFrame frame{Recording::read(input, blockBytes), Model::read(kModelShape, input), {}};
  while (frame.tiles.size() < frame.recording.tiles().size()) {
    frame.tiles.push_back({input.sized(), input.sized(), input.sized()});
  }
  input.expectEnd();
  return frame;
}

void restoreBlock(const ParsedFrame& frame, Bytes opaque, MutableBytes block,
                  const std::function<bool(size_t tile, ChannelSink& sink)>& decodeTile) {
  const Recording& recording = frame.recording;
  uint8_t* records =
      recording.isPacked() ? Workspace::ofThread().unpacked(block.size()) : block.data();
  restoreOpaque(recording, opaque, records);
  for (size_t index = 0; index < frame.tiles.size(); ++index) {
    TileRestorer restorer(recording, recording.tiles()[index], frame.tiles[index], records);
    requireWellFormed(decodeTile(index, restorer) && restorer.endedCleanly(),
                      "a tile does not end where it should");
  }
  if (recording.isPacked()) waveformRecords().pack212(records, block);
}

void decode(Bytes body, Bytes opaque, MutableBytes block) {
  thread_local DecodeTable decodeTable;
  Workspace& work = Workspace::ofThread();
  const ParsedFrame frame = parseFrame(body, block.size());
  const uint32_t* table = decodeTable.load(frame.model);
  restoreBlock(frame, opaque, block, [&](size_t index, ChannelSink& sink) {
    const Tile& tile = frame.recording.tiles()[index];
    return waveformCoding().decode(frame.tiles[index].stream, table, work.history(tile),
                                   tile.channels(), sink, work.plane());
  });
}

}  // namespace coldframe::waveform
