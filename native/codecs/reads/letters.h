// Turns the letters of bases into codes and back. Any other byte is listed as part of a run.
#pragma once

#include "codecs/reads/numbers.h"
#include "codecs/reads/records.h"

namespace coldframe::reads {

/// A, C, G and T are 0 to 3, so that a complement is 3 less the code.
constexpr uint8_t kOtherLetter = 4;
/// Added to a base that differs from the consensus. Its quality is likely to be low.
constexpr uint8_t kSurprise = 8;

constexpr std::array<std::string_view, 5> kAlphabets = {"ACGT", "acgt", "ACGU", "acgu", "0123"};

inline size_t alphabetOf(uint32_t style) {
  return (style & kColours) != 0 ? kAlphabets.size() - 1 : style / kLowerCase % 4;
}

/// An N in the other case is just another letter.
inline bool hasBothCases(Bytes letters) {
  uint8_t hasLower = 0, hasUpper = 0;
  for (const uint8_t letter : letters) {
    hasLower |= (static_cast<uint8_t>(letter - 'a') < 26) & (letter != 'n');
    hasUpper |= (static_cast<uint8_t>(letter - 'A') < 26) & (letter != 'N');
  }
  return (hasLower & hasUpper) != 0;
}

/// Returns the bits of style that suit a read's letters, going by its last T, U or colour. Once the
/// case is mixed it stays so, which is cheaper than saying of each read whether it is.
inline uint32_t letterStyleOf(Bytes letters, uint32_t before) {
  uint32_t style = before & (kLowerCase | kUracil | kColours);
  for (size_t at = letters.size(); at-- > 0;) {
    const int letter = letters[at], lower = letter | 0x20;
    const bool isColour = letter >= '0' && letter <= '3';
    if (!isColour && lower != 't' && lower != 'u') continue;
    style = isColour ? kColours : (letter == lower ? kLowerCase : 0) | (lower == 'u' ? kUracil : 0);
    break;
  }
  const bool isMixed = (before & kMixedCase) != 0 || hasBothCases(letters);
  return isMixed ? (style & ~kLowerCase) | kMixedCase : style;
}

class LetterModel {
 public:
  LetterModel() {
    for (uint32_t alphabet = 0; alphabet < codes_.size(); ++alphabet) {
      codes_[alphabet].fill(kOtherLetter);
      for (uint8_t code = 0; code < 4; ++code)
        codes_[alphabet][static_cast<uint8_t>(kAlphabets[alphabet][code])] = code;
    }
  }

  /// Writes the runs of a read, and replaces its letters with codes.
  void code(RangeEncoder& coder, const Read& read, ByteVector& bases) {
    const auto& codes = codes_[alphabetOf(read.style)];
    uint32_t from = read.bases.start;
    for (uint32_t at = from; at < read.bases.end();) {
      if (const uint8_t code = codes[bases[at]]; code != kOtherLetter) {
        bases[at++] = code;
        continue;
      }
      Run run{{at, 0}, bases[at]};
      for (; at < read.bases.end() && bases[at] == run.letter; ++run.span.length)
        bases[at++] = kOtherLetter;
      hasRun(coder, true, from == read.bases.start);
      from = codeRun(coder, run, read, from).span.end();
    }
    hasRun(coder, false, from == read.bases.start);
  }

  /// Reads the runs of a read, and marks them among its bases.
  void code(RangeDecoder& coder, const Read& read, ByteVector& bases) {
    for (uint32_t from = read.bases.start; hasRun(coder, false, from == read.bases.start);) {
      const Run run = codeRun(coder, {}, read, from);
      std::fill_n(&bases[run.span.start], run.span.length, kOtherLetter);
      letters_.insert(letters_.end(), run.span.length, run.letter);
      from = run.span.end();
    }
  }

  /// After decoding, replaces all codes with letters.
  void restore(Records& records) const {
    auto other = letters_.begin();
    for (const Read& read : records.reads) {
      const std::string_view letters = kAlphabets[alphabetOf(read.style)];
      for (uint8_t& base : std::span(records.bases).subspan(read.bases.start, read.bases.length))
        base = (base & kOtherLetter) != 0 ? *other++ : letters[base & 3];
    }
  }

 private:
  struct Run {
    Span span;
    uint8_t letter = 0;
  };

  template <class Coder>
  bool hasRun(Coder& coder, bool has, bool isFirst) {
    has = hasRun_[isFirst ? hadRun_ : 2].code(coder, has);
    if (isFirst) hadRun_ = has;
    return has;
  }

  template <class Coder>
  Run codeRun(Coder& coder, Run run, const Read& read, uint32_t from) {
    const uint64_t start =
        uint64_t{from} + skips_[from == read.bases.start].code(coder, run.span.start - from);
    const uint32_t length = lengths_.code(coder, run.span.length - 1) + 1;
    requireWellFormed(start + length <= read.bases.end(), "a run of letters leaves its read");
    return {{static_cast<uint32_t>(start), length},
            static_cast<uint8_t>(letter_.code(coder, run.letter))};
  }

  std::array<std::array<uint8_t, 256>, kAlphabets.size()> codes_;
  std::array<BitModel, 3> hasRun_;
  std::array<CountModel, 2> skips_;
  CountModel lengths_;
  TreeModel<8> letter_;
  bool hadRun_ = false;
  ByteVector letters_;
};

}  // namespace coldframe::reads
