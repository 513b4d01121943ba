#include "codecs/waveform/cuda/codec.h"
#include "codecs/waveform/test/samples.h"
#include "testing/test.h"

namespace coldframe::test {
namespace {

using Buffer = std::vector<uint8_t>;

/// Batches are small here, so that even a few blocks give every queue several of them.
constexpr gpu::Limits kSmallBatches{.queues = 2, .batchTiles = 3};

/// Checks that both devices write the same frames, and that the GPU decodes them.
void checkAgainstCpu(const std::vector<RecordingSample>& samples) {
  gpu::Device device(kSmallBatches);
  std::vector<Buffer> buffers;
  std::vector<gpu::WaveformEncodeBlock> encodes;
  for (const RecordingSample& sample : samples) {
    encodes.push_back({sample.recording(), sample.block,
                       buffers.emplace_back(waveform::encodeBufferBytes(sample.block.size()))});
  }
  gpu::encodeWaveform(device, encodes);

  std::vector<gpu::WaveformDecodeBlock> decodes;
  for (size_t index = 0; index < samples.size(); ++index) {
    const KeptFrame expected = samples[index].encode();
    const waveform::Frame& frame = encodes[index].result;
    REQUIRE(std::ranges::equal(frame.body, expected.body));
    REQUIRE(std::ranges::equal(frame.opaque, expected.opaque));
    REQUIRE(frame.modelBytes == expected.modelBytes);
    decodes.push_back(
        {frame.body, frame.opaque, buffers.emplace_back(samples[index].block.size())});
  }
  gpu::decodeWaveform(device, decodes);
  for (size_t index = 0; index < samples.size(); ++index) {
    REQUIRE(decodes[index].recovered);
    REQUIRE(std::ranges::equal(decodes[index].output, samples[index].block));
  }
}

TEST_CASE("awkward sizes and types have the bytes of the CPU") {
  // This stride meets every size and every type.
  constexpr size_t kStride = 7;
  const std::vector<RecordingSample> all = awkwardRecordings();
  std::vector<RecordingSample> samples;
  for (size_t index = 0; index < all.size(); index += kStride) samples.push_back(all[index]);
  checkAgainstCpu(samples);
}

TEST_CASE("opening stages and several tiles have the bytes of the CPU") {
  checkAgainstCpu({smoothRecording(4000),
                   record(SampleType::ofCode(0x02), signalChannels(1), 65537, rhythms(1, 500))});
}

TEST_CASE("the GPU refuses just what the CPU refuses") {
  Random random(3);
  const RecordingSample sample =
      record(SampleType::ofCode(0x04), {{9, false}, {9, false}, {2, false}}, 30, rhythms(1, 1e8));
  const KeptFrame whole = sample.encode();
  std::vector<Buffer> bodies(40, whole.body);
  for (size_t index = 1; index < bodies.size(); ++index) {
    bodies[index][random.below(index % 2 == 0 ? whole.modelBytes : whole.body.size())] ^=
        1 << index % 8;
  }
  std::vector<Buffer> outputs;
  std::vector<gpu::WaveformDecodeBlock> blocks;
  for (const Buffer& body : bodies)
    blocks.push_back({body, {}, outputs.emplace_back(sample.block.size())});
  gpu::Device device(kSmallBatches);
  gpu::decodeWaveform(device, blocks);

  size_t refused = 0;
  for (size_t index = 0; index < bodies.size(); ++index) {
    Buffer expected(sample.block.size());
    const bool malformed =
        throws<MalformedFrame>([&] { waveform::decode(bodies[index], {}, expected); });
    REQUIRE(blocks[index].recovered == !malformed);
    REQUIRE((malformed || outputs[index] == expected));
    refused += malformed;
  }
  REQUIRE(blocks[0].recovered);
  REQUIRE(refused > bodies.size() / 4);
}

}  // namespace
}  // namespace coldframe::test
