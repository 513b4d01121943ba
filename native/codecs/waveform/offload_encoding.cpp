#include <algorithm>
#include <vector>

#include "codecs/waveform/encoder.h"
#include "codecs/waveform/offload.h"
#include "samples/kernels.h"

namespace coldframe::waveform {
namespace {

/// Stages each channel's history, and its differences too if the history does not hold them whole.
/// Nothing else may be staged meanwhile, so that those differences form one array.
class ChannelStager {
 public:
  ChannelStager(const Recording& recording, offload::Staging& staging, EncodeOrder& order)
      : staging_(staging), order_(order) {
    order.history = staging.room<int16_t>(historyPlacesOf(recording));
    order.wideDifferences = staging.room<int32_t>(0);
    next_ = std::fill_n(staging[order.history].data(), kGapPlaces, 0);
  }

  void add(const PlannedChannel& planned) {
    constexpr SampleType kLowHalves{SampleEncoding::Signed, 16, false};
    const int steps = planned.history.steps;
    const size_t places = static_cast<size_t>(steps) * kGroupLanes;
    sampleKernels().narrow(kLowHalves, {planned.history.row(planned.channel, 0), places},
                           reinterpret_cast<uint8_t*>(next_));
    next_ = std::fill_n(next_ + places, kGapPlaces, 0);

    CardChannel* channel = plans_.add(planned.plan, steps);
    if (channel == nullptr || planned.usedBits <= UINT16_MAX) return;
    channel->wideRow = static_cast<int>(order_.wideDifferences.count / kGroupLanes);
    order_.wideDifferences.count += staging_.put(std::span(planned.differences, places)).count;
  }

  const CardPlans& plans() const { return plans_; }

 private:
  static constexpr size_t kGapPlaces = size_t{kHistoryGap} * kGroupLanes;
  static_assert(kGroupLanes * sizeof(int32_t) % offload::kSlotAlignment == 0);

  offload::Staging& staging_;
  EncodeOrder& order_;
  CardPlans plans_;
  int16_t* next_;
};

std::vector<CodedRun> runsOf(std::span<const PlannedTile> tiles) {
  std::vector<CodedRun> runs;
  int row = 0;
  for (const PlannedTile& tile : tiles) {
    for (const size_t steps : tile.codedSteps) {
      if (steps > 0) row += runs.emplace_back(CodedRun{row, static_cast<int>(steps)}).rows;
    }
  }
  return runs;
}

void keepForFrame(const Recording& recording, Bytes block, std::span<const PlannedTile> tiles,
                  offload::Staging& staging, EncodeOrder& order) {
  order.recording = {recording, block.size(), staging};
  order.opaque = staging.room<uint8_t>(recording.opaqueBytes());
  gatherOpaque(recording, block, staging[order.opaque]);
  std::vector<StagedTile> staged;
  for (const PlannedTile& tile : tiles) {
    staged.push_back({staging.put(tile.plans.bytes()), staging.put(tile.side.bytes()),
                      staging.put(tile.codedSteps)});
  }
  order.tiles = staging.put(staged);
}

/// Noise takes under two bits a sample more than its own size. The card declines anything longer.
size_t payloadWordsFor(const Recording& recording, const EncodeOrder& order) {
  const size_t bits = std::min(recording.sampleType().bits, 32) + 2;
  return order.plans.places() * bits / kWordBits + order.runs.count * streamCapacity(0);
}

size_t cardBytesFor(const EncodeOrder& order) {
  const size_t words = order.plans.places() + order.scratchWords();
  return order.input.count + (order.packedCount() + order.runs.count) * sizeof(int32_t) +
         words * sizeof(uint16_t) + kCardOverheadBytes;
}

}  // namespace

offload::Slot stageEncoding(const Recording& recording, Bytes block, MutableBytes space) {
  offload::Staging staging(space);
  EncodeOrder order{};
  ChannelStager stager(recording, staging, order);
  const std::vector<PlannedTile> tiles =
      planBlock(recording, block, [&](const PlannedChannel& planned) { stager.add(planned); });
  order.plans = stager.plans().stage(staging);
  order.runs = staging.put(runsOf(tiles));
  order.input.count = staging.room<uint8_t>(0).offset;

  keepForFrame(recording, block, tiles, staging, order);
  order.levels = staging.room<Level>(kModelShape.cells());
  order.streamWords = staging.room<uint32_t>(order.runs.count);
  order.payload = staging.room<uint16_t>(payloadWordsFor(recording, order));
  return staging.seal({kName, offload::Direction::Encode}, order,
                      {cardBytesFor(order), order.runs.count});
}

Frame finishEncoding(offload::Slot slot, MutableBytes buffer) {
  const auto& order = slot.order<EncodeOrder>();
  const Recording recording = order.recording.read(slot);
  ByteWriter(buffer).bytes(slot[order.opaque]);
  std::vector<TileParts> tiles;
  for (const StagedTile& tile : slot[order.tiles])
    tiles.push_back({slot[tile.plans], slot[tile.side], slot[tile.codedSteps]});

  const std::span<Level> levels = slot[order.levels];
  const std::span<uint16_t> words = slot[order.payload];
  ByteReader payload(bytesOf(words.data(), words.data() + words.size()));
  auto length = slot[order.streamWords].begin();
  return writeFrame(
      recording, ModelLevels(kModelShape, {levels.begin(), levels.end()}), tiles,
      [&](size_t /*steps*/) { return payload.bytes(*length++ * sizeof(uint16_t)); }, buffer);
}

}  // namespace coldframe::waveform
