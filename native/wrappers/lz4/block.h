// Reads and writes an LZ4 block as a series of matches. Bad input throws MalformedFrame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "common/bytes.h"

namespace coldframe::lz4 {

constexpr uint32_t kMinMatch = 4;
constexpr uint32_t kMaxDistance = 65535;

struct Match {
  uint32_t start = 0;
  uint32_t length = 0;
  uint32_t distance = 0;

  uint32_t end() const { return start + length; }
  bool operator==(const Match&) const = default;
};

class BlockReader {
 public:
  BlockReader(Bytes block, size_t contentBytes) : block_(block), contentBytes_(contentBytes) {}

  /// Reads a sequence. The last one has no match.
  std::optional<Match> next();
  /// The bytes that come before the match of the sequence just read.
  Bytes literals() const { return literals_; }

 private:
  size_t length(size_t nibble);

  Bytes block_;
  size_t contentBytes_;
  size_t at_ = 0;
  size_t position_ = 0;
  Bytes literals_;
};

class BlockWriter {
 public:
  BlockWriter(Bytes content, MutableBytes room) : content_(content), room_(room) {}

  /// The end of the last match.
  uint32_t position() const { return position_; }
  void put(const Match& match);
  /// Writes the last literals, and returns the block's length.
  size_t finish();

 private:
  void putLiterals(size_t count, size_t matchExcess);
  void putLength(size_t length);
  uint8_t* reserve(size_t count);

  Bytes content_;
  MutableBytes room_;
  size_t size_ = 0;
  uint32_t position_ = 0;
};

/// The block must yield exactly as many bytes as `content` has.
void decodeBlock(Bytes block, MutableBytes content);

}  // namespace coldframe::lz4
