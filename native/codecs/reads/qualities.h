// The model of qualities, which is compiled for each instruction set.
#pragma once

#include <array>

#include "codecs/reads/records.h"
#include "codecs/reads/rows.h"
#include "simd/isa.h"

namespace coldframe::reads {

constexpr size_t kQualityLanes = sizeof(HalfRow) / sizeof(uint16_t);
/// The model reads this many codes of bases beyond the last read's.
constexpr uint32_t kBasesAhead = 3;

using QualityStreams = std::array<std::vector<uint16_t>, kQualityLanes>;

/// `records.bases` holds codes, `table` gives the classes, and `weights` is working memory.
struct QualityKernels {
  QualityStreams (*encode)(Records& records, Bytes table, std::vector<Row>& weights);
  void (*decode)(Records& records, Bytes table, std::vector<Row>& weights,
                 std::span<const Bytes> streams);
};

}  // namespace coldframe::reads

namespace coldframe {
CF_DECLARE_KERNELS(reads::QualityKernels, qualityKernels)
}  // namespace coldframe
