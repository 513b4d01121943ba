#pragma once

#include <cstdint>

#include "common/bytes.h"

namespace coldframe {

/// This is HDF5's form of the checksum, as in docs/format/simple-filters.md.
uint32_t fletcher32(Bytes bytes);

}  // namespace coldframe
