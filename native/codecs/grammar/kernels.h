// Declares the grammar codec's loops over every byte. They are in cpu/kernels.cpp.
#pragma once

#include <cstdint>

#include "simd/isa.h"

namespace coldframe::grammar {

/// A first-round cut has a smaller fingerprint than this many gaps on either side.
constexpr uint32_t kCutRadius = 16;
/// `codePlainLetters` takes letters in groups of this many.
constexpr uint32_t kLetterGroup = 64;
constexpr uint8_t kLowerCaseBit = 0x20;

/// Returns the code of A, C, G, T or U in either case.
constexpr uint8_t codeOfLetter(uint8_t letter) { return ((letter >> 1) ^ (letter >> 2)) & 3; }

struct Kernels {
  /// Writes the places where the first round cuts a text, and returns how many. `cuts` needs room
  /// for `length / kCutRadius + 1`. The other strand is cut at the same gaps.
  uint32_t (*findCuts)(const uint8_t* text, uint32_t length, uint32_t* cuts);
  void (*reverseComplement)(const uint8_t* text, uint32_t length, uint8_t* reversed);
  /// Codes whole groups while they hold only the four letters of `spelling`. Returns how many
  /// letters that is.
  uint32_t (*codePlainLetters)(const uint8_t* letters, uint32_t length, const uint8_t* spelling,
                               uint8_t* codes);
  /// Writes A, C, G and T.
  void (*spellCodes)(const uint8_t* codes, uint32_t length, uint8_t* letters);
  /// Counts the ASCII characters that are neither space nor control.
  uint32_t (*countVisible)(const uint8_t* bytes, uint32_t length);
};

}  // namespace coldframe::grammar

namespace coldframe {
CF_DECLARE_KERNELS(grammar::Kernels, grammarKernels)
}  // namespace coldframe
