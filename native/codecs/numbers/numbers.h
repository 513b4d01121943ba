// Turns samples that the predictive codecs cannot take, or take badly, into integers that they can.
// See docs/format/numbers.md.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "common/bytes.h"
#include "samples/sample_type.h"

namespace coldframe::numbers {

/// Samples are dealt to `count` groups in turn, `run` at a time. A group is a channel or a slice.
struct Groups {
  size_t run;
  size_t count;
  /// The volume codec has one grid for all slices, and the waveform codec one for each channel.
  bool areSlices = false;

  size_t sizeOf(size_t group, size_t samples) const {
    const size_t rest = samples % (run * count);
    return samples / (run * count) * run + std::min(run, rest - std::min(rest, group * run));
  }

  size_t placeOf(size_t group, size_t index) const {
    return (index / run * count + group) * run + index % run;
  }

  /// Calls `visit` with the place of each of a group's samples.
  template <class Visit>
  void each(size_t group, size_t samples, const Visit& visit) const {
    for (size_t start = group * run; start < samples; start += run * count) {
      for (size_t place = start; place < std::min(start + run, samples); ++place) visit(place);
    }
  }
};

/// This is all that restores the samples, besides their integers.
struct Side {
  ByteVector maps;
  ByteVector remainders;
  /// For floats, an estimate of what the codecs would spend beyond the integers without this step.
  std::optional<size_t> bytesOtherwise;
};

/// Half-precision floats get 16-bit integers, and all other types 32-bit ones.
inline size_t integerBytesOf(SampleType type) { return type.bits == 16 ? 2 : 4; }

/// Fills `integers`. Returns nothing for singles and doubles that are better coded as they are.
std::optional<Side> split(SampleType type, Groups groups, Bytes samples, MutableBytes integers);

/// Fills `samples`, or throws MalformedFrame.
void join(SampleType type, Groups groups, Bytes integers, Bytes maps, Bytes remainders,
          MutableBytes samples);

}  // namespace coldframe::numbers
