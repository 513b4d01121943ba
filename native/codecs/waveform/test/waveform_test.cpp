#include "codecs/waveform/codec.h"
#include "codecs/waveform/decoder.h"
#include "codecs/waveform/test/samples.h"
#include "testing/each_isa.h"
#include "testing/random.h"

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
  test::onEachIsa([&](Isa) {
    const KeptFrame frame = sample.encode();
    if (first.body.empty()) first = frame;
    REQUIRE(frame.body == first.body);
    std::vector<uint8_t> restored(sample.block.size(), 0xa5);
    decode(kVersion, frame.body, frame.opaque, restored);
    REQUIRE(restored == sample.block);
  });
  return first;
}

double bitsPerSample(const RecordingSample& sample) {
  return static_cast<double>(roundTrip(sample).body.size() * sample.type.bits) /
         static_cast<double>(sample.block.size());
}

TEST_CASE("awkward sizes of every type come back") {
  for (const RecordingSample& sample : test::awkwardRecordings()) roundTrip(sample);
}

TEST_CASE("random bytes come back") {
  test::Random random(1);
  for (RecordingSample sample : test::awkwardRecordings()) {
    if (sample.channels.size() > 10) continue;
    for (uint8_t& byte : sample.block) byte = random.below(2) == 0 ? 0xff : random.next();
    roundTrip(sample);
  }
}

TEST_CASE("the widest swings come back") {
  roundTrip(record(kInt32, signalChannels(3), 3000, [](size_t channel, size_t time) {
    if (time % 500 == 3) return 1;
    return time / (channel + 1) % 2 == 0 ? INT32_MIN : channel == 0 ? 0 : INT32_MAX;
  }));
}

TEST_CASE("multiplexed channels code as they do one after another") {
  // An opaque channel breaks the run of neighbours, and the last records fill no square.
  constexpr uint32_t kSamples = 150;
  const auto signal = [](size_t channel, size_t time) {
    return static_cast<double>(test::Random(time * 64 + channel).below(99));
  };
  for (const SampleType type : {kInt16, kInt32}) {
    std::vector<KeptFrame> frames;
    for (const uint32_t rate : {1U, kSamples}) {
      std::vector<Channel> channels = signalChannels(41, rate);
      channels[11].opaque = true;
      frames.push_back(roundTrip(record(type, channels, kSamples / rate, signal)));
    }
    const auto stream = [](const KeptFrame& frame) {
      return Bytes(frame.body).last(frame.body.size() - frame.modelBytes);
    };
    REQUIRE(std::ranges::equal(stream(frames[0]), stream(frames[1])));
  }
}

TEST_CASE("a tile may end inside a record") {
  roundTrip(record(kInt16, signalChannels(2, 999), 67, test::rhythms(1, 500)));
}

TEST_CASE("a channel is predicted from those of other streams, and constant ones need no stream") {
  const RecordingSample sample = test::echoingRecording();
  const KeptFrame frame = roundTrip(sample);
  const std::vector<Bytes> streams =
      parseFrame(kVersion, frame.body, sample.block.size()).tiles.at(0).streams;
  REQUIRE(streams.size() == 3);
  REQUIRE(streams[1].empty());
  REQUIRE(streams[2].size() < streams[0].size() / 10);
}

TEST_CASE("a tile has from one stream to one for each channel, empty only if they are constant") {
  const auto refuses = [](const RecordingSample& sample, const std::vector<uint8_t>& streams) {
    std::vector<uint8_t> body = sample.encode().body;
    const Bytes side = parseFrame(kVersion, body, sample.block.size()).tiles.at(0).side;
    body.resize(side.data() + side.size() - body.data());
    body.insert(body.end(), streams.begin(), streams.end());
    std::vector<uint8_t> block(sample.block.size());
    return test::throws<MalformedFrame>([&] { decode(kVersion, body, {}, block); });
  };
  const RecordingSample flat = record(kInt16, signalChannels(2), 99, test::rhythms(1, 0));
  REQUIRE(!refuses(flat, {2, 0, 0}));
  REQUIRE(refuses(flat, {0}));
  REQUIRE(refuses(flat, {3, 0, 0, 0}));
  REQUIRE(refuses(record(kInt16, signalChannels(2), 99, test::rhythms(1, 500)), {1, 0}));
}

