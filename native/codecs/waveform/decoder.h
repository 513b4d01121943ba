// Declares the parts of decoding that run on the host, whichever device decodes the samples.
#pragma once

#include <functional>
#include <vector>

#include "codecs/waveform/codec.h"
#include "codecs/waveform/kernels.h"

namespace coldframe::waveform {

struct CodedTile {
  Bytes plans;
  Bytes side;
  Bytes stream;
};

struct ParsedFrame {
  Recording recording;
  Model model;
  /// There is one for each of the recording's tiles.
  std::vector<CodedTile> tiles;
};

ParsedFrame parseFrame(Bytes body, size_t blockBytes);

/// `decodeTile` feeds a tile's channels to the sink, and returns whether its stream ended cleanly.
void restoreBlock(const ParsedFrame& frame, Bytes opaque, MutableBytes block,
                  const std::function<bool(size_t tile, ChannelSink& sink)>& decodeTile);

}  // namespace coldframe::waveform
