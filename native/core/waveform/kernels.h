// The waveform codec's loops over samples, compiled for each instruction set.
#pragma once

#include <cstdint>
#include <span>

#include "core/bytes.h"
#include "core/isa.h"
#include "core/waveform/plan.h"

namespace coldframe::waveform {

/// Planes and series are moved a square of vectors at a time, so need this much room at their end.
constexpr size_t kPlaneRoom = static_cast<size_t>(kMaxSteps + kGroupLanes) * kGroupLanes;

/// Supplies a tile's plans and takes its channels, one at a time and in order.
class ChannelSink {
 public:
  virtual const ChannelPlan& plan(int channel) = 0;
  virtual void take(int channel, const int32_t* sums) = 0;

 protected:
  ~ChannelSink() = default;
};

struct CodingKernels {
  /// Deals a series' differences out to the lanes. `series[-1]` is read. Returns all their
  /// zigzagged bits ORed together.
  uint32_t (*takeDifferences)(const int32_t* series, int steps, int32_t* differences);
  /// The way back, from each lane's running sums.
  void (*joinLanes)(const int32_t* sums, int steps, int32_t firstValue, int32_t* series);
  void (*writeHistory)(const int32_t* differences, History history, int channel, int shift);
  void (*tokenise)(const ChannelPlan& plan, History history, int channel,
                   const int32_t* differences, Codes codes, uint32_t* counts);
  uint16_t* (*encode)(Codes codes, size_t steps, const uint32_t* ranges, uint16_t* end);
  /// Returns whether the stream ended cleanly. `sums` is working room.
  bool (*decode)(Bytes stream, const uint32_t* table, History history, int channels,
                 ChannelSink& sink, int32_t* sums);
};

/// A channel whose history is written, and the steps that a fit looks at: an even number of them.
struct Training {
  History history;
  int channel;
  int historyShift;
  const int32_t* differences;
  std::span<const int> steps;
};

constexpr int kMaxTrainingSteps = 32;
constexpr int kSignatureSteps = 32;

/// A sample of a channel's second differences, evened out in size, for finding related channels.
struct alignas(64) Signature {
  int32_t pairs[kSignatureSteps / 2 * kGroupLanes];
};

struct FittingKernels {
  /// The lower triangle of products among the terms' taps and then the target. A sample counts for
  /// less where `pilot` predicts badly.
  void (*sumProducts)(const Training& training, const Stage& pilot, std::span<const Term> terms,
                      int64_t* products);
  /// For each step from `begin` up to `end`, the summed bit lengths of the zigzagged residuals.
  void (*measure)(const Training& training, const Stage& stage, int begin, int end, int* bits);
  /// Takes `kSignatureSteps` training steps.
  void (*sign)(const Training& training, Signature& signature);
  int32_t (*correlate)(const Signature& first, const Signature& second);
};

}  // namespace coldframe::waveform

namespace coldframe {
CF_DECLARE_KERNELS(waveform::CodingKernels, waveformCoding)
CF_DECLARE_KERNELS(waveform::FittingKernels, waveformFitting)
}  // namespace coldframe
