// Estimates what each of a block's equal parts costs, from the cells of a few of its samples.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codecs/volume/frame.h"
#include "codecs/volume/schedule.h"
#include "entropy/model.h"

namespace coldframe::volume {

/// Initialises `costs`, and returns the part of it that `addCosts` is to fill. A colour image's
/// components lie apart in a plane, so its parts are simply given equal costs.
std::span<double> startCosts(const Shape& shape, Bytes source, std::span<double> costs);

/// Returns the positions of the cells from which costs are estimated.
std::vector<uint32_t> costProbes(const Layout& layout, const Schedule& schedule, size_t parts);

/// Adds a plane's bits to each part. `cells` are those at the `costProbes`.
void addCosts(int32_t samples, const Model& model, std::span<const uint16_t> cells,
              std::span<double> costs);

}  // namespace coldframe::volume
