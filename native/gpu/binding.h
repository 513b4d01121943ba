#pragma once

#include "gpu/device.h"

namespace coldframe::binding {

/// Returns the device that this thread opened.
gpu::Device& openedDevice();

}  // namespace coldframe::binding
