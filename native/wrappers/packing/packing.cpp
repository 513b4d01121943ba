#include "wrappers/packing/packing.h"

#include <algorithm>

namespace coldframe::packing {
namespace {

constexpr uint32_t kMaxBits = 32;
constexpr uint32_t kMaxOffsetBits = 56;
constexpr const char* kTooMuch = "it holds more than its array says";

uint64_t maskOf(uint32_t bits) { return (uint64_t{1} << bits) - 1; }

size_t sampleBytesOf(BitRows rows) {
  requireWellFormed(rows.bits > 0 && rows.bits <= kMaxBits && rows.rowSamples > 0,
                    "its packing is malformed");
  return std::bit_ceil((rows.bits + 7) / 8);
}

size_t packedBytesOf(BitRows rows, size_t samples) { return (samples * rows.bits + 7) / 8; }

/// Bits leave in the order in which they came.
class BitQueue {
 public:
  explicit BitQueue(bool highBitFirst) : highBitFirst_(highBitFirst) {}

  uint32_t size() const { return size_; }

  void push(uint64_t value, uint32_t bits) {
    value &= maskOf(bits);
    held_ = highBitFirst_ ? held_ << bits | value : held_ | value << size_;
    size_ += bits;
  }

  uint64_t pop(uint32_t bits) {
    size_ -= bits;
    const uint64_t value = (highBitFirst_ ? held_ >> size_ : held_) & maskOf(bits);
    if (!highBitFirst_) held_ >>= bits;
    return value;
  }

 private:
  bool highBitFirst_;
  uint64_t held_ = 0;
  uint32_t size_ = 0;
};

/// These are the fields of format 310: where each starts there, where in format 311, and its width.
constexpr uint32_t kFieldsOf310[][3] = {{1, 0, 10},  {17, 10, 10}, {11, 20, 5},
                                        {27, 25, 5}, {0, 30, 1},   {16, 31, 1}};

ByteVector moveFields(Bytes input, int from, int to) {
  requireWellFormed(input.size() % sizeof(uint32_t) == 0, "it ends inside a group of samples");
  ByteVector output(input.size());
  ByteWriter writer(output);
  for (ByteReader reader(input); reader.remaining() > 0;) {
    const auto word = reader.fixed<uint32_t>();
    uint32_t moved = 0;
    for (const auto& field : kFieldsOf310)
      moved |= (word >> field[from] & maskOf(field[2])) << field[to];
    writer.fixed(moved);
  }
  return output;
}

uint16_t wordAt(Bytes words, size_t index) { return words[2 * index] | words[2 * index + 1] << 8; }

struct OffsetForm {
  OffsetForm(Bytes form, uint32_t width) {
    ByteReader fields(form);
    bits = fields.byte();
    const uint8_t flags = fields.byte();
    hasFill = (flags & 1) != 0;
    isSigned = (flags & 2) != 0;
    isPlain = (flags & 4) != 0;
    requireWellFormed(std::has_single_bit(width) && width <= sizeof base && bits <= 8 * width,
                      "its packing is malformed");
    requireWellFormed(isPlain || bits <= kMaxOffsetBits, "its samples have too many bits");
    base = fields.fixed<uint64_t>();
    std::memcpy(&fill, fields.bytes(sizeof fill).data(), width);
  }

