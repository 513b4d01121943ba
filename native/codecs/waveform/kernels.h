// Declares the waveform codec's loops over samples, which are compiled for each instruction set.
#pragma once

#include <cstdint>
#include <span>

#include "codecs/waveform/plan.h"
#include "common/bytes.h"
#include "simd/isa.h"

namespace coldframe::waveform {

/// Planes and series are moved a square of vectors at a time, so their buffers have padding at the
/// end.
constexpr size_t kPlaneCapacity = static_cast<size_t>(kMaxSteps + kGroupLanes) * kGroupLanes;

/// Supplies a tile's plans and takes its channels, one at a time and in order.
class ChannelSink {
 public:
  virtual const ChannelPlan& plan(int channel) = 0;
  virtual void take(int channel, const int32_t* sums) = 0;

 protected:
  ~ChannelSink() = default;
};

struct CodingKernels {
  /// Takes a series' differences and transposes them into lanes. `series[-1]` is read. Returns the
  /// bitwise OR of all the zigzagged differences.
  uint32_t (*takeDifferences)(const int32_t* series, int steps, int32_t* differences);
  /// Undoes `takeDifferences`, given each lane's running sums.
  void (*joinLanes)(const int32_t* sums, int steps, int32_t firstValue, int32_t* series);
  void (*writeHistory)(const int32_t* differences, History history, int channel, int shift);
  void (*tokenise)(const ChannelPlan& plan, History history, int channel,
                   const int32_t* differences, Codes codes, uint32_t* counts);
  uint16_t* (*encode)(Codes codes, size_t steps, const uint32_t* ranges, uint16_t* end);
  /// Returns whether the stream ended cleanly. `sums` is scratch memory.
  bool (*decode)(Bytes stream, const uint32_t* table, History history, ChannelRange channels,
                 ChannelSink& sink, int32_t* sums);
};

/// Names the data for a fit: a channel whose history is written, and an even number of its steps.
struct Training {
  History history;
  int channel;
  int historyShift;
  const int32_t* differences;
  std::span<const int> steps;
};

constexpr int kMaxTrainingSteps = 32;
constexpr int kSignatureSteps = 32;

/// A signature is a normalised sample of a channel's second differences. Related channels have
/// correlated signatures.
struct alignas(64) Signature {
  int32_t pairs[kSignatureSteps / 2 * kGroupLanes];
};

struct FittingKernels {
  /// Computes the lower triangle of products among the terms' taps and then the target. A sample
  /// counts for less where `pilot` predicts badly.
  void (*sumProducts)(const Training& training, const Stage& pilot, std::span<const Term> terms,
                      int64_t* products);
  /// Sums the bit lengths of the zigzagged residuals, for each step from `begin` up to `end`.
  void (*measure)(const Training& training, const Stage& stage, int begin, int end, int* bits);
  /// Computes a channel's signature from `kSignatureSteps` training steps.
  void (*computeSignature)(const Training& training, Signature& signature);
  int32_t (*correlate)(const Signature& first, const Signature& second);
};

}  // namespace coldframe::waveform

namespace coldframe {
CF_DECLARE_KERNELS(waveform::CodingKernels, waveformCoding)
CF_DECLARE_KERNELS(waveform::FittingKernels, waveformFitting)
}  // namespace coldframe
