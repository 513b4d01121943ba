// A block's records, taken apart into columns. FASTQ, SAM and BAM all have this form.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "common/bytes.h"

namespace coldframe::reads {

enum class Syntax : uint8_t { Fastq, Sam, Bam };

constexpr size_t kMaxBlockBytes = size_t{32} << 20;
constexpr size_t kMaxReads = size_t{1} << 20;
constexpr size_t kMaxTagKeys = 254;

/// A range of one of the columns.
struct Span {
  uint32_t start = 0;
  uint32_t length = 0;

  uint32_t end() const { return start + length; }
};

/// The bits of a read's style.
constexpr uint32_t kCrlf = 1;
constexpr uint32_t kRepeatsName = 2;
constexpr uint32_t kHasComment = 4;
constexpr uint32_t kNoQualities = 8;
constexpr uint32_t kSpellsNextReference = 16;
constexpr uint32_t kLowerCase = 32;
constexpr uint32_t kUracil = 64;
/// Three bits hold a count: see copies.h.
constexpr uint32_t kCopyStep = 128;
constexpr uint32_t kCopySteps = 7 * kCopyStep;
constexpr uint32_t kMixedCase = 1024;
/// SOLiD's reads are a primer's base and then digits, and the primer may have no quality.
constexpr uint32_t kColours = 2048;
constexpr uint32_t kOmitsFirstQuality = 4096;
constexpr uint32_t kEndsInTab = 8192;

struct Read {
  /// How many bytes that belong to no record come before it.
  uint32_t gap = 0;
  uint32_t style = 0;
  /// How far back the last read of the same name is, or 0.
  uint32_t mate = 0;
  /// The lengths of wrapped lines, or 0.
  uint32_t baseWidth = 0;
  uint32_t qualityWidth = 0;
  Span name;
  /// What follows the plus sign.
  Span comment;
  /// Its place in both `bases` and `qualities`.
  Span bases;

  bool isCopy() const { return (style & kCopySteps) != 0; }
  bool hasOwnQualities() const { return (style & (kNoQualities | kCopySteps)) == 0; }
};

constexpr uint32_t kUnmappedFlag = 4;
constexpr uint32_t kReverseFlag = 16;
constexpr uint32_t kLastSegmentFlag = 128;

/// The fields as BAM has them. Signed ones wrap.
struct Alignment {
  uint32_t flag = 0;
  uint32_t reference = 0;
  uint32_t position = 0;
  uint32_t mappingQuality = 0;
  uint32_t nextReference = 0;
  uint32_t nextPosition = 0;
  uint32_t templateLength = 0;
  /// The bits in which BAM's bin differs from the one that the position implies.
  uint32_t binChange = 0;
  Span cigar;
  Span tags;
};

/// A CIGAR operation is its length times 16, plus its place among these letters.
constexpr std::string_view kCigarLetters = "MIDNSHP=X";
constexpr uint32_t kindOf(uint32_t operation) { return operation & 15; }
constexpr uint32_t lengthOf(uint32_t operation) { return operation >> 4; }
constexpr bool takesBases(uint32_t operation) { return (0x193 >> kindOf(operation) & 1) != 0; }
constexpr bool takesReference(uint32_t operation) { return (0x18d >> kindOf(operation) & 1) != 0; }

struct Tag {
  /// Its two letters and its type, the first in the lowest byte.
  uint32_t key = 0;
  Span value;
};

struct Records {
  Syntax syntax = Syntax::Fastq;
  std::vector<Read> reads;
  /// One for each read, except in FASTQ.
  std::vector<Alignment> alignments;
  std::vector<uint32_t> cigars;
  std::vector<Tag> tags;
  /// The names that SAM's reference numbers stand for.
  std::vector<Span> references;
  /// A line feed follows each span of this.
  ByteVector text;
  ByteVector bases;
  ByteVector qualities;

  /// Keeps the memory, since fresh pages are slow.
  void reset(Syntax next) {
    syntax = next;
    [](auto&... columns) { (columns.clear(), ...); }(reads, alignments, cigars, tags, references,
                                                     text, bases, qualities);
  }

  std::string_view textOf(Span span) const { return viewOf(text, span); }

  Span addText(std::string_view value) {
    const Span span = spanAfter(text, value.size());
    append(text, value);
    text.push_back('\n');
    return span;
  }

  static std::string_view viewOf(const ByteVector& column, Span span) {
    return {reinterpret_cast<const char*>(column.data()) + span.start, span.length};
  }

  static void append(ByteVector& column, std::string_view value) {
    const auto* first = reinterpret_cast<const uint8_t*>(value.data());
    column.insert(column.end(), first, first + value.size());
  }

  template <class Column>
  static Span spanAfter(const Column& column, size_t length = 0) {
    return {static_cast<uint32_t>(column.size()), static_cast<uint32_t>(length)};
  }
};

template <class T>
std::span<const T> within(const std::vector<T>& column, Span span) {
  return std::span(column).subspan(span.start, span.length);
}

}  // namespace coldframe::reads
