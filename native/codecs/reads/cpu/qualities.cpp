// Codes qualities by their neighbours, their position and the bases around them. Eight reads are
// under way at once, each in a lane with its own range coder, and they share the weights.
#include "codecs/reads/qualities.h"

#include "codecs/reads/lane_coders.h"
#include "codecs/reads/quality_classes.h"
#include "codecs/reads/softmax.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {
namespace {

using namespace reads;
using namespace lane_coders;
using softmax::Pace;
using softmax::Prediction;

/// What the lanes know of their reads.
struct QualityHistory {
  static constexpr size_t kContexts = 5;
  static constexpr size_t kContextRows = 4096;

  HalfRow first{}, second{}, third{};
  /// Moving averages of the level and of its change, in 16ths.
  HalfRow mean{}, unrest{};
  /// Two bits for each base, up to the second after this one.
  HalfRow bases{};
  /// Whether this base is another letter, or differs from the consensus.
  HalfRow oddity{};
  HalfRow position{};
  HalfRow isSecond{};

  void restart(size_t lane, const uint8_t* codes, bool isSecondRead) {
    first[lane] = second[lane] = third[lane] = mean[lane] = unrest[lane] = position[lane] = 0;
    bases[lane] = (codes[0] & 3) << 4 | (codes[1] & 3) << 2 | (codes[2] & 3);
    oddity[lane] = codes[0] >> 2;
    isSecond[lane] = isSecondRead;
  }

  /// `next` has the next base's code, and in its high byte that of the second after it.
  [[gnu::always_inline]] void advance(HalfRow level, HalfRow next) {
    using namespace half_row;
    const auto isLater = (HalfRow)(position != 0);
    const HalfRow before = (mean & isLater) | (level << 4 & ~isLater);
    mean = (7 * before + (level << 4)) >> 3;
    unrest = (15 * unrest + (signedMax(level - first, first - level) << 4)) >> 4 & isLater;
    third = second;
    second = first;
    first = level;
    bases = bases << 2 | (next >> 8 & 3);
    oddity = next >> 2 & 3;
    position = atMost(position + 1, 4095);
  }

  [[gnu::always_inline]] std::array<HalfRow, kContexts> contexts() const {
    using namespace half_row;
    const HalfRow place = atMost(position, 383) + ((position - atMost(position, 383)) >> 5);
    return {first << 6 | second, place << 3 | isSecond << 2 | first >> 4,
            atMost(unrest >> 5, 3) << 8 | third >> 2 << 4 | mean >> 6, bases & 4095,
            oddity << 10 | (bases >> 2 & 63) << 4 | first >> 2};
  }
};

template <class Coder>
class QualityModel {
 public:
  QualityModel(Records& records, Bytes table, std::vector<Row>& weights, Coder& coder)
      : records_(records), classes_(table), coder_(coder) {
    weights.assign(kContexts * kContextRows, Row{});
    weights_ = weights.data();
  }

  void code() {
    Pace pace(7);
    while (const uint32_t steps = startReads()) {
      coder_.expect(2 * size_t{steps});
      const bool areAllBusy = !hasAny(~isBusy_);
      for (uint32_t done = 0; done < steps; ++done) {
        pace.advance();
        areAllBusy ? step<true>(pace) : step<false>(pace);
      }
    }
  }

 private:
  static constexpr size_t kContexts = QualityHistory::kContexts;
  static constexpr size_t kContextRows = QualityHistory::kContextRows;
  /// The slots of a class's members are fewer than the coder's by this many bits.
  static constexpr int kSpareBits = kFrequencyBits - 8;

  static bool hasAny(LaneInts bits) {
    int32_t any = 0;
    for (size_t i = 0; i < kQualityLanes; ++i) any |= bits[i];
    return any != 0;
  }

  /// Gives the idle lanes the next reads that have qualities. Returns for how many steps no read
  /// ends, or 0 at the end.
  uint32_t startReads() {
    uint32_t steps = 0;
    for (size_t i = 0; i < kQualityLanes; ++i) {
      for (; at_[i] == ends_[i] && nextRead_ < records_.reads.size(); ++nextRead_) {
        const Read& read = records_.reads[nextRead_];
        if (!read.hasOwnQualities()) continue;
        at_[i] = static_cast<int32_t>(read.bases.start);
        ends_[i] = static_cast<int32_t>(read.bases.end());
        const bool isSecond = records_.alignments.empty()
                                  ? read.mate > 0
                                  : (records_.alignments[nextRead_].flag & kLastSegmentFlag) != 0;
        history_.restart(i, &records_.bases[read.bases.start], isSecond);
      }
      const uint32_t left = ends_[i] - at_[i];
      isBusy_[i] = left > 0 ? -1 : 0;
      if (left == 0) at_[i] = ends_[i] = 0;
      if (left > 0 && (steps == 0 || left < steps)) steps = left;
    }
    return steps;
  }

  [[gnu::always_inline]] std::array<Row*, kContexts> rowsOf(size_t lane, Row* weights) const {
    std::array<Row*, kContexts> rows;
    for (size_t c = 0; c < kContexts; ++c)
      rows[c] = reinterpret_cast<Row*>(reinterpret_cast<uint64_t*>(weights + c * kContextRows) +
                                       rowWords_[c][lane]);
    return rows;
  }

