// Estimates what each of a block's equal parts costs, from the cells of a few of its samples.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/model.h"
#include "core/volume/frame.h"

namespace coldframe::volume {

/// Makes `costs` ready, and returns the part of it that `addCosts` is to fill. Components lie
/// apart in a plane, so colour parts are simply given equal costs.
std::span<double> startCosts(const Shape& shape, Bytes source, std::span<double> costs);

/// The places among a plane's cells to look at.
std::vector<uint32_t> costProbes(const Geometry& geometry, size_t parts);

/// Adds a plane's bits to each part. `cells` are those at the `costProbes`.
void addCosts(const Geometry& geometry, const Model& model, std::span<const uint16_t> cells,
              std::span<double> costs);

}  // namespace coldframe::volume
