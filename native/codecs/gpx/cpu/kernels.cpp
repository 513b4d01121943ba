#include <algorithm>
#include <cstring>
#include <numeric>

#include "codecs/gpx/codec.h"
#include "codecs/gpx/group.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {
namespace gpx {
namespace {

/// Counts a tile into all five tables in one pass. An increment costs far more than the vector
/// work before it, and more again when it has to wait for the last one of the same cell. So the
/// commonest cells are not counted one by one:
/// - a high byte equal to the one before is found afterwards, from the counts of whole words;
/// - a residual's zero high byte after another is what remains of the total;
/// - 32 equal words are counted at once.
class Counter {
 public:
  Counter(const Layout& layout, Candidates candidates, uint32_t* tables)
      : layout_(layout),
        tables_(tables),
        countsWords_(candidates.need(kHighByHigh)),
        countsLowByLow_(candidates.need(kLowByLow)),
        countsResiduals_(candidates.need(kResidualLow)) {}

  void countChunk(const uint8_t* chunk, uint32_t words) {
    for (uint32_t first = 1; first < words; first += kBatchWords) {
      const uint32_t count = std::min(kBatchWords, words - first);
      // The copy is aligned and padded, and has two words before the first.
      const uint8_t* start = chunk + first * sizeof(uint16_t);
      std::memcpy(words_ + kGroupLanes - 2, start - std::min(first, 2U) * sizeof(uint16_t),
                  sizeof(uint16_t));
      std::memcpy(words_ + kGroupLanes - 1, start - sizeof(uint16_t),
                  (count + 1) * sizeof(uint16_t));
      countBatch(words_ + kGroupLanes, static_cast<int>(count));
    }
  }

  void deriveSkippedCells() {
    if (countsResiduals_) {
      uint32_t* counts = table(kResidualHigh);
      counts[0] =
          layout_.words - layout_.chunks() - std::accumulate(counts, counts + kBankCells, 0U);
    }
    if (!countsWords_) return;
    uint32_t afterOthers[kMaxSymbols] = {};
    for (uint32_t cell = 0; cell < kBankCells; ++cell)
      afterOthers[cell % kMaxSymbols] += table(kHighByHigh)[cell];
    for (uint32_t high = 0; high < kMaxSymbols; ++high) {
      const uint32_t* row = table(kLowByHigh) + high * kMaxSymbols;
      table(kHighByHigh)[high * kMaxSymbols + high] =
          std::accumulate(row, row + kMaxSymbols, 0U) - afterOthers[high];
    }
  }

 private:
  static constexpr uint32_t kBatchWords = 512;
  static constexpr uint32_t kCapacity = kBatchWords + kGroupLanes;

  uint32_t* table(Table which) const { return tables_ + which * kBankCells; }

  void countBatch(const uint16_t* words, int count) {
    const Layout layout = layout_;
    uint16_t* highChanges = std::end(highChanges_);
    uint16_t* largeResiduals = std::end(largeResiduals_);
    int listed = 0;
    for (int at = 0; at < count; at += kGroupLanes) {
      const Window window{inHostOrder(load(words + at), layout),
                          inHostOrder(load(words + at - 1), layout),
                          inHostOrder(load(words + at - 2), layout)};
      const int present = std::min(kGroupLanes, count - at);
      store(wordCells_ + listed, window.cellIn(kLowByHigh));
      store(lowCells_ + listed, window.cellIn(kLowByLow));
      store(residualCells_ + listed, window.cellIn(kResidualLow));
      if (all(((window.word ^ window.previous) | (window.word ^ window.earlier)) == 0)) {
        table(kLowByHigh)[wordCells_[listed]] += present;
        table(kLowByLow)[lowCells_[listed]] += present;
        table(kResidualLow)[residualCells_[listed]] += present;
        continue;
      }
      listed += present;
      const Mask inBatch = laneIndex() < present;
      const Lanes residualHigh = window.cellIn(kResidualHigh);
      highChanges = pushWords(highChanges, window.cellIn(kHighByHigh),
                              inBatch & ((window.word ^ window.previous) > 0xff));
      largeResiduals = pushWords(largeResiduals, residualHigh, inBatch & (residualHigh > 0));
    }

    if (countsLowByLow_ && countsResiduals_) {
      addTogether(listed);
    } else {
      if (countsWords_) add(kLowByHigh, wordCells_, wordCells_ + listed);
      if (countsLowByLow_) add(kLowByLow, lowCells_, lowCells_ + listed);
      if (countsResiduals_) add(kResidualLow, residualCells_, residualCells_ + listed);
    }
    if (countsWords_) add(kHighByHigh, highChanges, std::end(highChanges_));
    if (countsResiduals_) add(kResidualHigh, largeResiduals, std::end(largeResiduals_));
  }

  void add(Table which, const uint16_t* first, const uint16_t* last) const {
    uint32_t* const counts = table(which);
#pragma GCC unroll 4
    for (; first != last; ++first) ++counts[*first];
  }

  /// Updates three tables in one loop, so that their memory latencies overlap.
  void addTogether(int listed) const {
    uint32_t* const tables = tables_;
#pragma GCC unroll 4
    for (int at = 0; at < listed; ++at) {
      ++(tables + kLowByHigh * kBankCells)[wordCells_[at]];
      ++(tables + kLowByLow * kBankCells)[lowCells_[at]];
      ++(tables + kResidualLow * kBankCells)[residualCells_[at]];
    }
  }

  alignas(64) uint16_t words_[kCapacity] = {};
  uint16_t wordCells_[kCapacity];
  uint16_t lowCells_[kCapacity];
  uint16_t residualCells_[kCapacity];
  uint16_t highChanges_[kCapacity];
  uint16_t largeResiduals_[kCapacity];
  Layout layout_;
  uint32_t* tables_;
  bool countsWords_;
  bool countsLowByLow_;
  bool countsResiduals_;
};

void count(const uint8_t* source, const Layout& layout, Candidates candidates, uint32_t* tables) {
  Counter counter(layout, candidates, tables);
  for (uint32_t chunk = 0; chunk < layout.chunks(); ++chunk) {
    counter.countChunk(source + chunk * layout.chunkWords * sizeof(uint16_t),
                       layout.wordsOfChunk(chunk));
  }
  counter.deriveSkippedCells();
}

void encode(const EncodeJob& job, uint32_t group) {
  job.layout.splitBanks ? encodeGroup<true>(job, group) : encodeGroup<false>(job, group);
}

bool decode(const CpuDecodeJob& job, uint32_t group) {
  return job.layout.splitBanks ? decodeGroup<true>(job, group) : decodeGroup<false>(job, group);
}

}  // namespace
}  // namespace gpx

const GpxKernels gpxKernels = {gpx::count, gpx::encode, gpx::decode};

}  // namespace coldframe::CF_ISA
CF_END_ISA
