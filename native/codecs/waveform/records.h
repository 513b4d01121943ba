// Moves samples between records and runs of one channel each.
#pragma once

#include <algorithm>

#include "codecs/waveform/recording.h"
#include "common/bytes.h"
#include "simd/isa.h"

namespace coldframe::waveform {

/// This is a few neighbouring channels of a tile, which are moved together.
struct ChannelBatch {
  const Recording& recording;
  Tile tile;
  int firstChannel = 0;

  /// Returns the batch that holds `channel`. Multiplexed channels share cache lines, so a batch is
  /// a cache line's worth of them.
  static ChannelBatch around(const Recording& recording, const Tile& tile, int channel) {
    constexpr int kCacheLineBytes = 64;
    const auto bytes = static_cast<int>(recording.sampleType().bytes());
    const int size = tile.samplesPerRecord > 1 ? 1 : kCacheLineBytes / bytes;
    const int first = channel / size * size;
    ChannelBatch batch{recording, tile, first};
    batch.tile.offsets = tile.offsets.subspan(first, std::min(size, tile.channels() - first));
    return batch;
  }

  /// Converts a channel's index in the tile to its index in the batch.
  int placeOf(int channel) const { return channel - firstChannel; }
  size_t channelBytes() const { return tile.samples * recording.sampleType().bytes(); }
  size_t bytes() const { return channelBytes() * tile.channels(); }
};

struct RecordKernels {
  void (*copyFromRecords)(const ChannelBatch& batch, const uint8_t* records, uint8_t* channels);
  void (*copyToRecords)(const ChannelBatch& batch, const uint8_t* channels, uint8_t* records);
  /// These convert WFDB's format 212 to and from 16-bit little-endian samples.
  void (*unpack212)(Bytes packed, uint8_t* samples);
  void (*pack212)(const uint8_t* samples, MutableBytes packed);
};

}  // namespace coldframe::waveform

namespace coldframe {
CF_DECLARE_KERNELS(waveform::RecordKernels, waveformRecords)
}  // namespace coldframe
