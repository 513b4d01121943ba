#include "codecs/waveform/records.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "simd/transpose.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {
namespace {

using namespace waveform;

/// Copies between a place in the records and a place in the channels, either way.
template <bool kToRecords>
struct Mover {
  std::conditional_t<kToRecords, uint8_t, const uint8_t>* records;
  std::conditional_t<kToRecords, const uint8_t, uint8_t>* channels;

  void operator()(size_t inRecords, size_t inChannels, size_t bytes) const {
    if constexpr (kToRecords) {
      std::memcpy(records + inRecords, channels + inChannels, bytes);
    } else {
      std::memcpy(channels + inChannels, records + inRecords, bytes);
    }
  }

  /// Moves a square of neighbouring channels by neighbouring records, one `Row` at a time.
  template <class Row>
  CF_LANE_FN void square(size_t inRecords, size_t recordBytes, size_t inChannels,
                         size_t channelBytes) const {
    const uint8_t* const from = kToRecords ? channels + inChannels : records + inRecords;
    Row rows[kSquareSide];
    CF_UNROLL for (size_t row = 0; row < kSquareSide; ++row) {
      rows[row] = part::loadVector<Row>(from + row * (kToRecords ? channelBytes : recordBytes));
    }
    transposeSquare(rows);
    CF_UNROLL for (size_t row = 0; row < kSquareSide; ++row) {
      if constexpr (kToRecords) {
        part::storeVector(records + inRecords + row * recordBytes, rows[row]);
      } else {
        part::storeVector(channels + inChannels + row * channelBytes, rows[row]);
      }
    }
  }
};

using ShortRow = uint16_t __attribute__((vector_size(kSquareSide * sizeof(uint16_t))));
using IntRow = uint32_t __attribute__((vector_size(kSquareSide * sizeof(uint32_t))));

/// Returns whether `kSquareSide` channels from `channel` on lie side by side in a record.
bool startsSquare(const Tile& tile, int channel) {
  constexpr int kLast = kSquareSide - 1;
  return channel + kLast < tile.channels() &&
         tile.offsets[channel + kLast] == tile.offsets[channel] + kLast;
}

/// Moves a few records at a time, so that they stay in the cache from one channel to the next.
template <size_t kBytes, class Move>
void moveMultiplexed(const ChannelBatch& batch, const Move move) {
  constexpr size_t kRecordsAtOnce = 64;
  const Tile tile = batch.tile;
  const size_t recordBytes = batch.recording.samplesPerRecord() * kBytes;
  for (size_t first = 0; first < tile.samples; first += kRecordsAtOnce) {
    const size_t count = std::min(kRecordsAtOnce, tile.samples - first);
    for (int channel = 0; channel < tile.channels(); ++channel) {
      const size_t inRecords =
          (tile.firstSample + first) * recordBytes + tile.offsets[channel] * kBytes;
      const size_t inChannels = (channel * tile.samples + first) * kBytes;
      if constexpr (kBytes == sizeof(uint16_t) || kBytes == sizeof(uint32_t)) {
        if (count == kRecordsAtOnce && startsSquare(tile, channel)) {
          using Row = std::conditional_t<kBytes == sizeof(uint16_t), ShortRow, IntRow>;
          for (size_t i = 0; i < count; i += kSquareSide) {
            move.template square<Row>(inRecords + i * recordBytes, recordBytes,
                                      inChannels + i * kBytes, tile.samples * kBytes);
          }
          channel += kSquareSide - 1;
          continue;
        }
      }
#pragma GCC unroll 4
      for (size_t i = 0; i < count; ++i) {
        move(inRecords + i * recordBytes, inChannels + i * kBytes, kBytes);
      }
    }
  }
}

/// Moves two 16-bit leads, as in most long ECGs. With the stride known, the compiler uses vectors.
template <class Move>
void moveTwoLeads(const Tile tile, const Move move) {
  constexpr size_t kBytes = sizeof(int16_t);
  for (size_t i = 0; i < tile.samples; ++i) {
    move((tile.firstSample + i) * 2 * kBytes, i * kBytes, kBytes);
    move((tile.firstSample + i) * 2 * kBytes + kBytes, (tile.samples + i) * kBytes, kBytes);
  }
}

/// Moves each run of a channel's samples in a record with one copy.
template <class Move>
void moveRuns(const ChannelBatch& batch, const Move move) {
  const Tile tile = batch.tile;
  const size_t bytes = batch.recording.sampleType().bytes();
  const size_t recordLength = batch.recording.samplesPerRecord();
  size_t inChannels = 0;
  for (const size_t offset : tile.offsets) {
    size_t record = tile.firstSample / tile.samplesPerRecord;
    size_t skipped = tile.firstSample % tile.samplesPerRecord;
    for (size_t left = tile.samples; left > 0; ++record, skipped = 0) {
      const size_t count = std::min(tile.samplesPerRecord - skipped, left);
      move((record * recordLength + offset + skipped) * bytes, inChannels, count * bytes);
      inChannels += count * bytes;
      left -= count;
    }
  }
}

template <class Move>
void moveBatch(const ChannelBatch& batch, const Move move) {
  const size_t bytes = batch.recording.sampleType().bytes();
  const size_t recordLength = batch.recording.samplesPerRecord();
  if (recordLength == batch.tile.samplesPerRecord) {
    return move(batch.tile.firstSample * bytes, 0, batch.bytes());
  }
  if (batch.tile.samplesPerRecord > 1) return moveRuns(batch, move);
  switch (bytes) {
    case 1:
      return moveMultiplexed<1>(batch, move);
    case 2:
      if (recordLength == 2 && batch.tile.channels() == 2) return moveTwoLeads(batch.tile, move);
      return moveMultiplexed<2>(batch, move);
    case 3:
      return moveMultiplexed<3>(batch, move);
    case 4:
      return moveMultiplexed<4>(batch, move);
    default:
      return moveMultiplexed<8>(batch, move);
  }
}

void copyFromRecords(const ChannelBatch& batch, const uint8_t* records, uint8_t* channels) {
  moveBatch(batch, Mover<false>{records, channels});
}

void copyToRecords(const ChannelBatch& batch, const uint8_t* channels, uint8_t* records) {
  moveBatch(batch, Mover<true>{records, channels});
}

void unpack212(Bytes packed, uint8_t* __restrict samples) {
  for (size_t pair = 0; pair < packed.size() / 3; ++pair, samples += 4) {
    const uint8_t* const bytes = &packed[3 * pair];
    samples[0] = bytes[0];
    samples[1] = static_cast<int8_t>(bytes[1] << 4) >> 4;
    samples[2] = bytes[2];
    samples[3] = static_cast<int8_t>(bytes[1]) >> 4;
  }
}

void pack212(const uint8_t* __restrict samples, MutableBytes packed) {
  for (size_t pair = 0; pair < packed.size() / 3; ++pair, samples += 4) {
    uint8_t* const bytes = &packed[3 * pair];
    bytes[0] = samples[0];
    bytes[1] = (samples[1] & 0x0f) | samples[3] << 4;
    bytes[2] = samples[2];
  }
}

}  // namespace

const RecordKernels waveformRecords = {copyFromRecords, copyToRecords, unpack212, pack212};

}  // namespace coldframe::CF_ISA
CF_END_ISA
