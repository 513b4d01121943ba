// Seeded texts for the grammar's tests.
#pragma once

#include "core/grammar/copy_table.h"
#include "test/harness.h"

namespace coldframe::grammar {

inline Bytes randomText(test::Random& random, size_t length, uint32_t symbols = 4) {
  Bytes text(length);
  for (uint8_t& byte : text) byte = static_cast<uint8_t>(random.below(symbols));
  return text;
}

inline void append(Bytes& text, ByteSpan more) {
  text.insert(text.end(), more.begin(), more.end());
}

inline Bytes repeated(const Bytes& unit, size_t length) {
  Bytes text(length);
  for (size_t i = 0; i < length; ++i) text[i] = unit[i % unit.size()];
  return text;
}

inline Bytes otherStrand(const Bytes& text) {
  Bytes reversed(text.size());
  copyStrand(text, true, reversed.data());
  return reversed;
}

/// Runs, periodic stretches, palindromes, and parts of `shared` on either strand between new
/// flanks.
inline Bytes awkwardText(test::Random& random, const Bytes& shared, uint32_t symbols) {
  Bytes text;
  for (uint32_t parts = random.below(7); parts > 0; --parts) {
    const uint32_t start = random.below(shared.size());
    const Bytes part(shared.begin() + start,
                     shared.begin() + start + random.below(shared.size() - start));
    const Bytes flank = randomText(random, 1 + random.below(90), symbols);
    const Bytes choices[] = {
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
