#include "wrappers/lz4/block.h"

#include <algorithm>
#include <cstring>

namespace coldframe::lz4 {
namespace {

/// A length of this much or more goes on in further bytes.
constexpr size_t kFullNibble = 15;
constexpr size_t kFullByte = 255;
constexpr size_t kMoveBytes = 16;

/// Where `slack` bytes may be read and written at both places, a short copy is a single move.
void copyApart(const uint8_t* from, size_t count, uint8_t* to, size_t slack) {
  if (count <= kMoveBytes && slack >= kMoveBytes) {
    std::memmove(to, from, kMoveBytes);
  } else if (count > 0) {
    std::memcpy(to, from, count);
  }
}

void copyMatch(const Match& match, MutableBytes content) {
  const uint8_t* from = &content[match.start - match.distance];
  // Each copy of a match that overlaps itself doubles what the next can take.
  for (size_t done = 0; done < match.length;) {
    const size_t count = std::min(match.length - done, match.distance + done);
    copyApart(from, count, &content[match.start + done], content.size() - match.start - done);
    done += count;
  }
}

}  // namespace

inline size_t BlockReader::length(size_t nibble) {
  size_t total = nibble;
  for (bool goesOn = nibble == kFullNibble; goesOn; goesOn = block_[at_++] == kFullByte) {
    requireWellFormed(at_ < block_.size(), "it ends too soon");
    total += block_[at_];
  }
  return total;
}

std::optional<Match> BlockReader::next() {
  requireWellFormed(at_ < block_.size(), "it ends too soon");
  const uint8_t token = block_[at_++];
  const size_t count = length(token >> 4);
  requireWellFormed(count <= block_.size() - at_, "it ends too soon");
  literals_ = block_.subspan(at_, count);
  at_ += count;
  const size_t start = position_ + count;
  if (at_ == block_.size()) {
    requireWellFormed(start == contentBytes_, "it does not hold as much as it says");
    requireWellFormed(token % 16 == 0, "it ends too soon");
    return std::nullopt;
  }

  requireWellFormed(at_ + 2 <= block_.size(), "it ends too soon");
  const uint32_t distance = block_[at_] | block_[at_ + 1] << 8;
  at_ += 2;
  position_ = start + kMinMatch + length(token % 16);
  requireWellFormed(position_ <= contentBytes_, "it holds more than it should");
  requireWellFormed(distance > 0 && distance <= start, "it has a match outside its content");
  return Match{static_cast<uint32_t>(start), static_cast<uint32_t>(position_ - start), distance};
}

inline uint8_t* BlockWriter::reserve(size_t count) {
  requireWellFormed(count <= room_.size() - size_, "it is longer than it should be");
  size_ += count;
  return room_.data() + size_ - count;
}

inline void BlockWriter::putLength(size_t length) {
  if (length < kFullNibble) return;
  const size_t fullBytes = (length - kFullNibble) / kFullByte;
  uint8_t* bytes = reserve(fullBytes + 1);
  std::fill_n(bytes, fullBytes, kFullByte);
  bytes[fullBytes] = (length - kFullNibble) % kFullByte;
}

inline void BlockWriter::putLiterals(size_t count, size_t matchExcess) {
  *reserve(1) = std::min(count, kFullNibble) << 4 | std::min(matchExcess, kFullNibble);
  putLength(count);
  const size_t slack = std::min(content_.size() - position_, room_.size() - size_);
  copyApart(content_.data() + position_, count, reserve(count), slack);
}

void BlockWriter::put(const Match& match) {
  requireWellFormed(match.start >= position_ && match.distance <= match.start &&
                        size_t{match.start} + match.length <= content_.size(),
                    "a match is out of place");
  putLiterals(match.start - position_, match.length - kMinMatch);
  const auto distance = static_cast<uint16_t>(match.distance);
  std::memcpy(reserve(sizeof distance), &distance, sizeof distance);
  putLength(match.length - kMinMatch);
  position_ = match.end();
}

size_t BlockWriter::finish() {
  putLiterals(content_.size() - position_, 0);
  return size_;
}

void decodeBlock(Bytes block, MutableBytes content) {
  BlockReader reader(block, content.size());
  for (size_t position = 0;;) {
    const std::optional<Match> match = reader.next();
    const Bytes literals = reader.literals();
    const size_t blockLeft = block.data() + block.size() - literals.data();
    copyApart(literals.data(), literals.size(), content.data() + position,
              std::min(blockLeft, content.size() - position));
    if (!match) return;
    copyMatch(*match, content);
    position = match->end();
  }
}

}  // namespace coldframe::lz4
