// Declares the parts of decoding that run on the host, whichever device decodes the samples.
#pragma once

#include <vector>

#include "codecs/waveform/codec.h"
#include "samples/side_stream.h"

namespace coldframe::waveform {

struct CodedTile {
  Bytes plans;
  Bytes side;
  std::vector<Bytes> streams;
};

struct ParsedFrame {
  Recording recording;
  Model model;
  /// There is one for each of the recording's tiles.
  std::vector<CodedTile> tiles;
};

ParsedFrame parseFrame(uint32_t version, Bytes body, size_t blockBytes);

/// Turns a tile's decoded channels back into records.
class TileWriter {
 public:
  TileWriter(const Recording& recording, const Tile& tile, Bytes side, uint8_t* records)
      : recording_(recording), tile_(tile), side_(side), records_(records) {}

  /// Call it for each channel in turn. It overwrites `series` on the way.
  void write(int channel, int32_t* series);
  /// Throws MalformedFrame unless the side stream is used up.
  void finish() const;

 private:
  const Recording& recording_;
  const Tile& tile_;
  SideReader side_;
  uint8_t* records_;
};

void restoreOpaque(const Recording& recording, Bytes opaque, uint8_t* records);

}  // namespace coldframe::waveform
