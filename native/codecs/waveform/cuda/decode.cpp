#include <vector>

#include "codecs/waveform/cuda/codec.h"
#include "codecs/waveform/cuda/kernels.h"
#include "codecs/waveform/decoder.h"
#include "codecs/waveform/plan_format.h"
#include "entropy/rans_format.h"
#include "gpu/models.h"

namespace coldframe::gpu {
namespace {

using waveform::ChannelPlan;
using waveform::History;
using waveform::Tile;

struct ParsedBlock {
  WaveformDecodeBlock* block;
  waveform::ParsedFrame frame;
  /// There is one for each channel of each tile.
  std::vector<ChannelPlan> plans;

  size_t sourceBytes() const { return waveformBatchBytes(frame.recording); }
};

ParsedBlock parse(WaveformDecodeBlock& block) {
  ParsedBlock parsed{&block, waveform::parseFrame(block.body, block.output.size()), {}};
  for (size_t index = 0; index < parsed.frame.tiles.size(); ++index) {
    const Tile& tile = parsed.frame.recording.tiles()[index];
    SideReader plans(parsed.frame.tiles[index].plans);
    for (int channel = 0; channel < tile.channels(); ++channel) {
      waveform::readPlan(plans, channel, tile.steps(), parsed.plans.emplace_back());
    }
  }
  return parsed;
}

class DecodeBatch final : public Batch {
 public:
  explicit DecodeBatch(std::span<ParsedBlock> blocks) : blocks_(blocks) {}

  bool advance(Queue& queue) override {
    if (!started_) {
      start(queue);
      return started_ = true;
    }
    size_t firstJob = 0;
    for (const ParsedBlock& parsed : blocks_) {
      collect(parsed, firstJob);
      firstJob += parsed.frame.tiles.size();
    }
    return false;
  }

 private:
  /// The size includes the rows that `joinLanes` may read past the last plane.
  static size_t sumsSize(const WaveformDecodeJob& job) {
    return (static_cast<size_t>(job.channels) * job.history.steps + kGroupLanes) * kGroupLanes;
  }

  void start(Queue& queue) {
    std::vector<const ModelLevels*> models;
    for (const ParsedBlock& parsed : blocks_) models.push_back(&parsed.frame.model);
    const uint32_t* table = decodeTables(queue, models);

    std::vector<WaveformDecodeJob> jobs;
    for (const ParsedBlock& parsed : blocks_) {
      const ChannelPlan* plans = queue.upload(parsed.plans);
      for (size_t index = 0; index < parsed.frame.tiles.size(); ++index) {
        const Tile& tile = parsed.frame.recording.tiles()[index];
        const Bytes stream = parsed.frame.tiles[index].stream;
        const int slots = tile.historySlots();
        const History history{queue.allocate<int32_t>(slots * History::planeSize(tile.steps())),
                              tile.steps(), slots};
        WaveformDecodeJob job{queue.upload(stream), stream.size(), table,  plans,
                              tile.channels(),      history,       nullptr};
        job.sums = queue.allocate<int32_t>(sumsSize(job));
        jobs.push_back(job);
        plans += tile.channels();
      }
      table += size_t{waveform::kRows} * kSlots;
    }
    clean_ = queue.download(decodeWaveformStreams(queue, jobs), jobs.size());
    for (const WaveformDecodeJob& job : jobs)
      sums_.push_back(queue.download(job.sums, sumsSize(job)));
  }

  void collect(const ParsedBlock& parsed, size_t firstJob) const {
    const auto feed = [&](size_t index, waveform::ChannelSink& sink) {
      const Tile& tile = parsed.frame.recording.tiles()[index];
      for (int channel = 0; channel < tile.channels(); ++channel) {
        sink.plan(channel);
        sink.take(channel, &sums_[firstJob + index][channel * tile.planeSize()]);
      }
      return clean_[firstJob + index] != 0;
    };
    try {
      waveform::restoreBlock(parsed.frame, parsed.block->opaque, parsed.block->output, feed);
      parsed.block->recovered = true;
    } catch (const MalformedFrame&) {
      parsed.block->recovered = false;
    }
  }

  std::span<ParsedBlock> blocks_;
  bool started_ = false;
  std::span<const uint32_t> clean_;
  std::vector<std::span<const int32_t>> sums_;
};

}  // namespace

void decodeWaveform(Device& device, std::span<WaveformDecodeBlock> blocks) {
  std::vector<ParsedBlock> parsed;
  for (WaveformDecodeBlock& block : blocks) {
    try {
      parsed.push_back(parse(block));
    } catch (const MalformedFrame&) {
      block.recovered = false;
    }
  }
  device.run<DecodeBatch>(std::span(parsed));
}

}  // namespace coldframe::gpu
