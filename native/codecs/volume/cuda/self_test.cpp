#include <algorithm>
#include <vector>

#include "codecs/volume/cuda/codec.h"

namespace coldframe::gpu {
namespace {

/// Tests two slices of ramps and noise with some background, and a last lane that is partly idle.
bool agreesWithCpu(Device& device) {
  constexpr volume::Shape kShape{{SampleEncoding::Unsigned, 16, false}, 101, 12, 1};
  constexpr uint32_t kScatter = 0x9e3779b1;
  std::vector<uint16_t> words(size_t{2} * kShape.columns * kShape.rows);
  for (uint32_t at = 0; at < words.size(); ++at) {
    const uint32_t x = at % kShape.columns;
    words[at] = x < 10 ? 0 : 500 + 9 * x + (at * at * kScatter >> 26);
  }
  const Bytes source = bytesOf(words.data(), words.data() + words.size());
  VolumeEncodeTile encoding{kShape, source};
  encodeVolumes(device, {&encoding, 1});
  if (!std::ranges::equal(encoding.result.body, volume::encode(kShape, source).body)) return false;

  std::vector<uint8_t> output(source.size());
  VolumeDecodeTile decoding{encoding.result.body, output};
  decodeVolumes(device, {&decoding, 1});
  return decoding.recovered && std::ranges::equal(output, source);
}

const SelfTest selfTest{"volume", agreesWithCpu};

}  // namespace
}  // namespace coldframe::gpu
