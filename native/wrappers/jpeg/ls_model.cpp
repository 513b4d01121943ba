#include "wrappers/jpeg/ls_model.h"

#include "common/portability.h"

namespace coldframe::jpeg {
namespace {

// The bits of a dialect. Both are habits of CharLS.
constexpr int kScalesSmallThresholdsUp = 1;
constexpr int kIgnoresMaxValue = 2;

int defaultThreshold(int index, int maxValue, int dialect) {
  constexpr std::array kBasic{3, 7, 21};
  const int least = index + 2;
  if (maxValue >= 128 || (dialect & kScalesSmallThresholdsUp) != 0)
    return (std::min(maxValue, 4095) + 128) / 256 * (kBasic[index] - least) + least;
  return std::max(least, kBasic[index] / (256 / (maxValue + 1)));
}

}  // namespace

LsParameters lsParametersOf(const Scan& scan, int dialect) {
  const Presets& presets = scan.presets;
  const int fullValue = (1 << scan.precision) - 1;
  const bool isFull = presets.maxValue == 0 || (dialect & kIgnoresMaxValue) != 0;
  LsParameters parameters{};
  parameters.maxValue = isFull ? fullValue : presets.maxValue;
  parameters.reset = presets.reset == 0 ? 64 : presets.reset;
  parameters.errorBits = bitLength(parameters.maxValue);
  const int sampleBits = std::max(2, parameters.errorBits);
  parameters.codeLimit = 2 * (sampleBits + std::max(8, sampleBits));
  bool isValid = parameters.maxValue <= fullValue && parameters.reset >= 3;
  for (int index = 0, least = 1; index < 3; index++) {
    int threshold = presets.thresholds[index];
    if (threshold == 0) {
      threshold = defaultThreshold(index, parameters.maxValue, dialect);
      if (threshold < least || threshold > parameters.maxValue) threshold = least;
    }
    isValid = isValid && threshold >= least;
    least = parameters.thresholds[index] = threshold;
  }
  requireWellFormed(isValid, "its preset parameters are out of range");
  return parameters;
}

}  // namespace coldframe::jpeg
