#include <algorithm>
#include <memory>

#include "core/rans_format.h"
#include "core/samples/planes.h"
#include "core/scratch.h"
#include "core/waveform/plan_format.h"
#include "core/waveform/planner.h"
#include "core/waveform/records.h"
#include "core/waveform/waveform.h"
#include "core/waveform/workspace.h"

namespace coldframe::waveform {
namespace {

/// A token, and raw bits in up to two pieces.
constexpr size_t kPutsPerStep = 3;

struct EncoderMemory {
  Scratch<int32_t> packedCodes;
  Scratch<uint16_t> highBits;
  Scratch<uint16_t> stream;
  std::unique_ptr<Planner> planner = std::make_unique<Planner>();
};

struct PlannedTile {
  SideWriter plans;
  SideWriter side;
  Codes codes{};
  /// Over all of its channels that are not constant.
  size_t codedSteps = 0;
};

/// Plans and tokenises a tile, one channel at a time so that each stays in the cache.
PlannedTile planTile(const Recording& recording, const Tile& tile, const uint8_t* records,
                     Codes codes, uint32_t* counts, Planner& planner) {
  Workspace& work = Workspace::ofThread();
  const CodingKernels& kernels = waveformCoding();
  const int steps = tile.steps();
  const History history = work.history(tile);
  int32_t* series = work.series();
  int32_t* differences = work.plane();
  uint8_t* samples = nullptr;

  PlannedTile planned{{}, {}, codes};
  for (int channel = 0; channel < tile.channels(); ++channel) {
    const Batch batch = Batch::around(recording, tile, channel);
    if (batch.placeOf(channel) == 0) {
      samples = work.batch(batch.bytes());
      waveformRecords().copyFromRecords(batch, records, samples);
    }
    samplesToPlane(recording.sampleType(), samples + batch.placeOf(channel) * batch.channelBytes(),
                   {series, tile.samples}, planned.side);
    series[-1] = series[0];
    std::fill(series + tile.samples, series + steps * kGroupLanes, series[tile.samples - 1]);

    ChannelPlan plan;
    plan.firstValue = series[0];
    const uint32_t usedBits = kernels.takeDifferences(series, steps, differences);
    planner.plan(differences, usedBits, history, channel, plan);
    writePlan(plan, planned.plans);
    if (plan.stageCount == 0) continue;
    kernels.tokenise(plan, history, channel, differences, codes.atStep(planned.codedSteps), counts);
    planned.codedSteps += steps;
  }
  return planned;
}

void takeOpaque(const Recording& recording, const uint8_t* records, ByteWriter& output) {
  for (const Tile& tile : recording.opaqueTiles()) {
    const Batch batch{recording, tile};
    waveformRecords().copyFromRecords(batch, records, output.reserve(batch.bytes()).data());
  }
}

}  // namespace

Frame encode(const Recording& recording, Bytes block, MutableBytes room) {
  thread_local EncoderMemory memory;
  const uint8_t* records = block.data();
  if (recording.isPacked()) {
    uint8_t* unpacked = Workspace::ofThread().unpacked(block.size());
    waveformRecords().unpack212(block, unpacked);
    records = unpacked;
  }

  size_t samples = 0;
  for (const Tile& tile : recording.tiles()) {
    samples += static_cast<size_t>(tile.channels()) * tile.steps() * kGroupLanes;
  }
  Codes codes{memory.packedCodes.take(samples), memory.highBits.take(samples)};
  std::vector<uint32_t> counts(kModelShape.cells());
  std::vector<PlannedTile> tiles;
  for (const Tile& tile : recording.tiles()) {
    tiles.push_back(planTile(recording, tile, records, codes, counts.data(), *memory.planner));
    codes = codes.atStep(tiles.back().codedSteps);
  }

  ByteWriter output(room);
  takeOpaque(recording, records, output);
  const size_t opaqueBytes = output.size();
  const Model model = Model::fit(kModelShape, counts);
  recording.write(output);
  model.write(output);
  size_t modelBytes = output.size() - opaqueBytes;
  for (const PlannedTile& tile : tiles) {
    const size_t capacity = streamCapacity(kPutsPerStep * tile.codedSteps);
    uint16_t* end = memory.stream.take(capacity) + capacity;
    const uint16_t* start =
        waveformCoding().encode(tile.codes, tile.codedSteps, model.ranges(), end);
    output.sized(tile.plans.bytes());
    output.sized(tile.side.bytes());
    output.sized(bytesOf<uint16_t>(start, end));
    modelBytes += tile.plans.bytes().size();
  }
  return {room.first(output.size()).subspan(opaqueBytes), room.first(opaqueBytes), modelBytes};
}

}  // namespace coldframe::waveform
