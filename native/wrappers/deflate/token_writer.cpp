#include "wrappers/deflate/token_writer.h"

namespace coldframe::deflate {
namespace {

/// This is a code with any extra bits that are known to follow it.
struct Spelling {
  uint32_t bits = 0;
  uint8_t count = 0;
  bool isMissing = false;
};

struct DistanceSpelling {
  /// Adding the distance, shifted past the code, gives the code and its extra bits.
  uint32_t offset = 0;
  uint8_t codeBits = 0;
  uint8_t count = 0;
  bool isMissing = false;
};

Spelling spell(Code code, uint32_t extra = 0, uint32_t extraBits = 0) {
  return {code.bits | extra << code.length, static_cast<uint8_t>(code.length + extraBits),
          code.length == 0};
}

}  // namespace

// Literals and matches alternate unpredictably, so both take one path through tables.
void writeTokens(std::span<const Token> tokens, const uint8_t* content, const CodeLengths& lengths,
                 bool endsBlock, BitWriter& writer) {
  const Codes codes = canonicalCodes(lengths.literalLength);
  std::array<Spelling, kEndOfBlock + kMaxMatch + 1> firsts;
  for (uint32_t symbol = 0; symbol <= kEndOfBlock; ++symbol) firsts[symbol] = spell(codes[symbol]);
  for (uint32_t length = kMinMatch; length <= kMaxMatch; ++length) {
    const Range range = kLengthRanges[kRangeOfLength[length]];
    firsts[kEndOfBlock + length] = spell(codes[kFirstLengthSymbol + kRangeOfLength[length]],
                                         length - range.base, range.extraBits);
  }
  const Codes distanceCodes = canonicalCodes(lengths.distance);
  std::array<DistanceSpelling, kDistanceSymbols + 1> seconds;
  for (uint32_t symbol = 0; symbol < kDistanceSymbols; ++symbol) {
    const auto [bits, length] = distanceCodes[symbol];
    const Range range = kDistanceRanges[symbol];
    seconds[symbol] = {bits - (uint32_t{range.base} << length), length,
                       static_cast<uint8_t>(length + range.extraBits), length == 0};
  }

  // A local copy stays in registers.
  BitWriter local = writer;
  bool lacksSymbol = false;
  const auto putLiterals = [&]() __attribute__((always_inline)) {
    for (uint32_t left = kLiteralGroup; left > 0; left -= 3, content += 3) {
      const Spelling &a = firsts[content[0]], &b = firsts[content[1]], &c = firsts[content[2]];
      lacksSymbol |= a.isMissing | b.isMissing | c.isMissing;
      local.put(a.bits | uint64_t{b.bits | c.bits << b.count} << a.count,
                a.count + b.count + c.count);
    }
  };
  visitTokens(
      tokens, putLiterals, [&](Token token) __attribute__((always_inline)) {
        const Spelling& first = firsts[byteOrLength(token, *content)];
        const DistanceSpelling& second = seconds[distanceSymbol(token.distance())];
        const uint64_t distanceBits = second.offset + (token.distance() << second.codeBits);
        lacksSymbol |= first.isMissing | second.isMissing;
        local.put(first.bits | distanceBits << first.count, first.count + second.count);
        content += token.length();
      });
  if (endsBlock) {
    lacksSymbol |= firsts[kEndOfBlock].isMissing;
    local.put(firsts[kEndOfBlock].bits, firsts[kEndOfBlock].count);
  }
  requireWellFormed(!lacksSymbol, "a script's trees lack a symbol");
  writer = local;
}

}  // namespace coldframe::deflate
