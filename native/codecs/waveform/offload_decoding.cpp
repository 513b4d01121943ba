#include <algorithm>
#include <vector>

#include "codecs/waveform/decoder.h"
#include "codecs/waveform/offload.h"
#include "codecs/waveform/plan_format.h"
#include "codecs/waveform/records.h"
#include "codecs/waveform/wavefront.h"
#include "samples/ranks.h"

namespace coldframe::waveform {
namespace {

/// A float's side stream is read in order, sample by sample, so the host turns planes into floats.
bool returnsPlanes(const Recording& recording) {
  return recording.sampleType().encoding == SampleEncoding::Float;
}

/// Reads a frame's plans and gap maps, and stages them with its streams.
class FrameStager {
 public:
  explicit FrameStager(const ParsedFrame& frame) : frame_(frame), recording_(frame.recording) {
    for (size_t index = 0; index < frame.tiles.size(); ++index)
      addTile(recording_.tiles()[index], frame.tiles[index]);
  }

  offload::Slot stage(size_t blockBytes, MutableBytes space) const {
    offload::Staging staging(space);
    DecodeOrder order{};
    order.plans = plans_.stage(staging);
    order.streams = staging.put(streams_);
    order.payload = staging.room<uint8_t>(payloadBytes_ + kStreamWindowBytes);
    ByteWriter payload(staging[order.payload]);
    for (const CodedTile& tile : frame_.tiles) {
      for (const Bytes stream : tile.streams) payload.bytes(stream);
    }
    order.teams = staging.put(wavefront_.teams());
    order.outputs = staging.put(outputs_);
    order.ranks = staging.put(ranks_);
    order.input.count = staging.room<uint8_t>(0).offset;

    order.levels = staging.put(frame_.model.levels());
    order.historyPlaces = historyPlacesOf(recording_);
    order.format = format();
    order.recording = {recording_, blockBytes, staging};
    if (returnsPlanes(recording_)) order.sides = stageSides(staging);
    const size_t samples = returnsPlanes(recording_) ? signalSamples_ : recording_.samples();
    order.samples = staging.room<uint8_t>(samples * order.format.sampleBytes);
    const size_t cardBytes = order.input.count + order.historyPlaces * sizeof(int16_t) +
                             (order.plans.places() + size_t{kRows} * kSlots) * sizeof(int32_t) +
                             order.samples.count + kCardOverheadBytes;
    return staging.seal({kName, offload::Direction::Decode}, order,
                        {cardBytes, std::min(streams_.size(), wavefront_.busyWarps())});
  }

 private:
  void addTile(const Tile& tile, const CodedTile& coded) {
    SideReader plans(coded.plans);
    SideReader side(coded.side);
    wavefront_.startTile(tile.channels());
    for (size_t index = 0; index < coded.streams.size(); ++index) {
      const int first = plans_.channelCount();
      const ChannelRange range = tile.channelsOfStream(index, coded.streams.size());
      for (int channel = range.first; channel < range.end; ++channel)
        addChannel(tile, channel, plans, side);
      addStream({first, plans_.channelCount()}, static_cast<uint32_t>(coded.streams[index].size()));
    }
    requireWellFormed(plans.isAtEnd() && (returnsPlanes(recording_) || side.isAtEnd()),
                      "a tile does not end where it should");
  }

  void addChannel(const Tile& tile, int channel, SideReader& plans, SideReader& side) {
    ChannelPlan plan;
    readPlan(plans, channel, tile.steps(), plan);
    const int delay = wavefront_.add(plan, tile.steps());
    const auto samples = static_cast<uint32_t>(tile.samples);
    ChannelOutput output{kNoRow,         tile.steps(), samples, plan.firstValue,
                         signalSamples_, samples,      0};
    signalSamples_ += samples;
    if (CardChannel* added = plans_.add(plan, tile.steps())) {
      added->delay = delay;
      output.row = added->row;
    }
    if (!returnsPlanes(recording_)) {
      output.offset = tile.offsets[channel];
      output.samplesPerRecord = tile.samplesPerRecord;
      output.firstSample = static_cast<uint32_t>(tile.firstSample);
      addGapMap(readGapMap(side), output);
    }
    outputs_.push_back(output);
  }

  void addGapMap(const GapMap& map, ChannelOutput& output) {
    requireWellFormed(!map.hasRanks || !map.table.empty(), "a rank has no value");
    // No encoder writes more ranks than samples, and a hostile frame can hold eight to a byte.
    if (ranks_.size() > recording_.samples()) throw offload::NoRoom();
    output.step = map.step;
    output.origin = map.origin;
    output.firstRank = static_cast<uint32_t>(ranks_.size());
    output.rankCount = static_cast<uint32_t>(map.table.size());
    ranks_.insert(ranks_.end(), map.table.begin(), map.table.end());
  }

  void addStream(ChannelRange channels, uint32_t bytes) {
    requireWellFormed(bytes > 0 || channels.first == channels.end, "a stream is empty");
    if (bytes > 0) streams_.push_back({channels, payloadBytes_, bytes});
    payloadBytes_ += bytes;
  }

  offload::Array<offload::Array<uint8_t>> stageSides(offload::Staging& staging) const {
    std::vector<offload::Array<uint8_t>> sides;
    for (const CodedTile& tile : frame_.tiles) sides.push_back(staging.put(tile.side));
    return staging.put(sides);
  }

  RecordFormat format() const {
    if (returnsPlanes(recording_)) return {0, sizeof(int32_t), false};
    const SampleType type = recording_.sampleType();
    return {static_cast<uint32_t>(recording_.samplesPerRecord()), static_cast<int>(type.bytes()),
            type.bigEndian};
  }

  const ParsedFrame& frame_;
  const Recording& recording_;
  CardPlans plans_;
  Wavefront wavefront_;
  std::vector<CardStream> streams_;
  std::vector<ChannelOutput> outputs_;
  std::vector<uint32_t> ranks_;
  uint32_t payloadBytes_ = 0;
  uint32_t signalSamples_ = 0;
};

void restoreFloats(offload::Slot slot, const Recording& recording, uint8_t* records) {
  const auto& order = slot.order<DecodeOrder>();
  auto* plane = reinterpret_cast<int32_t*>(slot[order.samples].data());
  auto side = slot[order.sides].begin();
  for (const Tile& tile : recording.tiles()) {
    TileWriter writer(recording, tile, slot[*side++], records);
    for (int channel = 0; channel < tile.channels(); ++channel, plane += tile.samples)
      writer.write(channel, plane);
    writer.finish();
  }
}

}  // namespace

offload::Slot stageDecoding(Bytes body, size_t blockBytes, MutableBytes space) {
  const ParsedFrame frame = parseFrame(kVersion, body, blockBytes);
  return FrameStager(frame).stage(blockBytes, space);
}

void finishDecoding(offload::Slot slot, Bytes opaque, MutableBytes block) {
  const auto& order = slot.order<DecodeOrder>();
  requireWellFormed(order.faults == 0, "a stream is damaged");
  requireArgument(block.size() == order.recording.blockBytes(), "the slot is of another block");
  const Recording recording = order.recording.read(slot);
  if (returnsPlanes(recording)) {
    restoreFloats(slot, recording, block.data());
  } else if (recording.isPacked()) {
    waveformRecords().pack212(slot[order.samples].data(), block);
  } else {
    ByteWriter(block).bytes(slot[order.samples]);
  }
  restoreOpaque(recording, opaque, block.data());
}

}  // namespace coldframe::waveform
