#include <vector>

#include "codecs/volume/costs.h"
#include "codecs/volume/cuda/codec.h"
#include "codecs/volume/cuda/kernels.h"
#include "codecs/volume/fit.h"
#include "gpu/models.h"

namespace coldframe::gpu {
namespace {

using volume::kModelShape;

class EncodeBatch final : public Batch {
 public:
  explicit EncodeBatch(std::span<VolumeEncodeTile> tiles) : tiles_(tiles) {}

  bool advance(Queue& queue) override {
    if (planes_.empty()) {
      encode(queue);
    } else if (planes_.front().stream.empty()) {
      fetchStreams(queue);
    } else {
      writePlanes();
      return false;
    }
    return true;
  }

 private:
  struct Plane {
    size_t tile;
    volume::Plan plan;
    std::span<double> costs;
    std::span<const uint16_t> probedCells{};
    std::span<const uint16_t> stream{};
  };

  static VolumeEncodeJob jobOf(Queue& queue, const Plane& plane, const uint8_t* words) {
    const volume::Geometry& geometry = plane.plan.geometry;
    const std::vector<uint32_t> probes = volume::costProbes(geometry, plane.costs.size());
    return {
        DevicePlan::upload(queue, plane.plan),
        reinterpret_cast<const uint16_t*>(queue.upload(words, geometry.samples * sizeof(uint16_t))),
        queue.allocate<uint16_t>(geometry.samples),
        queue.allocate<uint16_t>(geometry.places()),
        queue.allocate<uint16_t>(geometry.places()),
        queue.upload(probes),
        queue.allocate<uint16_t>(probes.size()),
        static_cast<uint32_t>(probes.size()),
        queue.allocate<uint16_t>(geometry.streamWords()) + geometry.streamWords()};
  }

  void encode(Queue& queue) {
    for (VolumeEncodeTile& tile : tiles_) {
      const std::span<double> costs = volume::startCosts(tile.shape, tile.source, tile.costs);
      const size_t capacity = volume::bodyCapacity(tile.source.size());
      const MutableBytes buffer(tile.memory.take(capacity), capacity);
      tile.result = {buffer, 0};
      const size_t index = bodies_.size();
      volume::startBody(tile.shape, tile.source, bodies_.emplace_back(buffer),
                        [&](const volume::Plan& plan, const uint8_t* words) {
                          planes_.push_back({index, plan, costs});
                          jobs_.push_back(jobOf(queue, planes_.back(), words));
                        });
    }
    const FittedModels models =
        fitModels(queue, kModelShape, modelVolumes(queue, jobs_), jobs_.size());
    levels_ = queue.download(models.levels, jobs_.size() * kModelShape.cells());
    streamWords_ = queue.download(encodeVolumeStreams(queue, jobs_, models.ranges), jobs_.size());
  }

  void fetchStreams(Queue& queue) {
    for (size_t index = 0; index < jobs_.size(); ++index) {
      const VolumeEncodeJob& job = jobs_[index];
      const uint32_t words = streamWords_[index];
      if (words == 0 || words > job.plan.geometry.streamWords()) {
        throw DeviceError("the GPU wrote a stream of impossible length");
      }
      planes_[index].stream = queue.download(job.streamEnd - words, words);
      planes_[index].probedCells = queue.download(job.probedCells, job.probeCount);
    }
  }

  void writePlanes() {
    auto levels = levels_.begin();
    for (const Plane& plane : planes_) {
      const Model model(ModelLevels(kModelShape, {levels, levels + kModelShape.cells()}));
      levels += kModelShape.cells();
      for (const uint16_t cell : plane.probedCells) {
        if (cell >= kModelShape.cells()) throw DeviceError("the GPU wrote an impossible cell");
      }
      volume::addCosts(plane.plan.geometry, model, plane.probedCells, plane.costs);
      const Bytes stream = bytesOf(plane.stream.data(), plane.stream.data() + plane.stream.size());
      tiles_[plane.tile].result.modelBytes +=
          volume::writePlane(plane.plan, model, stream, bodies_[plane.tile]);
    }
    for (size_t index = 0; index < tiles_.size(); ++index) {
      Bytes& body = tiles_[index].result.body;
      body = body.first(bodies_[index].size());
    }
  }

  std::span<VolumeEncodeTile> tiles_;
  std::vector<ByteWriter> bodies_;
  std::vector<Plane> planes_;
  std::vector<VolumeEncodeJob> jobs_;
  std::span<const Level> levels_;
  std::span<const uint32_t> streamWords_;
};

}  // namespace

size_t VolumeEncodeTile::sourceBytes() const {
  const int32_t samples = volume::samplesIn(shape, source);
  const size_t planes = shape.type.bytes() > sizeof(uint16_t) ? 2 : 1;
  return planes * sizeof(uint16_t) *
         volume::chooseGeometry(samples, static_cast<int32_t>(shape.columns)).places();
}

void encodeVolumes(Device& device, std::span<VolumeEncodeTile> tiles) {
  device.run<EncodeBatch>(tiles);
}

}  // namespace coldframe::gpu
