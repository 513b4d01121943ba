// These are generated volumes for the tests of every instruction set and of the GPU.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "codecs/volume/codec.h"
#include "testing/random.h"
#include "testing/sample_word.h"

namespace coldframe::test {

struct VolumeSample {
  volume::Shape shape;
  std::vector<uint8_t> block;
};

/// Components count as further columns.
using Scene = std::function<double(uint32_t x, uint32_t y, uint32_t z)>;

inline VolumeSample scan(const volume::Shape& shape, uint32_t slices, const Scene& scene) {
  VolumeSample sample{shape, {}};
  const size_t bytes = shape.type.bytes();
  for (uint32_t row = 0; row < slices * shape.rows; ++row) {
    for (uint32_t x = 0; x < shape.columns * shape.components; ++x) {
      const uint64_t word = wordOf(shape.type, scene(x, row % shape.rows, row / shape.rows));
      for (size_t byte = 0; byte < bytes; ++byte) {
        sample.block.push_back(word >> 8 * (shape.type.bigEndian ? bytes - 1 - byte : byte));
      }
    }
  }
  return sample;
}

/// Returns a scene of independent whole numbers below `levels`.
inline Scene noise(uint64_t levels) {
  return [levels](uint64_t x, uint64_t y, uint64_t z) {
    return static_cast<double>(Random(z << 44 | y << 22 | x).next() % levels);
  };
}

/// Returns a scene of alternating smooth and noisy bands, with padding between them.
inline Scene body(double amplitude) {
  return [amplitude, grain = noise(8)](uint32_t x, uint32_t y, uint32_t z) {
    if ((x + y) % 50 < 9) return -2 * amplitude;
    return amplitude * std::sin(x / 9.0 + z / 5.0) * std::cos(y / 13.0) +
           x / 16 % 2 * grain(x, y, z);
  };
}

inline std::vector<SampleType> volumeSampleTypes() {
  std::vector<SampleType> types;
  for (const bool bigEndian : {false, true}) {
    for (const int bits : {8, 16, 24, 32}) {
      types.push_back({SampleEncoding::Signed, bits, bigEndian});
      types.push_back({SampleEncoding::Unsigned, bits, bigEndian});
    }
    for (const int bits : {32, 64}) types.push_back({SampleEncoding::Float, bits, bigEndian});
  }
  return types;
}

/// Returns sizes on both sides of each rule about strips, taps and references, in changing sample
/// types.
inline std::vector<VolumeSample> awkwardVolumes() {
  const std::vector<SampleType> types = volumeSampleTypes();
  std::vector<VolumeSample> samples;
  for (const uint32_t columns : {1, 2, 3, 4, 7, 95, 96, 97, 128, 255, 257, 290}) {
    for (const uint32_t rows : {1, 2, 3, 5, 33}) {
      const auto index = static_cast<uint32_t>(samples.size());
      const volume::Shape shape{types[index % types.size()], columns, rows,
                                index % 7 == 6 ? 3U : 1U};
      samples.push_back(scan(shape, 1 + index % 3, body(index % 4 == 3 ? 1e6 : 50)));
    }
  }
  return samples;
}

/// Returns small volumes that are divided among their streams in each way that large ones are.
inline std::vector<VolumeSample> dividedVolumes() {
  constexpr SampleType kWords{SampleEncoding::Signed, 16, false};
  return {
      // Slices are dealt to the streams, which get unequal numbers of them.
      scan({kWords, 50, 32, 1, 3}, 5, body(700)),
      // The last panel is narrower, and each has two streams.
      scan({kWords, 520, 32, 1, 4}, 2, body(700)),
      // Slices are cut into bands, with a row left over.
      scan({kWords, 30, 65, 1, 4}, 2, body(700)),
      // Slices are too short to be bands.
      scan({kWords, 30, 10, 1, 3}, 11, body(700)),
      // Components refer to streams several phases away.
      scan({kWords, 20, 32, 3, 4}, 2, body(700)),
      // The plane is folded, and its last row is short.
      scan({kWords, 1, 16500, 1, 2}, 1, body(700)),
  };
}

}  // namespace coldframe::test
