#include "parity/kernels.h"

#include <array>
#include <cstring>

#include "simd/target.h"

#if defined(CF_AVX2)
#include <immintrin.h>
#elif defined(CF_NEON)
#include <arm_neon.h>
#endif

CF_BEGIN_ISA
namespace coldframe::CF_ISA {
namespace {

using parity::kBatchCells;
using parity::kNibbleBits;
using parity::kNibbleValues;

#if defined(CF_AVX512)
using Vector = uint8_t __attribute__((vector_size(64)));

Vector lookUp(const uint8_t* table, Vector nibbles) {
  const __m128i entries = _mm_loadu_si128(reinterpret_cast<const __m128i*>(table));
  constexpr __mmask16 kAllLanes = 0xffff;
  return Vector(
      _mm512_shuffle_epi8(_mm512_maskz_broadcast_i32x4(kAllLanes, entries), __m512i(nibbles)));
}
#elif defined(CF_AVX2)
using Vector = uint8_t __attribute__((vector_size(32)));

Vector lookUp(const uint8_t* table, Vector nibbles) {
  const __m128i entries = _mm_loadu_si128(reinterpret_cast<const __m128i*>(table));
  return Vector(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(entries), __m256i(nibbles)));
}
#elif defined(CF_NEON)
using Vector = uint8x16_t;

Vector lookUp(const uint8_t* table, Vector nibbles) { return vqtbl1q_u8(vld1q_u8(table), nibbles); }
#else
using Vector = uint8_t;

Vector lookUp(const uint8_t* table, Vector nibbles) { return table[nibbles]; }
#endif

Vector load(const uint8_t* bytes) {
  Vector vector;
  std::memcpy(&vector, bytes, sizeof vector);
  return vector;
}

void addProducts(const uint8_t* const* inputs, const parity::Multiplier* multipliers,
                 uint8_t* const* outputs, size_t outputCount, size_t cellBytes) {
  for (size_t at = 0; at < cellBytes; at += sizeof(Vector)) {
    Vector low[kBatchCells];
    Vector high[kBatchCells];
#pragma GCC unroll 8
    for (size_t input = 0; input < kBatchCells; input++) {
      const Vector bytes = load(inputs[input] + at);
      low[input] = bytes & (kNibbleValues - 1);
      high[input] = bytes >> kNibbleBits;
    }
    for (size_t output = 0; output < outputCount; output++) {
      Vector sum = load(outputs[output] + at);
#pragma GCC unroll 8
      for (size_t input = 0; input < kBatchCells; input++) {
        const parity::Multiplier& multiplier = multipliers[output * kBatchCells + input];
        sum ^= lookUp(multiplier.low, low[input]) ^ lookUp(multiplier.high, high[input]);
      }
      std::memcpy(outputs[output] + at, &sum, sizeof sum);
    }
  }
}

constexpr auto kCrcOfByte = [] {
  constexpr uint32_t kPolynomial = 0x82f63b78;
  std::array<uint32_t, 256> table{};
  for (uint32_t byte = 0; byte < table.size(); byte++) {
    uint32_t crc = byte;
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * kPolynomial;
    table[byte] = crc;
  }
  return table;
}();

#if defined(CF_AVX2) || defined(CF_NEON)
/// The CRC instruction can start one word in each cycle but takes three, so it is given three
/// independent strips of this length at a time.
constexpr size_t kStripBytes = 256;

/// For each byte of a remainder, this is what it becomes after `kStripBytes` zeros.
constexpr auto kAfterStrip = [] {
  std::array<std::array<uint32_t, 256>, sizeof(uint32_t)> tables{};
  for (size_t place = 0; place < tables.size(); place++) {
    for (uint32_t bit = 1; bit < 256; bit *= 2) {
      uint32_t crc = bit << 8 * place;
      for (size_t zero = 0; zero < kStripBytes; zero++) crc = crc >> 8 ^ kCrcOfByte[crc % 256];
      for (uint32_t lower = 0; lower < bit; lower++)
        tables[place][bit + lower] = tables[place][lower] ^ crc;
    }
  }
  return tables;
}();

uint32_t afterStrip(uint64_t crc) {
  uint32_t moved = 0;
  for (size_t place = 0; place < kAfterStrip.size(); place++)
    moved ^= kAfterStrip[place][(crc >> 8 * place) % 256];
  return moved;
}

uint64_t addWord(uint64_t crc, const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
#if defined(CF_AVX2)
  return _mm_crc32_u64(crc, word);
#elif defined(__clang__)
  // Older versions of <arm_acle.h> declare this only if the whole file may use it.
  return __builtin_arm_crc32cd(crc, word);
#else
  return __builtin_aarch64_crc32cx(crc, word);
#endif
}
#endif

uint32_t checksum(const uint8_t* bytes, size_t count) {
  uint64_t crc = UINT32_MAX;
  size_t at = 0;
#if defined(CF_AVX2) || defined(CF_NEON)
  for (; at + 3 * kStripBytes <= count; at += 3 * kStripBytes) {
    uint64_t second = 0;
    uint64_t third = 0;
    for (size_t word = at; word < at + kStripBytes; word += sizeof crc) {
      crc = addWord(crc, bytes + word);
      second = addWord(second, bytes + word + kStripBytes);
      third = addWord(third, bytes + word + 2 * kStripBytes);
    }
    crc = afterStrip(afterStrip(crc) ^ second) ^ third;
  }
  for (; at + sizeof crc <= count; at += sizeof crc) crc = addWord(crc, bytes + at);
#endif
  for (; at < count; at++) crc = crc >> 8 ^ kCrcOfByte[static_cast<uint8_t>(crc ^ bytes[at])];
  return ~static_cast<uint32_t>(crc);
}

}  // namespace

const parity::Kernels parityKernels = {addProducts, checksum};

}  // namespace coldframe::CF_ISA
CF_END_ISA
