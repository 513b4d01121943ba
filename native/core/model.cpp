#include "core/model.h"

#include <algorithm>
#include <array>

namespace coldframe {
namespace {

using LevelRow = std::array<Level, kMaxSymbols>;
using FrequencyRow = std::array<uint16_t, kMaxSymbols>;

constexpr LevelRow kNoLevels{};

constexpr auto kCostOfFrequency = [] {
  std::array<uint32_t, kSlots + 1> costs{};
  for (uint32_t frequency = 1; frequency <= kSlots; ++frequency)
    costs[frequency] = costOfFrequency(frequency);
  return costs;
}();

void requireShape(ModelShape shape) {
  requireArgument(shape.rows <= kMaxRows && shape.symbols > 0 && shape.symbols <= kMaxSymbols,
                  "a model has at most 512 rows of 256 symbols");
}

Counts countsOfRow(ModelShape shape, Counts counts, uint32_t row) {
  requireArgument(counts.size() >= shape.cells(), "there are fewer counts than cells");
  return counts.subspan(size_t{row} * shape.symbols, shape.symbols);
}

/// Returns whether the row is used; if not, `levels` is left alone.
bool quantiseRow(Counts counts, Level* levels) {
  uint32_t anyCount = 0;
  for (const uint32_t count : counts) anyCount |= count;
  if (anyCount != 0) std::transform(counts.begin(), counts.end(), levels, levelOf);
  return anyCount != 0;
}

void readRow(BitReader& input, const Level* above, uint32_t symbols, Level* levels) {
  LevelPredictor predictor;
  for (uint32_t symbol = 0; symbol < symbols; ++symbol) {
    const LevelPredictor::Guess guess = predictor.guess(above[symbol]);
    const uint32_t level =
        guess.level + static_cast<uint32_t>(unzigzag(input.golomb(guess.golombOrder)));
    requireWellFormed(level <= kMaxLevel, "a level in the model is out of range");
    levels[symbol] = static_cast<Level>(level);
    predictor.learn(guess, level, above[symbol]);
    if (level != 0) continue;

    const uint32_t jump = input.golomb(1);
    if (jump == 0) break;
    requireWellFormed(jump < symbols - symbol, "a row of the model is too long");
    symbol += jump - 1;
  }
  requireWellFormed(*std::max_element(levels, levels + symbols) != 0,
                    "a row of the model is empty");
}

}  // namespace

ModelScore scoreModel(ModelShape shape, Counts counts) {
  requireShape(shape);
  ModelScore score;
  LevelRow above{};
  LevelRow levels{};
  FrequencyRow frequencies{};
  BitCounter bits{shape.rows};
  for (uint32_t row = 0; row < shape.rows; ++row) {
    const Counts rowCounts = countsOfRow(shape, counts, row);
    if (!quantiseRow(rowCounts, levels.data())) continue;
    writeRow(levels.data(), above.data(), shape.symbols, bits);
    normaliseRow(levels.data(), shape.symbols, frequencies.data());
    for (uint32_t symbol = 0; symbol < shape.symbols; ++symbol) {
      score.payloadCost += uint64_t{rowCounts[symbol]} * kCostOfFrequency[frequencies[symbol]];
    }
    above = levels;
  }
  score.modelBits = bits.count;
  return score;
}

void countCells(std::span<const uint16_t> cells, std::span<uint32_t> counts) {
  uint16_t highest = 0;
  for (const uint16_t cell : cells) highest = std::max(highest, cell);
  requireArgument(highest < counts.size(), "a cell lies outside the model");
#pragma GCC unroll 8
  for (const uint16_t cell : cells) ++counts[cell];
}

Model::Model(ModelShape shape) : shape_(shape) {
  requireShape(shape);
  levels_.resize(shape.cells());
  ranges_.resize(shape.cells());
}

void Model::adoptRow(uint32_t row) {
  usedRows_[row] = true;
  FrequencyRow frequencies;
  normaliseRow(levelsOf(row), shape_.symbols, frequencies.data());
  uint32_t* ranges = ranges_.data() + size_t{row} * shape_.symbols;
  uint32_t slot = 0;
  for (uint32_t symbol = 0; symbol < shape_.symbols; ++symbol) {
    ranges[symbol] = rangeOf(slot, frequencies[symbol]);
    slot += frequencies[symbol];
  }
}

Model Model::fit(ModelShape shape, Counts counts) {
  Model model(shape);
  for (uint32_t row = 0; row < shape.rows; ++row) {
    if (quantiseRow(countsOfRow(shape, counts, row), model.levelsOf(row))) model.adoptRow(row);
  }
  return model;
}

Model Model::read(ModelShape shape, ByteReader& input) {
  Model model(shape);
  BitReader bits(input);
  const Level* above = kNoLevels.data();
  for (uint32_t row = 0; row < shape.rows; ++row) {
    if (bits.bits(1) == 0) continue;
    readRow(bits, above, shape.symbols, model.levelsOf(row));
    model.adoptRow(row);
    above = model.levelsOf(row);
  }
  bits.finish();
  return model;
}

void Model::write(ByteWriter& output) const {
  BitWriter bits(output);
  const Level* above = kNoLevels.data();
  for (uint32_t row = 0; row < shape_.rows; ++row) {
    bits.bits(usesRow(row) ? 1 : 0, 1);
    if (!usesRow(row)) continue;
    const Level* levels = levels_.data() + size_t{row} * shape_.symbols;
    writeRow(levels, above, shape_.symbols, bits);
    above = levels;
  }
  bits.finish();
}

const uint32_t* DecodeTable::load(const Model& model) {
  uint32_t* const table = entries_.take(size_t{kMaxRows} * kSlots);
  const ModelShape shape = model.shape();
  for (uint32_t row = 0; row < shape.rows; ++row) {
    uint32_t* slots = table + size_t{row} * kSlots;
    if (model.usesRow(row)) {
      const uint32_t* ranges = model.ranges() + size_t{row} * shape.symbols;
      for (uint32_t symbol = 0; symbol < shape.symbols; ++symbol) {
        const uint32_t frequency = frequencyOf(ranges[symbol]);
        for (uint32_t place = 0; place < frequency; ++place)
          slots[place] = slotEntryOf(symbol, frequency, place);
        slots += frequency;
      }
    } else if (filledRows_[row]) {
      std::fill_n(slots, kSlots, 0);
    }
    filledRows_[row] = model.usesRow(row);
  }
  return table;
}

}  // namespace coldframe
