// Finds where samples give way to a header or a trailer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "layout/signal.h"

namespace coldframe::layout {

/// Knows how each channel of a recording steps, and so tells its samples from other bytes.
class StepModel {
 public:
  /// A record has these runs of samples, one for each channel. A sample follows the one `lag`
  /// before it. `reference` is known to be samples, and starts with a record.
  StepModel(Signal reference, std::span<const uint32_t> runs, size_t lag);

  /// Returns how many values at the start of `signal` are no samples. Its first value lies at
  /// `column` of a record.
  size_t headerLength(Signal signal, size_t column) const;
  /// The same for those at its end.
  size_t trailerLength(Signal signal, size_t column) const;

 private:
  struct Channel {
    /// Bits beyond which a step is wild.
    float limit;
    /// The evidence for samples, in bits, in a step of nothing and in a usual step.
    float still;
    float usual;
  };

  /// Returns the evidence in the step to each value from `lag` on.
  std::vector<float> evidenceOf(Signal signal, size_t column) const;

  std::vector<uint32_t> runs_;
  size_t lag_;
  std::vector<Channel> channels_;
};

}  // namespace coldframe::layout
