// Eight of the range coders of symbol_coder.h, as the lanes of vectors. Their numbers have at most
// 49 bits, so doubles hold them exactly, and those can be multiplied and divided on every
// processor.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "codecs/reads/qualities.h"
#include "codecs/reads/symbol_coder.h"
#include "common/portability.h"
#include "simd/target.h"

#ifdef CF_NEON
#include <arm_neon.h>
#endif

CF_BEGIN_ISA
namespace coldframe::CF_ISA::lane_coders {

using reads::kQualityLanes;
using LaneInts = int32_t __attribute__((vector_size(kQualityLanes * sizeof(int32_t))));

#if defined(CF_AVX512)
constexpr size_t kPartLanes = 8;
#elif defined(CF_AVX2)
constexpr size_t kPartLanes = 4;
#else
constexpr size_t kPartLanes = 2;
#endif
constexpr size_t kParts = kQualityLanes / kPartLanes;
using Reals = double __attribute__((vector_size(kPartLanes * sizeof(double))));
using Ints = int32_t __attribute__((vector_size(kPartLanes * sizeof(int32_t))));

constexpr int32_t kAllSlots = 1 << reads::kFrequencyBits;
constexpr double kWordValues = 1 << 16;
constexpr auto kFull = static_cast<double>(reads::kFullRange);
constexpr auto kLeast = static_cast<double>(reads::kLeastRange);

template <class Get>
CF_LANE_FN LaneInts fromEachLane(Get get) {
  const auto at = [&](size_t lane) __attribute__((always_inline)) {
    return static_cast<int32_t>(get(lane));
  };
  return LaneInts{at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)};
}

/// Reads a `T` at each of these offsets in bytes.
template <class T>
CF_LANE_FN LaneInts gather(const void* base, LaneInts offsets) {
  return fromEachLane([&](size_t lane) __attribute__((always_inline)) {
    T value;
    std::memcpy(&value, static_cast<const char*>(base) + static_cast<uint32_t>(offsets[lane]),
                sizeof value);
    return value;
  });
}

CF_LANE_FN Reals realsOf(LaneInts values, size_t part) {
  Ints ints;
  std::memcpy(&ints, reinterpret_cast<const char*>(&values) + part * sizeof ints, sizeof ints);
#ifdef CF_NEON
  return vcvtq_f64_s64(vmovl_s32(ints));
#else
  return __builtin_convertvector(ints, Reals);
#endif
}

/// Rounds down.
CF_LANE_FN LaneInts intsOf(const Reals (&parts)[kParts]) {
#ifdef CF_NEON
  const auto joined = [](Reals a, Reals b) {
    return vuzp1q_s32((int32x4_t)vcvtq_s64_f64(a), (int32x4_t)vcvtq_s64_f64(b));
  };
  const std::array halves{joined(parts[0], parts[1]), joined(parts[2], parts[3])};
  return std::bit_cast<LaneInts>(halves);
#else
  Ints ints[kParts];
  for (size_t part = 0; part < kParts; ++part)
    ints[part] = __builtin_convertvector(parts[part], Ints);
#if defined(CF_AVX512)
  return ints[0];
#elif defined(CF_AVX2)
  return __builtin_shufflevector(ints[0], ints[1], 0, 1, 2, 3, 4, 5, 6, 7);
#else
  const auto joined = [](Ints a, Ints b) { return __builtin_shufflevector(a, b, 0, 1, 2, 3); };
  const std::array halves{joined(ints[0], ints[1]), joined(ints[2], ints[3])};
  return std::bit_cast<LaneInts>(halves);
#endif
#endif
}

/// Divides whole numbers by a power of two up to 2^32, and rounds down.
CF_LANE_FN Reals quotientOf(Reals values, double divisor) {
#ifdef CF_NEON
  return vrndmq_f64(values * (1 / divisor));
#else
  // Adding this rounds to the nearest whole number.
  constexpr double kNoFraction = 0x1.8p52;
  return values * (1 / divisor) - (0.5 - 0.5 / divisor) + kNoFraction - kNoFraction;
#endif
}

/// A range of slots for each lane. A lane that has finished for good takes all of them.
struct Slots {
  LaneInts starts, counts;
};

class LaneEncoder {
 public:
  static constexpr bool kEncodes = true;

  LaneEncoder() {
    for (Reals& range : ranges_) range = Reals{} + kFull;
  }

  /// Makes room for this many calls of `narrow`.
  void expect(size_t symbols) {
    for (size_t i = 0; i < kQualityLanes; ++i) {
      const size_t most = counts_[i] + symbols;
      if (words_[i].size() < most) words_[i].resize(most + most / 2);
    }
  }

