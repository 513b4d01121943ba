#include <array>
#include <optional>
#include <vector>

#include "codecs/waveform/cuda/codec.h"
#include "codecs/waveform/cuda/kernels.h"
#include "codecs/waveform/encoder.h"
#include "entropy/rans_format.h"

namespace coldframe::gpu {
namespace {

using waveform::Codes;
using waveform::History;
using waveform::kModelShape;

class EncodeBatch final : public Batch {
 public:
  explicit EncodeBatch(std::span<WaveformEncodeBlock> blocks) : blocks_(blocks) {}

  bool advance(Queue& queue) override {
    constexpr std::array kStages{&EncodeBatch::tokenise, &EncodeBatch::encodeStreams,
                                 &EncodeBatch::fetchStreams};
    if (stage_ == kStages.size()) {
      writeFrames();
      return false;
    }
    (this->*kStages[stage_++])(queue);
    return true;
  }

 private:
  struct Planned {
    std::vector<waveform::PlannedTile> tiles;
    Codes codes;
    std::optional<Model> model;
  };

  static Planned plan(Queue& queue, const WaveformEncodeBlock& block, uint32_t* counts,
                      std::vector<WaveformChannelJob>& jobs) {
    const size_t places = block.recording.lanePlaces();
    const Codes codes{queue.allocate<int32_t>(places), queue.allocate<uint16_t>(places)};
    Codes next = codes;
    History history{};
    auto tile = block.recording.tiles().begin();
    const auto addJob = [&](const waveform::PlannedChannel& planned) {
      const int steps = planned.history.steps;
      if (planned.channel == 0) {
        const int channels = (tile++)->channels();
        history = {queue.allocate<int32_t>(channels * History::planeSize(steps)), steps, channels};
      }
      const int32_t* differences =
          queue.upload(planned.differences, static_cast<size_t>(steps) * kGroupLanes);
      jobs.push_back({planned.plan, history, planned.channel, differences, next, counts});
      if (planned.plan.stageCount > 0) next = next.atStep(steps);
    };
    return {waveform::planBlock(block.recording, block.source, addJob), codes, {}};
  }

  void tokenise(Queue& queue) {
    const size_t cells = kModelShape.cells();
    auto* counts = queue.allocateZeroed<uint32_t>(blocks_.size() * cells);
    std::vector<WaveformChannelJob> jobs;
    for (const WaveformEncodeBlock& block : blocks_) {
      planned_.push_back(plan(queue, block, counts + planned_.size() * cells, jobs));
    }
    tokeniseWaveform(queue, jobs);
    counts_ = queue.download(counts, blocks_.size() * cells);
  }

  static size_t capacityFor(size_t steps) { return streamCapacity(waveform::kPutsPerStep * steps); }

  void encodeStreams(Queue& queue) {
    const size_t cells = kModelShape.cells();
    for (size_t index = 0; index < planned_.size(); ++index) {
      auto& [tiles, codes, model] = planned_[index];
      model = Model::fit(kModelShape, counts_.subspan(index * cells, cells));
      const uint32_t* ranges = queue.upload(model->ranges(), cells);
      for (const waveform::PlannedTile& tile : tiles) {
        const size_t capacity = capacityFor(tile.codedSteps);
        streamJobs_.push_back(
            {codes, tile.codedSteps, ranges, queue.allocate<uint16_t>(capacity) + capacity});
        codes = codes.atStep(tile.codedSteps);
      }
    }
    streamWords_ = queue.download(encodeWaveformStreams(queue, streamJobs_), streamJobs_.size());
  }

  void fetchStreams(Queue& queue) {
    for (const WaveformStreamJob& job : streamJobs_) {
      const uint32_t words = streamWords_[streams_.size()];
      if (words > capacityFor(job.steps)) {
        throw DeviceError("the GPU wrote a stream of impossible length");
      }
      const std::span stream = queue.download(job.end - words, words);
      streams_.push_back(bytesOf(stream.data(), stream.data() + words));
    }
  }

  void writeFrames() {
    auto stream = streams_.begin();
    for (size_t index = 0; index < blocks_.size(); ++index) {
      WaveformEncodeBlock& block = blocks_[index];
      block.result = waveform::writeFrame(
          block.recording, block.source, *planned_[index].model, planned_[index].tiles,
          [&](size_t /*tile*/) { return *stream++; }, block.buffer);
    }
  }

  std::span<WaveformEncodeBlock> blocks_;
  size_t stage_ = 0;
  std::vector<Planned> planned_;
  Counts counts_;
  std::vector<WaveformStreamJob> streamJobs_;
  std::span<const uint32_t> streamWords_;
  std::vector<Bytes> streams_;
};

}  // namespace

void encodeWaveform(Device& device, std::span<WaveformEncodeBlock> blocks) {
  device.run<EncodeBatch>(blocks);
}

}  // namespace coldframe::gpu
