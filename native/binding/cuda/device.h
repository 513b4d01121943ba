#pragma once

#include "cuda/device.h"

namespace coldframe::binding {

/// The device that this thread opened.
gpu::Device& openedDevice();

}  // namespace coldframe::binding
