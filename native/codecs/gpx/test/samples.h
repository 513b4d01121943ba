// These are inputs for the GPX tests of the CPU and the GPU.
#pragma once

#include <vector>

#include "codecs/gpx/codec.h"
#include "testing/random.h"

namespace coldframe::test {

using Buffer = std::vector<uint8_t>;

/// Returns alternating runs of a random walk, of a constant and of noise.
inline Buffer mixedWords(Random& random, size_t bytes) {
  Buffer source(bytes);
  uint32_t word = 0;
  uint32_t reach = 0;
  for (size_t at = 0; at < bytes; ++at) {
    if (random.below(300) == 0)
      reach = random.below(3) == 0 ? 0 : 1 << random.below(random.below(16) + 1);
    if (at % 2 == 0) word += random.below(2 * reach + 1) - reach;
    source[at] = static_cast<uint8_t>(word >> (at % 2 * 8));
  }
  return source;
}

/// Returns the selecting mode and each fixed mode, in both bank forms and both chunk sizes.
inline std::vector<gpx::Options> everyGpxForm() {
  std::vector<gpx::Options> forms;
  for (const uint8_t candidates : {0b111, 0b001, 0b010, 0b100}) {
    for (const uint32_t chunkBytes : {gpx::kShortChunkBytes, gpx::kLongChunkBytes}) {
      for (const bool split : {true, false})
        forms.push_back({{candidates}, chunkBytes, split, forms.size() % 3 == 1});
    }
  }
  return forms;
}

inline Buffer gpxFrameOf(Bytes source, const gpx::Options& options) {
  Buffer buffer(gpx::maxFrameBytes(source.size()));
  const size_t size = gpx::encode(source, options, buffer).frameBytes;
  return {buffer.data(), buffer.data() + size};
}

inline Buffer gpxDecoded(Bytes frame, size_t size) {
  Buffer output(size);
  gpx::decode(frame, output);
  return output;
}

}  // namespace coldframe::test
