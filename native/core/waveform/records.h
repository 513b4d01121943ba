// Moves samples between records and runs of one channel each.
#pragma once

#include "core/bytes.h"
#include "core/waveform/recording.h"

namespace coldframe::waveform {

/// Some neighbouring channels of a tile, to be moved together.
struct Batch {
  const Recording& recording;
  Tile tile;

  /// The batch that holds `channel`. Multiplexed channels share cache lines, so move a line's worth
  /// at a time.
  static Batch around(const Recording& recording, const Tile& tile, int channel);
  /// Where `channel` of the whole tile lies in its batch.
  int placeOf(int channel) const { return channel - firstChannel; }
  size_t channelBytes() const { return tile.samples * recording.sampleType().bytes(); }
  size_t bytes() const { return channelBytes() * tile.channels(); }

  void copyFromRecords(const uint8_t* records, uint8_t* channels) const;
  void copyToRecords(const uint8_t* channels, uint8_t* records) const;

  int firstChannel = 0;
};

/// WFDB's format 212, to and from 16-bit little-endian samples.
void unpack212(Bytes packed, uint8_t* samples);
void pack212(const uint8_t* samples, MutableBytes packed);

}  // namespace coldframe::waveform
