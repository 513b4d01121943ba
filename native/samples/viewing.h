// Declares the loops behind Inspect's traces and differences.
#pragma once

#include <cstddef>
#include <span>

#include "samples/sample_values.h"

namespace coldframe {

/// A walk is `count` samples from `first` on. They come in runs of `run`, which start `stride`
/// apart.
struct SampleWalk {
  size_t first;
  size_t count;
  size_t run;
  size_t stride;
};

struct Scale {
  double slope;
  double intercept;
};

/// Maps the nth sample of a walk to the output position `first + n * step`, rounded down.
struct OutputMapping {
  double first;
  double step;
};

/// Widens each column's least and greatest value by the samples that fall into it. A column
/// without a value holds NaN. Samples beyond the columns count for the nearest.
void foldTrace(const SampleValues& samples, SampleWalk walk, Scale scale, OutputMapping mapping,
               std::span<float> least, std::span<float> greatest);

/// Sets each difference to `a - b`, and returns how many samples differ. Exactly those get a
/// difference other than zero: infinity, where their bits differ but their values give no number.
size_t subtractSamples(const SampleValues& a, const SampleValues& b, std::span<double> differences);

}  // namespace coldframe
