#include <algorithm>
#include <vector>

#include "codecs/gpx/codec.h"
#include "codecs/gpx/cuda/codec.h"

namespace coldframe::gpu {
namespace {

using gpx::Candidates;
using gpx::Representation;

struct Case {
  size_t bytes;
  gpx::Options options;
};

/// The cases include every representation and form, a second group, a short last chunk and an odd
/// byte.
constexpr Case kCases[] = {
    {33 * gpx::kShortChunkBytes + 1001,
     {Candidates::only(Representation::Residual), gpx::kShortChunkBytes, true, false}},
    {2000, {Candidates::only(Representation::SameLane), gpx::kLongChunkBytes, false, true}},
    {2000, {Candidates::only(Representation::HighFirst), gpx::kLongChunkBytes, true, false}},
    {2000, {}},
};

/// Returns a slow ramp with noise on it.
std::vector<uint8_t> sampleBytes(size_t size) {
  constexpr uint32_t kScatter = 0x9e3779b1;
  std::vector<uint8_t> bytes(size);
  for (uint32_t at = 0; at < size; ++at) {
    const uint32_t index = at / 2;
    const uint32_t word = index / 8 + (index * index * kScatter >> 27);
    bytes[at] = static_cast<uint8_t>(word >> (at % 2 * 8));
  }
  return bytes;
}

bool agreesWithCpu(Device& device) {
  const std::vector<uint8_t> sample = sampleBytes(kCases[0].bytes);
  std::vector<std::vector<uint8_t>> buffers;
  std::vector<GpxEncodeTile> encodes;
  for (const Case& each : kCases) {
    encodes.push_back({Bytes(sample).first(each.bytes), each.options,
                       buffers.emplace_back(gpx::maxFrameBytes(each.bytes))});
  }
  encodeGpx(device, encodes);

  std::vector<GpxDecodeTile> decodes;
  std::vector<uint8_t> buffer(gpx::maxFrameBytes(sample.size()));
  for (const GpxEncodeTile& tile : encodes) {
    const gpx::Encoded expected = gpx::encode(tile.source, tile.options, buffer);
    const Bytes frame = tile.frame.first(tile.result.frameBytes);
    if (tile.result.selection.scores != expected.selection.scores ||
        !std::equal(frame.begin(), frame.end(), buffer.data(),
                    buffer.data() + expected.frameBytes)) {
      return false;
    }
    decodes.push_back({frame, buffers.emplace_back(tile.source.size())});
  }
  decodeGpx(device, decodes);
  return std::all_of(decodes.begin(), decodes.end(), [&](const GpxDecodeTile& tile) {
    return tile.recovered && std::equal(tile.output.begin(), tile.output.end(), sample.begin());
  });
}

const SelfTest selfTest{"GPX", agreesWithCpu};

}  // namespace
}  // namespace coldframe::gpu
