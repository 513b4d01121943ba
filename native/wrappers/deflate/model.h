// A model names a writer and the settings that affect its matches.
#pragma once

#include <cstdint>

namespace coldframe::deflate {

/// The numbers are those of the script. Lower ones start a script of the first form.
enum class Writer : uint8_t { kZlib = 16, kChromium, kZlibNg, kLibdeflate, kIsal };

constexpr uint8_t kMaxLevel = 9;
constexpr uint8_t kUsualHashBits = 15;
constexpr uint8_t kMaxHashBits = 16;
constexpr uint8_t kMinWindowBits = 9;
constexpr uint8_t kMaxWindowBits = 15;

/// A model's variant is a sum of these. Each writer ignores those that are not its own.
namespace variant {
/// This is zlib's strategy Z_FILTERED, which drops matches of up to five bytes.
constexpr uint8_t kFiltered = 1;
/// This is Z_RLE. Together with `kFiltered` it stands for Z_HUFFMAN_ONLY.
constexpr uint8_t kRuns = 2;
constexpr uint8_t kNoMatches = kFiltered | kRuns;
/// Older versions of Chromium's zlib and of zlib-ng hash with the CRC instruction.
constexpr uint8_t kCrcHash = 4;
/// Some versions of zlib-ng index the inside of the longest matches too.
constexpr uint8_t kIndexesAll = 8;
/// Later versions of libdeflate allow the shortest matches in any tiny input.
constexpr uint8_t kTinyInputs = 16;
/// ISA-L ran with AVX-512, not AVX2.
constexpr uint8_t kWideVectors = 32;
constexpr uint8_t kAll = 63;
}  // namespace variant

struct Model {
  Writer writer = Writer::kZlib;
  uint8_t level = 6;
  uint8_t hashBits = kUsualHashBits;
  uint8_t windowBits = kMaxWindowBits;
  uint8_t variant = 0;

  bool operator==(const Model&) const = default;
  bool has(uint8_t flags) const { return (variant & flags) == flags; }

  bool isValid() const {
    const bool hasLevel =
        writer == Writer::kIsal ? level <= 1 || level == 3 : level >= 1 && level <= kMaxLevel;
    return writer >= Writer::kZlib && writer <= Writer::kIsal && hasLevel && hashBits >= 1 &&
           hashBits <= kMaxHashBits && windowBits >= kMinWindowBits &&
           windowBits <= kMaxWindowBits && variant <= variant::kAll;
  }
};

}  // namespace coldframe::deflate
