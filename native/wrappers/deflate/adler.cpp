#include "wrappers/deflate/adler.h"

#include <algorithm>
#include <array>

namespace coldframe::deflate {

uint32_t adler32(Bytes content) {
  constexpr uint32_t kModulus = 65521;
  // Summing columns lets the compiler use vectors. This many rows cannot overflow a sum.
  constexpr size_t kColumns = 16;
  constexpr size_t kMaxRows = 4096;
  uint64_t low = 1;
  uint64_t high = 0;
  while (content.size() >= kColumns) {
    const size_t rows = std::min(content.size() / kColumns, kMaxRows);
    std::array<uint32_t, kColumns> sums{};
    std::array<uint32_t, kColumns> sumsOfSums{};
    for (size_t row = 0; row < rows; ++row) {
#pragma GCC unroll 1
      for (size_t column = 0; column < kColumns; ++column) {
        sums[column] += content[row * kColumns + column];
        sumsOfSums[column] += sums[column];
      }
    }
    high += low * rows * kColumns;
    for (size_t column = 0; column < kColumns; ++column) {
      low += sums[column];
      high += uint64_t{sumsOfSums[column]} * kColumns - uint64_t{sums[column]} * column;
    }
    low %= kModulus;
    high %= kModulus;
    content = content.subspan(rows * kColumns);
  }
  for (const uint8_t byte : content) high += low += byte;
  return static_cast<uint32_t>(high % kModulus << 16 | low % kModulus);
}

}  // namespace coldframe::deflate
