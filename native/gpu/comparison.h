// Codes specimens on a card, to compare it with the CPU.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/device.h"

namespace coldframe::gpu {

/// Returns a space that holds any slot of a block of this size.
size_t spaceFor(size_t sourceBytes);

/// Returns the specimens' frames. One that the card declined is absent.
std::vector<std::optional<ByteVector>> encodeOn(Device& device, const Specimens& specimens);

struct SpecimenFrame {
  const Specimen& specimen;
  ByteVector frame;
};

/// Returns what the frames decode to. One that is malformed gives nothing.
std::vector<std::optional<ByteVector>> decodeOn(Device& device,
                                                const std::vector<SpecimenFrame>& frames);

/// Returns whether the card writes the CPU's frames, and recovers the sources from them.
bool agreesWithCpu(Device& device, const Specimens& specimens);

/// Throws DeviceError unless the card agrees with the CPU on every codec's self-test.
void testSelf(Device& device);

}  // namespace coldframe::gpu
