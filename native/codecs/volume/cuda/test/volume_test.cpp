#include "codecs/volume/cuda/codec.h"
#include "codecs/volume/test/samples.h"
#include "testing/test.h"

namespace coldframe::test {
namespace {

using Buffer = std::vector<uint8_t>;

constexpr SampleType kInt16{SampleEncoding::Signed, 16, false};
constexpr SampleType kFloat32{SampleEncoding::Float, 32, false};

/// Batches are small here, so that even a few tiles give every queue several of them.
constexpr gpu::Limits kSmallBatches{.queues = 2, .batchTiles = 3};

void checkAgainstCpu(const std::vector<VolumeSample>& samples) {
  gpu::Device device(kSmallBatches);
  std::vector<std::vector<double>> costs;
  std::vector<gpu::VolumeEncodeTile> encodes;
  for (const auto& [shape, block] : samples) {
    encodes.push_back({shape, block, costs.emplace_back(encodes.size() % 2 * shape.rows)});
  }
  gpu::encodeVolumes(device, encodes);

  std::vector<Buffer> outputs;
  std::vector<gpu::VolumeDecodeTile> decodes;
  for (const gpu::VolumeEncodeTile& tile : encodes) {
    std::vector<double> expectedCosts(tile.costs.size());
    const volume::Encoded expected = volume::encode(tile.shape, tile.source, expectedCosts);
    REQUIRE(std::ranges::equal(tile.result.body, expected.body));
    REQUIRE(tile.result.modelBytes == expected.modelBytes);
    REQUIRE(std::ranges::equal(tile.costs, expectedCosts));
    decodes.push_back({tile.result.body, outputs.emplace_back(tile.source.size())});
  }
  gpu::decodeVolumes(device, decodes);
  for (size_t index = 0; index < samples.size(); ++index) {
    REQUIRE(decodes[index].recovered);
    REQUIRE(outputs[index] == samples[index].block);
  }
}

TEST_CASE("awkward sizes have the bytes of the CPU") {
  // Emulation is slow. This stride still meets each number of columns and of rows.
  constexpr size_t kStride = 4;
  const std::vector<VolumeSample> all = awkwardVolumes();
  std::vector<VolumeSample> samples;
  for (size_t index = 0; index < all.size(); index += kStride) samples.push_back(all[index]);
  checkAgainstCpu(samples);
}

TEST_CASE("fitted weights and second planes have the bytes of the CPU") {
  checkAgainstCpu(
      {scan({kInt16, 64, 90, 1}, 4, body(700)), scan({kFloat32, 40, 9, 3}, 2, body(1e6)),
       scan({kInt16, 96, 20, 1}, 2, noise(65536)), scan({kInt16, 1, 1001, 1}, 1, noise(9))});
}

TEST_CASE("damaged frames get the verdict of the CPU") {
  const VolumeSample sample = scan({kInt16, 20, 6, 1}, 2, body(1000));
  const Bytes body = volume::encode(sample.shape, sample.block).body;
  Random random(1);
  std::vector<Buffer> frames(30, Buffer(body.begin(), body.end()));
  std::vector<Buffer> outputs(frames.size(), Buffer(sample.block.size()));
  std::vector<gpu::VolumeDecodeTile> decodes;
  for (Buffer& frame : frames) {
    if (decodes.size() % 5 != 0) frame[random.below(frame.size())] ^= 1 + random.below(255);
    decodes.push_back({frame, outputs[decodes.size()]});
  }
  gpu::Device device(kSmallBatches);
  gpu::decodeVolumes(device, decodes);
  for (const gpu::VolumeDecodeTile& tile : decodes) {
    Buffer expected(sample.block.size());
    REQUIRE(tile.recovered != throws<MalformedFrame>([&] { volume::decode(tile.body, expected); }));
    REQUIRE((!tile.recovered || std::ranges::equal(tile.output, expected)));
  }
}

}  // namespace
}  // namespace coldframe::test
