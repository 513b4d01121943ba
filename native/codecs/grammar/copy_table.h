// A copy table says how a block's text is made from new bytes and from copies of earlier text. A
// reader holds only tables: it follows copies back to new bytes, and never keeps earlier text.
#pragma once

#include "codecs/grammar/text.h"

namespace coldframe::grammar {

constexpr uint32_t kMaxBlocks = UINT16_MAX;
/// At most this many copies lie between any byte and the new byte that it comes from.
constexpr uint32_t kMaxDepth = 64;

/// Pairs each position of the text being written with one in its source.
struct Diagonal {
  uint32_t block = 0;
  /// The source runs backwards, and is complemented.
  bool reversed = false;
  /// This is the source position that corresponds to position 0 of the text.
  int32_t origin = 0;

  static Diagonal through(uint32_t position, uint32_t block, uint32_t source, bool reversed) {
    return {block, reversed,
            static_cast<int32_t>(reversed ? source + position : source - position)};
  }

  int64_t sourceOf(int64_t position) const {
    return reversed ? origin - position : origin + position;
  }

  /// Returns the lowest source position for the text from `start` up to `end`.
  uint32_t lowestSource(uint32_t start, uint32_t end) const {
    return static_cast<uint32_t>(sourceOf(reversed ? end - 1 : start));
  }

  bool operator==(const Diagonal&) const = default;
};

/// This is a range of text that ends where the next segment starts.
struct Segment {
  static constexpr uint32_t kNew = 0;
  static constexpr uint32_t kForward = 1;
  static constexpr uint32_t kReversed = 2;

  uint32_t start;
  /// This is four times the source's block, plus one of the kinds above.
  uint32_t blockAndKind;
  /// This is the position of its first byte, in that block's text or among this block's new bytes.
  uint32_t source;
  uint32_t firstPatch;

  static Segment copy(uint32_t start, const Diagonal& from, uint32_t firstPatch) {
    return {start, from.block << 2 | (from.reversed ? kReversed : kForward),
            static_cast<uint32_t>(from.sourceOf(start)), firstPatch};
  }

  bool isNew() const { return blockAndKind == kNew; }

  Diagonal diagonal() const {
    return Diagonal::through(start, blockAndKind >> 2, source, (blockAndKind & kReversed) != 0);
  }
};

/// A patch is a substitution. Its position is in the high bits, and its low byte is XORed with the
/// copied byte.
using Patch = uint32_t;

constexpr Patch makePatch(uint32_t position, uint8_t change) { return position << 8 | change; }
constexpr uint32_t positionOf(Patch patch) { return patch >> 8; }
constexpr uint8_t changeOf(Patch patch) { return static_cast<uint8_t>(patch); }

struct TableHeader {
  /// This is the block's number in its generation.
  uint32_t block;
  Alphabet alphabet;
  uint32_t textLength;
  uint32_t segmentCount;
  uint32_t patchCount;
  uint32_t newCount;

  uint64_t tableBytes() const;
};

/// This is a view of a table: the header, the segments, the patches and the new bytes, in that
/// order.
struct CopyTable {
  TableHeader header{};
  std::span<const Segment> segments;
  std::span<const Patch> patches;
  Bytes newBytes;

  /// Checks only the sizes. The rest is checked where it is used.
  static CopyTable view(Bytes bytes);
  void writeTo(std::span<uint8_t> bytes) const;

  uint32_t endOf(size_t segment) const {
    return segment + 1 < segments.size() ? segments[segment + 1].start : header.textLength;
  }

  std::span<const Patch> patchesOf(size_t segment) const;
  size_t segmentAt(uint32_t position) const;

  /// Returns the period of a forward copy that overlaps itself, and zero for any other segment.
  uint32_t periodOf(size_t segment) const;
};

/// This is a table that is being put together.
struct TableParts {
  TableHeader header{};
  std::vector<Segment> segments;
  std::vector<Patch> patches;
  ByteVector newBytes;

  CopyTable view() const;
};

/// Reads text through tables, which it does not trust.
class TextReader {
 public:
  /// `tables` is indexed by block, and null where one is missing. If given, `used` is as long, and
  /// is set for each table that reading needs.
  explicit TextReader(std::span<const CopyTable* const> tables, std::vector<bool>* used = nullptr)
      : tables_(tables), used_(used) {}

  /// Reads the text from `from` on, or its reverse complement.
  void read(uint32_t block, uint32_t from, bool reversed, std::span<uint8_t> output) const {
    read(block, from, reversed, output, 0);
  }

 private:
  void read(uint32_t block, uint32_t from, bool reversed, std::span<uint8_t> output,
            uint32_t depth) const;

  std::span<const CopyTable* const> tables_;
  std::vector<bool>* used_;
};

/// Writes the text of the first table.
void expandText(std::span<const Bytes> tables, std::span<uint8_t> text);

/// Copies bytes, or their reverse complement.
void copyStrand(Bytes bytes, bool reversed, uint8_t* output);

}  // namespace coldframe::grammar
