// Fits and scores models, and builds their tables, on the device. Each call is one launch for all
// of its models, which lie one after another.
#pragma once

#include <cstdint>
#include <span>

#include "core/model.h"
#include "cuda/queue.h"

namespace coldframe::gpu {

/// On the device.
struct FittedModels {
  const ModelScore* scores;
  const Level* levels;
  /// Each model's table for `GroupEncoder::put`.
  const uint32_t* ranges;
};

/// The ranges take the place of the counts.
FittedModels fitModels(Queue& queue, ModelShape shape, uint32_t* counts, unsigned models);

/// Each model's table for `GroupDecoder::get`: `kSlots` entries a row. The models have one shape.
const uint32_t* decodeTables(Queue& queue, std::span<const ModelLevels* const> models);

}  // namespace coldframe::gpu
