#include "codecs/volume/kernels.h"

#include <algorithm>
#include <cstring>

#include "codecs/volume/cpu/strips.h"
#include "codecs/volume/steps.h"
#include "common/scratch.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {
namespace {

using namespace volume;

struct Memory {
  Scratch<uint16_t> history;
  Scratch<uint16_t> strips;
  Scratch<uint16_t> cells;
  Scratch<uint16_t> residuals;
  Scratch<uint16_t> stream;
  DecodeTable table;
};

Memory& threadMemory() {
  thread_local Memory memory;
  return memory;
}

/// Scratch memory loses its pages when it grows, and untouched pages cost nothing, so the first
/// block asks for enough for any usual one.
size_t capacityFor(size_t words) { return std::max(words, size_t{12} << 20); }

History startHistory(const Plan& plan) {
  History history = History::shapedFor(plan.geometry, plan.longestLag());
  history.words = threadMemory().history.take(history.size());
  drawBorder(history, plan.special);
  return history;
}

/// Adds one step's cells to `counts`. Increments of one counter wait for each other, so a step that
/// is all background is counted at once.
CF_LANE_FN void countStep(const uint16_t* cells, uint32_t* counts) {
  if (all(load(cells) == cells[0])) {
    counts[cells[0]] += kGroupLanes;
    return;
  }
  CF_UNROLL for (int lane = 0; lane < kGroupLanes; ++lane)++ counts[cells[lane]];
}

struct ModellingStep {
  const SpecialValues special;
  const Segment segment;
  const uint16_t* words;
  uint16_t* cells;
  uint16_t* residuals;
  /// The cells of the turn before are counted meanwhile, as scalar work overlaps with vector work.
  const uint16_t* uncounted;
  uint32_t* counts;

  CF_LANE_FN HistoryEntry operator()(const Neighbours& near, int32_t column,
                                     const ActiveLanes& active) const {
    const ptrdiff_t at = ptrdiff_t{column} * kGroupLanes;
    const Modelled coded = modelStep(special, segment, near, active, loadShorts(words + at));
    store(cells + at, cellsOf(modelRowOf(near, active), coded.symbols));
    store(residuals + at, coded.residuals);
    if (uncounted != nullptr) countStep(uncounted + at, counts);
    return coded.entry;
  }
};

std::span<const uint16_t> model(const Plan& plan, const uint8_t* plane,
                                std::span<uint32_t> counts) {
  Memory& memory = threadMemory();
  const Geometry geometry = plan.geometry;
  const History history = startHistory(plan);
  const size_t turnCells = static_cast<size_t>(geometry.stripColumns) * kGroupLanes;
  uint16_t* const cells = memory.cells.take(capacityFor(geometry.places()));
  uint16_t* const residuals = memory.residuals.take(capacityFor(geometry.places()));
  uint16_t* const strips = memory.strips.take(stripWordsOf(geometry));
  int32_t turn = 0;
  for (const Segment& segment : plan.segments) {
    ModellingStep step{plan.special, segment, strips, cells, residuals, nullptr, counts.data()};
    for (; turn < segment.endTurn; ++turn) {
      step.cells = cells + turnCells * turn;
      step.residuals = residuals + turnCells * turn;
      if (turn > 0) step.uncounted = step.cells - turnCells;
      prefetchRow(geometry, turn, plane);
      readStrips(geometry, turn, plane, strips);
      takeTurn(geometry, history, turn, segment.lag, step);
    }
  }
  for (size_t at = geometry.places() - turnCells; at < geometry.places(); at += kGroupLanes) {
    countStep(cells + at, counts.data());
  }
  return {cells, geometry.places()};
}

Bytes encode(const Plan& plan, const Model& model) {
  Memory& memory = threadMemory();
  const Geometry geometry = plan.geometry;
  const size_t capacity = capacityFor(geometry.streamWords());
  uint16_t* const end = memory.stream.take(capacity) + capacity;
  GroupEncoder encoder(end);
  encodeSteps(encoder, model.ranges(), memory.cells.take(geometry.places()),
              memory.residuals.take(geometry.places()), geometry.steps());
  return bytesOf<uint16_t>(encoder.finish(geometry.lanes()), end);
}

struct DecodingStep {
  GroupDecoder& decoder;
  const uint32_t* table;
  const SpecialValues special;
  const Segment segment;
  uint16_t* words;

  CF_LANE_FN HistoryEntry operator()(const Neighbours& near, int32_t column,
                                     const ActiveLanes& active) const {
    const Decoded decoded = decodeStep(decoder, table, special, segment, near, active);
    store(words + ptrdiff_t{column} * kGroupLanes, decoded.words);
    return decoded.entry;
  }
};

bool decode(const Plan& plan, const Model& model, Bytes stream, uint8_t* plane) {
  Memory& memory = threadMemory();
  const Geometry geometry = plan.geometry;
  const History history = startHistory(plan);
  const uint32_t* const table = memory.table.load(model);
  uint16_t* const strips = memory.strips.take(stripWordsOf(geometry));
  GroupDecoder decoder(stream.data(), stream.size(), geometry.lanes());
  int32_t turn = 0;
  for (const Segment& segment : plan.segments) {
    const DecodingStep step{decoder, table, plan.special, segment, strips};
    for (; turn < segment.endTurn; ++turn) {
      prefetchRow(geometry, turn, plane);
      takeTurn(geometry, history, turn, segment.lag, step);
      writeStrips(geometry, turn, strips, plane);
    }
  }
  return decoder.endedCleanly();
}

}  // namespace

const Kernels volumeKernels = {model, encode, decode};

}  // namespace coldframe::CF_ISA
CF_END_ISA
