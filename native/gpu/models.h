// Fits and scores models, and builds their tables, on the device. Each call is one launch for all
// of its models, which lie one after another.
#pragma once

#include <cstdint>
#include <span>

#include "entropy/model.h"
#include "gpu/queue.h"

namespace coldframe::gpu {

/// These all point to device memory.
struct FittedModels {
  const ModelScore* scores;
  const Level* levels;
  /// These are the models' tables for `GroupEncoder::put`.
  const uint32_t* ranges;
};

/// Fits the models. Their ranges overwrite the counts.
FittedModels fitModels(Queue& queue, ModelShape shape, uint32_t* counts, unsigned models);

/// Builds each model's table for `GroupDecoder::get`, with `kSlots` entries a row. Each array holds
/// one model's levels, in a slot.
const uint32_t* decodeTables(Queue& queue, ModelShape shape,
                             std::span<const std::span<Level>> models);

}  // namespace coldframe::gpu
