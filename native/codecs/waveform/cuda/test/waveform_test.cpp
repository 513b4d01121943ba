#include "codecs/waveform/cuda/codec.h"
#include "codecs/waveform/test/samples.h"
#include "gpu/test/against_cpu.h"

namespace coldframe::test {
namespace {

constexpr SampleType kInt16{SampleEncoding::Signed, 16, false};
constexpr SampleType kInt32{SampleEncoding::Signed, 32, false};

std::unique_ptr<gpu::Specimen> specimenOf(const RecordingSample& sample) {
  return gpu::waveformSpecimen(sample.type, sample.channels, sample.block);
}

void requireAgreementOn(const std::vector<RecordingSample>& samples) {
  gpu::Specimens specimens;
  for (const RecordingSample& sample : samples) specimens.push_back(specimenOf(sample));
  requireAgreement(specimens);
}

/// Returns 16 levels that are unevenly spaced, and so are coded as ranks.
double sparseLevel(size_t channel, size_t time) {
  const auto level = static_cast<double>(Random(time * 8 + channel).below(16));
  return level * level * 50 + level;
}

TEST_CASE("awkward sizes and types have the bytes of the CPU") {
  // This stride meets every size and every type.
  constexpr size_t kStride = 7;
  const std::vector<RecordingSample> all = awkwardRecordings();
  std::vector<RecordingSample> samples;
  for (size_t index = 0; index < all.size(); index += kStride) samples.push_back(all[index]);
  requireAgreementOn(samples);
}

TEST_CASE("opening stages, gap maps and several tiles have the bytes of the CPU") {
  requireAgreementOn({smoothRecording(4000), record(kInt16, signalChannels(2), 900, sparseLevel),
                      record(kInt16, signalChannels(1, 999), 66, rhythms(1, 500))});
}

TEST_CASE("channels that draw on other streams have the bytes of the CPU") {
  requireAgreementOn({echoingRecording()});
}

TEST_CASE("a channel waits for the step ahead in those that it draws on") {
  // Each channel is the one before, a step earlier. Warps are used twice.
  requireAgreementOn({record(kInt16, signalChannels(40), 800, [](size_t channel, size_t time) {
    return static_cast<double>(Random(time + channel).below(999));
  })});
}

TEST_CASE("the GPU refuses just what the CPU refuses") {
  Random random(3);
  gpu::Specimens specimens;
  std::vector<gpu::SpecimenFrame> frames;
  for (const RecordingSample& sample :
       {record(kInt32, {{30, false}, {30, false}, {2, false}}, 20, rhythms(1, 1e8)),
        record(kInt16, signalChannels(2), 300, sparseLevel)}) {
    const gpu::Specimen& specimen = *specimens.emplace_back(specimenOf(sample));
    const KeptFrame whole = sample.encode();
    for (int trial = 0; trial < 24; ++trial) {
      ByteVector frame = specimen.encode();
      const size_t reach = trial % 2 == 0 ? whole.modelBytes : whole.body.size();
      if (trial > 0) frame[random.below(reach)] ^= 1 << trial % 8;
      frames.push_back({specimen, frame});
    }
  }
  const int refused = requireSameRefusals(frames);
  REQUIRE(refused >= 12);
  REQUIRE(refused <= 46);
}

TEST_CASE("full blocks of the usual shapes fill a card, and fit its slots") {
  constexpr size_t kLeastWarps = 512;
  constexpr size_t kUsualSlotBytes = size_t{24} << 20;
  struct Shape {
    SampleType type;
    size_t channels;
    uint32_t rate;
  };
  ByteVector space(2 * kUsualSlotBytes);
  for (const Shape& shape :
       {Shape{kInt16, 1, 1}, {kInt16, 19, 5000}, {kInt16, 64, 1}, {kInt32, 384, 1}}) {
    CAPTURE(shape.channels);
    const auto [type, channels, rate] = shape;
    // Each channel is the one before, a step earlier, which makes the longest wavefront.
    const size_t run = rate * type.bytes();
    const size_t records = waveform::kMaxBlockBytes / (channels * run);
    const RecordingSample series =
        record(type, signalChannels(1), 4099 + rate, [](size_t /*channel*/, size_t time) {
          return static_cast<double>(Random(time % 4099).below(999));
        });
    ByteVector block(records * channels * run);
    for (size_t at = 0; at < records * channels; ++at) {
      const size_t time = (at / channels * rate + at % channels) % 4099;
      std::memcpy(&block[at * run], &series.block[time * type.bytes()], run);
    }
    const auto specimen = gpu::waveformSpecimen(type, signalChannels(channels, rate), block);
    const auto requireFit = [&](offload::Slot slot) {
      REQUIRE(gpu::warpsInFlight(slot.header().needs) >= kLeastWarps);
      REQUIRE(slot.header().slotBytes <= kUsualSlotBytes);
    };
    const offload::Slot slot = specimen->stageEncoding(space);
    requireFit(slot);
    // Staging reads no stream, so the longest that a card may return can stand in for the real
    // ones.
    const auto& order = slot.order<waveform::EncodeOrder>();
    std::ranges::fill(slot[order.levels], 1);
    std::ranges::fill(slot[order.streamWords], order.payload.count / order.runs.count);
    requireFit(specimen->stageDecoding(specimen->finishEncoding(slot), space));
  }
}

}  // namespace
}  // namespace coldframe::test
