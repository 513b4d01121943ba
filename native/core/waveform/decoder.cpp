#include "core/samples/planes.h"
#include "core/waveform/kernels.h"
#include "core/waveform/plan_format.h"
#include "core/waveform/records.h"
#include "core/waveform/waveform.h"
#include "core/waveform/workspace.h"

namespace coldframe::waveform {
namespace {

/// Reads a tile's plans, and turns its decoded channels back into records.
class TileRestorer final : public ChannelSink {
 public:
  TileRestorer(const Recording& recording, const Tile& tile, ByteReader& input, uint8_t* records,
               Workspace& work)
      : recording_(recording),
        tile_(tile),
        plans_(input.sized()),
        side_(input.sized()),
        records_(records),
        work_(work) {}

  const ChannelPlan& plan(int channel) override {
    readPlan(plans_, channel, tile_.steps(), plan_);
    return plan_;
  }

  void take(int channel, const int32_t* sums) override {
    int32_t* series = work_.series();
    waveformCoding().joinLanes(sums, tile_.steps(), plan_.firstValue, series);
    const Batch batch = Batch::around(recording_, tile_, channel);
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
  Workspace& work_;
  ChannelPlan plan_;
};

void restoreOpaque(const Recording& recording, Bytes opaque, uint8_t* records) {
  requireWellFormed(opaque.size() == recording.opaqueBytes(), "the opaque bytes do not fit");
  const uint8_t* next = opaque.data();
  for (const Tile& tile : recording.opaqueTiles()) {
    const Batch batch{recording, tile};
    waveformRecords().copyToRecords(batch, next, records);
    next += batch.bytes();
  }
}

}  // namespace

void decode(Bytes body, Bytes opaque, MutableBytes block) {
  thread_local DecodeTable decodeTable;
  Workspace& work = Workspace::ofThread();
  ByteReader input(body);
  const Recording recording = Recording::read(input, block.size());
  const uint32_t* table = decodeTable.load(Model::read(kModelShape, input));
  uint8_t* records = recording.isPacked() ? work.unpacked(block.size()) : block.data();
  restoreOpaque(recording, opaque, records);

  for (const Tile& tile : recording.tiles()) {
    TileRestorer restorer(recording, tile, input, records, work);
    const bool clean = waveformCoding().decode(input.sized(), table, work.history(tile),
                                               tile.channels(), restorer, work.plane());
    requireWellFormed(clean && restorer.endedCleanly(), "a tile does not end where it should");
  }
  input.expectEnd();
  if (recording.isPacked()) waveformRecords().pack212(records, block);
}

}  // namespace coldframe::waveform
