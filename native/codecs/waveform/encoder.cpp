#include "codecs/waveform/encoder.h"

#include <algorithm>
#include <memory>

#include "codecs/waveform/plan_format.h"
#include "codecs/waveform/planner.h"
#include "codecs/waveform/records.h"
#include "codecs/waveform/workspace.h"
#include "common/scratch.h"
#include "entropy/rans_format.h"
#include "samples/planes.h"

namespace coldframe::waveform {
namespace {

PlannedTile planTile(const Recording& recording, const Tile& tile, const uint8_t* records,
                     const std::function<void(const PlannedChannel&)>& take) {
  thread_local const auto planner = std::make_unique<Planner>();
  Workspace& work = Workspace::ofThread();
  const int steps = tile.steps();
  const History history = work.history(tile);
  int32_t* series = work.series();
  int32_t* differences = work.plane();
  uint8_t* samples = nullptr;

  PlannedTile planned;
  const size_t streams = recording.streamsFor(tile);
  for (int channel = 0; channel < tile.channels(); ++channel) {
    if (channel == tile.channelsOfStream(planned.codedSteps.size(), streams).first)
      planned.codedSteps.push_back(0);
    const ChannelBatch batch = ChannelBatch::around(recording, tile, channel);
    if (batch.placeOf(channel) == 0) {
      samples = work.batch(batch.bytes());
      waveformRecords().copyFromRecords(batch, records, samples);
    }
    samplesToPlane(recording.sampleType(), samples + batch.placeOf(channel) * batch.channelBytes(),
                   {series, tile.samples}, planned.side);
    series[-1] = series[0];
    std::fill(series + tile.samples, series + tile.planeSize(), series[tile.samples - 1]);

    ChannelPlan plan{};
    plan.firstValue = series[0];
    const uint32_t usedBits = waveformCoding().takeDifferences(series, steps, differences);
    planner->plan(differences, usedBits, history, channel, plan);
    writePlan(plan, planned.plans);
    if (plan.stageCount > 0) planned.codedSteps.back() += steps;
    take({plan, history, channel, differences, usedBits});
  }
  return planned;
}

}  // namespace

std::vector<PlannedTile> planBlock(const Recording& recording, Bytes block,
                                   const std::function<void(const PlannedChannel&)>& take) {
  const uint8_t* records = block.data();
  if (recording.isPacked()) {
    uint8_t* unpacked = Workspace::ofThread().unpacked(block.size());
    waveformRecords().unpack212(block, unpacked);
    records = unpacked;
  }
  std::vector<PlannedTile> tiles;
  for (const Tile& tile : recording.tiles())
    tiles.push_back(planTile(recording, tile, records, take));
  return tiles;
}

void gatherOpaque(const Recording& recording, Bytes block, MutableBytes target) {
  ByteWriter output(target);
  for (const Tile& tile : recording.opaqueTiles()) {
    const ChannelBatch batch{recording, tile};
    waveformRecords().copyFromRecords(batch, block.data(), output.reserve(batch.bytes()).data());
  }
}

Frame writeFrame(const Recording& recording, const ModelLevels& model,
                 std::span<const TileParts> tiles,
                 const std::function<Bytes(size_t steps)>& nextStream, MutableBytes buffer) {
  ByteWriter output(buffer);
  const size_t opaqueBytes = output.reserve(recording.opaqueBytes()).size();
  recording.write(output);
  model.write(output);
  size_t modelBytes = output.size() - opaqueBytes;
  for (const TileParts& tile : tiles) {
    output.sized(tile.plans);
    output.sized(tile.side);
    output.varint(tile.codedSteps.size());
    for (const size_t steps : tile.codedSteps)
      output.sized(steps > 0 ? nextStream(steps) : Bytes{});
    modelBytes += tile.plans.size();
  }
  return {buffer.first(output.size()).subspan(opaqueBytes), buffer.first(opaqueBytes), modelBytes};
}

Frame encode(const Recording& recording, Bytes block, MutableBytes buffer) {
  thread_local Scratch<int32_t> packedCodes;
  thread_local Scratch<uint16_t> highBits;
  thread_local Scratch<uint16_t> stream;
  const CodingKernels& kernels = waveformCoding();
  const size_t places = recording.lanePlaces();
  const Codes codes{packedCodes.take(places), highBits.take(places)};

  std::vector<uint32_t> counts(kModelShape.cells());
  Codes next = codes;
  const auto tiles = planBlock(recording, block, [&](const PlannedChannel& planned) {
    if (planned.plan.stageCount == 0) return;
    kernels.tokenise(planned.plan, planned.history, planned.channel, planned.differences, next,
                     counts.data());
    next = next.atStep(planned.history.steps);
  });

  const Model model = Model::fit(kModelShape, counts);
  next = codes;
  const auto nextStream = [&](size_t steps) {
    const size_t capacity = streamCapacity(kPutsPerStep * steps);
    uint16_t* end = stream.take(capacity) + capacity;
    const uint16_t* start = kernels.encode(next, steps, model.ranges(), end);
    next = next.atStep(steps);
    return bytesOf<uint16_t>(start, end);
  };
  std::vector<TileParts> parts;
  for (const PlannedTile& tile : tiles)
    parts.push_back({tile.plans.bytes(), tile.side.bytes(), tile.codedSteps});
  gatherOpaque(recording, block, buffer);
  return writeFrame(recording, model, parts, nextStream, buffer);
}

}  // namespace coldframe::waveform
