#include "cuda/waveform.h"

#include "test/waveform_samples.h"

namespace coldframe::test {
namespace {

using Buffer = std::vector<uint8_t>;

/// Small batches, so that a few blocks already make every queue take several.
constexpr gpu::Limits kSmallBatches{.queues = 2, .batchTiles = 3};

/// The frames must be the same, so each device's recovery of the other's frames follows.
void checkAgainstCpu(const std::vector<RecordingSample>& samples) {
  gpu::Device device(kSmallBatches);
  std::vector<Buffer> buffers;
  std::vector<gpu::WaveformEncodeBlock> encodes;
  for (const RecordingSample& sample : samples) {
    encodes.push_back({sample.recording(), sample.block,
                       buffers.emplace_back(waveform::roomToEncode(sample.block.size()))});
  }
  gpu::encodeWaveform(device, encodes);

  std::vector<gpu::WaveformDecodeBlock> decodes;
  for (size_t index = 0; index < samples.size(); ++index) {
    const KeptFrame expected = samples[index].encode();
    const waveform::Frame& frame = encodes[index].result;
    CHECK(std::ranges::equal(frame.body, expected.body));
    CHECK(std::ranges::equal(frame.opaque, expected.opaque));
    CHECK(frame.modelBytes == expected.modelBytes);
    decodes.push_back(
        {frame.body, frame.opaque, buffers.emplace_back(samples[index].block.size())});
  }
  gpu::decodeWaveform(device, decodes);
  for (size_t index = 0; index < samples.size(); ++index) {
    CHECK(decodes[index].recovered);
    CHECK(std::ranges::equal(decodes[index].output, samples[index].block));
  }
}

TEST(awkwardSizesAndTypesHaveTheBytesOfTheCpu) {
  // A stride that meets every size and every type.
  constexpr size_t kStride = 7;
  const std::vector<RecordingSample> all = awkwardRecordings();
  std::vector<RecordingSample> samples;
  for (size_t index = 0; index < all.size(); index += kStride) samples.push_back(all[index]);
  checkAgainstCpu(samples);
}

TEST(openingStagesAndSeveralTilesHaveTheBytesOfTheCpu) {
  checkAgainstCpu({smoothRecording(4000),
                   record(SampleType::ofCode(0x02), signalChannels(1), 65537, rhythms(1, 500))});
}

TEST(theGpuRefusesJustWhatTheCpuRefuses) {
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
    CHECK(blocks[index].recovered == !malformed);
    CHECK(malformed || outputs[index] == expected);
    refused += malformed;
  }
  CHECK(blocks[0].recovered && refused > bodies.size() / 4);
}

}  // namespace
}  // namespace coldframe::test
