#include "codecs/gpx/codec.h"
#include "codecs/gpx/cuda/codec.h"
#include "common/scratch.h"

namespace coldframe::gpu {
namespace {

using gpx::Candidates;
using gpx::Representation;

/// Its frame ends with the candidates' scores, which both devices must agree on too.
class GpxSpecimen final : public Specimen {
 public:
  GpxSpecimen(ByteVector source, const gpx::Options& options)
      : Specimen(std::move(source)), options_(options) {}

  ByteVector encode() const override {
    return frameOf([&](MutableBytes buffer) { return gpx::encode(source(), options_, buffer); });
  }
  Slot stageEncoding(MutableBytes space) const override {
    return gpx::stageEncoding(source(), options_, space);
  }
  ByteVector finishEncoding(Slot slot) const override {
    return frameOf([&](MutableBytes buffer) { return gpx::finishEncoding(slot, buffer); });
  }

  void decode(Bytes frame, MutableBytes output) const override {
    gpx::decode(withoutScores(frame), output);
  }
  Slot stageDecoding(Bytes frame, MutableBytes space) const override {
    return gpx::stageDecoding(withoutScores(frame), source().size(), space);
  }
  void finishDecoding(Bytes /*frame*/, Slot slot, MutableBytes output) const override {
    gpx::finishDecoding(slot, output);
  }

 private:
  static constexpr size_t kScoreBytes = sizeof(gpx::Selection::scores);

  static Bytes withoutScores(Bytes frame) {
    return frame.first(frame.size() - std::min(frame.size(), kScoreBytes));
  }

  template <class Encode>
  ByteVector frameOf(const Encode& encode) const {
    thread_local Scratch<uint8_t> memory;
    const size_t capacity = gpx::maxFrameBytes(source().size()) + kScoreBytes;
    const MutableBytes buffer(memory.take(capacity), capacity);
    const gpx::Encoded encoded = encode(buffer);
    ByteWriter(buffer.subspan(encoded.frameBytes)).fixed(encoded.selection.scores);
    return {buffer.data(), buffer.data() + encoded.frameBytes + kScoreBytes};
  }

  gpx::Options options_;
};

/// Returns a slow ramp with noise on it.
ByteVector noisyRamp(size_t size) {
  constexpr uint32_t kScatter = 0x9e3779b1;
  ByteVector bytes(size);
  for (uint32_t at = 0; at < size; ++at) {
    const uint32_t index = at / 2;
    const uint32_t word = index / 8 + (index * index * kScatter >> 27);
    bytes[at] = static_cast<uint8_t>(word >> (at % 2 * 8));
  }
  return bytes;
}

/// These have every representation and form, a second group, a short last chunk and an odd byte.
Specimens gpxSelfTest() {
  Specimens specimens;
  const auto add = [&](size_t bytes, const gpx::Options& options) {
    specimens.push_back(gpxSpecimen(noisyRamp(bytes), options));
  };
  add(33 * gpx::kShortChunkBytes + 1001,
      {Candidates::only(Representation::Residual), gpx::kShortChunkBytes, true, false});
  add(2000, {Candidates::only(Representation::SameLane), gpx::kLongChunkBytes, false, true});
  add(2000, {Candidates::only(Representation::HighFirst), gpx::kLongChunkBytes, true, false});
  add(2000, {});
  return specimens;
}

const CodecEntry gpxEntry({gpx::kName, encodeGpx, decodeGpx, gpxSelfTest,
                           [](size_t bytes) { return gpxSpecimen(noisyRamp(bytes), {}); }});

}  // namespace

std::unique_ptr<Specimen> gpxSpecimen(ByteVector source, const gpx::Options& options) {
  return std::make_unique<GpxSpecimen>(std::move(source), options);
}

}  // namespace coldframe::gpu
