#pragma once

#include "wrappers/jpeg/scan_coder.h"

namespace coldframe::jpeg {

/// Moves a scan's rows between the values that are coded and the samples of the content.
class RowMap {
 public:
  RowMap(const ImageLayout& layout, const Scan& scan, bool ignoresPrecision)
      : scan_(scan),
        sampleBytes_(layout.sampleBytes),
        shift_(ignoresPrecision ? 0 : scan.pointTransform) {
    const int allocated = 8 * static_cast<int>(sampleBytes_);
    const int precision = ignoresPrecision ? allocated : std::min(scan.precision, allocated);
    requireWellFormed(shift_ < precision, "its point transform leaves no bits");
    mask_ = (1U << (precision - shift_)) - 1;
    signBit_ = layout.isSigned ? 1U << (precision - 1) : 0;
  }

  void store(Row row, int y, MutableBytes content) const {
    uint16_t seen = 0;
    for (const uint16_t value : row) seen |= value;
    requireWellFormed(seen <= mask_, "its samples do not fit their precision");
    visit(row, y,
          [bytes = content.data(), shift = shift_, signBit = signBit_](uint16_t value, auto sample,
                                                                       size_t at) {
            sample = static_cast<decltype(sample)>(((value << shift) ^ signBit) - signBit);
            std::memcpy(bytes + at * sizeof sample, &sample, sizeof sample);
          });
  }

  void load(Bytes content, int y, Row row) const {
    visit(row, y,
          [bytes = content.data(), shift = shift_, mask = mask_](uint16_t& value, auto sample,
                                                                 size_t at) {
            std::memcpy(&sample, bytes + at * sizeof sample, sizeof sample);
            value = static_cast<uint16_t>(sample >> shift & mask);
          });
  }

 private:
  /// Calls `move` with each value, a variable of the sample's type, and the sample's number.
  template <class Move>
  void visit(Row row, int y, Move move) const {
    if (sampleBytes_ == 1) return visitAs<uint8_t>(row, y, move);
    visitAs<uint16_t>(row, y, move);
  }

  template <class Sample, class Move>
  void visitAs(Row row, int y, Move move) const {
    const size_t width = scan_.width;
    const size_t count = scan_.componentCount;
    const size_t stride = scan_.frameComponents;
    const size_t first = y * width * stride;
    if (stride == 1) {
      for (size_t x = 0; x < width; x++) move(row[x], Sample{}, first + x);
      return;
    }
    for (size_t index = 0; index < count; index++) {
      const size_t start = first + scan_.components[index].place;
      for (size_t x = 0; x < width; x++) move(row[x * count + index], Sample{}, start + x * stride);
    }
  }

  const Scan& scan_;
  uint32_t sampleBytes_;
  int shift_;
  uint32_t mask_;
  uint32_t signBit_;
};

}  // namespace coldframe::jpeg
