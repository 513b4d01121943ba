#include <algorithm>
#include <vector>

#include "codecs/waveform/cuda/codec.h"

namespace coldframe::gpu {
namespace {

constexpr SampleType kType{SampleEncoding::Signed, 32, false};
constexpr uint32_t kChannels = 4;
constexpr uint32_t kRecords = 1100;

/// Returns a noisy curve, a scaled copy of it, a constant, and noise that needs the widest codes.
std::vector<uint32_t> sampleRecords() {
  constexpr uint32_t kScatter = 0x9e3779b1;
  std::vector<uint32_t> samples;
  for (uint32_t time = 0; time < kRecords; ++time) {
    const uint32_t noise = time * time * kScatter;
    const uint32_t curve = time * time / 16 + (noise >> 28);
    samples.insert(samples.end(), {curve, 3 * curve + (noise >> 9 & 1), 7, noise ^ noise >> 15});
  }
  return samples;
}

bool agreesWithCpu(Device& device) {
  const std::vector<uint32_t> samples = sampleRecords();
  const Bytes source = bytesOf(samples.data(), samples.data() + samples.size());
  std::vector<uint8_t> buffer(waveform::encodeBufferBytes(source.size()));
  WaveformEncodeBlock encoded{{kType, {kChannels, {1, false}}, source.size()}, source, buffer};
  encodeWaveform(device, {&encoded, 1});
  const std::vector<uint8_t> body(encoded.result.body.begin(), encoded.result.body.end());
  if (!std::ranges::equal(body, waveform::encode(encoded.recording, source, buffer).body))
    return false;

  WaveformDecodeBlock decoded{body, {}, MutableBytes(buffer).first(source.size())};
  decodeWaveform(device, {&decoded, 1});
  return decoded.recovered && std::ranges::equal(decoded.output, source);
}

const SelfTest selfTest{"waveform", agreesWithCpu};

}  // namespace
}  // namespace coldframe::gpu
