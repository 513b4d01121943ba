// The waveform codec. docs/format/waveform.md defines its frames.
#pragma once

#include "core/bytes.h"
#include "core/model.h"
#include "core/waveform/recording.h"

namespace coldframe::waveform {

constexpr ModelShape kModelShape{kRows, kTokens};

/// What `encode` wrote, inside the caller's room.
struct Frame {
  Bytes body;
  /// The opaque channels, one after another, for a general codec.
  Bytes opaque;
  /// The part of the body that is header, model and plans.
  size_t modelBytes = 0;
};

/// Noise needs about a third of this. A frame that does not fit throws std::invalid_argument.
constexpr size_t roomToEncode(size_t blockBytes) { return 3 * blockBytes + (size_t{2} << 20); }

Frame encode(const Recording& recording, Bytes block, MutableBytes room);

/// Fills `block`, or throws MalformedFrame.
void decode(Bytes body, Bytes opaque, MutableBytes block);

}  // namespace coldframe::waveform
