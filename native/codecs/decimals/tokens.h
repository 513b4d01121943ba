// Finds the numbers in a line of text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

namespace coldframe::decimals {

struct Token {
  std::string_view text;
  /// These are its first digits, without the point.
  uint64_t digits = 0;
  int digitCount = 0;
  /// Its magnitude is `digits` times ten to the minus this.
  int scale = 0;
  /// This counts its characters before the point.
  int wholeLength = 0;
  int exponentDigits = 0;
  bool isNumber = true;
};

class Tokens {
 public:
  Tokens(std::string_view line, uint8_t point) : line_(line), point_(static_cast<char>(point)) {}

  /// Digits that are part of a word are passed over. "NaN" counts, so that it shifts no column.
  std::optional<Token> next() {
    while (at_ < line_.size()) {
      const bool isSigned = line_[at_] == '-' && (at_ == 0 || !isInWord(at_ - 1));
      if (isDigit(at_ + isSigned)) return number(isSigned);
      const size_t start = at_;
      while (isInWord(at_)) ++at_;
      const std::string_view word = line_.substr(start, at_ - start);
      if (word == "nan" || word == "NaN") return Token{.text = word, .isNumber = false};
      if (word.empty()) ++at_;
    }
    return {};
  }

 private:
  static constexpr int kMostDigits = 18;
  static constexpr int kMostExponent = 9999;

  char charAt(size_t at) const { return at < line_.size() ? line_[at] : '\n'; }
  bool isDigit(size_t at) const { return charAt(at) >= '0' && charAt(at) <= '9'; }

  bool isInWord(size_t at) const {
    const int lower = charAt(at) | ('a' - 'A');
    return isDigit(at) || (lower >= 'a' && lower <= 'z') || charAt(at) == '_';
  }

  void addDigits(Token& token, bool areDecimals) {
    for (; isDigit(at_); ++at_) {
      const bool fits = token.digitCount < kMostDigits;
      if (fits) token.digits = 10 * token.digits + (line_[at_] - '0');
      token.digitCount += fits && token.digits > 0;
      token.scale += fits ? areDecimals : -!areDecimals;
    }
  }

  Token number(bool isSigned) {
    while (!isSigned && line_[at_] == '0' && isDigit(at_ + 1)) ++at_;
    const size_t start = at_;
    Token token;
    at_ += isSigned;
    addDigits(token, false);
    token.wholeLength = static_cast<int>(at_ - start);
    if (charAt(at_) == point_ && isDigit(at_ + 1)) {
      ++at_;
      addDigits(token, true);
    }
    const char sign = charAt(at_ + 1);
    if ((charAt(at_) | ('a' - 'A')) == 'e' && (sign == '-' || sign == '+') && isDigit(at_ + 2)) {
      int exponent = 0;
      for (at_ += 2; isDigit(at_); ++at_, ++token.exponentDigits) {
        exponent = std::min(10 * exponent + (line_[at_] - '0'), kMostExponent);
      }
      token.scale += sign == '-' ? exponent : -exponent;
    }
    token.text = line_.substr(start, at_ - start);
    return token;
  }

  std::string_view line_;
  char point_;
  size_t at_ = 0;
};

}  // namespace coldframe::decimals
