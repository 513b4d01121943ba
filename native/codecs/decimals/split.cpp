#include <algorithm>
#include <optional>
#include <span>

#include "codecs/decimals/decimals.h"
#include "codecs/decimals/printing.h"
#include "codecs/decimals/tokens.h"
#include "common/append.h"

namespace coldframe::decimals {
namespace {

/// Any number of this many digits fits an integer.
constexpr int kIntegerDigits = 9;
/// Formats are chosen from this many bytes at each of so many places.
constexpr size_t kSurveyBytes = 64 * 1024;
constexpr size_t kSurveyPlaces = 4;

std::string_view textOf(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Calls back with each line from `start` on that starts before `end`.
template <class Visit>
void eachLine(std::string_view text, size_t start, size_t end, Visit visit) {
  while (start < std::min(end, text.size())) {
    const size_t next = std::min(text.find('\n', start), text.size() - 1) + 1;
    visit(text.substr(start, next - start));
    start = next;
  }
}

/// Calls back with each number that a line gives to the table, and its column.
class Rows {
 public:
  Rows(uint32_t columns, uint8_t point) : row_(columns), point_(point) {}

  template <class Visit>
  void each(std::string_view line, Visit visit) {
    Tokens tokens(line, point_);
    if (row_.empty()) {
      while (const auto token = tokens.next()) visit(*token, 0);
    }
    for (Token& place : row_) {
      const auto token = tokens.next();
      if (!token) return;
      place = *token;
    }
    for (size_t column = 0; column < row_.size(); ++column) visit(row_[column], column);
  }

 private:
  std::vector<Token> row_;
  uint8_t point_;
};

int spacesBefore(const Token& token, const char* earliest) {
  const char* first = token.text.data();
  while (first > earliest && first[-1] == ' ') --first;
  return static_cast<int>(token.text.data() - first);
}

struct ColumnSurvey {
  void add(const Token& token, int spaces) {
    if (token.digits == 0) return;
    scales.push_back(token.scale);
    magnitudes.push_back(token.digitCount - token.scale);
    widths.push_back(spaces + token.wholeLength);
    withExponents += token.exponentDigits > 0;
  }

  /// Digits beyond the scale stay in the skeleton. A finer scale would make noise of their absence.
  ColumnFormat format() {
    const size_t count = scales.size();
    if (count == 0) return {};
    for (auto* list : {&scales, &magnitudes, &widths}) std::ranges::sort(*list);
    // A mantissa that is too short for the scale cannot be printed at all.
    const int usual = scales[2 * withExponents > count ? count / 50 : count / 4];
    const int scale = std::min(usual, kIntegerDigits - magnitudes[count - 1 - count / 100]);
    const int width = widths[count / 2];
    const bool isAligned = widths[count / 50] == widths[count - 1 - count / 50];
    return {static_cast<int8_t>(std::clamp(scale, INT8_MIN, INT8_MAX)),
            static_cast<uint8_t>(isAligned && width <= UINT8_MAX ? width : 0)};
  }

  std::vector<int> scales, magnitudes, widths;
  size_t withExponents = 0;
};

std::vector<ColumnFormat> survey(std::string_view text, uint32_t columns, Notation& notation) {
  std::vector<ColumnSurvey> surveys(std::max(columns, 1U));
  Rows rows(columns, notation.point);
  int exponentDigits = kMaxExponentDigits;
  const size_t step = text.size() / kSurveyPlaces;
  for (size_t place = 0; place < kSurveyPlaces; ++place) {
    const size_t start = place == 0 ? 0 : std::min(text.find('\n', place * step), text.size()) + 1;
    eachLine(text, start, start + std::min(step + 1, kSurveyBytes), [&](std::string_view line) {
      rows.each(columns == 0 ? line.substr(0, kSurveyBytes) : line,
                [&](const Token& token, size_t column) {
                  surveys[column].add(token, spacesBefore(token, line.data()));
                  if (token.exponentDigits > 0)
                    exponentDigits = std::min(exponentDigits, token.exponentDigits);
                });
    });
  }
  notation.exponentDigits = exponentDigits;
  std::vector<ColumnFormat> formats(surveys.size());
  std::ranges::transform(surveys, formats.begin(), &ColumnSurvey::format);
  return formats;
}

std::optional<int32_t> integerOf(const Token& token, int scale) {
  uint64_t magnitude = token.digits;
  for (int at = token.scale; at > scale && magnitude > 0; --at) magnitude /= 10;
  for (int at = token.scale; at < scale && magnitude > 0 && magnitude <= INT32_MAX; ++at) {
    magnitude *= 10;
  }
  if (!token.isNumber || magnitude > INT32_MAX) return {};
  return static_cast<int32_t>(magnitude) * (token.text[0] == '-' ? -1 : 1);
}

class SkeletonWriter {
 public:
  SkeletonWriter(std::string_view text, Notation notation, std::span<const ColumnFormat> formats)
      : done_(text.data()), printer_(notation), formats_(formats), isTrimmed_(formats.size()) {
    appendFixed(parts.skeleton, notation);
    appendVarint(parts.skeleton, formats.size());
    for (const ColumnFormat format : formats) appendFixed(parts.skeleton, format);
  }

  void add(const Token& token, size_t column) {
    const auto integer = integerOf(token, formats_[column].scale);
    if (integer && addPrinted(token, *integer, column)) {
      return parts.integers.push_back(*integer);
    }
    copyUpTo(token.text.data());
    parts.skeleton.push_back(kSilent);
    // The value above it disturbs the prediction least.
    const size_t count = parts.integers.size();
    parts.integers.push_back(count < formats_.size() ? 0 : parts.integers[count - formats_.size()]);
  }

  void copyUpTo(const char* end) {
    for (; done_ < end; ++done_) {
      if (static_cast<uint8_t>(*done_) <= kEscape) parts.skeleton.push_back(kEscape);
      parts.skeleton.push_back(*done_);
    }
  }

  Parts parts;

 private:
  bool addPrinted(const Token& token, int32_t integer, size_t column) {
    const ColumnFormat format = formats_[column];
    std::string_view text = token.text;
    if (integer == 0 && text[0] == '-') text.remove_prefix(1);
    Mark style = token.exponentDigits > 0 ? kMantissa : kFixed;
    std::string_view printed = printer_.number(integer, format.scale, style);
    if (style == kFixed && !text.starts_with(printed)) {
      printed = printer_.number(integer, format.scale, style = kTrimmed);
    }
    if (!text.starts_with(printed)) return false;
    // Where a column's numbers are trimmed, one mark then serves them all.
    if (style == kTrimmed) isTrimmed_[column] = true;
    const bool isBoth = format.scale <= 0 || printed.back() != '0';
    if (style == kFixed && isBoth && isTrimmed_[column]) style = kTrimmed;

    const int padding = format.width - printer_.wholeLength;
    const bool isPadded = format.width > 0 && text.size() == token.text.size() &&
                          spacesBefore(token, done_) == std::max(padding, 0);
    copyUpTo(text.data() - (isPadded ? std::max(padding, 0) : 0));
    parts.skeleton.push_back(style + (isPadded ? kPadded : 0));
    done_ = text.data() + printed.size();
    text.remove_prefix(printed.size());
    if (style != kMantissa) return true;

    const std::string_view exponent = printer_.exponent(integer, format.scale);
    if (text.ends_with(exponent)) {
      copyUpTo(text.data() + text.size() - exponent.size());
      parts.skeleton.push_back(kExponent);
      done_ += exponent.size();
    }
    return true;
  }

  const char* done_;
  Printer printer_;
  std::span<const ColumnFormat> formats_;
  std::vector<bool> isTrimmed_;
};

}  // namespace

std::vector<uint32_t> numbersInLines(Bytes text, uint8_t point) {
  std::vector<uint32_t> counts;
  eachLine(textOf(text), 0, text.size(), [&](std::string_view line) {
    counts.push_back(0);
    for (Tokens tokens(line, point); tokens.next();) ++counts.back();
  });
  return counts;
}

Parts split(Bytes text, uint32_t columns, uint8_t point) {
  requireArgument(columns <= kMaxColumns, "a table has too many columns");
  const std::string_view all = textOf(text);
  Notation notation{.point = point};
  const std::vector<ColumnFormat> formats = survey(all, columns, notation);
  SkeletonWriter writer(all, notation, formats);
  // Growing would hold two copies at once.
  writer.parts.integers.reserve(text.size() / 2 + 1);
  writer.parts.skeleton.reserve(text.size());
  Rows rows(columns, point);
  eachLine(all, 0, all.size(), [&](std::string_view line) {
    rows.each(line, [&](const Token& token, size_t column) { writer.add(token, column); });
  });
  writer.copyUpTo(all.data() + all.size());
  return std::move(writer.parts);
}

}  // namespace coldframe::decimals
