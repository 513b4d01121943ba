// The loops over a plane's samples, which each instruction set implements.
#pragma once

#include <cstdint>
#include <span>

#include "core/bytes.h"
#include "core/isa.h"
#include "core/model.h"
#include "core/volume/plan.h"

namespace coldframe::volume {

/// A plane is `plan.geometry.samples` little-endian 16-bit words, at any address.
struct Kernels {
  /// Adds the plane's cells to `counts`, and returns them in step order. They and the raw bits stay
  /// with the calling thread until its next call.
  std::span<const uint16_t> (*model)(const Plan& plan, const uint8_t* plane,
                                     std::span<uint32_t> counts);
  /// The stream of the plane that this thread modelled last, valid until its next call.
  Bytes (*encode)(const Plan& plan, const Model& model);
  /// Whether the stream ended cleanly.
  bool (*decode)(const Plan& plan, const Model& model, Bytes stream, uint8_t* plane);
};

}  // namespace coldframe::volume

namespace coldframe {

CF_DECLARE_KERNELS(volume::Kernels, volumeKernels)

}  // namespace coldframe