TEST_CASE("a frame does not depend on the ones before it") {
  const RecordingSample sample = record(kInt16, signalChannels(5), 1000, test::rhythms(1, 500));
  const KeptFrame first = roundTrip(sample);
  roundTrip(record(kInt32, signalChannels(9), 3000, test::rhythms(2, 1e8)));
  REQUIRE(roundTrip(sample).body == first.body);
}

TEST_CASE("a channel that is a sum of others costs next to nothing") {
  const auto noise = [](size_t channel, size_t time) {
    return static_cast<double>(test::Random(time * 2 + channel).below(256));
  };
  const auto withSum = [&](size_t channel, size_t time) {
    return channel < 2 ? noise(channel, time) : noise(0, time) - noise(1, time);
  };
  REQUIRE(3 * bitsPerSample(record(kInt16, signalChannels(3), 8000, withSum)) <
          2 * bitsPerSample(record(kInt16, signalChannels(2), 8000, noise)) + 0.3);
}

TEST_CASE("a smooth signal costs little more than its rounding") {
  REQUIRE(bitsPerSample(test::smoothRecording(20000)) < 2.5);
}

TEST_CASE("constant channels cost a few bytes each") {
  const auto level = [](size_t channel, size_t) { return static_cast<double>(channel); };
  REQUIRE(roundTrip(record(kInt16, signalChannels(20), 2000, level)).body.size() < 250);
}

TEST_CASE("opaque channels are handed over as they are") {
  const RecordingSample sample{
      SampleType::ofCode(0x01), {{2, true}, {1, false}, {1, true}}, {1, 2, 0, 5, 3, 4, 0, 6}};
  REQUIRE(roundTrip(sample).opaque == std::vector<uint8_t>{1, 2, 3, 4, 5, 6});
}

TEST_CASE("format 212 is read as WFDB writes it") {
  const std::vector<uint8_t> packed{0x23, 0xf1, 0xfe};
  std::vector<int16_t> samples(2);
  waveformRecords().unpack212(packed, reinterpret_cast<uint8_t*>(samples.data()));
  REQUIRE(samples == std::vector<int16_t>{0x123, -2});
}

TEST_CASE("a block past the limits is refused") {
  REQUIRE_THROWS_AS(Recording(kInt16, signalChannels(2), 6), MalformedFrame);
  REQUIRE_THROWS_AS(Recording(kInt16, {}, 0), MalformedFrame);
  REQUIRE_THROWS_AS(Recording(kInt16, signalChannels(1), kMaxBlockBytes + 2), MalformedFrame);
  REQUIRE_THROWS_AS(Recording(kInt16, signalChannels(kMaxChannels + 1), 0), MalformedFrame);
}

TEST_CASE("a frame of the wrong length is refused") {
  const RecordingSample sample =
      record(kInt16, {{9, false}, {1, true}, {2, false}}, 20, test::rhythms(1, 500));
  KeptFrame frame = roundTrip(sample);
  std::vector<uint8_t> block(sample.block.size());
  for (size_t size = 0; size < frame.body.size(); ++size) {
    const std::vector<uint8_t> cut(frame.body.data(), frame.body.data() + size);
    REQUIRE_THROWS_AS(decode(kVersion, cut, frame.opaque, block), MalformedFrame);
  }
  REQUIRE_THROWS_AS(decode(kVersion, frame.body, {}, block), MalformedFrame);
  frame.body.push_back(0);
  REQUIRE_THROWS_AS(decode(kVersion, frame.body, frame.opaque, block), MalformedFrame);
}

TEST_CASE("damaged frames are refused or decoded safely") {
  test::Random random(2);
  int trials = 0;
  int refused = 0;
  for (const RecordingSample& sample : test::awkwardRecordings()) {
    const KeptFrame frame = sample.encode();
    std::vector<uint8_t> block(sample.block.size());
    test::onEachIsa([&](Isa) {
      for (const size_t reach : {frame.modelBytes, frame.modelBytes, frame.body.size()}) {
        std::vector<uint8_t> body = frame.body;
        body[random.below(reach)] ^= 1 + random.below(255);
        refused +=
            test::throws<MalformedFrame>([&] { decode(kVersion, body, frame.opaque, block); });
        ++trials;
      }
    });
  }
  REQUIRE(2 * refused > trials);
}

}  // namespace
}  // namespace coldframe::waveform
