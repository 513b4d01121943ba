#include <cstring>

#include "codecs/volume/cuda/codec.h"

namespace coldframe::gpu {
namespace {

/// Its frame ends with the model's size and the parts' costs, which both devices must agree on too.
class VolumeSpecimen final : public Specimen {
 public:
  VolumeSpecimen(const volume::Shape& shape, ByteVector source, size_t parts)
      : Specimen(std::move(source)), shape_(shape), parts_(parts) {}

  ByteVector encode() const override {
    return frameOf(
        [&](std::span<double> costs) { return volume::encode(shape_, source(), costs); });
  }
  Slot stageEncoding(MutableBytes space) const override {
    return volume::stageEncoding(shape_, source(), parts_, space);
  }
  ByteVector finishEncoding(Slot slot) const override {
    return frameOf([&](std::span<double> costs) {
      return volume::finishEncoding(slot, costs, volume::bodyScratch());
    });
  }

  void decode(Bytes frame, MutableBytes output) const override {
    volume::decode(bodyOf(frame), output);
  }
  Slot stageDecoding(Bytes frame, MutableBytes space) const override {
    return volume::stageDecoding(bodyOf(frame), source().size(), space);
  }
  void finishDecoding(Bytes /*frame*/, Slot slot, MutableBytes output) const override {
    volume::finishDecoding(slot, output);
  }

 private:
  size_t figureBytes() const { return (parts_ + 1) * sizeof(double); }
  Bytes bodyOf(Bytes frame) const {
    return frame.first(frame.size() - std::min(frame.size(), figureBytes()));
  }

  template <class Encode>
  ByteVector frameOf(const Encode& encode) const {
    std::vector<double> figures(parts_ + 1);
    const volume::Encoded encoded = encode(std::span(figures).first(parts_));
    figures.back() = static_cast<double>(encoded.modelBytes);
    ByteVector frame(encoded.body.size() + figureBytes());
    ByteWriter writer(frame);
    writer.bytes(encoded.body);
    writer.bytes(bytesOf(figures.data(), figures.data() + figures.size()));
    return frame;
  }

  volume::Shape shape_;
  size_t parts_;
};

constexpr SampleType kVolumeWords{SampleEncoding::Unsigned, 16, false};

/// Returns slices of slopes and noise, with padding at the left. `gain` spreads out the values.
std::unique_ptr<Specimen> phantom(const volume::Shape& shape, uint32_t slices, uint32_t gain = 1) {
  constexpr uint32_t kScatter = 0x9e3779b1;
  const uint32_t columns = shape.columns;
  const uint32_t rows = shape.rows;
  const size_t sampleBytes = shape.type.bytes();
  const uint32_t samples = columns * rows * slices;
  ByteVector source(samples * sampleBytes);
  for (uint32_t at = 0; at < samples; ++at) {
    const uint32_t x = at % columns;
    const uint32_t y = at / columns % rows;
    const uint32_t grain = at * at * kScatter >> (25 + (x / 16 + y / 16) % 5);
    const uint32_t sample = x < columns / 10 ? 0 : gain * (500 + x + 2 * y) + grain;
    std::memcpy(&source[at * sampleBytes], &sample, sampleBytes);
  }
  return volumeSpecimen(shape, std::move(source), slices);
}

/// These have a last lane that is partly idle, a second plane, and streams that refer to each
/// other.
Specimens volumeSelfTest() {
  Specimens specimens;
  specimens.push_back(phantom({kVolumeWords, 101, 12, 1}, 2));
  specimens.push_back(phantom({{SampleEncoding::Unsigned, 32, false}, 40, 9, 1}, 2, 100003));
  specimens.push_back(
      phantom({.type = kVolumeWords, .columns = 60, .rows = 32, .components = 1, .streams = 2}, 3));
  return specimens;
}

std::unique_ptr<Specimen> typicalVolume(size_t bytes) {
  constexpr uint32_t kSide = 512;
  const auto rows = static_cast<uint32_t>(std::max<size_t>(bytes / sizeof(uint16_t) / kSide, 1));
  return phantom({kVolumeWords, kSide, std::min(rows, kSide), 1}, std::max(rows / kSide, 1U));
}

const CodecEntry volumeEntry({volume::kName, encodeVolumes, decodeVolumes, volumeSelfTest,
                              typicalVolume});

}  // namespace

std::unique_ptr<Specimen> volumeSpecimen(const volume::Shape& shape, ByteVector source,
                                         size_t parts) {
  return std::make_unique<VolumeSpecimen>(shape, std::move(source), parts);
}

}  // namespace coldframe::gpu
