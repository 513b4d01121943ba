// Computes the checksum of a zlib stream (RFC 1950).
#pragma once

#include <cstdint>

#include "common/bytes.h"

namespace coldframe::deflate {

uint32_t adler32(Bytes content);

}  // namespace coldframe::deflate
