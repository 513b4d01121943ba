// Declares the loops over a plane's samples, which are compiled for each instruction set.
#pragma once

#include <cstdint>
#include <span>

#include "codecs/volume/plan.h"
#include "common/bytes.h"
#include "entropy/model.h"
#include "simd/isa.h"

namespace coldframe::volume {

/// A plane is `plan.geometry.samples` little-endian 16-bit words, at any address.
struct Kernels {
  /// Adds the plane's cells to `counts`, and returns them in step order. They and the raw bits stay
  /// with the calling thread until its next call.
  std::span<const uint16_t> (*model)(const Plan& plan, const uint8_t* plane,
                                     std::span<uint32_t> counts);
  /// Returns the stream of the plane that this thread modelled last. It is valid until the next
  /// call.
  Bytes (*encode)(const Plan& plan, const Model& model);
  /// Returns whether the stream ended cleanly.
  bool (*decode)(const Plan& plan, const Model& model, Bytes stream, uint8_t* plane);
};

}  // namespace coldframe::volume

namespace coldframe {

CF_DECLARE_KERNELS(volume::Kernels, volumeKernels)

}  // namespace coldframe
