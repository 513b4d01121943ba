#include "samples/viewing.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace coldframe {
namespace {

/// Calls `visit` with each sample's number in the walk, and its word.
template <class Visit>
void walkWords(const SampleValues& samples, SampleWalk walk, const Visit& visit) {
  if (walk.count == 0) return;
  requireArgument(walk.run > 0 && (walk.run <= walk.stride || walk.count <= walk.run),
                  "the runs overlap");
  const size_t last = walk.count - 1;
  requireArgument(walk.first + last / walk.run * walk.stride + last % walk.run < samples.size(),
                  "the walk leaves the samples");
  for (size_t done = 0, start = walk.first; done < walk.count; start += walk.stride) {
    const size_t run = std::min(walk.run, walk.count - done);
    for (size_t at = 0; at < run; ++at) visit(done++, samples.word(start + at));
  }
}

size_t placeOf(size_t number, OutputMapping mapping, size_t places) {
  const double place = mapping.first + static_cast<double>(number) * mapping.step;
  return place > 0 ? static_cast<size_t>(std::min(place, static_cast<double>(places - 1))) : 0;
}

float scaled(double value, Scale scale) {
  return static_cast<float>(value * scale.slope + scale.intercept);
}

}  // namespace

void foldTrace(const SampleValues& samples, SampleWalk walk, Scale scale, OutputMapping mapping,
               std::span<float> least, std::span<float> greatest) {
  requireArgument(!least.empty() && least.size() == greatest.size(), "the columns do not match");
  walkWords(samples, walk, [&](size_t number, uint64_t word) {
    const float value = scaled(samples.valueOf(word, samples.type().bits), scale);
    if (std::isnan(value)) return;
    const size_t column = placeOf(number, mapping, least.size());
    if (!(least[column] <= value)) least[column] = value;
    if (!(greatest[column] >= value)) greatest[column] = value;
  });
}

size_t subtractSamples(const SampleValues& a, const SampleValues& b,
                       std::span<double> differences) {
  requireArgument(differences.size() <= std::min(a.size(), b.size()), "too few samples");
  size_t differing = 0;
  for (size_t at = 0; at < differences.size(); ++at) {
    differences[at] = 0;
    if (a.word(at) == b.word(at)) continue;
    ++differing;
    const double difference = a[at] - b[at];
    const bool shows = std::abs(difference) >= std::numeric_limits<float>::min();
    differences[at] = shows ? difference : std::numeric_limits<double>::infinity();
  }
  return differing;
}

}  // namespace coldframe
