// Codes one group of GPX chunks. The same code runs on a CPU and in a warp.
#pragma once

#include "codecs/gpx/layout.h"
#include "entropy/rans.h"
#include "simd/panel.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA::gpx {

using namespace coldframe::gpx;

constexpr int kPanelSteps = 2 * kPanelColumns;
constexpr int kPanelsAhead = 2;
/// A warp cannot start a load ahead of a store that might overlap it, as a CPU does. So it looks up
/// the ranges of this many columns before it codes any.
#ifdef CF_CUDA
constexpr int kColumnsAtOnce = kPanelColumns;
#else
constexpr int kColumnsAtOnce = 1;
#endif

/// Swaps the bytes of both words in each lane, if they are big-endian. It is its own inverse.
CF_LANE_FN Lanes inHostOrder(Lanes wordPairs, const Layout& layout) {
  constexpr int32_t kLowBytes = 0x00ff00ff;
  if (!layout.bigEndian) return wordPairs;
  return ((wordPairs & kLowBytes) << 8) | ((wordPairs >> 8) & kLowBytes);
}

CF_LANE_FN Lanes residualOf(Lanes word, Lanes previous) {
  return zigzag(((word - previous) << 16) >> 16);
}

CF_LANE_FN Lanes highByHigh(Lanes word, Lanes previous) {
  return (previous & 0xff00) | (word >> 8);
}
CF_LANE_FN Lanes lowByLow(Lanes word, Lanes previous) {
  return ((previous & 0xff) << 8) | (word & 0xff);
}

/// Holds a word and the two before it in its chunk. A chunk's first word counts as its own
/// predecessor.
struct Window {
  Lanes word;
  Lanes previous;
  Lanes earlier;

  CF_LANE_FN Lanes cellIn(Table table) const {
    if (table == kHighByHigh) return highByHigh(word, previous);
    if (table == kLowByLow) return lowByLow(word, previous);
    if (table == kLowByHigh) return word;
    const Lanes residual = residualOf(word, previous);
    const Lanes lastResidual = residualOf(previous, earlier);
    return table == kResidualHigh ? highByHigh(residual, lastResidual)
                                  : lowByLow(residual, lastResidual);
  }
};

/// Tells where a group's chunks lie in the tile.
class GroupExtent {
 public:
  CF_LANE_FN GroupExtent(const Layout& layout, uint32_t group)
      : layout_(layout),
        firstWord_(layout.firstWordOf(group)),
        panels_(divideRoundingUp<int>(layout.wordsOfChunk(group * kGroupLanes), kPanelSteps)) {
    const auto chunkWords = static_cast<int32_t>(layout.chunkWords);
    laneWords_ =
        min(static_cast<int32_t>(layout.words - firstWord_) - laneIndex() * chunkWords, chunkWords);
  }

  CF_LANE_FN int panels() const { return panels_; }
  CF_LANE_FN Mask hasWord(int step) const { return step < laneWords_; }

  CF_LANE_FN PanelPlace placeOf(int panel) const {
    return {firstWord_ * sizeof(uint16_t) + panel * kPanelBytes,
            layout_.chunkWords * sizeof(uint16_t), layout_.words * sizeof(uint16_t)};
  }

 private:
  Lanes laneWords_;
  Layout layout_;
  uint32_t firstWord_;
  int panels_;
};

/// Holds one coder for each bank when the banks are split. Otherwise both use the same coder.
template <class Coder, bool kSplit>
struct BankCoders {
  Coder high;
  Coder ownLow;

  CF_LANE_FN Coder& low() { return kSplit ? ownLow : high; }
};

/// Holds a step's cells in both banks, or their ranges.
struct BankPair {
  Lanes low;
  Lanes high;
};

CF_LANE_FN BankPair cellsOf(Representation representation, const Window& window) {
  if (representation == Representation::Residual)
    return {window.cellIn(kResidualLow), window.cellIn(kResidualHigh)};
  const bool sameLane = representation == Representation::SameLane;
  return {sameLane ? window.cellIn(kLowByLow) : window.cellIn(kLowByHigh),
          window.cellIn(kHighByHigh)};
}

/// Codes some steps, from `lastStep` backwards. No branch lies between their lookups.
template <bool kSplit, int kSteps>
CF_LANE_FN void encodeSteps(const EncodeJob& job, const GroupExtent& extent,
                            BankCoders<GroupEncoder, kSplit>& coders,
                            const BankPair (&cells)[kSteps], int lastStep) {
  BankPair ranges[kSteps];
  CF_UNROLL for (int back = 0; back < kSteps; ++back) {
    const Mask active = extent.hasWord(lastStep - back);
    ranges[back] = {GroupEncoder::lookUp(job.ranges[kLow], cells[back].low, active),
                    GroupEncoder::lookUp(job.ranges[kHigh], cells[back].high, active)};
  }
  CF_UNROLL for (int back = 0; back < kSteps; ++back) {
    coders.low().putRanges(ranges[back].low);
    coders.high.putRanges(ranges[back].high);
  }
}

