#include "codecs/gpx/cuda/codec.h"
#include "codecs/gpx/test/samples.h"
#include "testing/test.h"

namespace coldframe::test {
namespace {

struct Sample {
  Buffer source;
  gpx::Options options;
};

/// Batches are small here, so that even a few tiles give every queue several of them.
constexpr gpu::Limits kSmallBatches{.queues = 2, .batchTiles = 3};

/// Checks that both devices write the same frames, and that each decodes the other's.
void checkAgainstCpu(const std::vector<Sample>& samples) {
  gpu::Device device(kSmallBatches);
  std::vector<Buffer> buffers;
  std::vector<gpu::GpxEncodeTile> encodes;
  for (const Sample& sample : samples) {
    encodes.push_back({sample.source, sample.options,
                       buffers.emplace_back(gpx::maxFrameBytes(sample.source.size()))});
  }
  gpu::encodeGpx(device, encodes);

  std::vector<Buffer> frames;
  std::vector<Buffer> outputs;
  std::vector<gpu::GpxDecodeTile> decodes;
  for (const gpu::GpxEncodeTile& tile : encodes) {
    const Buffer fromGpu(tile.frame.data(), tile.frame.data() + tile.result.frameBytes);
    REQUIRE(gpxDecoded(fromGpu, tile.source.size()) ==
            Buffer(tile.source.begin(), tile.source.end()));
    REQUIRE(frames.emplace_back(gpxFrameOf(tile.source, tile.options)) == fromGpu);
    REQUIRE(tile.result.selection.scores ==
            gpx::encode(tile.source, tile.options, tile.frame).selection.scores);
    decodes.push_back({frames.back(), outputs.emplace_back(tile.source.size())});
  }
  gpu::decodeGpx(device, decodes);
  for (size_t index = 0; index < samples.size(); ++index) {
    REQUIRE(decodes[index].recovered);
    REQUIRE(outputs[index] == samples[index].source);
  }
}

TEST_CASE("every form has the bytes of the CPU") {
  Random random(1);
  std::vector<Sample> samples;
  for (const gpx::Options& options : everyGpxForm()) {
    // The input is longer than a short chunk, so that the two chunk sizes cut it differently.
    samples.push_back({mixedWords(random, gpx::kShortChunkBytes + 1 + random.below(600)), options});
  }
  checkAgainstCpu(samples);
}

TEST_CASE("awkward sizes have the bytes of the CPU") {
  Random random(2);
  const std::vector<gpx::Options> forms = everyGpxForm();
  std::vector<Sample> samples;
  for (const size_t size : {0, 1, 2, 3, 4, 15, 16, 18, 514}) {
    samples.push_back({mixedWords(random, size), forms[random.below(forms.size())]});
  }
  samples.push_back({mixedWords(random, gpx::kLongChunkBytes + 2), {{}, gpx::kLongChunkBytes}});
  samples.push_back(
      {mixedWords(random, 32 * gpx::kShortChunkBytes + 3),
       {gpx::Candidates::only(gpx::Representation::HighFirst), gpx::kShortChunkBytes, false}});
  checkAgainstCpu(samples);
}

TEST_CASE("the GPU refuses just what the CPU refuses") {
  Random random(3);
  const Buffer source = mixedWords(random, 700);
  std::vector<Buffer> frames;
  for (const gpx::Options& options : everyGpxForm()) {
    Buffer frame = gpxFrameOf(source, options);
    if (frames.size() % 4 != 0) frame[random.below(frame.size())] ^= 1 + random.below(255);
    frames.push_back(frame);
  }
  frames.emplace_back();
  std::vector<Buffer> outputs;
  std::vector<gpu::GpxDecodeTile> tiles;
  for (const Buffer& frame : frames) tiles.push_back({frame, outputs.emplace_back(source.size())});
  gpu::Device device(kSmallBatches);
  gpu::decodeGpx(device, tiles);

  int refused = 0;
  for (size_t index = 0; index < frames.size(); ++index) {
    Buffer expected;
    const bool malformed =
        throws<MalformedFrame>([&] { expected = gpxDecoded(frames[index], source.size()); });
    REQUIRE(tiles[index].recovered == !malformed);
    REQUIRE((malformed || outputs[index] == expected));
    refused += malformed;
  }
  REQUIRE(refused >= 10);
  REQUIRE(refused <= 13);
}

}  // namespace
}  // namespace coldframe::test
