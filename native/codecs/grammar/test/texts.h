// These are seeded texts for the grammar's tests.
#pragma once

#include "codecs/grammar/copy_table.h"
#include "testing/random.h"

namespace coldframe::grammar {

inline ByteVector randomText(test::Random& random, size_t length, uint32_t symbols = 4) {
  ByteVector text(length);
  for (uint8_t& byte : text) byte = static_cast<uint8_t>(random.below(symbols));
  return text;
}

inline void append(ByteVector& text, Bytes more) {
  text.insert(text.end(), more.begin(), more.end());
}

inline ByteVector repeated(const ByteVector& unit, size_t length) {
  ByteVector text(length);
  for (size_t i = 0; i < length; ++i) text[i] = unit[i % unit.size()];
  return text;
}

inline ByteVector otherStrand(const ByteVector& text) {
  ByteVector reversed(text.size());
  copyStrand(text, true, reversed.data());
  return reversed;
}

/// Returns a mix of runs, periodic text, palindromes, and parts of `shared` on either strand
/// between new flanks.
inline ByteVector awkwardText(test::Random& random, const ByteVector& shared, uint32_t symbols) {
  ByteVector text;
  for (uint32_t parts = random.below(7); parts > 0; --parts) {
    const uint32_t start = random.below(shared.size());
    const ByteVector part(shared.begin() + start,
                          shared.begin() + start + random.below(shared.size() - start));
    const ByteVector flank = randomText(random, 1 + random.below(90), symbols);
    const ByteVector choices[] = {
        part,
        otherStrand(part),
        flank,
        repeated({flank[0]}, random.below(1500)),
        repeated(randomText(random, 1 + random.below(8), symbols), random.below(3000)),
        repeated(flank, random.below(3000)),
        otherStrand(text),
    };
    append(text, choices[random.below(std::size(choices))]);
  }
  return text;
}

}  // namespace coldframe::grammar