/// The job is a copy, so that the compiler need not read it again after each store.
template <bool kSplit>
CF_LANE_FN void encodeGroup(const EncodeJob job, uint32_t group) {
  const GroupExtent extent(job.layout, group);
  const uint32_t highStream = group * job.layout.streamsPerGroup();
  const uint32_t lowStream = highStream + (kSplit ? 1 : 0);
  BankCoders<GroupEncoder, kSplit> coders{GroupEncoder(job.slotEnd(highStream)),
                                          GroupEncoder(job.slotEnd(lowStream))};

  // The loop runs backwards, so a column's two words are coded once the column before them, which
  // is their context, has been loaded.
  Lanes first = 0;
  Lanes second = 0;
  for (int index = extent.panels() - 1; index >= 0; --index) {
    Panel panel;
    if (index >= kPanelsAhead) prefetchPanel(job.source, extent.placeOf(index - kPanelsAhead));
    loadPanel(job.source, extent.placeOf(index), panel);
    CF_UNROLL_COLUMNS for (int last = kPanelColumns - 1; last >= 0; last -= kColumnsAtOnce) {
      BankPair cells[2 * kColumnsAtOnce];
      CF_UNROLL for (int back = 0; back < kColumnsAtOnce; ++back) {
        const Lanes before = inHostOrder(panel[last - back], job.layout);
        const Lanes previous = shiftRightUnsigned(before, 16);
        const Lanes earlier = before & 0xffff;
        cells[2 * back] = cellsOf(job.representation, {second, first, previous});
        cells[2 * back + 1] = cellsOf(job.representation, {first, previous, earlier});
        first = earlier;
        second = previous;
      }
      encodeSteps(job, extent, coders, cells, index * kPanelSteps + 2 * last + 3);
    }
  }
  encodeSteps(job, extent, coders, {cellsOf(job.representation, {second, first, first})}, 1);

  const int lanes = job.layout.lanesOf(group);
  job.streamWords[highStream] =
      static_cast<uint32_t>(job.slotEnd(highStream) - coders.high.finish(lanes));
  if (kSplit)
    job.streamWords[lowStream] =
        static_cast<uint32_t>(job.slotEnd(lowStream) - coders.low().finish(lanes));
}

/// Holds each chunk's last decoded word, and the last symbol of each bank.
struct ChunkState {
  Lanes word;
  Lanes high;
  Lanes low;
};

template <bool kSplit, class LowTable>
CF_LANE_FN void decodeStep(const DecodeJob<LowTable>& job, BankCoders<GroupDecoder, kSplit>& coders,
                           ChunkState& last, Mask active) {
  if (kSplit && job.representation != Representation::HighFirst && all(active)) {
    // The banks are independent, so their two table lookups can overlap.
    const Lanes lowEntries = coders.low().lookUp(job.lowTable, last.low);
    const Lanes highEntries = coders.high.lookUp(job.highTable, last.high);
    last.low = coders.low().take(lowEntries);
    last.high = coders.high.take(highEntries);
  } else {
    last.high = coders.high.get(job.highTable, last.high, active);
    if (job.representation == Representation::HighFirst) last.low = last.high;
    last.low = coders.low().get(job.lowTable, last.low, active);
  }
  const Lanes coded = (last.high << 8) | last.low;
  if (job.representation == Representation::Residual) {
    last.word = (last.word + unzigzag(coded)) & 0xffff;
  } else {
    last.word = coded;
  }
}

/// Returns whether the group's streams were well formed.
template <bool kSplit, class LowTable>
CF_LANE_FN bool decodeGroup(const DecodeJob<LowTable> job, uint32_t group) {
  const GroupExtent extent(job.layout, group);
  const uint32_t* high = job.streamStarts + group * job.layout.streamsPerGroup();
  const uint32_t* low = high + (kSplit ? 1 : 0);
  const int lanes = job.layout.lanesOf(group);
  BankCoders<GroupDecoder, kSplit> coders{
      GroupDecoder(job.payload + high[0], high[1] - high[0], lanes),
      GroupDecoder(job.payload + low[0], low[1] - low[0], lanes)};

  ChunkState last{inHostOrder(load(job.firstWords + group * kGroupLanes), job.layout), 0, 0};
  if (job.representation != Representation::Residual) {
    last.high = last.word >> 8;
    last.low = last.word & 0xff;
  }
  for (int index = 0; index < extent.panels(); ++index) {
    Panel panel;
    CF_UNROLL_COLUMNS for (int column = 0; column < kPanelColumns; ++column) {
      const int step = index * kPanelSteps + 2 * column;
      if (step > 0) decodeStep(job, coders, last, extent.hasWord(step));
      const Lanes first = last.word;
      decodeStep(job, coders, last, extent.hasWord(step + 1));
      panel[column] = inHostOrder(pair(first, last.word), job.layout);
    }
    prepareToStorePanel(job.output, extent.placeOf(index + kPanelsAhead));
    storePanel(job.output, extent.placeOf(index), panel);
  }
  return coders.high.endedCleanly() && coders.low().endedCleanly();
}

}  // namespace coldframe::CF_ISA::gpx
CF_END_ISA
