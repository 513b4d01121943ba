#pragma once

#include <cstdint>

#include "core/gzip/bits.h"

namespace coldframe::gzip {

/// The check value of RFC 1952, continued from that of the bytes before.
uint32_t crc32(Bytes bytes, uint32_t before = 0);

}  // namespace coldframe::gzip
