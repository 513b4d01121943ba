// Makes the measurements from which the layout of headerless samples is inferred.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "samples/sample_values.h"

namespace coldframe {

/// Sets costs[lag] to how much bytes differ from those `lag` before them. It needs no sample type:
/// the cost dips where the lag is a whole record or row. `bytes` must be at least twice as long as
/// `costs`.
void measureLags(std::span<const uint8_t> bytes, std::span<uint32_t> costs);

/// Returns the lag with the least cost, in units of `stepBytes`.
size_t cheapestLag(std::span<const uint32_t> costs, size_t stepBytes);

/// Returns the likely length of a record or row in units of `stepBytes`, which is where the cost
/// dips. Returns zero if there is no dip.
size_t shortestDip(std::span<const uint32_t> costs, size_t stepBytes);

/// Estimates the bits that code a sample, given the one `lag` before it, from at most `probes`
/// of them. It is infinite for floats whose sizes no measurement would have.
double predictionBits(const SampleValues& samples, size_t lag, size_t probes);

}  // namespace coldframe
