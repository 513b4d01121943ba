// Describes the shape of a block of records, and how it is cut into tiles.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "codecs/waveform/plan.h"
#include "common/bytes.h"
#include "samples/sample_type.h"

namespace coldframe::waveform {

constexpr size_t kMaxBlockBytes = size_t{8} << 20;
constexpr size_t kMaxChannels = 16384;

struct Channel {
  uint32_t samplesPerRecord;
  bool opaque;

  static Channel ofCode(uint32_t code) { return {code / 2, code % 2 != 0}; }
  uint32_t code() const { return 2 * samplesPerRecord + (opaque ? 1 : 0); }
  bool operator==(const Channel&) const = default;
};

/// A tile is an interval of time in all the signal channels of one rate.
struct Tile {
  /// These tell where in a record each channel starts, in samples.
  std::span<const uint32_t> offsets;
  uint32_t samplesPerRecord;
  size_t firstSample;
  /// Each channel has this many samples.
  size_t samples;

  int channels() const { return static_cast<int>(offsets.size()); }
  int steps() const { return static_cast<int>(divideRoundingUp<size_t>(samples, kGroupLanes)); }
  /// The history must hold a channel and all those that it can refer to.
  int historySlots() const { return std::min(channels(), kMaxDistance + 1); }
  /// Returns the number of a channel's samples, padded to fill the last lanes.
  size_t planeSize() const { return static_cast<size_t>(steps()) * kGroupLanes; }
  /// Shares the channels evenly among `streams` streams.
  ChannelRange channelsOfStream(size_t stream, size_t streams) const {
    return {static_cast<int>(stream * offsets.size() / streams),
            static_cast<int>((stream + 1) * offsets.size() / streams)};
  }
};

class Recording {
 public:
  /// Throws MalformedFrame unless `bytes` is a whole number of such records, within the limits.
  Recording(SampleType type, std::vector<Channel> channels, size_t bytes);
  Recording(const Recording&) = delete;
  Recording(Recording&&) = default;
  static Recording read(ByteReader& input, size_t bytes);
  void write(ByteWriter& output) const;
  size_t maxWrittenBytes() const { return 2 + channels_.size() * kMaxVarintBytes; }

  bool isPacked() const { return type_.encoding == SampleEncoding::Packed212; }
  /// Packed samples are unpacked first, and then have this type.
  SampleType sampleType() const {
    return isPacked() ? SampleType{SampleEncoding::Signed, 16, false} : type_;
  }
  size_t samplesPerRecord() const { return samplesPerRecord_; }
  /// This counts the opaque ones too.
  size_t samples() const { return samplesPerRecord_ * records_; }

  const std::vector<Tile>& tiles() const { return tiles_; }
  /// There is one for each opaque channel, and it spans the whole block.
  const std::vector<Tile>& opaqueTiles() const { return opaqueTiles_; }
  size_t opaqueBytes() const;
  /// Returns the total size of the planes of every channel of every tile.
  size_t lanePlaces() const;
  /// Returns how many streams the encoder gives a tile.
  size_t streamsFor(const Tile& tile) const;

 private:
  void cutIntoTiles();

  SampleType type_;
  std::vector<Channel> channels_;
  size_t samplesPerRecord_ = 0;
  size_t records_ = 0;
  /// The tiles' `offsets` point into this.
  std::vector<uint32_t> offsets_;
  std::vector<Tile> tiles_;
  std::vector<Tile> opaqueTiles_;
};

}  // namespace coldframe::waveform
