// Codes qualities by their neighbours, their position and the bases around them. Eight reads are
// under way at once, each in a lane with its own range coder, and they share the weights.
#pragma once

#include <numeric>

#include "codecs/reads/letters.h"
#include "codecs/reads/records.h"
#include "codecs/reads/softmax.h"

namespace coldframe::reads {

/// Returns the qualities that occur, the commonest first.
inline ByteVector qualityAlphabet(const Records& records) {
  std::array<uint32_t, 256> counts{};
  for (const Read& read : records.reads) {
    if ((read.style & kNoQualities) != 0) continue;
    for (const uint8_t quality : within(records.qualities, read.bases)) ++counts[quality];
  }
  ByteVector alphabet(counts.size());
  std::iota(alphabet.begin(), alphabet.end(), 0);
  std::ranges::stable_sort(alphabet, [&](uint8_t a, uint8_t b) { return counts[a] > counts[b]; });
  std::erase_if(alphabet, [&](uint8_t quality) { return counts[quality] == 0; });
  return alphabet;
}

constexpr size_t kQualityLanes = sizeof(HalfRow) / sizeof(uint16_t);
/// The model reads this many codes of bases beyond the last read's.
constexpr uint32_t kBasesAhead = 3;

/// What the lanes know of their reads. A level is a quality's place in the alphabet, out of 64.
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
  [[gnu::always_inline]] void advance(HalfRow moves, HalfRow level, HalfRow next) {
    using namespace half_row;
    const auto set = [&](HalfRow& field, HalfRow value) { field ^= (field ^ value) & moves; };
    const auto isLater = (HalfRow)(position != 0);
    const HalfRow before = (mean & isLater) | (level << 4 & ~isLater);
    set(mean, (7 * before + (level << 4)) >> 3);
    set(unrest, (15 * unrest + (signedMax(level - first, first - level) << 4)) >> 4 & isLater);
    set(third, second);
    set(second, first);
    set(first, level);
    set(bases, bases << 2 | (next >> 8 & 3));
    set(oddity, next >> 2 & 3);
    set(position, atMost(position + 1, 4095));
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
  QualityModel(Records& records, Bytes alphabet, std::vector<Row>& weights, std::span<Coder> coders)
      : records_(records), alphabet_(alphabet), coders_(coders) {
    weights.assign((alphabet.size() / kEscape + 1) * kPageRows, Row{});
    weights_ = weights.data();
    for (size_t rank = 0; rank < alphabet.size(); ++rank) {
      ranks_[alphabet[rank]] = static_cast<uint8_t>(rank);
      const auto lower =
          std::ranges::count_if(alphabet, [&](uint8_t q) { return q < alphabet[rank]; });
      levels_[rank] = static_cast<uint8_t>(lower * 64 / alphabet.size());
    }
  }

  void code() {
    Pace pace;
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
  /// A page of weights serves 15 ranks. Its last symbol says to go on to the next page.
  static constexpr uint32_t kEscape = kRowSymbols - 1;
  static constexpr size_t kContexts = QualityHistory::kContexts;
  static constexpr size_t kContextRows = QualityHistory::kContextRows;
  static constexpr size_t kPageRows = kContexts * kContextRows;

  struct Lane {
    Prediction<kContexts> prediction;
    uint32_t at = 0;
    uint32_t end = 0;
    uint32_t page = 0;
    uint32_t symbol = 0;

    bool isBusy() const { return at < end; }
  };

  /// Gives the idle lanes the next reads that have qualities. Returns whether any lane has work.
  bool startReads() {
    for (size_t i = 0; i < kQualityLanes; ++i) {
      for (; !lanes_[i].isBusy() && nextRead_ < records_.reads.size(); ++nextRead_) {
        const Read& read = records_.reads[nextRead_];
        if ((read.style & kNoQualities) != 0) continue;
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
    eachLane([&](Lane& lane, size_t i) {
      Row* const page = weights_ + lane.page * kPageRows;
      for (size_t c = 0; c < kContexts; ++c)
        lane.prediction.rows[c] = page + c * kContextRows + contexts[c][i];
      lane.prediction.addRows();
    });
    eachLane([](Lane& lane, size_t) { lane.prediction.exponentiate(); });
    eachLane([](Lane& lane, size_t) { lane.prediction.normalise(); });

    uint8_t* const qualities = records_.qualities.data();
    const uint8_t* const bases = records_.bases.data();
    eachLane([&](Lane& lane, size_t i) {
      const uint32_t known = std::min(ranks_[qualities[lane.at]] - lane.page * kEscape, kEscape);
      lane.symbol = lane.prediction.code(coders_[i], known);
    });
    eachLane([&](Lane& lane, size_t) { lane.prediction.learn(lane.symbol, pace); });

    HalfRow moves{}, levels{}, next{};
    eachLane([&](Lane& lane, size_t i) {
      const uint32_t rank = lane.page * kEscape + lane.symbol;
      requireWellFormed(rank < alphabet_.size(), "a quality is not in the alphabet");
      // An escape cannot be predicted, so it takes no branch.
      const uint32_t isDone = lane.symbol != kEscape;
      moves[i] = -isDone;
      levels[i] = levels_[rank];
      next[i] = bases[lane.at + 1] | bases[lane.at + kBasesAhead] << 8;
      if constexpr (!Coder::kEncodes) qualities[lane.at] = alphabet_[rank];
      lane.page = (lane.page + 1) & (isDone - 1);
      lane.at += isDone;
    });
    history_.advance(moves, levels, next);
  }

  Records& records_;
  Bytes alphabet_;
  std::span<Coder> coders_;
  Row* weights_;
  std::array<uint8_t, 256> ranks_{};
  std::array<uint8_t, 256> levels_{};
  std::array<Lane, kQualityLanes> lanes_{};
  QualityHistory history_;
  size_t nextRead_ = 0;
};

}  // namespace coldframe::reads