  [[gnu::always_inline]] void predict() {
    const auto contexts = history_.contexts();
    for (size_t c = 0; c < kContexts; ++c) {
      const HalfRow words = contexts[c] * uint16_t{sizeof(Row) / sizeof(uint64_t)};
      std::memcpy(rowWords_[c], &words, sizeof words);
    }
    Row* const weights = weights_;
    HalfRow parts[kQualityLanes];
    for (size_t i = 0; i < kQualityLanes; ++i)
      parts[i] = predictions_[i].addRows(rowsOf(i, weights));
    const HalfRow tops = half_row::foldEach(parts, half_row::signedMax);
    for (size_t i = 0; i < kQualityLanes; ++i) parts[i] = predictions_[i].exponentiate(tops[i]);
    const LaneInts totals =
        __builtin_convertvector(half_row::foldEach(parts, half_row::add), LaneInts);
    Reals quotients[kParts];
    for (size_t part = 0; part < kParts; ++part)
      quotients[part] = double{softmax::kScaledShares} / realsOf(totals, part);
    const LaneInts scales = intsOf(quotients);
    for (size_t i = 0; i < kQualityLanes; ++i) predictions_[i].normalise(scales[i]);
  }

  /// An idle lane goes through the motions at the first base, but neither learns nor writes.
  template <bool AreAllBusy>
  [[gnu::flatten, gnu::noinline]] void step(const Pace pace) {
    constexpr int kMemberBytes = sizeof(QualityClasses::Member);
    const LaneInts at = at_, isBusy = AreAllBusy ? LaneInts{} - 1 : isBusy_;
    const auto narrow = [&](LaneInts starts, LaneInts counts) {
      coder_.narrow({starts & isBusy, (counts & isBusy) | (kAllSlots & ~isBusy)});
    };
    uint8_t* const qualities = records_.qualities.data();
    const LaneInts codes = gather<uint32_t>(records_.bases.data(), at);
    predict();

    LaneInts symbols, members;
    if constexpr (Coder::kEncodes) {
      const LaneInts known = gather<uint8_t>(qualities, at);
      symbols = gather<uint8_t>(classes_.classOf.data(), known);
      members = gather<uint32_t>(classes_.byQuality.data(), known * kMemberBytes);
    } else {
      const LaneInts slots = coder_.peek();
      symbols = isBusy & fromEachLane([&](size_t i) {
                  return predictions_[i].symbolAt(slots[i] & INT16_MAX);
                });
      const LaneInts faults =
          (slots & isBusy & kAllSlots) | (static_cast<int32_t>(classes_.count) - 1 - symbols) >> 31;
      requireWellFormed(!hasAny(faults), "a symbol is out of range");
    }
    const LaneInts shares =
        fromEachLane([&](size_t i) { return predictions_[i].shareOf(symbols[i]); });
    const LaneInts sums =
        fromEachLane([&](size_t i) { return predictions_[i].sharesUpTo(symbols[i]); });
    narrow(sums - shares + symbols, shares + 1);

    if constexpr (!Coder::kEncodes) {
      const LaneInts slots = classes_.areAllSingle ? LaneInts{} : coder_.peek() & isBusy;
      requireWellFormed(!hasAny(slots & kAllSlots), "a symbol is out of range");
      members = gather<uint32_t>(classes_.bySlot.data(),
                                 (symbols << 8 | slots >> kSpareBits) * kMemberBytes);
    }
    Row* const weights = weights_;
    for (size_t i = 0; i < kQualityLanes; ++i) {
      if (isBusy[i] == 0) continue;
      predictions_[i].learn(rowsOf(i, weights), symbols[i], pace);
      if constexpr (!Coder::kEncodes) qualities[at[i]] = static_cast<uint8_t>(members[i]);
    }
    if (!classes_.areAllSingle)
      narrow((members >> 16 & 255) << kSpareBits, ((members >> 24 & 255) + 1) << kSpareBits);
    history_.advance(__builtin_convertvector(members >> 8 & 255, HalfRow),
                     __builtin_convertvector((codes >> 8 & 255) | (codes >> 24) << 8, HalfRow));
    at_ = at - isBusy;
  }

  Records& records_;
  QualityClasses classes_;
  Coder& coder_;
  Row* weights_;
  /// Each lane's place among the bases, and where its read ends.
  LaneInts at_{}, ends_{};
  /// All ones in each lane that has a read.
  LaneInts isBusy_{};
  /// Where each lane's rows lie in their tables, in a unit that an address can be scaled by.
  uint16_t rowWords_[kContexts][kQualityLanes];
  Prediction predictions_[kQualityLanes];
  QualityHistory history_;
  size_t nextRead_ = 0;
};

QualityStreams encodeQualities(Records& records, Bytes table, std::vector<Row>& weights) {
  LaneEncoder coder;
  QualityModel(records, table, weights, coder).code();
  QualityStreams streams;
  coder.finish(streams);
  return streams;
}

void decodeQualities(Records& records, Bytes table, std::vector<Row>& weights,
                     std::span<const Bytes> streams) {
  LaneDecoder coder(streams);
  QualityModel(records, table, weights, coder).code();
  coder.finish();
}

}  // namespace

const reads::QualityKernels qualityKernels = {encodeQualities, decodeQualities};

}  // namespace coldframe::CF_ISA
CF_END_ISA
