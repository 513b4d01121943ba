// Encodes and decodes recordings on the CPU. docs/format/waveform.md defines the frames.
#pragma once

#include "codecs/waveform/recording.h"
#include "common/bytes.h"
#include "entropy/model.h"

namespace coldframe::waveform {

/// This version of the transform is written. Version 1 has one stream to a tile.
constexpr uint32_t kVersion = 2;
constexpr ModelShape kModelShape{kRows, kTokens};

/// Points to what `encode` wrote in the caller's buffer.
struct Frame {
  Bytes body;
  /// These are the opaque channels, one after another, for a general codec.
  Bytes opaque;
  /// This many bytes of the body are header, model and plans.
  size_t modelBytes = 0;
};

/// Returns the size of buffer that `encode` needs. Noise takes about a third of it. A frame that
/// does not fit throws std::invalid_argument.
constexpr size_t encodeBufferBytes(size_t blockBytes) { return 3 * blockBytes + (size_t{2} << 20); }

Frame encode(const Recording& recording, Bytes block, MutableBytes buffer);

/// Fills `block`, or throws MalformedFrame.
void decode(uint32_t version, Bytes body, Bytes opaque, MutableBytes block);

}  // namespace coldframe::waveform
