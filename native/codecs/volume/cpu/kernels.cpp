#include "codecs/volume/kernels.h"

#include <algorithm>
#include <functional>
#include <numeric>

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
  Scratch<GroupDecoder> decoders;
  DecodeTable table;
  CompactDecodeTable compactTable;
};

Memory& threadMemory() {
  thread_local Memory memory;
  return memory;
}

/// Scratch memory loses its pages when it grows, and untouched pages cost nothing, so the first
/// block asks for enough for any usual one.
size_t capacityFor(size_t words) { return std::max(words, size_t{12} << 20); }

/// On its own, and with a copy of the coder, a turn's loop keeps more in registers.
template <class Coder>
__attribute__((noinline)) void takeTurnWith(Coder coder, size_t index, const Walk& walk) {
  coder.takeTurn(index, walk);
}

/// Calls `coder.takeTurn(stream index, walk)` for every turn of every stream. Keeping the streams
/// in step keeps their histories short enough for the cache.
template <class Coder>
void walkPlane(const Plan& plan, const Schedule& schedule, const Coder& coder) {
  uint16_t* const histories = threadMemory().history.take(schedule.historyWords);
  const size_t count = schedule.streams.size();
  Walk walks[kMaxStreams];
  for (size_t index = 0; index < count; ++index) {
    walks[index] = {&schedule.streams[index], schedule.stages.data(), histories, plan.special};
  }
  for (int32_t tick = 0; tick < schedule.ticks; ++tick) {
    for (size_t index = 0; index < count; ++index) {
      if (walks[index].hasTurn()) takeTurnWith(coder, index, walks[index]);
      walks[index].endTick();
    }
  }
}

uint16_t* stripsFor(const Schedule& schedule) {
  return threadMemory().strips.take(stripWordsOf(schedule.streams.front().geometry));
}

/// No hardware prefetcher follows so many rows and streams at once, so each step asks for a cache
/// line of what a later turn needs. An address that lies outside its buffer does no harm.
constexpr int kTurnsAhead = 2;

CF_LANE_FN void prefetch(const void* start, size_t bytesOn) {
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(start) + bytesOn));
}

