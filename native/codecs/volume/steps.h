// Computes the prediction, the model row and the symbol of one sample in each lane.
#pragma once

#include <cstdint>

#include "codecs/volume/history.h"
#include "entropy/rans.h"
#include "entropy/tokens.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {

/// A sample's mark is its token, or this bit for the background. A context is a sum of 16 marks,
/// whose tokens stay below this bit, so it also counts the background samples.
constexpr int kBackgroundMarkBit = 11;

// `Near` is `Neighbours`, or anything else that has its `own` and `reference`.

template <class Near>
CF_LANE_FN Shorts sampleAt(const Near& near, volume::Tap tap) {
  return (tap.inReference ? near.reference(tap.x, tap.y) : near.own(tap.x, tap.y)).samples;
}

template <class Near>
CF_LANE_FN Shorts classOf(const Near& near, const volume::Segment& segment) {
  const Shorts west = near.own(-1, 0).samples;
  const Shorts north = near.own(0, -1).samples;
  const Shorts northWest = near.own(-1, -1).samples;
  const Shorts activity = abs(north - northWest) + abs(north - near.own(1, -1).samples) +
                          abs(north - near.own(0, -2).samples) + abs(west - northWest) +
                          abs(west - near.own(-2, 0).samples);
  Shorts kind(0);
  CF_UNROLL for (int below = 0; below < volume::kClasses - 1; ++below) {
    kind = ifLess(Shorts(segment.thresholds[below]), activity, Shorts(below + 1), kind);
  }
  return kind;
}

template <class Near>
CF_LANE_FN Shorts predict(const Near& near, const volume::Segment& segment) {
  const Lanes kind = zip(classOf(near, segment), Shorts(0));
  Lanes total = 1 << (volume::kWeightBits - 1);
  CF_UNROLL for (int pair = 0; pair < volume::kTapPairs; ++pair) {
    const Lanes samples =
        zip(sampleAt(near, volume::tapAt(2 * pair)), sampleAt(near, volume::tapAt(2 * pair + 1)));
    total += dotPairs(samples, pickOfFour(segment.weightPairs[pair], kind));
  }
  return narrowZipped(total >> volume::kWeightBits);
}

/// Chooses the model row. Rows rise with the tokens nearby, in steps that widen as the tokens grow.
template <class Near>
CF_LANE_FN Shorts modelRowOf(const Near& near, const ActiveLanes& active) {
  const Shorts farther = near.own(-2, -1).marks + near.own(-1, -1).marks + near.own(1, -1).marks +
                         near.own(2, -1).marks + near.own(-1, -2).marks + near.own(0, -2).marks +
                         near.own(1, -2).marks + near.own(-2, 0).marks +
                         near.reference(1, 0).marks + near.reference(0, 1).marks;
  const Shorts nearest = near.reference(0, 0).marks + near.own(0, -1).marks + near.own(-1, 0).marks;
  const Shorts total = farther + (nearest << 1);
  const Shorts tokens = total & ((1 << kBackgroundMarkBit) - 1);
  const Shorts plain = min(min(tokens >> 2, (tokens >> 4) + 6), (tokens >> 5) + 12);
  const Shorts quarters = shiftRightUnsigned(total, kBackgroundMarkBit + 2);
  const Shorts mixed = (quarters << volume::kRowsPerShareShift) + volume::kPlainRows +
                       min(tokens >> 5, Shorts((1 << volume::kRowsPerShareShift) - 1));
  return active.select(ifEqual(total, tokens, plain, mixed), Shorts(volume::kIdleRow));
}

CF_LANE_FN Shorts markOf(Shorts symbols) {
  return ifEqual(symbols, Shorts(volume::kBackgroundSymbol), Shorts(1 << kBackgroundMarkBit),
                 symbols - 1);
}

CF_LANE_FN HistoryEntry entryOf(const volume::SpecialValues& special, Shorts symbols,
                                Shorts samples) {
  return {ifEqual(symbols, Shorts(volume::kBackgroundSymbol), Shorts(special.standIn), samples),
          markOf(symbols)};
}

struct Modelled {
  Shorts symbols;
  /// These are zigzagged. Their low bits are the raw bits.
  Shorts residuals;
  HistoryEntry entry;
};

/// `words` are as the plane stores them. An idle lane gets the background's symbol.
template <class Near>
CF_LANE_FN Modelled modelStep(const volume::SpecialValues& special, const volume::Segment& segment,
                              const Near& near, const ActiveLanes& active, Shorts words) {
  const Shorts samples = words ^ special.signFlip;
  const Shorts residuals = zigzag(samples - predict(near, segment));
  const Lanes wide = widen(residuals);
  const Shorts plain = narrow(tokenOf(wide, rawBitsOfValue(wide))) + 1;
  const Shorts background(volume::kBackgroundSymbol);
  const Shorts symbols = special.hasBackground
                             ? ifEqual(samples, Shorts(special.background), background, plain)
                             : plain;
  return {active.select(symbols, background), residuals, entryOf(special, symbols, samples)};
}

CF_LANE_FN Shorts cellsOf(Shorts rows, Shorts symbols) {
  return (rows << volume::kSymbolShift) | symbols;
}

/// Codes `steps` steps, last to first.
CF_LANE_FN void encodeSteps(GroupEncoder& encoder, const uint32_t* ranges, const uint16_t* cells,
                            const uint16_t* residuals, size_t steps) {
  for (size_t at = steps * kGroupLanes; at > 0;) {
    at -= kGroupLanes;
    const Lanes stepCells = load(cells + at);
    const Lanes rawCounts = rawBitsOfToken((stepCells & (volume::kSymbols - 1)) - 1);
    encoder.putBits(load(residuals + at) & ~(Lanes(-1) << rawCounts), rawCounts);
    encoder.putRanges(gatherAt(ranges, cells + at));
  }
}

struct Decoded {
  Shorts words;
  HistoryEntry entry;
};

CF_LANE_FN Decoded decodeStep(GroupDecoder& decoder, const uint32_t* table,
                              const volume::SpecialValues& special, const volume::Segment& segment,
                              const Neighbours& near, const ActiveLanes& active) {
  // The prediction is computed here to hide the latency of the table lookup.
  const Lanes entries = decoder.lookUp(table, widen(modelRowOf(near, active)));
  const Shorts prediction = predict(near, segment);
  const Lanes wideSymbols = decoder.take(entries);
  const Lanes tokens = wideSymbols - 1;
  const Lanes rawCounts = rawBitsOfToken(tokens);
  const Lanes residuals =
      (leadingBitsOf(tokens, rawCounts) << rawCounts) | decoder.getBits(rawCounts);
  const Shorts symbols = narrow(wideSymbols);
  const Shorts samples = prediction + unzigzag(narrow(residuals));
  return {ifEqual(symbols, Shorts(volume::kBackgroundSymbol), Shorts(special.background), samples) ^
              special.signFlip,
          entryOf(special, symbols, samples)};
}

}  // namespace coldframe::CF_ISA
CF_END_ISA
