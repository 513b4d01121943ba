#include <algorithm>
#include <memory>

#include "core/rans_format.h"
#include "core/samples/planes.h"
#include "core/scratch.h"
#include "core/waveform/plan_format.h"
#include "core/waveform/planner.h"
#include "core/waveform/records.h"
#include "core/waveform/waveform.h"

namespace coldframe::waveform {
namespace {

/// A token, and raw bits in up to two pieces.
constexpr size_t kPutsPerStep = 3;

struct Workspace {
  Scratch<uint8_t> unpacked;
  Scratch<uint8_t> batch;
  Scratch<int32_t> series;
  Scratch<int32_t> differences;
  Scratch<int32_t> history;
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
                     Codes codes, uint32_t* counts, Workspace& work) {
  const CodingKernels& kernels = waveformCoding();
  const int steps = tile.steps();
  const int slots = std::min(tile.channels(), kMaxDistance + 1);
  const History history{work.history.take(slots * History::planeSize(steps)), steps, slots};
  int32_t* series = work.series.take(kGroupLanes + kPlaneRoom) + kGroupLanes;
  int32_t* differences = work.differences.take(kPlaneRoom);
  uint8_t* samples = nullptr;

  PlannedTile planned{{}, {}, codes};
  for (int channel = 0; channel < tile.channels(); ++channel) {
    const Batch batch = Batch::around(recording, tile, channel);
    if (batch.placeOf(channel) == 0) {
      samples = work.batch.take(batch.bytes());
      batch.copyFromRecords(records, samples);
    }
    samplesToPlane(recording.sampleType(), samples + batch.placeOf(channel) * batch.channelBytes(),
                   {series, tile.samples}, planned.side);
    series[-1] = series[0];
    std::fill(series + tile.samples, series + steps * kGroupLanes, series[tile.samples - 1]);

    ChannelPlan plan;
    plan.firstValue = series[0];
    const uint32_t usedBits = kernels.takeDifferences(series, steps, differences);
    work.planner->plan(differences, usedBits, history, channel, plan);
    writePlan(plan, planned.plans);
    if (plan.stageCount == 0) continue;
    kernels.tokenise(plan, history, channel, differences, codes.atStep(planned.codedSteps), counts);
    planned.codedSteps += steps;
  }
  return planned;
}

std::vector<uint8_t> takeOpaque(const Recording& recording, const uint8_t* records) {
  std::vector<uint8_t> opaque(recording.opaqueBytes());
  uint8_t* next = opaque.data();
  for (const Tile& tile : recording.opaqueTiles()) {
    const Batch batch{recording, tile};
    batch.copyFromRecords(records, next);
    next += batch.bytes();
  }
  return opaque;
}

/// Lets `write` add up to `room` bytes to `body`.
template <class Write>
void append(std::vector<uint8_t>& body, size_t room, const Write& write) {
  const size_t start = body.size();
  body.resize(start + room);
  ByteWriter output(MutableBytes(body).subspan(start));
  write(output);
  body.resize(start + output.size());
}

void appendSized(std::vector<uint8_t>& body, Bytes bytes) {
  append(body, kMaxVarintBytes, [&](ByteWriter& output) { output.varint(bytes.size()); });
  body.insert(body.end(), bytes.begin(), bytes.end());
}

}  // namespace

Frame encode(const Recording& recording, Bytes block) {
  thread_local Workspace work;
  const uint8_t* records = block.data();
  if (recording.isPacked()) {
    uint8_t* unpacked = work.unpacked.take(block.size() / 3 * 4);
    unpack212(block, unpacked);
    records = unpacked;
  }

  size_t samples = 0;
  for (const Tile& tile : recording.tiles()) {
    samples += static_cast<size_t>(tile.channels()) * tile.steps() * kGroupLanes;
  }
  Codes codes{work.packedCodes.take(samples), work.highBits.take(samples)};
  std::vector<uint32_t> counts(kModelShape.cells());
  std::vector<PlannedTile> tiles;
  for (const Tile& tile : recording.tiles()) {
    tiles.push_back(planTile(recording, tile, records, codes, counts.data(), work));
    codes = codes.atStep(tiles.back().codedSteps);
  }

  Frame frame{{}, takeOpaque(recording, records)};
  frame.body.reserve(block.size());
  const Model model = Model::fit(kModelShape, counts);
  append(frame.body, recording.maxHeaderBytes() + kModelShape.maxBytes(), [&](ByteWriter& output) {
    recording.write(output);
    model.write(output);
  });
  frame.modelBytes = frame.body.size();
  for (const PlannedTile& tile : tiles) {
    const size_t capacity = streamCapacity(kPutsPerStep * tile.codedSteps);
    uint16_t* end = work.stream.take(capacity) + capacity;
    const uint16_t* start =
        waveformCoding().encode(tile.codes, tile.codedSteps, model.ranges(), end);
    appendSized(frame.body, tile.plans.bytes());
    appendSized(frame.body, tile.side.bytes());
    appendSized(frame.body, bytesOf<uint16_t>(start, end));
    frame.modelBytes += tile.plans.bytes().size();
  }
  return frame;
}

}  // namespace coldframe::waveform
