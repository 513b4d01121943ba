// Declares the loops over a plane's samples, which are compiled for each instruction set.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codecs/volume/schedule.h"
#include "common/bytes.h"
#include "entropy/model.h"
#include "simd/isa.h"

namespace coldframe::volume {

/// A plane is `plan.layout.samples` little-endian 16-bit words, at any address.
struct Kernels {
  /// Adds the plane's cells to `counts`, and returns them in coding order. They and the raw bits
  /// stay with the calling thread until its next call.
  std::span<const uint16_t> (*model)(const Plan& plan, const Schedule& schedule,
                                     const uint8_t* plane, std::span<uint32_t> counts);
  /// Returns the streams of the plane that this thread modelled last. They are valid until the next
  /// call.
  std::vector<Bytes> (*encode)(const Schedule& schedule, const Model& model);
  /// Returns whether all the streams ended cleanly.
  bool (*decode)(const Plan& plan, const Model& model, std::span<const Bytes> streams,
                 uint8_t* plane);
};

}  // namespace coldframe::volume

namespace coldframe {

CF_DECLARE_KERNELS(volume::Kernels, volumeKernels)

}  // namespace coldframe
