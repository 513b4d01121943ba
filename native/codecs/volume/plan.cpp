#include "codecs/volume/plan.h"

#include <algorithm>

#include "common/bits.h"

namespace coldframe::volume {
namespace {

constexpr int32_t kSignBit = 1 << (kWordWidth - 1);
constexpr int kCountOrder = 6;
/// Each class says which Exp-Golomb order its weights' changes have.
constexpr int kOrderBits = 3;

void writeSample(BitWriter& bits, int32_t sample) {
  bits.bits(static_cast<uint16_t>(sample), kWordWidth);
}

int32_t readSample(BitReader& bits) { return static_cast<int16_t>(bits.bits(kWordWidth)); }

int32_t readCount(BitReader& bits, int32_t least, int32_t most, const char* message) {
  const int64_t count = int64_t{bits.golomb(kCountOrder)} + least;
  requireWellFormed(count <= most, message);
  return static_cast<int32_t>(count);
}

template <class Bits>
void writeChanges(Bits& bits, const Weights& before, const Weights& weights, int order) {
  for (int tap = 1; tap < kTaps; ++tap) {
    bits.golomb(zigzag((weights[tap] - before[tap]) / kWeightStep), order);
  }
}

void writeWeights(BitWriter& bits, const Weights& before, const Weights& weights) {
  const auto lengthAt = [&](int order) {
    BitCounter counter;
    writeChanges(counter, before, weights, order);
    return counter.count;
  };
  int best = 0;
  for (int order = 1; order < 1 << kOrderBits; ++order) {
    if (lengthAt(order) < lengthAt(best)) best = order;
  }
  bits.bits(best, kOrderBits);
  writeChanges(bits, before, weights, best);
}

Weights readWeights(BitReader& bits, Weights weights) {
  const auto order = static_cast<int>(bits.bits(kOrderBits));
  for (int tap = 1; tap < kTaps; ++tap) {
    const int64_t change = int64_t{unzigzag(bits.golomb(order))} * kWeightStep;
    weights[tap] = static_cast<int16_t>(weights[tap] + change);
  }
  return weights;
}

Layout readLayout(BitReader& bits, int version, int32_t samples) {
  Layout layout = Layout::undivided(samples, readCount(bits, 1, kMaxColumns, "a row is too long"));
  if (version > 1 && bits.bits(1) != 0) {
    layout.panelColumns = readCount(bits, 1, layout.columns, "a panel is wider than its plane");
    layout.bandRows = readCount(bits, 1, layout.rows(), "a band is taller than its plane");
    layout.phases = readCount(bits, 1, kMaxPhases, "a panel has too many streams");
    requireWellFormed(layout.isWellDivided(), "a plane cannot be so divided");
  }
  requireWellFormed(layout.keepsLanesBusy(), "a plane is too narrow or too flat");
  return layout;
}

void writeLayout(BitWriter& bits, const Layout& layout) {
  bits.golomb(layout.columns - 1, kCountOrder);
  bits.bits(layout.streams() > 1, 1);
  if (layout.streams() == 1) return;
  for (const int32_t count : {layout.panelColumns, layout.bandRows, layout.phases}) {
    bits.golomb(count - 1, kCountOrder);
  }
}

Segment readSegment(BitReader& bits, const Segment& before, int32_t turns) {
  Segment segment{};
  segment.endTurn = readCount(bits, before.endTurn + 1, turns, "a segment ends after its plane");
  segment.lag = readCount(bits, kMinLag, before.endTurn + kMinLag,
                          "a segment refers to rows before its plane");
  for (int32_t& threshold : segment.thresholds) {
    threshold = readCount(bits, 0, INT16_MAX, "a threshold is too high");
  }
  requireWellFormed(std::ranges::is_sorted(segment.thresholds), "thresholds are out of order");
  for (int kind = 0; kind < kClasses; ++kind) {
    setWeights(segment, kind, readWeights(bits, weightsOf(before, kind)));
  }
  return segment;
}

}  // namespace

void setWeights(Segment& segment, int kind, const Weights& weights) {
  int32_t west = 1 << kWeightBits;
  for (int tap = 1; tap < kTaps; ++tap) west -= weights[tap];
  for (size_t pair = 0; pair < kTapPairs; ++pair) {
    const auto low = static_cast<uint16_t>(pair == 0 ? west : weights[2 * pair]);
    segment.weightPairs[pair][kind] = weights[2 * pair + 1] * (1 << kWordWidth) + low;
  }
}

Weights weightsOf(const Segment& segment, int kind) {
  Weights weights;
  for (int tap = 0; tap < kTaps; ++tap) {
    weights[tap] = static_cast<int16_t>(segment.weightPairs[tap / 2][kind] >> tap % 2 * kWordWidth);
  }
  return weights;
}

Plan Plan::read(int version, int32_t samples, ByteReader& input) {
  BitReader bits(input);
  Plan plan{};
  plan.layout = readLayout(bits, version, samples);
  plan.special.signFlip = bits.bits(1) != 0 ? kSignBit : 0;
  plan.special.border = readSample(bits);
  plan.special.hasBackground = bits.bits(1) != 0;
  if (plan.special.hasBackground) {
    plan.special.background = readSample(bits);
    plan.special.standIn = readSample(bits);
  }
  const int32_t turns = plan.layout.turns();
  for (Segment segment{}; segment.endTurn < turns;) {
    requireWellFormed(plan.segments.size() < kMaxSegments, "a plane has too many segments");
    segment = readSegment(bits, segment, turns);
    plan.segments.push_back(segment);
  }
  bits.finish();
  return plan;
}

void Plan::write(ByteWriter& output) const {
  BitWriter bits(output);
  writeLayout(bits, layout);
  bits.bits(special.signFlip != 0, 1);
  writeSample(bits, special.border);
  bits.bits(special.hasBackground, 1);
  if (special.hasBackground) {
    writeSample(bits, special.background);
    writeSample(bits, special.standIn);
  }
  Segment before{};
  for (const Segment& segment : segments) {
    bits.golomb(segment.endTurn - before.endTurn - 1, kCountOrder);
    bits.golomb(segment.lag - kMinLag, kCountOrder);
    for (const int32_t threshold : segment.thresholds) bits.golomb(threshold, kCountOrder);
    for (int kind = 0; kind < kClasses; ++kind) {
      writeWeights(bits, weightsOf(before, kind), weightsOf(segment, kind));
    }
    before = segment;
  }
  bits.finish();
}

}  // namespace coldframe::volume
