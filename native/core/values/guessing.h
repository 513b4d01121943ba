// Measurements from which the layout of headerless samples is inferred.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/values/sample_values.h"

namespace coldframe {

/// Sets costs[lag] to how unlike bytes are to those `lag` before them. It needs no sample type:
/// the cost dips where the lag is a whole record or row. `bytes` is at least twice as long.
void measureLags(std::span<const uint8_t> bytes, std::span<uint32_t> costs);

/// The lag of least cost, in steps of some bytes.
size_t cheapestLag(std::span<const uint32_t> costs, size_t stepBytes);

/// The length of a record or row, in steps of some bytes: where the cost dips. Zero if it does not.
size_t shortestDip(std::span<const uint32_t> costs, size_t stepBytes);

/// Estimates the bits that code a sample, given the one `lag` before it. It is infinite for floats
/// whose sizes no measurement would have.
double predictionBits(const SampleValues& samples, size_t lag);

}  // namespace coldframe
