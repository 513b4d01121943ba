// These are plain loops, shaped so that the compiler vectorises them for each instruction set.
#include "codecs/grammar/kernels.h"

#include <algorithm>
#include <bit>

#include "codecs/grammar/text.h"
#include "simd/target.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {
namespace {

using namespace grammar;

/// A gap is the boundary between two bytes. Its fingerprint depends on this many bytes on either
/// side.
constexpr uint32_t kFlank = 4;
constexpr uint32_t kMargin = kCutRadius + kFlank;
constexpr uint32_t kChunkCapacity = 2048;
constexpr uint32_t kChunk = kChunkCapacity - 2 * kMargin;
constexpr uint16_t kSalt = 0x5bd1;
constexpr uint16_t kMultiplier = 0x9e37;

/// `fingerprints[i]` is that of the gap before `text[i + kFlank]`, and the same on both strands.
void fingerprintGaps(const uint8_t* __restrict text, size_t count,
                     int16_t* __restrict fingerprints) {
  uint8_t forward[kChunkCapacity];
  uint8_t reverse[kChunkCapacity];
  for (size_t i = 0; i < count + kFlank; ++i) {
    const uint8_t a = text[i] & kBaseMask;
    const uint8_t b = text[i + 1] & kBaseMask;
    const uint8_t c = text[i + 2] & kBaseMask;
    const uint8_t d = text[i + 3] & kBaseMask;
    forward[i] = static_cast<uint8_t>(a << 6 | b << 4 | c << 2 | d);
    reverse[i] = static_cast<uint8_t>(~(d << 6 | c << 4 | b << 2 | a));
  }
  for (size_t i = 0; i < count; ++i) {
    const auto oneStrand = static_cast<int16_t>(forward[i] << 8 | forward[i + kFlank]);
    const auto otherStrand = static_cast<int16_t>(reverse[i + kFlank] << 8 | reverse[i]);
    const auto canonical = static_cast<uint16_t>(std::min(oneStrand, otherStrand) ^ kSalt);
    fingerprints[i] = static_cast<int16_t>(uint32_t{canonical} * kMultiplier);
  }
}

/// Turns the minima of windows of `width` into those of windows twice as wide.
void widenMinima(const int16_t* __restrict narrow, size_t count, size_t width,
                 int16_t* __restrict wide) {
  for (size_t i = 0; i < count; ++i) wide[i] = std::min(narrow[i], narrow[i + width]);
}

/// Flags the gaps whose fingerprint is less than every other within `kCutRadius`. The first gap is
/// `kMargin` bytes into `text`.
void flagMinima(const uint8_t* text, size_t count, uint8_t* __restrict flags) {
  static_assert(std::has_single_bit(kCutRadius));
  int16_t fingerprints[kChunkCapacity];
  size_t windows = count + size_t{2} * kCutRadius;
  fingerprintGaps(text, windows, fingerprints);

  int16_t buffers[2][kChunkCapacity];
  const int16_t* minima = fingerprints;
  // Given a width that it knows to be 1, GCC does not vectorise.
#pragma GCC unroll 1
  for (size_t width = 1; width < kCutRadius; width *= 2) {
    int16_t* wider = minima == buffers[0] ? buffers[1] : buffers[0];
    widenMinima(minima, windows -= width, width, wider);
    minima = wider;
  }
  for (size_t i = 0; i < count; ++i) {
    const int16_t around = std::min(minima[i], minima[i + kCutRadius + 1]);
    flags[i] = fingerprints[i + kCutRadius] < around;
  }
}

uint32_t findCuts(const uint8_t* text, uint32_t length, uint32_t* cuts) {
  constexpr uint32_t kWord = sizeof(uint64_t);
  uint32_t found = 0;
  for (uint32_t first = kMargin; first + kMargin <= length; first += kChunk) {
    const uint32_t count = std::min(kChunk, length - kMargin - first + 1);
    uint8_t flags[kChunk + kWord];
    flagMinima(text + first - kMargin, count, flags);
    std::fill_n(flags + count, kWord, 0);
    // Cuts lie further apart than a word is long, so this needs no branch.
    for (uint32_t i = 0; i < count; i += kWord) {
      const uint64_t word = loadWord(flags + i);
      cuts[found] = first + i + std::countr_zero(word) / 8;
      found += word != 0;
    }
  }
  return found;
}

void reverseComplement(const uint8_t* __restrict text, uint32_t length,
                       uint8_t* __restrict reversed) {
  for (size_t i = 0; i < length; ++i) reversed[i] = text[length - 1 - i] ^ kComplement;
}

uint32_t codePlainLetters(const uint8_t* __restrict letters, uint32_t length,
                          const uint8_t* spelling, uint8_t* __restrict codes) {
  const uint8_t a = spelling[0];
  const uint8_t c = spelling[1];
  const uint8_t g = spelling[2];
  const uint8_t t = spelling[3];
  size_t done = 0;
  for (; done + kLetterGroup <= length; done += kLetterGroup) {
    uint8_t others = 0;
    for (size_t i = 0; i < kLetterGroup; ++i) {
      const uint8_t letter = letters[done + i];
      others |= (letter != a) & (letter != c) & (letter != g) & (letter != t);
      codes[done + i] = codeOfLetter(letter);
    }
    if (others != 0) break;
  }
  return static_cast<uint32_t>(done);
}

void spellCodes(const uint8_t* __restrict codes, uint32_t length, uint8_t* __restrict letters) {
  for (size_t i = 0; i < length; ++i) {
    const uint8_t code = codes[i];
    const uint8_t ifLow = (code & 1) != 0 ? 'C' : 'A';
    const uint8_t ifHigh = (code & 1) != 0 ? 'T' : 'G';
    letters[i] = (code & 2) != 0 ? ifHigh : ifLow;
  }
}

uint32_t countVisible(const uint8_t* bytes, uint32_t length) {
  uint32_t count = 0;
  for (size_t i = 0; i < length; ++i) count += bytes[i] >= '!' && bytes[i] <= '~';
  return count;
}

}  // namespace

const Kernels grammarKernels = {findCuts, reverseComplement, codePlainLetters, spellCodes,
                                countVisible};

}  // namespace coldframe::CF_ISA
CF_END_ISA
