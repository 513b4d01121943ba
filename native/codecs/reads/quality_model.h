// Codes qualities by their neighbours, their position and the bases around them. Eight reads are
// under way at once, each in a lane with its own range coder, and they share the weights.
#pragma once

#include "codecs/reads/letters.h"
#include "codecs/reads/quality_classes.h"

namespace coldframe::reads {

constexpr size_t kQualityLanes = sizeof(HalfRow) / sizeof(uint16_t);
/// The model reads this many codes of bases beyond the last read's.
constexpr uint32_t kBasesAhead = 3;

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
  /// `records.bases` holds codes.
  QualityModel(Records& records, Bytes table, std::vector<Row>& weights, std::span<Coder> coders)
      : records_(records), classes_(table), coders_(coders) {
    weights.assign(kContexts * kContextRows, Row{});
    weights_ = weights.data();
  }

  void code() {
    Pace pace(7);
    while (startReads()) {
      // No read ends within this many steps, so the lanes need not be checked.
      uint32_t steps = UINT32_MAX;
      for (const Lane& lane : lanes_)
        steps = lane.isBusy() ? std::min(steps, lane.end - lane.at) : steps;
      const bool areAllBusy = std::ranges::all_of(lanes_, &Lane::isBusy);
      for (; steps > 0; --steps) {
        pace.advance();
        areAllBusy ? step<true>(pace) : step<false>(pace);
      }
    }
    for (Coder& coder : coders_) coder.finish();
  }

 private:
  static constexpr size_t kContexts = QualityHistory::kContexts;
  static constexpr size_t kContextRows = QualityHistory::kContextRows;

  struct Lane {
    Prediction<kContexts> prediction;
    uint32_t at = 0;
    uint32_t end = 0;
    uint32_t symbol = 0;

    bool isBusy() const { return at < end; }
  };

  /// Gives the idle lanes the next reads that have qualities. Returns whether any lane has work.
  bool startReads() {
    for (size_t i = 0; i < kQualityLanes; ++i) {
      for (; !lanes_[i].isBusy() && nextRead_ < records_.reads.size(); ++nextRead_) {
        const Read& read = records_.reads[nextRead_];
        if (!read.hasOwnQualities()) continue;
        lanes_[i].at = read.bases.start;
        lanes_[i].end = read.bases.end();
        const bool isSecond = records_.alignments.empty()
                                  ? read.mate > 0
                                  : (records_.alignments[nextRead_].flag & kLastSegmentFlag) != 0;
        history_.restart(i, &records_.bases[read.bases.start], isSecond);
      }
    }
    return std::ranges::any_of(lanes_, &Lane::isBusy);
  }

  template <bool AreAllBusy>
  void step(const Pace pace) {
    const auto eachLane = [&](auto work) __attribute__((always_inline)) {
      for (size_t i = 0; i < kQualityLanes; ++i) {
        if (AreAllBusy || lanes_[i].isBusy()) work(lanes_[i], i);
      }
    };
    const auto contexts = history_.contexts();
    eachLane([&, weights = weights_](Lane& lane, size_t i) {
      for (size_t c = 0; c < kContexts; ++c)
        lane.prediction.rows[c] = weights + c * kContextRows + contexts[c][i];
      lane.prediction.addRows();
    });
    eachLane([](Lane& lane, size_t) { lane.prediction.exponentiate(); });
    eachLane([](Lane& lane, size_t) { lane.prediction.normalise(); });

    uint8_t* const qualities = records_.qualities.data();
    const uint8_t* const bases = records_.bases.data();
    Coder* const coders = coders_.data();
    eachLane([&](Lane& lane, size_t i) {
      lane.symbol = lane.prediction.code(coders[i], classes_.classOf(qualities[lane.at]));
      requireWellFormed(lane.symbol < classes_.count(), "a class of qualities is empty");
    });
    eachLane([&](Lane& lane, size_t) { lane.prediction.learn(lane.symbol, pace); });

    HalfRow levels{}, next{};
    eachLane([&, areAllSingle = classes_.areAllSingle()](Lane& lane, size_t i) {
      const uint32_t at = lane.at++;
      const uint8_t quality = areAllSingle ? classes_.firstOf(lane.symbol)
                                           : classes_.code(coders[i], lane.symbol, qualities[at]);
      if constexpr (!Coder::kEncodes) qualities[at] = quality;
      levels[i] = classes_.levelOf(quality);
      next[i] = bases[at + 1] | bases[at + kBasesAhead] << 8;
    });
    history_.advance(levels, next);
  }

  Records& records_;
  QualityClasses classes_;
  std::span<Coder> coders_;
  Row* weights_;
  std::array<Lane, kQualityLanes> lanes_{};
  QualityHistory history_;
  size_t nextRead_ = 0;
};

}  // namespace coldframe::reads
