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
  for (int channel = 0; channel < tile.channels(); ++channel) {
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
    if (plan.stageCount > 0) planned.codedSteps += steps;
    take({plan, history, channel, differences});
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

Frame writeFrame(const Recording& recording, Bytes block, const Model& model,
                 std::span<const PlannedTile> tiles,
                 const std::function<Bytes(size_t tile)>& streamOf, MutableBytes buffer) {
  ByteWriter output(buffer);
  for (const Tile& tile : recording.opaqueTiles()) {
    const ChannelBatch batch{recording, tile};
    waveformRecords().copyFromRecords(batch, block.data(), output.reserve(batch.bytes()).data());
  }
  const size_t opaqueBytes = output.size();
  recording.write(output);
  model.write(output);
  size_t modelBytes = output.size() - opaqueBytes;
  for (size_t index = 0; index < tiles.size(); ++index) {
    output.sized(tiles[index].plans.bytes());
    output.sized(tiles[index].side.bytes());
    output.sized(streamOf(index));
    modelBytes += tiles[index].plans.bytes().size();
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
  const auto streamOf = [&](size_t tile) {
    const size_t steps = tiles[tile].codedSteps;
    const size_t capacity = streamCapacity(kPutsPerStep * steps);
    uint16_t* end = stream.take(capacity) + capacity;
    const uint16_t* start = kernels.encode(next, steps, model.ranges(), end);
    next = next.atStep(steps);
    return bytesOf<uint16_t>(start, end);
  };
  return writeFrame(recording, block, model, tiles, streamOf, buffer);
}

}  // namespace coldframe::waveform
