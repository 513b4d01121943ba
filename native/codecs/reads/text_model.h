// Codes names and the values of tags, field by field, against an earlier text of the same kind.
#pragma once

#include <charconv>
#include <memory>
#include <string>

#include "codecs/reads/numbers.h"
#include "codecs/reads/records.h"
#include "codecs/reads/softmax.h"

namespace coldframe::reads {

/// Letters and digits, and the one other byte that ends them.
class TextField {
 public:
  static bool isEnd(uint8_t c) {
    return static_cast<uint8_t>(c - '0') > 9 && static_cast<uint8_t>((c | 0x20) - 'a') > 25;
  }

  /// Some byte from `first` on must end it.
  explicit TextField(const uint8_t* first) {
    const uint8_t* last = first;
    while (!isEnd(*last)) ++last;
    all = {reinterpret_cast<const char*>(first), static_cast<size_t>(last + 1 - first)};
    for (uint32_t worth = 1; digits < kMaxDigits && last > first && last[-1] <= '9';
         worth *= 10, ++digits)
      number += worth * (*--last - '0');
  }

  /// The same field with another number at its end. It keeps any padding with zeros.
  void renumber(uint32_t value, std::string& output) const {
    const size_t stem = all.size() - 1 - digits;
    char text[10];
    const size_t length = std::to_chars(text, std::end(text), value).ptr - text;
    output.assign(all.substr(0, stem));
    if (all[stem] == '0' && length < digits) output.append(digits - length, '0');
    output.append(text, length).push_back(all.back());
  }

  /// As the parts of a UUID are.
  bool isHex() const {
    const auto isDigit = [](char c) { return (c <= '9') | ((c >= 'a') & (c <= 'f')); };
    return all.size() > kLeastHexDigits && all.size() <= kMostHexDigits + 1 &&
           std::all_of(all.begin(), all.end() - 1, isDigit);
  }

  static constexpr size_t kLeastHexDigits = 4;
  static constexpr size_t kMostHexDigits = 16;

  std::string_view all;
  uint32_t digits = 0;
  uint32_t number = 0;

 private:
  static constexpr uint32_t kMaxDigits = 9;
};

template <class Bits, class Symbols>
class TextModel {
 public:
  /// The decoder appends to `text`, up to `limit` bytes.
  TextModel(Bits& bits, Symbols& symbols, ByteVector& text, size_t limit)
      : bits_(bits), symbols_(symbols), text_(text), limit_(limit) {}

  /// Codes a text without line feeds. Each `kind` has its own models. `hint` is a likely number.
  Span codeLine(uint32_t kind, Span line, Span earlier, uint32_t hint) {
    if (!kEncodes) line = Records::spanAfter(text_);
    uint32_t at = line.start, earlierAt = earlier.start, step = kSame;
    for (uint32_t index = 0; index == 0 || text_[at - 1] != '\n'; ++index) {
      Column& column = columnOf(kind, index);
      const bool hasEarlier = earlier.length > 0 && earlierAt <= earlier.end();
      const TextField before(hasEarlier ? &text_[earlierAt] : &kLineFeed);
      earlierAt += before.all.size();
      step = codeStep(column, before, at, hint, step);
      if (step == kSpelled) {
        if (!codeHex(column, before, at)) spell(column, before.all, at, UINT32_MAX);
        continue;
      }
      if (!kEncodes) {
        if (step == kSame) field_.assign(before.all);
        requireWellFormed(field_.size() <= limit_ - text_.size(), "there is too much text");
        Records::append(text_, field_);
      }
      at += step == kSame ? before.all.size() : field_.size();
    }
    return {line.start, at - 1 - line.start};
  }

  /// Codes any bytes, whose number is known.
  Span codeBytes(uint32_t kind, Span bytes) {
    if (!kEncodes) bytes.start = static_cast<uint32_t>(text_.size());
    uint32_t at = bytes.start;
    spell(columnOf(kind, kMaxFields - 1), {}, at, bytes.length);
    if (!kEncodes) put('\n');
    return bytes;
  }

  /// The number in the last field that had one.
  uint32_t lastNumber() const { return lastNumber_; }

 private:
  static constexpr bool kEncodes = kWrites<Bits>;
  static constexpr uint8_t kLineFeed = '\n';
  static constexpr uint32_t kMaxFields = 32;
  static constexpr uint32_t kColumns = 509;
  static constexpr uint32_t kRowBits = 15;
  enum Step : uint32_t { kSpelled, kNumber, kDifference, kHint, kSame };

  struct Column {
    uint32_t number = 0;
    uint32_t lastStep = kSame;
    /// By this column's last step, and that of the field before.
    BitModel isSame[kSame + 1][kSame + 1];
    TreeModel<2> steps[kSame + 1];
    BitModel isHex;
    TreeModel<4> hexDigits[TextField::kMostHexDigits];
    CountModel numbers;
    DifferenceModel differences;
    portable::softmax::Pace pace{5};
    /// For the encoder: about how many bits differences have saved lately, in 16ths.
    int saving = 0;
  };

  Column& columnOf(uint32_t kind, uint32_t index) {
    const uint32_t number = (kind * kMaxFields + std::min(index, kMaxFields - 1)) % kColumns;
    if (!columns_[number]) (columns_[number] = std::make_unique<Column>())->number = number;
    return *columns_[number];
  }

