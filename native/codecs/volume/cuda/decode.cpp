#include <cstring>
#include <vector>

#include "codecs/volume/cuda/codec.h"
#include "codecs/volume/cuda/kernels.h"
#include "gpu/models.h"

namespace coldframe::gpu {
namespace {

class DecodeBatch final : public Batch {
 public:
  explicit DecodeBatch(std::span<VolumeDecodeTile> tiles) {
    for (VolumeDecodeTile& tile : tiles) {
      try {
        parsed_.push_back({&tile, volume::readFrame(tile.body, tile.output.size())});
      } catch (const MalformedFrame&) {
        tile.recovered = false;
      }
    }
  }

  bool advance(Queue& queue) override {
    if (planes_.empty() && !parsed_.empty()) {
      start(queue);
      return true;
    }
    size_t firstPlane = 0;
    for (const Parsed& each : parsed_) {
      each.tile->recovered = join(each, firstPlane);
      firstPlane += each.frame.planes.size();
    }
    return false;
  }

 private:
  struct Parsed {
    VolumeDecodeTile* tile;
    volume::Frame frame;
  };

  void start(Queue& queue) {
    std::vector<const ModelLevels*> models;
    std::vector<VolumeDecodeJob> jobs;
    for (const Parsed& each : parsed_) {
      for (const auto& [plan, model, stream] : each.frame.planes) {
        models.push_back(&model);
        auto history = volume::History::shapedFor(plan.geometry, plan.longestLag());
        history.words = queue.allocate<uint16_t>(history.size());
        jobs.push_back({DevicePlan::upload(queue, plan), history, nullptr, queue.upload(stream),
                        stream.size(), queue.allocate<uint16_t>(plan.geometry.samples)});
      }
    }
    const uint32_t* table = decodeTables(queue, models);
    for (VolumeDecodeJob& job : jobs) {
      job.table = table;
      table += size_t{volume::kModelRows} * kSlots;
    }
    clean_ = queue.download(decodeVolumeStreams(queue, jobs), jobs.size());
    for (const VolumeDecodeJob& job : jobs) {
      planes_.push_back(queue.download(job.words, job.plan.geometry.samples));
    }
  }

  bool join(const Parsed& parsed, size_t firstPlane) const {
    const auto copyPlane = [&](int index, uint8_t* words) {
      requireWellFormed(clean_[firstPlane + index] != 0, "a volume's stream is damaged");
      const std::span<const uint16_t> plane = planes_[firstPlane + index];
      std::memcpy(words, plane.data(), plane.size_bytes());
    };
    try {
      volume::joinPlanes(parsed.frame.form, copyPlane, parsed.tile->output);
      return true;
    } catch (const MalformedFrame&) {
      return false;
    }
  }

  std::vector<Parsed> parsed_;
  /// This is empty until the batch has been started.
  std::vector<std::span<const uint16_t>> planes_;
  std::span<const uint8_t> clean_;
};

}  // namespace

void decodeVolumes(Device& device, std::span<VolumeDecodeTile> tiles) {
  device.run<DecodeBatch>(tiles);
}

}  // namespace coldframe::gpu
