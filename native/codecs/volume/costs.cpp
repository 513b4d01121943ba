#include "codecs/volume/costs.h"

#include <algorithm>

#include "codecs/volume/fit.h"
#include "common/least_squares.h"
#include "entropy/rans_format.h"

namespace coldframe::volume {
namespace {

double bitsOfCell(const Model& model, uint16_t cell) {
  const int token = cell % kSymbols - 1;
  const int rawBits = std::max(token / 4 - 1, 0);
  return kFrequencyBits - portableLog2(frequencyOf(model.ranges()[cell])) + rawBits;
}

}  // namespace

std::span<double> startCosts(const Shape& shape, Bytes source, std::span<double> costs) {
  requireArgument(std::ssize(costs) <= samplesIn(shape, source),
                  "there are more parts than samples");
  const bool isColour = shape.components > 1;
  std::ranges::fill(costs, isColour ? 1 : 0);
  return isColour ? std::span<double>() : costs;
}

std::vector<uint32_t> costProbes(const Layout& layout, const Schedule& schedule, size_t parts) {
  constexpr size_t kProbes = 8192;
  std::vector<uint32_t> places;
  ProbePicker picker;
  for (size_t part = 0; part < parts; ++part) {
    const auto samples = static_cast<int32_t>(layout.samples / parts);
    const auto probes = static_cast<int32_t>(kProbes / parts + 1);
    for (int32_t probe = 0; probe < probes; ++probe) {
      const int32_t sample =
          static_cast<int32_t>(part) * samples + picker.next(probe, probes, samples);
      places.push_back(schedule.placeOf(layout, sample));
    }
  }
  return places;
}

void addCosts(int32_t samples, const Model& model, std::span<const uint16_t> cells,
              std::span<double> costs) {
  const double samplesPerProbe = samples / static_cast<double>(std::max<size_t>(cells.size(), 1));
  for (size_t probe = 0; probe < cells.size(); ++probe) {
    costs[probe * costs.size() / cells.size()] += bitsOfCell(model, cells[probe]) * samplesPerProbe;
  }
}

}  // namespace coldframe::volume
