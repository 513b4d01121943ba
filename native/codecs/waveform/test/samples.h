// These are made-up recordings for the waveform codec's tests.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "codecs/waveform/codec.h"
#include "codecs/waveform/records.h"
#include "testing/random.h"
#include "testing/sample_word.h"

namespace coldframe::test {

using Signal = std::function<double(size_t channel, size_t time)>;

/// This is a frame that owns its bytes.
struct KeptFrame {
  std::vector<uint8_t> body;
  std::vector<uint8_t> opaque;
  size_t modelBytes = 0;
};

struct RecordingSample {
  SampleType type;
  std::vector<waveform::Channel> channels;
  std::vector<uint8_t> block;

  waveform::Recording recording() const { return {type, channels, block.size()}; }

  KeptFrame encode() const {
    static Scratch<uint8_t> buffer;
    const size_t size = waveform::encodeBufferBytes(block.size());
    const auto [body, opaque, modelBytes] =
        waveform::encode(recording(), block, {buffer.take(size), size});
    return {{body.begin(), body.end()}, {opaque.begin(), opaque.end()}, modelBytes};
  }
};

inline std::vector<waveform::Channel> signalChannels(size_t count, uint32_t samplesPerRecord = 1) {
  return {count, waveform::Channel{samplesPerRecord, false}};
}

inline RecordingSample record(SampleType type, std::vector<waveform::Channel> channels,
                              size_t records, const Signal& signal) {
  const bool packed = type.encoding == SampleEncoding::Packed212;
  const size_t width = packed ? 2 : type.bytes();
  std::vector<uint8_t> block;
  for (size_t index = 0; index < records; ++index) {
    for (size_t channel = 0; channel < channels.size(); ++channel) {
      const size_t count = channels[channel].samplesPerRecord;
      for (size_t time = index * count; time < (index + 1) * count; ++time) {
        const uint64_t word = wordOf(type, signal(channel, time));
        for (size_t byte = 0; byte < width; ++byte) {
          block.push_back(word >> 8 * (type.bigEndian ? width - 1 - byte : byte));
        }
      }
    }
  }
  if (packed) {
    const std::vector<uint8_t> unpacked = block;
    block.resize(block.size() / 4 * 3);
    waveformRecords().pack212(unpacked.data(), block);
  }
  return {type, std::move(channels), std::move(block)};
}

/// Returns tones that the channels share, with independent noise and an occasional spike.
inline Signal rhythms(uint64_t seed, double size) {
  return [random = Random(seed), size](size_t channel, size_t time) mutable {
    const auto at = static_cast<double>(time);
    const double tones = std::sin(at * 0.05) + std::sin(at * 0.31 + static_cast<double>(channel));
    const double spike = random.below(3000) == 0 ? 40 : 0;
    return size * (tones + spike + random.below(1000) * 1e-5);
  };
}

/// Returns every sample type, in sizes around each boundary of lanes, steps, batches and the
/// history.
inline std::vector<RecordingSample> awkwardRecordings() {
  struct Size {
    std::vector<waveform::Channel> channels;
    size_t records;
  };
  const std::vector<Size> sizes{
      {signalChannels(1), 0},
      {signalChannels(2), 1},
      {signalChannels(2), 31},
      {signalChannels(3), 34},
      {signalChannels(2), 97},
      {signalChannels(2), 129},
      {signalChannels(67), 162},
      {signalChannels(2), 545},
      {signalChannels(2, 2100), 1},
      {{{50, false}, {7, true}, {1, false}, {0, false}, {50, false}, {1, true}, {3, false}}, 26},
  };
  std::vector<RecordingSample> samples;
  for (const uint32_t code : {0x01, 0x11, 0x02, 0x52, 0x03, 0x43, 0x04, 0x14, 0x24, 0x68, 0x31}) {
    const SampleType type = SampleType::ofCode(code);
    for (auto [channels, records] : sizes) {
      if (type.encoding == SampleEncoding::Packed212) {
        for (waveform::Channel& channel : channels) channel.opaque = false;
      }
      const double size = std::ldexp(1, std::min(type.bits, 32) - 4);
      samples.push_back(record(type, channels, records, rhythms(samples.size(), size)));
    }
  }
  return samples;
}

/// Returns a recording with a constant channel, and others so smooth that their predictors need
/// opening stages.
inline RecordingSample smoothRecording(size_t records) {
  return record(SampleType::ofCode(0x02), signalChannels(3), records,
                [](size_t channel, size_t time) {
                  double value = 7;
                  for (int tone = 1; channel != 1 && tone <= 12; ++tone) {
                    value += 2000 * std::sin(0.0371 * tone * static_cast<double>(time + channel));
                  }
                  return value;
                });
}

/// Returns a tile of three streams. The channels of the second are constant, and all the others
/// hold the same noise.
inline RecordingSample echoingRecording() {
  return record(
      SampleType::ofCode(0x04), signalChannels(7), 20000, [](size_t channel, size_t time) {
        return channel == 2 || channel == 3 ? 5 : static_cast<double>(Random(time).below(999));
      });
}

}  // namespace coldframe::test
