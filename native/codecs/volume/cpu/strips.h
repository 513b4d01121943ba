// Transposes one turn's words between the plane's order, where a strip's row is contiguous, and the
// coder's order, where the lanes of a step are.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "codecs/volume/history.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {

/// A run is this many neighbouring words of one lane's row. A part of `Shorts` holds several runs,
/// and eight parts hold as many squares side by side, which are transposed all at once.
constexpr int kRunWords = half::kRun;
constexpr int kRunsInPart = half::kLanes / kRunWords;
using Run = int16_t __attribute__((vector_size(kRunWords * sizeof(int16_t))));

inline size_t stripWordsOf(const volume::Geometry& geometry) {
  return static_cast<size_t>(geometry.stripColumns + kRunWords) * kGroupLanes;
}

CF_LANE_FN void transposeSquares(half::Ints (&rows)[kRunWords]) {
  CF_UNROLL for (int round = 0; round < 3; ++round) {
    half::Ints mixed[kRunWords];
    CF_UNROLL for (int row = 0; row < kRunWords / 2; ++row) {
      mixed[2 * row] = half::shuffle<half::zipped<0>>(rows[row], rows[row + kRunWords / 2]);
      mixed[2 * row + 1] = half::shuffle<half::zipped<1>>(rows[row], rows[row + kRunWords / 2]);
    }
    CF_UNROLL for (int row = 0; row < kRunWords; ++row) rows[row] = mixed[row];
  }
}

CF_LANE_FN half::Ints joinRuns(const Run (&runs)[kRunsInPart]) {
#if defined(CF_AVX512)
  __m512i joined = _mm512_castsi128_si512((__m128i)runs[0]);
  joined = _mm512_inserti32x4(joined, (__m128i)runs[1], 1);
  joined = _mm512_inserti32x4(joined, (__m128i)runs[2], 2);
  return (half::Ints)_mm512_inserti32x4(joined, (__m128i)runs[3], 3);
#elif defined(CF_AVX2)
  return (half::Ints)_mm256_set_m128i((__m128i)runs[1], (__m128i)runs[0]);
#else
  return part::loadVector<half::Ints>(runs);
#endif
}

/// Tells where each lane's row lies in the plane.
class StripRows {
 public:
  CF_LANE_FN StripRows(const volume::Stream& stream, int32_t turn)
      : columns_(stream.geometry.stripColumns) {
    store(firsts_, firstSamplesOf(stream, turn));
    store(lengths_, rowLengthsOf(stream.geometry, turn));
  }

  /// `planeSamples` bounds the reads. Idle lanes get any words at all.
  CF_LANE_FN void read(const uint8_t* plane, int32_t planeSamples, uint16_t* strips) const {
    const Lanes firsts = load(firsts_);
    const bool isInside = all((firsts >= 0) & (firsts <= planeSamples - columns_ - kRunWords));
    for (int32_t column = 0; column < columns_; column += kRunWords) {
      CF_EACH_HALF(p) {
        if (isInside) {
          readSquares<true>(plane, column, p, strips);
        } else {
          readSquares<false>(plane, column, p, strips);
        }
      }
    }
  }

  CF_LANE_FN void write(const uint16_t* strips, uint8_t* plane) const {
    for (int32_t column = 0; column < columns_; column += kRunWords) {
      CF_EACH_HALF(p) {
        half::Ints rows[kRunWords];
        CF_UNROLL for (int row = 0; row < kRunWords; ++row) {
          rows[row] = half::load(strips + ptrdiff_t{column + row} * kGroupLanes, p);
        }
        transposeSquares(rows);
        CF_UNROLL for (int index = 0; index < half::kLanes; ++index) {
          const int lane = p * half::kLanes + index;
          const auto* const runs = reinterpret_cast<const uint8_t*>(&rows[index % kRunWords]);
          copyRun(plane + offsetOf(lane, column), runs + index / kRunWords * sizeof(Run),
                  lengths_[lane] - column);
        }
      }
    }
  }

 private:
  CF_LANE_FN ptrdiff_t offsetOf(int lane, int32_t column) const {
    return ptrdiff_t{sizeof(uint16_t)} * (firsts_[lane] + column);
  }

  static CF_LANE_FN void copyRun(void* target, const void* source, int32_t words) {
    if (__builtin_expect(words >= kRunWords, true)) {
      std::memcpy(target, source, sizeof(Run));
    } else if (words > 0) {
      std::memcpy(target, source, words * sizeof(uint16_t));
    }
  }

  template <bool kIsInside>
  CF_LANE_FN void readSquares(const uint8_t* plane, int32_t column, int p, uint16_t* strips) const {
    half::Ints rows[kRunWords];
    CF_UNROLL for (int row = 0; row < kRunWords; ++row) {
      Run runs[kRunsInPart]{};
      CF_UNROLL for (int run = 0; run < kRunsInPart; ++run) {
        const int lane = p * half::kLanes + run * kRunWords + row;
        copyRun(&runs[run], plane + offsetOf(lane, column),
                kIsInside ? kRunWords : lengths_[lane] - column);
      }
      rows[row] = joinRuns(runs);
    }
    transposeSquares(rows);
    CF_UNROLL for (int row = 0; row < kRunWords; ++row) {
      half::store(strips + ptrdiff_t{column + row} * kGroupLanes, p, rows[row]);
    }
  }

  int32_t columns_;
  int32_t firsts_[kGroupLanes];
  /// These are the numbers of words from there to the end of the image's row, all of which may be
  /// written. Those past the strip belong to the next lane, which has not reached them yet.
  int32_t lengths_[kGroupLanes];
};

}  // namespace coldframe::CF_ISA
CF_END_ISA
