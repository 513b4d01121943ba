#include "entropy/model.h"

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
  if (!isUsed(counts.data(), counts.size())) return false;
  std::transform(counts.begin(), counts.end(), levels,
                 [](uint32_t count) { return levelOf(count); });
  return true;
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

    const uint32_t jump = input.golomb(0);
    if (jump == kZerosToTheEnd) break;
    if (jump == kNoMoreZeros) continue;
    requireWellFormed(jump < symbols - symbol, "a row of the model is too long");
    symbol += jump - 1;
  }
  requireWellFormed(isUsed(levels, symbols), "a row of the model is empty");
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

ModelLevels::ModelLevels(ModelShape shape, std::vector<Level> levels)
    : shape_(shape), levels_(std::move(levels)) {
  requireShape(shape);
  requireArgument(levels_.size() == shape.cells(), "a model has one level for each cell");
  for (uint32_t row = 0; row < shape.rows; ++row)
    usedRows_[row] = isUsed(ofRow(row), shape.symbols);
}

ModelLevels ModelLevels::fit(ModelShape shape, Counts counts) {
  std::vector<Level> levels(shape.cells());
  for (uint32_t row = 0; row < shape.rows; ++row) {
    quantiseRow(countsOfRow(shape, counts, row), levels.data() + size_t{row} * shape.symbols);
  }
  return {shape, std::move(levels)};
}

ModelLevels ModelLevels::read(ModelShape shape, ByteReader& input) {
  requireShape(shape);
  std::vector<Level> levels(shape.cells());
  BitReader bits(input);
  const Level* above = kNoLevels.data();
  for (uint32_t row = 0; row < shape.rows; ++row) {
    if (bits.bits(1) == 0) continue;
    Level* const rowLevels = levels.data() + size_t{row} * shape.symbols;
    readRow(bits, above, shape.symbols, rowLevels);
    above = rowLevels;
  }
  bits.finish();
  return {shape, std::move(levels)};
}

void ModelLevels::write(ByteWriter& output) const {
  BitWriter bits(output);
  const Level* above = kNoLevels.data();
  for (uint32_t row = 0; row < shape_.rows; ++row) {
    bits.bits(usesRow(row) ? 1 : 0, 1);
    if (!usesRow(row)) continue;
    writeRow(ofRow(row), above, shape_.symbols, bits);
    above = ofRow(row);
  }
  bits.finish();
}

Model::Model(ModelLevels levels) : ModelLevels(std::move(levels)), ranges_(shape().cells()) {
  const uint32_t symbols = shape().symbols;
  for (uint32_t row = 0; row < shape().rows; ++row) {
    if (!usesRow(row)) continue;
    FrequencyRow frequencies;
    normaliseRow(ofRow(row), symbols, frequencies.data());
    layOutRanges(frequencies.data(), symbols, ranges_.data() + size_t{row} * symbols);
  }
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

CompactTable CompactDecodeTable::load(const Model& model) {
  const ModelShape shape = model.shape();
  uint8_t* const symbols = symbols_.take(size_t{shape.rows} * kSlots + sizeof(uint32_t));
  uint32_t* const cells = cells_.take(size_t{shape.rows} * kMaxSymbols);
  std::fill_n(cells, size_t{shape.rows} * kMaxSymbols, 0);
  for (uint32_t row = 0; row < shape.rows; ++row) {
    for (uint32_t symbol = 0; model.usesRow(row) && symbol < shape.symbols; ++symbol) {
      const uint32_t range = model.ranges()[row * shape.symbols + symbol];
      if (frequencyOf(range) == 0) continue;
      std::fill_n(symbols + size_t{row} * kSlots + firstSlotOf(range), frequencyOf(range), symbol);
      cells[row * kMaxSymbols + symbol] =
          slotEntryOf(symbol, frequencyOf(range), kSlots - firstSlotOf(range));
    }
  }
  return {symbols, cells};
}

}  // namespace coldframe
