#include "samples/planes.h"

#include <cstring>
#include <type_traits>
#include <vector>

#include "samples/floats.h"
#include "samples/ranks.h"

namespace coldframe {
namespace {

template <int kBytes>
using WordOf = std::conditional_t<
    kBytes == 1, uint8_t,
    std::conditional_t<kBytes == 2, uint16_t, std::conditional_t<kBytes <= 4, uint32_t, uint64_t>>>;

template <int kBytes, bool kBigEndian>
WordOf<kBytes> loadWord(const uint8_t* bytes) {
  WordOf<kBytes> word = 0;
  if constexpr (!kBigEndian && kBytes == sizeof word) {
    std::memcpy(&word, bytes, kBytes);
  } else {
    for (int i = 0; i < kBytes; ++i) word = word << 8 | bytes[kBigEndian ? i : kBytes - 1 - i];
  }
  return word;
}

template <int kBytes, bool kBigEndian>
void storeWord(WordOf<kBytes> word, uint8_t* bytes) {
  if constexpr (!kBigEndian && kBytes == sizeof word) {
    std::memcpy(bytes, &word, kBytes);
  } else {
    for (int i = 0; i < kBytes; ++i) bytes[kBigEndian ? kBytes - 1 - i : i] = word >> 8 * i;
  }
}

/// Calls `body.operator()<bytes, bigEndian>()` for whichever of `kWidths` the type has.
template <int... kWidths, class Body>
void withLayout(SampleType type, const Body& body) {
  const auto callIfWidth = [&]<int kBytes>() {
    if (type.bytes() != kBytes) return;
    if (type.bigEndian) return body.template operator()<kBytes, true>();
    body.template operator()<kBytes, false>();
  };
  (callIfWidth.template operator()<kWidths>(), ...);
}

}  // namespace

void samplesToPlane(SampleType type, const uint8_t* samples, std::span<int32_t> plane,
                    SideWriter& side) {
  if (type.encoding == SampleEncoding::Float) {
    return withLayout<4, 8>(type, [&]<int kBytes, bool kBigEndian>() {
      std::vector<WordOf<kBytes>> words(plane.size());
      for (size_t i = 0; i < words.size(); ++i) {
        words[i] = loadWord<kBytes, kBigEndian>(samples + i * kBytes);
      }
      floatsToPlane(words, plane, side);
    });
  }
  const uint32_t signBit = type.encoding == SampleEncoding::Signed ? 1U << (type.bits - 1) : 0;
  withLayout<1, 2, 3, 4>(type, [=]<int kBytes, bool kBigEndian>() {
    for (size_t i = 0; i < plane.size(); ++i) {
      const uint32_t word = loadWord<kBytes, kBigEndian>(samples + i * kBytes);
      plane[i] = static_cast<int32_t>((word ^ signBit) - signBit);
    }
  });
  closeGaps(plane, side);
}

void planeToSamples(SampleType type, std::span<int32_t> plane, SideReader& side, uint8_t* samples) {
  const auto storeAll = [samples]<int kBytes, bool kBigEndian>(auto words) {
    uint8_t* next = samples;
    for (const auto word : words) {
      storeWord<kBytes, kBigEndian>(word, next);
      next += kBytes;
    }
  };
  if (type.encoding == SampleEncoding::Float) {
    return withLayout<4, 8>(type, [&]<int kBytes, bool kBigEndian>() {
      std::vector<WordOf<kBytes>> words(plane.size());
      planeToFloats(plane, side, words);
      storeAll.template operator()<kBytes, kBigEndian>(std::span(words));
    });
  }
  reopenGaps(plane, side);
  withLayout<1, 2, 3, 4>(type, [&]<int kBytes, bool kBigEndian>() {
    storeAll.template operator()<kBytes, kBigEndian>(plane);
  });
}

}  // namespace coldframe
