#pragma once

#include <cstdint>
#include <span>

namespace coldframe {

/// Tells, at the speed of memory, whether bytes have changed by accident. It is never stored.
uint32_t fingerprint(std::span<const uint8_t> bytes);

}  // namespace coldframe
