#include "core/waveform/waveform.h"

#include "core/isa.h"
#include "test/harness.h"
#include "test/waveform_samples.h"

namespace coldframe::waveform {
namespace {

using test::KeptFrame;
using test::record;
using test::RecordingSample;
using test::signalChannels;

constexpr SampleType kInt16{SampleEncoding::Signed, 16, false};
constexpr SampleType kInt32{SampleEncoding::Signed, 32, false};

/// Each instruction set must write the same frame, and restore the block from it.
KeptFrame roundTrip(const RecordingSample& sample) {
  KeptFrame first;
  for (const Isa isa : supportedIsas()) {
    useIsa(isa);
    const KeptFrame frame = sample.encode();
    if (first.body.empty()) first = frame;
    CHECK(frame.body == first.body);
    std::vector<uint8_t> restored(sample.block.size(), 0xa5);
    decode(frame.body, frame.opaque, restored);
    CHECK(restored == sample.block);
  }
  return first;
}

double bitsPerSample(const RecordingSample& sample) {
  return static_cast<double>(roundTrip(sample).body.size() * sample.type.bits) /
         static_cast<double>(sample.block.size());
}

TEST(awkwardSizesOfEveryTypeComeBack) {
  for (const RecordingSample& sample : test::awkwardRecordings()) roundTrip(sample);
}

TEST(randomBytesComeBack) {
  test::Random random(1);
  for (RecordingSample sample : test::awkwardRecordings()) {
    if (sample.channels.size() > 10) continue;
    for (uint8_t& byte : sample.block) byte = random.below(2) == 0 ? 0xff : random.next();
    roundTrip(sample);
  }
}

TEST(theWidestSwingsComeBack) {
  roundTrip(record(kInt32, signalChannels(3), 3000, [](size_t channel, size_t time) {
    if (time % 500 == 3) return 1;
    return time / (channel + 1) % 2 == 0 ? INT32_MIN : channel == 0 ? 0 : INT32_MAX;
  }));
}

TEST(aTileMayEndInsideARecord) {
  roundTrip(record(kInt16, signalChannels(2, 999), 67, test::rhythms(1, 500)));
}

TEST(aFrameDoesNotDependOnTheOnesBeforeIt) {
  const RecordingSample sample = record(kInt16, signalChannels(5), 1000, test::rhythms(1, 500));
  const KeptFrame first = roundTrip(sample);
  roundTrip(record(kInt32, signalChannels(9), 3000, test::rhythms(2, 1e8)));
  CHECK(roundTrip(sample).body == first.body);
}

TEST(aChannelThatIsASumOfOthersCostsNextToNothing) {
  const auto noise = [](size_t channel, size_t time) {
    return static_cast<double>(test::Random(time * 2 + channel).below(256));
  };
  const auto withSum = [&](size_t channel, size_t time) {
    return channel < 2 ? noise(channel, time) : noise(0, time) - noise(1, time);
  };
  CHECK(3 * bitsPerSample(record(kInt16, signalChannels(3), 8000, withSum)) <
        2 * bitsPerSample(record(kInt16, signalChannels(2), 8000, noise)) + 0.3);
}

TEST(aSmoothSignalCostsLittleMoreThanItsRounding) {
  CHECK(bitsPerSample(test::smoothRecording(20000)) < 2.5);
}

TEST(constantChannelsCostAFewBytesEach) {
  const auto level = [](size_t channel, size_t) { return static_cast<double>(channel); };
  CHECK(roundTrip(record(kInt16, signalChannels(20), 2000, level)).body.size() < 250);
}

TEST(opaqueChannelsAreHandedOverAsTheyAre) {
  const RecordingSample sample{
      SampleType::ofCode(0x01), {{2, true}, {1, false}, {1, true}}, {1, 2, 0, 5, 3, 4, 0, 6}};
  CHECK(roundTrip(sample).opaque == std::vector<uint8_t>{1, 2, 3, 4, 5, 6});
}

TEST(format212IsReadAsWfdbWritesIt) {
  const std::vector<uint8_t> packed{0x23, 0xf1, 0xfe};
  std::vector<int16_t> samples(2);
  waveformRecords().unpack212(packed, reinterpret_cast<uint8_t*>(samples.data()));
  CHECK(samples == std::vector<int16_t>{0x123, -2});
}

TEST(aBlockPastTheLimitsIsRefused) {
  CHECK_THROWS(MalformedFrame, Recording(kInt16, signalChannels(2), 6));
  CHECK_THROWS(MalformedFrame, Recording(kInt16, {}, 0));
  CHECK_THROWS(MalformedFrame, Recording(kInt16, signalChannels(1), kMaxBlockBytes + 2));
  CHECK_THROWS(MalformedFrame, Recording(kInt16, signalChannels(kMaxChannels + 1), 0));
}

TEST(aFrameOfTheWrongLengthIsRefused) {
  const RecordingSample sample =
      record(kInt16, {{9, false}, {1, true}, {2, false}}, 20, test::rhythms(1, 500));
  KeptFrame frame = roundTrip(sample);
  std::vector<uint8_t> block(sample.block.size());
  for (size_t size = 0; size < frame.body.size(); ++size) {
    const std::vector<uint8_t> cut(frame.body.data(), frame.body.data() + size);
    CHECK_THROWS(MalformedFrame, decode(cut, frame.opaque, block));
  }
  CHECK_THROWS(MalformedFrame, decode(frame.body, {}, block));
  frame.body.push_back(0);
  CHECK_THROWS(MalformedFrame, decode(frame.body, frame.opaque, block));
}

TEST(damagedFramesAreRefusedOrDecodedSafely) {
  test::Random random(2);
  int trials = 0;
  int refused = 0;
  for (const RecordingSample& sample : test::awkwardRecordings()) {
    const KeptFrame frame = sample.encode();
    std::vector<uint8_t> block(sample.block.size());
    for (const Isa isa : supportedIsas()) {
      useIsa(isa);
      for (const size_t reach : {frame.modelBytes, frame.modelBytes, frame.body.size()}) {
        std::vector<uint8_t> body = frame.body;
        body[random.below(reach)] ^= 1 + random.below(255);
        refused += test::throws<MalformedFrame>([&] { decode(body, frame.opaque, block); });
        ++trials;
      }
    }
  }
  CHECK(2 * refused > trials);
}

}  // namespace
}  // namespace coldframe::waveform