CF_LANE_FN size_t comingRowOf(const Walk& walk) {
  return walk.stream().placement.firstSampleOf(walk.turn() + kTurnsAhead);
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

struct Modeller {
  const SpecialValues special;
  const Segment* segments;
  const uint8_t* plane;
  int32_t samples;
  uint16_t* strips;
  uint16_t* cells;
  uint16_t* residuals;
  uint32_t* counts;

  CF_LANE_FN void takeTurn(size_t /*index*/, const Walk& walk) const {
    const Stream& stream = walk.stream();
    const size_t turnCells = static_cast<size_t>(stream.geometry.stripColumns) * kGroupLanes;
    const size_t first = stream.firstPlace + turnCells * walk.turn();
    const size_t comingRow = comingRowOf(walk);
    const Segment& segment = segments[walk.segment()];
    StripRows(stream, walk.turn()).read(plane, samples, strips);
    Turn turn = walk.startTurn();
    for (size_t at = 0; at < turnCells; at += kGroupLanes) {
      const size_t place = first + at;
      prefetch(plane, sizeof(uint16_t) * (comingRow + at));
      prefetch(cells, sizeof(uint16_t) * (place + kTurnsAhead * turnCells));
      prefetch(residuals, sizeof(uint16_t) * (place + kTurnsAhead * turnCells));
      const Modelled coded = modelStep(special, segment, turn, loadShorts(strips + at));
      store(cells + place, coded.cells);
      store(residuals + place, coded.residuals);
      // The turn before is counted meanwhile, as scalar work overlaps with vector work.
      if (walk.turn() > 0) countStep(cells + place - turnCells, counts);
    }
    if (walk.turn() + 1 < stream.geometry.turns) return;
    for (size_t at = 0; at < turnCells; at += kGroupLanes) countStep(cells + first + at, counts);
  }
};

std::span<const uint16_t> model(const Plan& plan, const Schedule& schedule, const uint8_t* plane,
                                std::span<uint32_t> counts) {
  Memory& memory = threadMemory();
  uint16_t* const cells = memory.cells.take(capacityFor(schedule.places));
  uint16_t* const residuals = memory.residuals.take(capacityFor(schedule.places));
  walkPlane(plan, schedule,
            Modeller{plan.special, plan.segments.data(), plane, plan.layout.samples,
                     stripsFor(schedule), cells, residuals, counts.data()});
  return {cells, schedule.places};
}

std::vector<Bytes> encode(const Schedule& schedule, const Model& model) {
  Memory& memory = threadMemory();
  size_t words = 0;
  for (const Stream& stream : schedule.streams) words += stream.geometry.streamWords();
  uint16_t* end = memory.stream.take(capacityFor(words)) + capacityFor(words);
  const uint16_t* const cells = memory.cells.take(schedule.places);
  const uint16_t* const residuals = memory.residuals.take(schedule.places);
  const uint32_t* const ranges = model.ranges();
  std::vector<Bytes> streams;
  for (const Stream& stream : schedule.streams) {
    GroupEncoder encoder(end);
    for (size_t at = stream.firstPlace + stream.geometry.places(); at > stream.firstPlace;) {
      at -= kGroupLanes;
      encodeStep(encoder, load(cells + at), load(residuals + at), gatherAt(ranges, cells + at));
    }
    uint16_t* const start = encoder.finish(stream.geometry.lanes());
    streams.push_back(bytesOf<uint16_t>(start, end));
    end = start;
  }
  return streams;
}

template <class Table>
struct Decoder {
  const SpecialValues special;
  const Segment* segments;
  Table table;
  const Bytes* streams;
  GroupDecoder* decoders;
  uint16_t* strips;
  uint8_t* plane;

  CF_LANE_FN void takeTurn(size_t index, const Walk& walk) const {
    constexpr size_t kBytesAhead = 512;
    const size_t turnCells = static_cast<size_t>(walk.stream().geometry.stripColumns) * kGroupLanes;
    const size_t comingRow = comingRowOf(walk);
    const Segment& segment = segments[walk.segment()];
    const uint8_t* const bytes = streams[index].data();
    GroupDecoder decoder = decoders[index];
    Turn turn = walk.startTurn();
    for (size_t at = 0; at < turnCells; at += kGroupLanes) {
      prefetch(plane, sizeof(uint16_t) * (comingRow + at));
      prefetch(bytes, decoder.position() + kBytesAhead);
      store(strips + at, decodeStep(decoder, table, special, segment, turn));
    }
    decoders[index] = decoder;
    StripRows(walk.stream(), walk.turn()).write(strips, plane);
  }
};

/// The plain table is the quicker only while the rows that are much used fit the cache.
bool spreadsOverManyRows(const Model& model) {
  constexpr double kManyRows = 12;
  double sum = 0;
  double sumOfSquares = 0;
  for (uint32_t row = 0; row < kIdleRow; ++row) {
    // A level's square is in proportion to its count.
    const Level* const levels = model.ofRow(row);
    const double use = std::inner_product(levels, levels + kSymbols, levels, 0.0, std::plus(),
                                          std::multiplies<double>());
    sum += use;
    sumOfSquares += use * use;
  }
  return sum * sum > kManyRows * sumOfSquares;
}

bool decode(const Plan& plan, const Model& model, std::span<const Bytes> streams, uint8_t* plane) {
  Memory& memory = threadMemory();
  const Schedule schedule(plan);
  GroupDecoder* const decoders = memory.decoders.take(kMaxStreams);
  for (size_t index = 0; index < streams.size(); ++index) {
    decoders[index] = {streams[index].data(), streams[index].size(),
                       schedule.streams[index].geometry.lanes()};
  }
  const auto decodeWith = [&](auto table) {
    walkPlane(plan, schedule,
              Decoder<decltype(table)>{plan.special, plan.segments.data(), table, streams.data(),
                                       decoders, stripsFor(schedule), plane});
  };
  if (spreadsOverManyRows(model)) {
    decodeWith(memory.compactTable.load(model));
  } else {
    decodeWith(memory.table.load(model));
  }
  for (size_t index = 0; index < streams.size(); ++index) {
    if (!decoders[index].endedCleanly()) return false;
  }
  return true;
}

}  // namespace

const Kernels volumeKernels = {model, encode, decode};

}  // namespace coldframe::CF_ISA
CF_END_ISA
