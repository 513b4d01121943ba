#include <algorithm>
#include <vector>

#include "codecs/gpx/cuda/codec.h"
#include "codecs/gpx/cuda/kernels.h"
#include "gpu/models.h"

namespace coldframe::gpu {
namespace {

class DecodeBatch final : public Batch {
 public:
  explicit DecodeBatch(std::span<GpxDecodeTile> tiles) {
    for (GpxDecodeTile& tile : tiles) {
      try {
        parsed_.push_back({&tile, gpx::readFrame(tile.frame, tile.output.size()), {}});
      } catch (const MalformedFrame&) {
        tile.recovered = false;
      }
    }
  }

  bool advance(Queue& queue) override {
    if (faults_.size() == parsed_.size()) {
      collect();
      return false;
    }
    start(queue);
    return true;
  }

 private:
  struct Parsed {
    GpxDecodeTile* tile;
    gpx::Frame frame;
    Bytes words;
  };

  void start(Queue& queue) {
    constexpr size_t kTableEntries = size_t{gpx::kBankRows} * kSlots;
    std::vector<const ModelLevels*> models;
    for (const Parsed& each : parsed_) {
      for (const ModelLevels& model : each.frame.models) models.push_back(&model);
    }
    const uint32_t* tables = decodeTables(queue, models);

    std::vector<gpx::GpuDecodeJob> jobs;
    for (const Parsed& each : parsed_) {
      const gpx::Frame& frame = each.frame;
      jobs.push_back({frame.layout, frame.representation, tables, tables + kTableEntries,
                      queue.upload(frame.firstWords), queue.upload(frame.payload),
                      queue.upload(frame.streamStarts),
                      queue.allocate<uint8_t>(each.tile->output.size())});
      tables += gpx::kBanks * kTableEntries;
    }
    faults_ = queue.download(decodeGpxGroups(queue, jobs), jobs.size());
    for (size_t index = 0; index < jobs.size(); ++index) {
      parsed_[index].words =
          queue.download(jobs[index].output, jobs[index].layout.words * sizeof(uint16_t));
    }
  }

  void collect() {
    for (size_t index = 0; index < parsed_.size(); ++index) {
      const auto& [tile, frame, words] = parsed_[index];
      tile->recovered = faults_[index] == 0;
      std::copy(frame.tail.begin(), frame.tail.end(),
                std::copy(words.begin(), words.end(), tile->output.begin()));
    }
  }

  std::vector<Parsed> parsed_;
  /// This is empty until the batch has been started.
  std::span<const uint32_t> faults_;
};

}  // namespace

void decodeGpx(Device& device, std::span<GpxDecodeTile> tiles) { device.run<DecodeBatch>(tiles); }

}  // namespace coldframe::gpu
