#include "codecs/waveform/related_channels.h"

#include <algorithm>

#include "common/least_squares.h"

namespace coldframe::waveform {

std::vector<int> RelatedChannels::add(const Training& training) {
  constexpr size_t kMaxRelated = 8;
  // The best of many unrelated channels explains about this share by chance.
  constexpr double kMinShare = 0.008;
  const FittingKernels& kernels = waveformFitting();
  const int channel = training.channel;
  const int earlier = std::min(channel, kMaxDistance);
  Signature& signature = signatures_[channel % kSlots];
  kernels.computeSignature(training, signature);
  for (int distance = 0; distance <= earlier; ++distance) {
    correlations_[channel % kSlots][distance] =
        kernels.correlate(signature, signatures_[(channel - distance) % kSlots]);
  }

  // Features are the earlier channels in order, which leaves this one last, as the target.
  const int size = earlier + 1;
  std::vector<int64_t> products(static_cast<size_t>(size) * size);
  for (int row = 0; row < size; ++row) {
    const auto& correlations = correlations_[(channel - earlier + row) % kSlots];
    std::reverse_copy(correlations.begin(), correlations.begin() + row + 1,
                      products.begin() + row * size);
  }
  LeastSquares fit(earlier, products, /*ridge=*/1);
  std::vector<int> distances;
  while (distances.size() < kMaxRelated) {
    int best = -1;
    double bestGain = kMinShare * fit.error();
    for (int feature = 0; feature < earlier; ++feature) {
      const double gain = fit.gainOf(feature);
      if (gain <= bestGain || std::ranges::count(distances, earlier - feature) != 0) continue;
      best = feature;
      bestGain = gain;
    }
    if (best < 0) break;
    fit.include(best);
    distances.push_back(earlier - best);
  }
  return distances;
}

}  // namespace coldframe::waveform
