// Finds records in a block, which may start and end anywhere, and writes them out again.
#pragma once

#include <charconv>
#include <string_view>
#include <unordered_map>

#include "codecs/reads/records.h"

namespace coldframe::reads {

/// Fills `records`, which is empty. Returns the bytes that belong to no record.
ByteVector parseBlock(Bytes block, Records& records);
/// The reverse. Throws unless that fills `output` exactly.
void writeBlock(const Records& records, Bytes rest, MutableBytes output);

/// One try at reading a record. A parser may be lenient, since its record counts only if it is
/// written back as the same bytes.
struct Attempt {
  /// What the parser has not looked at. It starts at the record, and ends with the block.
  std::string_view input;
  Read read;
  Alignment alignment;
};

using ReferenceNumbers = std::unordered_map<std::string_view, uint32_t>;

/// Each adds to the columns other than `reads` and `alignments`, even where it then fails.
bool parseFastq(Attempt& attempt, Records& records);
bool parseSam(Attempt& attempt, Records& records, ReferenceNumbers& numbers);
bool parseBam(Attempt& attempt, Records& records);

/// Each appends one record to `output`.
void writeFastq(const Records& records, const Read& read, ByteVector& output);
void writeSam(const Records& records, const Read& read, const Alignment& alignment,
              ByteVector& output);
void writeBam(const Records& records, const Read& read, const Alignment& alignment,
              ByteVector& output);

/// Takes all up to the next `separator`, or up to the end, and then the separator.
inline std::string_view takeUntil(std::string_view& input, char separator) {
  const std::string_view taken = input.substr(0, input.find(separator));
  input.remove_prefix(std::min(taken.size() + 1, input.size()));
  return taken;
}

/// Takes a line, and notes in `style` if it ends in CRLF.
inline std::string_view takeLine(std::string_view& input, uint32_t& style) {
  std::string_view line = takeUntil(input, '\n');
  if (line.ends_with('\r')) {
    line.remove_suffix(1);
    style |= kCrlf;
  }
  return line;
}

inline void endLine(uint32_t style, ByteVector& output) {
  if ((style & kCrlf) != 0) output.push_back('\r');
  output.push_back('\n');
}

inline void appendDecimal(ByteVector& output, int64_t value) {
  char digits[20];
  Records::append(output, {digits, std::to_chars(digits, std::end(digits), value).ptr});
}

}  // namespace coldframe::reads
