// The waveform codec. docs/format/waveform.md defines its frames.
#pragma once

#include <vector>

#include "core/bytes.h"
#include "core/model.h"
#include "core/waveform/recording.h"

namespace coldframe::waveform {

constexpr ModelShape kModelShape{kRows, kTokens};

struct Frame {
  std::vector<uint8_t> body;
  /// The opaque channels, one after another, for a general codec.
  std::vector<uint8_t> opaque;
  /// The part of the body that is header, model and plans.
  size_t modelBytes = 0;
};

Frame encode(const Recording& recording, Bytes block);

/// Fills `block`, or throws MalformedFrame.
void decode(Bytes body, Bytes opaque, MutableBytes block);

}  // namespace coldframe::waveform
