#include "core/waveform/records.h"

#include <algorithm>
#include <cstring>

namespace coldframe::waveform {
namespace {

constexpr int kCacheLineBytes = 64;

/// Calls `copy(placeInRecords, placeInChannels, bytes)` for each sample, a few records at a time.
template <size_t kBytes, class Copy>
void visitMultiplexed(const Batch& batch, const Copy copy) {
  constexpr size_t kRecordsAtOnce = 64;
  const Tile tile = batch.tile;
  const size_t recordBytes = batch.recording.samplesPerRecord() * kBytes;
  for (size_t first = 0; first < tile.samples; first += kRecordsAtOnce) {
    const size_t count = std::min(kRecordsAtOnce, tile.samples - first);
    for (int channel = 0; channel < tile.channels(); ++channel) {
      const size_t inRecords =
          (tile.firstSample + first) * recordBytes + tile.offsets[channel] * kBytes;
      const size_t inChannels = (channel * tile.samples + first) * kBytes;
#pragma GCC unroll 4
      for (size_t i = 0; i < count; ++i) {
        copy(inRecords + i * recordBytes, inChannels + i * kBytes, kBytes);
      }
    }
  }
}

/// Likewise for each run of a channel's samples in a record.
template <class Copy>
void visitRuns(const Batch& batch, const Copy copy) {
  const Tile tile = batch.tile;
  const size_t bytes = batch.recording.sampleType().bytes();
  const size_t recordLength = batch.recording.samplesPerRecord();
  size_t inChannels = 0;
  for (const size_t offset : tile.offsets) {
    size_t record = tile.firstSample / tile.samplesPerRecord;
    size_t skipped = tile.firstSample % tile.samplesPerRecord;
    for (size_t left = tile.samples; left > 0; ++record, skipped = 0) {
      const size_t count = std::min(tile.samplesPerRecord - skipped, left);
      copy((record * recordLength + offset + skipped) * bytes, inChannels, count * bytes);
      inChannels += count * bytes;
      left -= count;
    }
  }
}

template <class Copy>
void visit(const Batch& batch, const Copy copy) {
  if (batch.tile.samplesPerRecord > 1) return visitRuns(batch, copy);
  switch (batch.recording.sampleType().bytes()) {
    case 1:
      return visitMultiplexed<1>(batch, copy);
    case 2:
      return visitMultiplexed<2>(batch, copy);
    case 3:
      return visitMultiplexed<3>(batch, copy);
    case 4:
      return visitMultiplexed<4>(batch, copy);
    default:
      return visitMultiplexed<8>(batch, copy);
  }
}

}  // namespace

Batch Batch::around(const Recording& recording, const Tile& tile, int channel) {
  const int size = tile.samplesPerRecord > 1
                       ? 1
                       : kCacheLineBytes / static_cast<int>(recording.sampleType().bytes());
  Batch batch{recording, tile, channel / size * size};
  batch.tile.offsets = tile.offsets.subspan(batch.firstChannel,
                                            std::min(size, tile.channels() - batch.firstChannel));
  return batch;
}

void Batch::copyFromRecords(const uint8_t* records, uint8_t* channels) const {
  visit(*this, [=](size_t inRecords, size_t inChannels, size_t bytes) {
    std::memcpy(channels + inChannels, records + inRecords, bytes);
  });
}

void Batch::copyToRecords(const uint8_t* channels, uint8_t* records) const {
  visit(*this, [=](size_t inRecords, size_t inChannels, size_t bytes) {
    std::memcpy(records + inRecords, channels + inChannels, bytes);
  });
}

void unpack212(Bytes packed, uint8_t* samples) {
  for (size_t at = 0; at < packed.size(); at += 3, samples += 4) {
    const uint8_t nibbles = packed[at + 1];
    samples[0] = packed[at];
    samples[1] = static_cast<int8_t>(nibbles << 4) >> 4;
    samples[2] = packed[at + 2];
    samples[3] = static_cast<int8_t>(nibbles) >> 4;
  }
}

void pack212(const uint8_t* samples, MutableBytes packed) {
  for (size_t at = 0; at < packed.size(); at += 3, samples += 4) {
    packed[at] = samples[0];
    packed[at + 1] = (samples[1] & 0x0f) | samples[3] << 4;
    packed[at + 2] = samples[2];
  }
}

}  // namespace coldframe::waveform
