#include <array>
#include <bit>
#include <functional>
#include <utility>

#include "codecs/waveform/cuda/codec.h"
#include "common/scratch.h"

namespace coldframe::gpu {
namespace {

using waveform::Channel;

/// Its frame is the body, the opaque bytes, and then the size of the model and plans.
class WaveformSpecimen final : public Specimen {
 public:
  WaveformSpecimen(SampleType type, std::vector<Channel> channels, ByteVector block)
      : Specimen(std::move(block)), recording_(type, std::move(channels), source().size()) {}

  ByteVector encode() const override {
    return flatten(waveform::encode(recording_, source(), buffer()));
  }
  Slot stageEncoding(MutableBytes space) const override {
    return waveform::stageEncoding(recording_, source(), space);
  }
  ByteVector finishEncoding(Slot slot) const override {
    return flatten(waveform::finishEncoding(slot, buffer()));
  }

  void decode(Bytes frame, MutableBytes output) const override {
    const waveform::Frame parts = split(frame);
    waveform::decode(waveform::kVersion, parts.body, parts.opaque, output);
  }
  Slot stageDecoding(Bytes frame, MutableBytes space) const override {
    return waveform::stageDecoding(split(frame).body, source().size(), space);
  }
  void finishDecoding(Bytes frame, Slot slot, MutableBytes output) const override {
    waveform::finishDecoding(slot, split(frame).opaque, output);
  }

 private:
  MutableBytes buffer() const {
    thread_local Scratch<uint8_t> memory;
    const size_t capacity = waveform::encodeBufferBytes(source().size());
    return {memory.take(capacity), capacity};
  }

  static ByteVector flatten(const waveform::Frame& frame) {
    ByteVector flat(frame.body.size() + frame.opaque.size() + sizeof frame.modelBytes);
    ByteWriter output(flat);
    output.bytes(frame.body);
    output.bytes(frame.opaque);
    output.fixed(frame.modelBytes);
    return flat;
  }

  waveform::Frame split(Bytes frame) const {
    const size_t opaqueBytes = recording_.opaqueBytes();
    ByteReader input(frame);
    // If the frame is too short the count wraps round, and is refused.
    return {input.bytes(frame.size() - opaqueBytes - sizeof(size_t)), input.bytes(opaqueBytes)};
  }

  waveform::Recording recording_;
};

/// Returns evenly spread bits that depend on both numbers.
uint32_t noiseAt(uint32_t channel, uint32_t time) {
  constexpr uint32_t kScatter = 0x9e3779b1;
  const uint32_t mixed = (time * kScatter + channel) * kScatter;
  const uint32_t again = (mixed ^ mixed >> 15) * kScatter;
  return (again ^ again >> 13) * kScatter;
}

/// `wordAt` is called in the order of the records.
std::unique_ptr<Specimen> recorded(
    SampleType type, std::vector<Channel> channels, size_t records,
    const std::function<uint32_t(uint32_t channel, uint32_t time)>& wordAt) {
  ByteVector block;
  for (uint32_t record = 0; record < records; ++record) {
    for (uint32_t channel = 0; channel < channels.size(); ++channel) {
      const uint32_t rate = channels[channel].samplesPerRecord;
      for (uint32_t time = record * rate; time < (record + 1) * rate; ++time) {
        const uint32_t word = wordAt(channel, time);
        for (int shift = 0; shift < type.bits; shift += 8)
          block.push_back(word >> (type.bigEndian ? type.bits - 8 - shift : shift));
      }
    }
  }
  return waveformSpecimen(type, std::move(channels), std::move(block));
}

/// Returns 16-bit multiplexed channels. Each has a ringing source of its own, and also picks up
/// those of its neighbours, as the electrodes of an EEG do.
std::unique_ptr<Specimen> ringingChannels(uint32_t channels, size_t records) {
  constexpr uint32_t kNeighbours = 6;
  std::vector<std::array<int32_t, 2>> sources(channels + kNeighbours);
  const auto wordAt = [&](uint32_t channel, uint32_t time) {
    auto& [last, before] = sources[channel + kNeighbours];
    const int32_t push = static_cast<int32_t>(noiseAt(channel, time)) >> 27;
    before = std::exchange(last, (27 * last - 14 * before) / 16 + push);
    int32_t value = static_cast<int32_t>(noiseAt(channels + channel, time)) >> 29;
    for (uint32_t far = 0; far <= kNeighbours; ++far)
      value += sources[channel + kNeighbours - far][far % 2] / static_cast<int32_t>(1 + far / 3);
    return static_cast<uint32_t>(value);
  };
  return recorded({SampleEncoding::Signed, 16, false}, {channels, {1, false}}, records, wordAt);
}

/// These have more channels than a team has warps, the widest codes, a constant channel, each gap
/// map, two rates, an opaque channel, and floats.
Specimens waveformSelfTest() {
  Specimens specimens;
  specimens.push_back(ringingChannels(waveform::kTeamWarps + 2, 300));
  specimens.push_back(recorded({SampleEncoding::Signed, 32, false}, {4, {1, false}}, 1100,
                               [](uint32_t channel, uint32_t time) {
                                 const uint32_t curve = time * time / 16 + (noiseAt(0, time) >> 28);
                                 return std::array{curve, 3 * curve, 7U, noiseAt(3, time)}[channel];
                               }));
  specimens.push_back(recorded({SampleEncoding::Unsigned, 24, true},
                               {{50, false}, {3, true}, {7, false}}, 12,
                               [](uint32_t channel, uint32_t time) {
                                 const uint32_t level = noiseAt(channel, time) >> 28;
                                 return level * level * 1000 + level % 3;
                               }));
  specimens.push_back(recorded({SampleEncoding::Float, 32, false}, {2, {1, false}}, 200,
                               [](uint32_t channel, uint32_t time) {
                                 const auto count =
                                     static_cast<float>(noiseAt(channel, time) >> 24);
                                 return std::bit_cast<uint32_t>(count / 8);
                               }));
  return specimens;
}

std::unique_ptr<Specimen> typicalRecording(size_t bytes) {
  constexpr uint32_t kChannels = 64;
  return ringingChannels(kChannels, bytes / (kChannels * sizeof(int16_t)));
}

const CodecEntry waveformEntry({waveform::kName, encodeWaveform, decodeWaveform, waveformSelfTest,
                                typicalRecording});

}  // namespace

std::unique_ptr<Specimen> waveformSpecimen(SampleType type, std::vector<Channel> channels,
                                           ByteVector block) {
  return std::make_unique<WaveformSpecimen>(type, std::move(channels), std::move(block));
}

}  // namespace coldframe::gpu
