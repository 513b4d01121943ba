// Chooses how a plane of floats, given as bit patterns, becomes integers.
#pragma once

#include <cstdint>
#include <span>

#include "samples/side_stream.h"

namespace coldframe {

void floatsToPlane(std::span<const uint32_t> words, std::span<int32_t> plane, SideWriter& side);
void floatsToPlane(std::span<const uint64_t> words, std::span<int32_t> plane, SideWriter& side);

void planeToFloats(std::span<int32_t> plane, SideReader& side, std::span<uint32_t> words);
void planeToFloats(std::span<int32_t> plane, SideReader& side, std::span<uint64_t> words);

}  // namespace coldframe