  uint32_t bits;
  bool hasFill, isSigned, isPlain;
  uint64_t base;
  uint64_t fill = 0;
};

}  // namespace

ByteVector unpackOffsets(Bytes stored, Bytes form, uint32_t width, size_t count) {
  const OffsetForm offsets(form, width);
  requireWellFormed(stored.size() == (count * offsets.bits + 7) / 8, "it ends too soon");
  if (offsets.isPlain) return {stored.begin(), stored.end()};
  ByteVector content(count * width);
  const uint64_t sign = offsets.isSigned ? (maskOf(offsets.bits) + 1) / 2 : 0;
  const uint8_t* next = stored.data();
  BitQueue queue(true);
  for (size_t at = 0; at < content.size(); at += width) {
    while (queue.size() < offsets.bits) queue.push(*next++, 8);
    const uint64_t code = queue.pop(offsets.bits);
    const bool isFill = offsets.hasFill && code == maskOf(offsets.bits);
    const uint64_t value = isFill ? offsets.fill : offsets.base + (code ^ sign) - sign;
    std::memcpy(&content[at], &value, width);
  }
  requireWellFormed(std::ranges::equal(packOffsets(content, form, width), stored),
                    "its bits are packed in an unusual way");
  return content;
}

ByteVector packOffsets(Bytes content, Bytes form, uint32_t width) {
  const OffsetForm offsets(form, width);
  requireWellFormed(content.size() % width == 0, "it is no whole number of samples");
  if (offsets.isPlain) return {content.begin(), content.end()};
  ByteVector stored;
  BitQueue queue(true);
  for (size_t at = 0; at < content.size(); at += width) {
    uint64_t value = 0;
    std::memcpy(&value, &content[at], width);
    const bool isFill = offsets.hasFill && value == offsets.fill;
    queue.push(isFill ? UINT64_MAX : value - offsets.base, offsets.bits);
    while (queue.size() >= 8) stored.push_back(queue.pop(8));
  }
  if (const uint32_t left = queue.size(); left > 0) stored.push_back(queue.pop(left) << (8 - left));
  return stored;
}

Unpacked unpackBits(BitRows rows, Bytes stored, size_t mostBytes) {
  const size_t width = sampleBytesOf(rows);
  const size_t rowBytes = packedBytesOf(rows, rows.rowSamples);
  const size_t restBytes = stored.size() % rowBytes;
  const size_t restSamples = 8 * restBytes / rows.bits;
  requireWellFormed(packedBytesOf(rows, restSamples) == restBytes, "it ends inside a sample");
  const size_t samples = stored.size() / rowBytes * rows.rowSamples + restSamples;
  requireWellFormed(samples * width <= mostBytes, kTooMuch);

  Unpacked unpacked{ByteVector(samples * width), {}};
  const uint64_t sign = rows.isSigned ? uint64_t{1} << (rows.bits - 1) : 0;
  const uint8_t* next = stored.data();
  uint8_t* target = unpacked.content.data();
  for (size_t done = 0; done < samples; done += rows.rowSamples) {
    BitQueue queue(rows.highBitFirst);
    for (size_t left = std::min<size_t>(rows.rowSamples, samples - done); left > 0; --left) {
      while (queue.size() < rows.bits) queue.push(*next++, 8);
      const uint64_t value = (queue.pop(rows.bits) ^ sign) - sign;
      for (size_t byte = 0; byte < width; ++byte) *target++ = value >> 8 * byte;
    }
    unpacked.padding.push_back(queue.pop(queue.size()));
  }
  if (std::ranges::all_of(unpacked.padding, [](uint8_t bits) { return bits == 0; })) {
    unpacked.padding.clear();
  }
  return unpacked;
}

ByteVector packBits(BitRows rows, Bytes content, Bytes padding, size_t mostBytes) {
  const size_t width = sampleBytesOf(rows);
  const size_t samples = content.size() / width;
  const size_t rowCount = (samples + rows.rowSamples - 1) / rows.rowSamples;
  requireWellFormed(content.size() % width == 0 && (padding.empty() || padding.size() == rowCount),
                    "its rows do not fit their recipe");
  const size_t size = samples / rows.rowSamples * packedBytesOf(rows, rows.rowSamples) +
                      packedBytesOf(rows, samples % rows.rowSamples);
  requireWellFormed(size <= mostBytes, "it is too long");

  ByteVector stored(size);
  const uint8_t* next = content.data();
  uint8_t* target = stored.data();
  for (size_t row = 0; row < rowCount; ++row) {
    BitQueue queue(rows.highBitFirst);
    for (size_t left = std::min<size_t>(rows.rowSamples, samples - row * rows.rowSamples); left > 0;
         --left) {
      uint64_t value = 0;
      for (size_t byte = 0; byte < width; ++byte) value |= uint64_t{*next++} << 8 * byte;
      for (queue.push(value, rows.bits); queue.size() >= 8;) *target++ = queue.pop(8);
    }
    if (queue.size() == 0) continue;
    queue.push(padding.empty() ? 0 : padding[row], 8 - queue.size());
    *target++ = queue.pop(8);
  }
  return stored;
}

ByteVector from310(Bytes stored) { return moveFields(stored, 0, 1); }

ByteVector to310(Bytes content) { return moveFields(content, 1, 0); }

ByteVector sumSteps(uint32_t channels, Bytes stored, size_t mostBytes) {
  requireWellFormed(channels > 0, "it has no channels");
  requireWellFormed(2 * stored.size() <= mostBytes, kTooMuch);
  ByteVector content(2 * stored.size());
  for (size_t at = 0; at < stored.size(); ++at) {
    const int sum =
        (at < channels ? 0 : wordAt(content, at - channels)) + static_cast<int8_t>(stored[at]);
    content[2 * at] = sum;
    content[2 * at + 1] = sum >> 8;
  }
  return content;
}

ByteVector takeSteps(uint32_t channels, Bytes content) {
  requireWellFormed(channels > 0 && content.size() % 2 == 0, "it is no whole number of samples");
  ByteVector stored(content.size() / 2);
  for (size_t at = 0; at < stored.size(); ++at) {
    stored[at] = wordAt(content, at) - (at < channels ? 0 : wordAt(content, at - channels));
  }
  return stored;
}

}  // namespace coldframe::packing