  Step choose(Column& column, const TextField& before, const TextField& field, uint32_t hint) {
    if (field.all == before.all) return kSame;
    if (before.digits == 0) return kSpelled;
    before.renumber(field.number, field_);
    if (field_ != field.all) return kSpelled;
    if (field.number == hint) return kHint;
    const uint32_t distance =
        std::max(field.number, before.number) - std::min(field.number, before.number);
    column.saving += static_cast<int>(std::bit_width(field.number)) -
                     static_cast<int>(std::bit_width(distance)) - 2 - column.saving / 16;
    return column.saving > 0 ? kDifference : kNumber;
  }

  /// Codes how a field comes from `before`. A renumbered one is left in `field_`.
  uint32_t codeStep(Column& column, const TextField& before, uint32_t at, uint32_t hint,
                    uint32_t stepBefore) {
    const TextField field(kEncodes ? &text_[at] : &kLineFeed);
    uint32_t step = kEncodes ? choose(column, before, field, hint) : kSame;
    if (column.isSame[column.lastStep][stepBefore].code(bits_, step == kSame))
      step = kSame;
    else
      step = before.digits == 0 ? kSpelled : column.steps[column.lastStep].code(bits_, step);
    column.lastStep = step;
    if (step == kSpelled || before.digits == 0) return step;
    if (step == kSame) lastNumber_ = before.number;
    if (step == kHint) lastNumber_ = hint;
    if (step == kNumber) lastNumber_ = column.numbers.code(bits_, field.number);
    if (step == kDifference)
      lastNumber_ = column.differences.code(bits_, field.number, before.number);
    if (!kEncodes && step != kSame) before.renumber(lastNumber_, field_);
    return step;
  }

  /// Random digits gain nothing from `spell`, which is ten times slower. Returns whether it did
  /// them.
  bool codeHex(Column& column, const TextField& before, uint32_t& at) {
    if (!before.isHex()) return false;
    const TextField field(kEncodes ? &text_[at] : &kLineFeed);
    const size_t digits = before.all.size() - 1;
    const uint8_t end = before.all.back();
    if (!column.isHex.code(
            bits_, field.isHex() && field.all.size() == digits + 1 && text_[at + digits] == end))
      return false;
    for (size_t index = 0; index < digits; ++index) {
      const uint32_t known = kEncodes ? (field.all[index] & 15) + 9 * (field.all[index] >> 6) : 0;
      const uint32_t digit = column.hexDigits[index].code(bits_, known);
      if (!kEncodes) put("0123456789abcdef"[digit]);
    }
    if (!kEncodes) put(end);
    at += digits + 1;
    return true;
  }

  /// Codes `count` bytes from `at` on or, for UINT32_MAX, those up to the end of a field.
  void spell(Column& column, std::string_view before, uint32_t& at, uint32_t count) {
    // The decoder's text may move as it grows.
    field_.assign(before);
    uint32_t recent = 0, prefix = 0;
    for (uint32_t index = 0; index < count; ++index, ++at) {
      const uint32_t above = index < field_.size() ? static_cast<uint8_t>(field_[index]) : 0;
      const std::array contexts{std::min(index, 255U), recent & 0xff, recent & 0xffff, above,
                                prefix};
      const uint32_t known = kEncodes ? text_[at] : 0;
      const uint32_t high = codeNibble(column, contexts, kRowSymbols, known >> 4);
      const uint32_t byte = high << 4 | codeNibble(column, contexts, high, known & 15);
      if (!kEncodes) put(byte);
      recent = recent << 8 | byte;
      prefix = index < 16 ? prefix * 773 + byte + 1 : recent & 0xffffff;
      if (count == UINT32_MAX && TextField::isEnd(byte)) count = 0;
    }
  }

  uint32_t codeNibble(Column& column, const std::array<uint32_t, 5>& contexts, uint32_t high,
                      uint32_t nibble) {
    std::array<Row*, 5> rows;
    for (uint32_t i = 0; i < contexts.size(); ++i) {
      const uint32_t key = contexts[i] * 0x2c9277b5 + (column.number << 8 | high << 3 | i);
      rows[i] = &weights_[(key ^ key >> 15) * 0x9e3779b1 >> (32 - kRowBits)];
    }
    column.pace.advance();
    portable::softmax::Prediction prediction;
    prediction.predict(rows);
    if constexpr (!kEncodes)
      nibble = prediction.symbolAt(std::min<uint32_t>(symbols_.peek(), INT16_MAX));
    requireWellFormed(nibble < kRowSymbols, "a symbol is out of range");
    const uint32_t share = prediction.shareOf(nibble);
    symbols_.narrow(prediction.sharesUpTo(nibble) - share + nibble, share + 1);
    prediction.learn(rows, nibble, column.pace);
    return nibble;
  }

  void put(uint32_t byte) {
    requireWellFormed(text_.size() < limit_, "there is too much text");
    text_.push_back(static_cast<uint8_t>(byte));
  }

  Bits& bits_;
  Symbols& symbols_;
  ByteVector& text_;
  size_t limit_;
  std::array<std::unique_ptr<Column>, kColumns> columns_;
  std::vector<Row> weights_ = std::vector<Row>(size_t{1} << kRowBits);
  std::string field_;
  uint32_t lastNumber_ = 0;
};

/// The kinds of text. The values of the nth key of tags are of kind `kFirstTagText + n`.
enum TextKind : uint32_t { kNameText, kMateNameText, kCommentText, kReferenceText, kFirstTagText };

}  // namespace coldframe::reads
