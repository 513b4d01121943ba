// A static model gives the frequency of each symbol in each context. A context is called a row.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "common/bytes.h"
#include "common/scratch.h"
#include "entropy/model_row.h"

namespace coldframe {

/// Each codec fixes the shape of its models. Counts and ranges are indexed by cell, which is row ×
/// symbols + symbol.
struct ModelShape {
  uint32_t rows;
  uint32_t symbols;

  constexpr size_t cells() const { return size_t{rows} * symbols; }
  /// No model of this shape is longer.
  constexpr size_t maxBytes() const { return cells() * 6 + rows; }
};

struct ModelScore {
  uint64_t modelBits = 0;
  /// This is the symbols' cost under the normalised frequencies, with `kCostFractionBits` binary
  /// places.
  uint64_t payloadCost = 0;

  /// Returns exactly the size that `Model::write` writes.
  size_t modelBytes() const { return divideRoundingUp<uint64_t>(modelBits, 8); }
  /// This leaves out the raw bits and the lanes' states.
  size_t payloadBytes() const {
    return divideRoundingUp<uint64_t>(payloadCost, 8 << kCostFractionBits);
  }
  size_t totalBytes() const { return modelBytes() + payloadBytes(); }
};

using Counts = std::span<const uint32_t>;

/// Estimates what coding these counts would cost, without building the model.
ModelScore scoreModel(ModelShape shape, Counts counts);

/// This is a model as it is stored in a frame, with a level for each cell.
class ModelLevels {
 public:
  ModelLevels(ModelShape shape, std::vector<Level> levels);
  static ModelLevels fit(ModelShape shape, Counts counts);
  static ModelLevels read(ModelShape shape, ByteReader& input);
  void write(ByteWriter& output) const;

  ModelShape shape() const { return shape_; }
  const std::vector<Level>& levels() const { return levels_; }
  bool usesRow(uint32_t row) const { return usedRows_[row]; }
  const Level* ofRow(uint32_t row) const { return levels_.data() + size_t{row} * shape_.symbols; }

 private:
  ModelShape shape_;
  std::vector<Level> levels_;
  std::bitset<kMaxRows> usedRows_;
};

/// This is a model with its levels turned into frequencies.
class Model : public ModelLevels {
 public:
  explicit Model(ModelLevels levels);
  static Model fit(ModelShape shape, Counts counts) {
    return Model(ModelLevels::fit(shape, counts));
  }
  static Model read(ModelShape shape, ByteReader& input) {
    return Model(ModelLevels::read(shape, input));
  }

  /// Returns the table for `GroupEncoder::put`, which has a range for each cell.
  const uint32_t* ranges() const { return ranges_.data(); }

 private:
  std::vector<uint32_t> ranges_;
};

/// Builds the table for `GroupDecoder::get`. It takes 16 KiB for each row in use, so keep one per
/// thread.
class DecodeTable {
 public:
  /// The table is valid until the next call. A row that the model does not use gives symbol 0.
  const uint32_t* load(const Model& model);

 private:
  Scratch<uint32_t> entries_;
  std::bitset<kMaxRows> filledRows_;
};

/// Holds a `CompactTable`.
class CompactDecodeTable {
 public:
  /// The table is valid until the next call.
  CompactTable load(const Model& model);

 private:
  Scratch<uint8_t> symbols_;
  Scratch<uint32_t> cells_;
};

}  // namespace coldframe
