#include "layout/signal.h"

#include <vector>

namespace coldframe::layout {
namespace {

constexpr size_t kUnitProbes = 1024;
/// The unit is the step that one in this many lies below, over `kUnitsInSmallStep`.
constexpr size_t kSmallStepRank = 10;
constexpr double kUnitsInSmallStep = 2;
/// It stands for what is not finite, and differences of it stay finite.
constexpr double kFarthest = 1e300;

/// With a constant width, the compiler turns the loop over a sample's bytes into one load.
template <int kBits, bool kBigEndian>
void readOfWidth(const SampleValues& samples, double scale, std::span<double> signal) {
  const SampleValues fixed{samples.bytes(), {samples.type().encoding, kBits, kBigEndian}};
  for (size_t at = 0; at < signal.size(); ++at) {
    const double value = fixed[at] * scale;
    signal[at] = std::abs(value) < kFarthest ? value : kFarthest;
  }
}

template <bool kBigEndian>
void readInOrder(const SampleValues& samples, double scale, std::span<double> signal) {
  switch (samples.type().bits) {
    case 8:
      return readOfWidth<8, kBigEndian>(samples, scale, signal);
    case 16:
      return readOfWidth<16, kBigEndian>(samples, scale, signal);
    case 24:
      return readOfWidth<24, kBigEndian>(samples, scale, signal);
    case 32:
      return readOfWidth<32, kBigEndian>(samples, scale, signal);
    default:
      return readOfWidth<64, kBigEndian>(samples, scale, signal);
  }
}

}  // namespace

double signalUnit(const SampleValues& samples, size_t lag) {
  if (samples.type().encoding != SampleEncoding::Float) return 1;
  std::vector<double> steps;
  const size_t stride = samples.size() / kUnitProbes | 1;
  for (size_t at = lag; at < samples.size(); at += stride) {
    const double step = std::abs(samples[at] - samples[at - lag]);
    if (step > 1 / kFarthest && step < kFarthest) steps.push_back(step);
  }
  if (steps.empty()) return 1;
  const auto small = steps.begin() + static_cast<ptrdiff_t>(steps.size() / kSmallStepRank);
  std::ranges::nth_element(steps, small);
  return *small / kUnitsInSmallStep;
}

void readSignal(const SampleValues& samples, double unit, std::span<double> signal) {
  requireArgument(samples.type().bits % 8 == 0, "packed samples are no signal");
  requireArgument(signal.size() <= samples.size(), "too few samples");
  if (samples.type().bigEndian) return readInOrder<true>(samples, 1 / unit, signal);
  readInOrder<false>(samples, 1 / unit, signal);
}

}  // namespace coldframe::layout
