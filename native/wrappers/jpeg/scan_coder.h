#pragma once

#include <memory>

#include "wrappers/jpeg/bits.h"
#include "wrappers/jpeg/markers.h"

namespace coldframe::jpeg {

/// The values of a scan's components in one row, pixel by pixel.
using Row = std::span<uint16_t>;

/// No sample takes more, with its share of a run.
constexpr size_t kMaxCodedSampleBytes = 9;

/// Codes the rows of one scan in order. It decodes only what it would encode to the same bits.
class ScanCoder {
 public:
  virtual ~ScanCoder() = default;

  /// Starts a restart interval, the first included.
  virtual void restart() = 0;
  virtual void decode(BitSource& source, Row row) = 0;
  /// It may overwrite `row`.
  virtual void encode(Row row, BitSink& sink) = 0;
  /// Whether the content holds the values as they are, whatever the precision.
  virtual bool ignoresPrecision() const { return false; }
};

/// A dialect is one way in which writers read the standard. Dialect 0 follows it.
constexpr int kLosslessDialects = 7;
constexpr int kLsDialects = 4;

std::unique_ptr<ScanCoder> losslessCoder(const Scan& scan, int dialect);
std::unique_ptr<ScanCoder> lsCoder(const Scan& scan, int dialect);

}  // namespace coldframe::jpeg
