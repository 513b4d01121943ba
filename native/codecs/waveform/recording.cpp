#include "codecs/waveform/recording.h"

#include <algorithm>
#include <map>

namespace coldframe::waveform {

Recording::Recording(SampleType type, std::vector<Channel> channels, size_t bytes)
    : type_(type), channels_(std::move(channels)) {
  requireWellFormed(bytes <= kMaxBlockBytes, "a block of records is over 8 MiB");
  requireWellFormed(channels_.size() <= kMaxChannels, "a recording has over 16384 channels");
  for (const Channel channel : channels_) {
    requireWellFormed(!channel.opaque || !isPacked(), "packed samples cannot be opaque");
    samplesPerRecord_ += channel.samplesPerRecord;
  }
  const size_t recordBits = samplesPerRecord_ * type.bits;
  requireWellFormed(recordBits > 0 && 8 * bytes % recordBits == 0, "a block is not whole records");
  records_ = 8 * bytes / recordBits;
  if (records_ > 0) cutIntoTiles();
}

void Recording::cutIntoTiles() {
  offsets_.reserve(channels_.size());
  std::map<uint32_t, std::vector<uint32_t>> offsetsByRate;
  uint32_t offset = 0;
  for (const auto [rate, opaque] : channels_) {
    if (rate == 0) continue;
    if (opaque) {
      opaqueTiles_.push_back({{&offsets_.emplace_back(offset), 1}, rate, 0, rate * records_});
    } else {
      offsetsByRate[rate].push_back(offset);
    }
    offset += rate;
  }
  for (const auto& [rate, offsets] : offsetsByRate) {
    offsets_.insert(offsets_.end(), offsets.begin(), offsets.end());
    const size_t samples = rate * records_;
    const size_t count = divideRoundingUp<size_t>(samples, kMaxSteps * kGroupLanes);
    const size_t length = divideRoundingUp(samples, count * kGroupLanes) * kGroupLanes;
    for (size_t first = 0; first < samples; first += length) {
      tiles_.push_back({std::span(offsets_).last(offsets.size()), rate, first,
                        std::min(length, samples - first)});
    }
  }
}

Recording Recording::read(ByteReader& input, size_t bytes) {
  const SampleType type = SampleType::ofCode(input.byte());
  std::vector<Channel> channels;
  while (const size_t run = input.varint(kMaxChannels - channels.size())) {
    channels.insert(channels.end(), run, Channel::ofCode(input.varint(UINT32_MAX)));
  }
  return {type, std::move(channels), bytes};
}

void Recording::write(ByteWriter& output) const {
  output.byte(static_cast<uint8_t>(type_.code()));
  for (auto run = channels_.begin(); run != channels_.end();) {
    const auto end = std::find_if(run, channels_.end(), [&](Channel next) { return next != *run; });
    output.varint(end - run);
    output.varint(run->code());
    run = end;
  }
  output.varint(0);
}

size_t Recording::lanePlaces() const {
  size_t places = 0;
  for (const Tile& tile : tiles_) places += tile.channels() * tile.planeSize();
  return places;
}

size_t Recording::streamsFor(const Tile& tile) const {
  // A GPU codes a stream with one warp, and each stream costs about 100 bytes. A full block gets 32
  // or more, or 16 if it holds doubles. Single bytes count as two, as they take as much room there.
  constexpr size_t kBytesPerStream = size_t{256} << 10;
  const size_t bytes = tile.channels() * tile.samples * std::max<size_t>(sampleType().bytes(), 2);
  return std::min<size_t>(divideRoundingUp(bytes, kBytesPerStream), tile.channels());
}

size_t Recording::opaqueBytes() const {
  size_t samples = 0;
  for (const Tile& tile : opaqueTiles_) samples += tile.samples;
  return samples * type_.bytes();
}

}  // namespace coldframe::waveform
