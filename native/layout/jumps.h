// Finds where a signal jumps at regular distances, as it does between channels and at stamps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "layout/signal.h"

namespace coldframe::layout {

/// Returns the places of the samples that most exceed their channel's usual step, the most abrupt
/// first. The signal has this many interleaved channels.
std::vector<uint32_t> findJumps(Signal signal, size_t channels);

/// Returns the distances at which far more pairs of jumps lie than at the distances around them,
/// the surest first. They are at most half of the signal's `length`.
std::vector<uint32_t> commonDistances(std::span<const uint32_t> jumps, size_t length,
                                      size_t channels);

/// Returns the places in a record of `period` samples at which the signal always jumps, or changes
/// between quiet and noisy. The first record starts with the signal.
std::vector<uint32_t> findBoundaries(Signal signal, size_t period);

/// Returns the mean bits of the step from the sample before each of `ends` to the sample `gap`
/// after that end. It is small for the gap after which a channel goes on.
double resumptionBits(Signal signal, std::span<const uint32_t> ends, size_t gap);

}  // namespace coldframe::layout