  /// Whether a word is due cannot be predicted, so one is always written, and kept only then.
  [[gnu::always_inline]] void narrow(const Slots& slots) {
    Reals words[kParts], dues[kParts];
    for (size_t part = 0; part < kParts; ++part) {
      const Reals unit = quotientOf(ranges_[part], kAllSlots);
      const Reals low = lows_[part] + unit * realsOf(slots.starts, part);
      const Reals range = unit * realsOf(slots.counts, part);
      const Reals word = quotientOf(low, kLeast);
      const auto isDue = range < kLeast;
      lows_[part] = isDue ? (low - word * kLeast) * kWordValues : low;
      ranges_[part] = isDue ? range * kWordValues : range;
      words[part] = word;
      dues[part] = isDue ? Reals{} + 1 : Reals{};
    }
    const LaneInts all = intsOf(words), counts = counts_;
    for (size_t i = 0; i < kQualityLanes; ++i) words_[i][counts[i]] = all[i];
    counts_ = counts + intsOf(dues);
  }

  void finish(reads::QualityStreams& streams) {
    for (size_t i = 0; i < kQualityLanes; ++i) {
      const auto low = static_cast<uint64_t>(lows_[i / kPartLanes][i % kPartLanes]);
      words_[i].resize(counts_[i]);
      for (const uint64_t word : {low >> 32, low >> 16 & UINT16_MAX, low & UINT16_MAX})
        words_[i].push_back(static_cast<uint32_t>(word));
      streams[i].resize(words_[i].size());
      for (size_t at = streams[i].size(), carry = 0; at-- > 0; carry >>= 16)
        streams[i][at] = static_cast<uint16_t>(carry += words_[i][at]);
    }
  }

 private:
  Reals lows_[kParts]{}, ranges_[kParts];
  LaneInts counts_{};
  /// Each with its carry into the one before.
  std::array<std::vector<uint32_t>, kQualityLanes> words_;
};

class LaneDecoder {
 public:
  static constexpr bool kEncodes = false;

  /// The streams are parts of one body, in order.
  explicit LaneDecoder(std::span<const Bytes> streams) : body_(streams[0].data()) {
    for (size_t i = 0; i < kQualityLanes; ++i) {
      ByteReader words(streams[i]);
      double offset = 0;
      for (int word = 0; word < 3; ++word) offset = offset * kWordValues + words.fixed<uint16_t>();
      const ptrdiff_t end = streams[i].data() + streams[i].size() - body_;
      requireWellFormed(words.remaining() % 2 == 0 && end <= INT32_MAX, "a lane is malformed");
      offsets_[i / kPartLanes][i % kPartLanes] = offset;
      units_[i / kPartLanes][i % kPartLanes] = kFull / kAllSlots;
      ends_[i] = static_cast<int32_t>(end);
      lefts_[i] = static_cast<int32_t>(words.remaining() / 2);
    }
  }

  void expect(size_t /*symbols*/) const {}

  /// Returns for each lane a slot of its next symbol, which is at most `kAllSlots`.
  [[gnu::always_inline]] LaneInts peek() const {
    Reals slots[kParts];
    for (size_t part = 0; part < kParts; ++part) slots[part] = offsets_[part] / units_[part];
    return intsOf(slots);
  }

  /// A lane that runs out of words takes its last one again, and is refused by `finish`.
  [[gnu::always_inline]] void narrow(const Slots& slots) {
    const LaneInts beyond = lefts_ - 1;
    const LaneInts words = gather<uint16_t>(body_, ends_ - 2 - 2 * (beyond & ~(beyond >> 31)));
    Reals dues[kParts];
    for (size_t part = 0; part < kParts; ++part) {
      const Reals offset = offsets_[part] - units_[part] * realsOf(slots.starts, part);
      const Reals range = units_[part] * realsOf(slots.counts, part);
      const auto isDue = range < kLeast;
      offsets_[part] = isDue ? offset * kWordValues + realsOf(words, part) : offset;
      units_[part] = isDue ? range * (kWordValues / kAllSlots) : quotientOf(range, kAllSlots);
      dues[part] = isDue ? Reals{} + 1 : Reals{};
    }
    lefts_ -= intsOf(dues);
  }

  void finish() const {
    for (size_t i = 0; i < kQualityLanes; ++i)
      requireWellFormed(lefts_[i] == 0, "a lane's words end early, or are left over");
  }

 private:
  /// A unit is a slot's share of the range.
  Reals offsets_[kParts], units_[kParts];
  const uint8_t* body_;
  /// Where each stream ends in the body, and how many words it has left.
  LaneInts ends_{}, lefts_{};
};

}  // namespace coldframe::CF_ISA::lane_coders
CF_END_ISA
