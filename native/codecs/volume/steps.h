// Computes the prediction, the model row and the symbol of one sample in each lane.
#pragma once

#include <cstdint>

#include "codecs/volume/history.h"
#include "entropy/rans.h"
#include "entropy/tokens.h"
#include "simd/switched_filter.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {

/// A sample's mark is its token, or this bit for the background. A context is a sum of 16 marks,
/// whose tokens stay below this bit, so it also counts the background samples.
constexpr int kBackgroundMarkBit = 11;

CF_LANE_FN Shorts sampleAt(const Neighbours& near, volume::Tap tap) {
  return (tap.inReference ? near.reference(tap.x, tap.y) : near.own(tap.x, tap.y)).samples;
}

CF_LANE_FN Shorts classOf(const Neighbours& near, const volume::Segment& segment) {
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

CF_LANE_FN Shorts predict(const Neighbours& near, const volume::Segment& segment) {
  SwitchedFilter filter(classOf(near, segment), 1 << (volume::kWeightBits - 1));
  CF_UNROLL for (int pair = 0; pair < volume::kTapPairs; ++pair) {
    filter.add(sampleAt(near, volume::tapAt(2 * pair)), sampleAt(near, volume::tapAt(2 * pair + 1)),
               segment.weightPairs[pair]);
  }
  return filter.result(volume::kWeightBits);
}

/// Chooses the model row. Rows rise with the tokens nearby, in steps that widen as the tokens grow.
CF_LANE_FN Shorts modelRowOf(const Neighbours& near, const ActiveLanes& active) {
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
  Shorts cells;
  /// These are zigzagged. Their low bits are the raw bits.
  Shorts residuals;
};

/// `words` are as the plane stores them. An idle lane gets the background's symbol.
CF_LANE_FN Modelled modelStep(const volume::SpecialValues& special, const volume::Segment& segment,
                              Turn& turn, Shorts words) {
  const Shorts samples = words ^ special.signFlip;
  const Shorts background(volume::kBackgroundSymbol);
  const Shorts residuals = zigzag(samples - predict(turn.near(), segment));
  const Lanes wide = widen(residuals);
  const Shorts plain = narrow(tokenOf(wide, rawBitsOfValue(wide))) + 1;
  const Shorts symbols = special.hasBackground
                             ? ifEqual(samples, Shorts(special.background), background, plain)
                             : plain;
  const Shorts cells = (modelRowOf(turn.near(), turn.active()) << volume::kSymbolShift) |
                       turn.active().select(symbols, background);
  turn.endStep(entryOf(special, symbols, samples));
  return {cells, residuals};
}

/// Codes one step. A stream's steps are coded last to first.
CF_LANE_FN void encodeStep(GroupEncoder& encoder, Lanes cells, Lanes residuals, Lanes ranges) {
  const Lanes rawCounts = rawBitsOfToken((cells & (volume::kSymbols - 1)) - 1);
  encoder.putBits(residuals & ~(Lanes(-1) << rawCounts), rawCounts);
  encoder.putRanges(ranges);
}

/// Returns the words as the plane stores them.
template <class Table>
CF_LANE_FN Shorts decodeStep(GroupDecoder& decoder, Table table,
                             const volume::SpecialValues& special, const volume::Segment& segment,
                             Turn& turn) {
  const Lanes entries = decoder.lookUp(table, widen(modelRowOf(turn.near(), turn.active())));
  const Lanes wideSymbols = entries & (kMaxSymbols - 1);
  // The prediction is computed here to hide the latency of the table lookup.
  const Shorts prediction = predict(turn.near(), segment);
  const Lanes tokens = wideSymbols - 1;
  const Lanes rawCounts = rawBitsOfToken(tokens);
  const Lanes residuals =
      (leadingBitsOf(tokens, rawCounts) << rawCounts) | decoder.takeWithBits(entries, rawCounts);
  const Shorts symbols = narrow(wideSymbols);
  const Shorts samples = prediction + unzigzag(narrow(residuals));
  turn.endStep(entryOf(special, symbols, samples));
  return ifEqual(symbols, Shorts(volume::kBackgroundSymbol), Shorts(special.background), samples) ^
         special.signFlip;
}

}  // namespace coldframe::CF_ISA
CF_END_ISA
