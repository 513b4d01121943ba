#include "codecs/volume/cuda/codec.h"
#include "codecs/volume/test/samples.h"
#include "gpu/test/against_cpu.h"

namespace coldframe::test {
namespace {

constexpr SampleType kUint8{SampleEncoding::Unsigned, 8, false};
constexpr SampleType kInt16{SampleEncoding::Signed, 16, false};
constexpr SampleType kFloat32{SampleEncoding::Float, 32, false};

void requireAgreementOn(const std::vector<VolumeSample>& samples) {
  gpu::Specimens specimens;
  for (const auto& [shape, block] : samples) {
    specimens.push_back(gpu::volumeSpecimen(shape, block, specimens.size() % 2 * shape.rows));
  }
  requireAgreement(specimens);
}

TEST_CASE("awkward sizes have the bytes of the CPU") {
  // Emulation is slow. This stride still meets each number of columns and of rows.
  constexpr size_t kStride = 4;
  const std::vector<VolumeSample> all = awkwardVolumes();
  std::vector<VolumeSample> samples;
  for (size_t index = 0; index < all.size(); index += kStride) samples.push_back(all[index]);
  requireAgreementOn(samples);
}

TEST_CASE("second planes and noise have the bytes of the CPU") {
  requireAgreementOn({scan({kFloat32, 40, 9, 3}, 2, body(1e6)),
                      scan({kInt16, 96, 20, 1}, 2, noise(65536)),
                      scan({kUint8, 96, 40, 1}, 1, noise(256))});
}

TEST_CASE("divided planes have the bytes of the CPU") { requireAgreementOn(dividedVolumes()); }

TEST_CASE("the GPU refuses just what the CPU refuses") {
  const VolumeSample sample = scan({kInt16, 20, 32, 1, 2}, 2, body(1000));
  const auto specimen = gpu::volumeSpecimen(sample.shape, sample.block);
  const size_t bodyBytes = volume::encode(sample.shape, sample.block).body.size();
  Random random(1);
  std::vector<gpu::SpecimenFrame> frames(16, {*specimen, specimen->encode()});
  for (size_t index = 1; index < frames.size(); ++index) {
    frames[index].frame[random.below(bodyBytes)] ^= 1 + random.below(255);
  }
  const int refused = requireSameRefusals(frames);
  REQUIRE(refused >= 8);
  REQUIRE(refused < 16);
}

/// Returns the frame of a staged plane with its streams left empty, which staging cannot tell.
ByteVector outlineOf(offload::Slot slot) {
  const volume::EncodePlane& plane = slot.order<volume::EncodeOrder>().planes[0];
  const std::vector<uint32_t> counts(volume::kModelShape.cells());
  ByteWriter writer(volume::bodyScratch());
  writer.bytes(slot[plane.head]);
  volume::finishPlane(ModelLevels::fit(volume::kModelShape, counts),
                      std::vector<Bytes>(plane.streamWords.count), writer);
  const Bytes frame = volume::bodyScratch().first(writer.size());
  return {frame.begin(), frame.end()};
}

TEST_CASE("full blocks of the usual shapes keep 512 warps in flight") {
  ByteVector space(size_t{32} << 20);
  for (const volume::Shape& shape : {volume::Shape{kInt16, 512, 512, 1},
                                     {kInt16, 64, 64, 1},
                                     {kInt16, 2048, 2048, 1},
                                     {kInt16, 1200, 1200, 1},
                                     {kUint8, 512, 512, 1},
                                     {kUint8, 640, 480, 3},
                                     {kUint8, 2000, 1300, 3},
                                     {kFloat32, 256, 256, 1}}) {
    CAPTURE(shape.columns);
    const size_t sliceBytes = shape.type.bytes() * shape.columns * shape.rows * shape.components;
    const ByteVector block(volume::kMaxBlockBytes / sliceBytes * sliceBytes);
    const offload::Slot slot = volume::stageEncoding(shape, block, 0, space);
    REQUIRE(gpu::warpsInFlight(slot.header().needs) >= 512);

    offload::Needs needs =
        volume::stageDecoding(outlineOf(slot), block.size(), space).header().needs;
    // The streams might be as long as the block.
    needs.cardBytes += block.size();
    REQUIRE(gpu::warpsInFlight(needs) >= 512);
  }
}

}  // namespace
}  // namespace coldframe::test
