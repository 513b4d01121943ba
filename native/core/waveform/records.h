// Moves samples between records and runs of one channel each.
#pragma once

#include <algorithm>

#include "core/bytes.h"
#include "core/isa.h"
#include "core/waveform/recording.h"

namespace coldframe::waveform {

/// Some neighbouring channels of a tile, to be moved together.
struct Batch {
  const Recording& recording;
  Tile tile;
  int firstChannel = 0;

  /// The batch that holds `channel`. Multiplexed channels share cache lines, so move a line's worth
  /// at a time.
  static Batch around(const Recording& recording, const Tile& tile, int channel) {
    constexpr int kCacheLineBytes = 64;
    const auto bytes = static_cast<int>(recording.sampleType().bytes());
    const int size = tile.samplesPerRecord > 1 ? 1 : kCacheLineBytes / bytes;
    const int first = channel / size * size;
    Batch batch{recording, tile, first};
    batch.tile.offsets = tile.offsets.subspan(first, std::min(size, tile.channels() - first));
    return batch;
  }

  /// Where `channel` of the whole tile lies in its batch.
  int placeOf(int channel) const { return channel - firstChannel; }
  size_t channelBytes() const { return tile.samples * recording.sampleType().bytes(); }
  size_t bytes() const { return channelBytes() * tile.channels(); }
};

struct RecordKernels {
  void (*copyFromRecords)(const Batch& batch, const uint8_t* records, uint8_t* channels);
  void (*copyToRecords)(const Batch& batch, const uint8_t* channels, uint8_t* records);
  /// WFDB's format 212, to and from 16-bit little-endian samples.
  void (*unpack212)(Bytes packed, uint8_t* samples);
  void (*pack212)(const uint8_t* samples, MutableBytes packed);
};

}  // namespace coldframe::waveform

namespace coldframe {
CF_DECLARE_KERNELS(waveform::RecordKernels, waveformRecords)
}  // namespace coldframe
