// The input's first bytes pick a group, and the rest says how it is damaged. Damage within the
// code's reach must be undone exactly, and no other may spread to the sound cells.
#include <algorithm>
#include <set>

#include "parity/kernels.h"
#include "parity/reed_solomon.h"
#include "testing/fuzzing.h"
#include "testing/random.h"

namespace coldframe::parity {
namespace {

using test::expect;

constexpr size_t kSettingBytes = 7;

uint32_t bitwiseChecksum(Bytes bytes) {
  uint32_t crc = ~0U;
  for (const uint8_t byte : bytes) {
    crc ^= byte;
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * 0x82f63b78;
  }
  return ~crc;
}

ByteVector encoded(size_t cells, size_t cellBytes, size_t parityCells, uint8_t seed) {
  ByteVector bytes(cells * cellBytes);
  std::ranges::generate(bytes, [random = test::Random(seed)]() mutable { return random.next(); });
  ByteVector parity;
  for (size_t cell = cells - parityCells; cell < cells; cell++) parity.push_back(cell);
  Group(bytes, cellBytes, parityCells).fill(parity);
  return bytes;
}

void run(ByteReader input) {
  const size_t cells = 2 + input.byte() % 254;
  const size_t parityCells = 1 + input.byte() % (cells - 1);
  const size_t cellBytes = kCellAlignment * (1 + input.byte() % 6);
  test::chooseIsa(input);
  const ByteVector sound = encoded(cells, cellBytes, parityCells, input.byte());
  test::chooseIsa(input);

  ByteVector bytes = sound;
  std::set<uint8_t> lost;
  for (size_t left = input.byte() % (parityCells + 1); left > 0 && input.remaining() > 0; left--) {
    const size_t cell = input.byte() % cells;
    lost.insert(cell);
    std::fill_n(&bytes[cell * cellBytes], cellBytes, left);
  }
  std::set<uint8_t> suspects;
  while (input.remaining() >= 4) {
    const size_t cell = input.byte() % cells;
    const size_t first = input.byte() % cellBytes;
    const size_t end = std::min(cellBytes, first + 2 * size_t{input.byte()});
    const uint8_t error = input.byte();
    if (!lost.contains(cell)) suspects.insert(cell);
    for (size_t at = first; at < end; at++) bytes[cell * cellBytes + at] ^= error;
  }
  bool isWithinReach = true;
  for (size_t at = 0; at < cellBytes; at++) {
    const size_t errors = std::ranges::count_if(suspects, [&](size_t cell) {
      return bytes[cell * cellBytes + at] != sound[cell * cellBytes + at];
    });
    isWithinReach &= 2 * errors + lost.size() <= parityCells;
  }

  const Group group(bytes, cellBytes, parityCells);
  const ByteVector lostList(lost.begin(), lost.end());
  group.correct(ByteVector(suspects.begin(), suspects.end()), lostList);
  group.fill(lostList);
  for (size_t cell = 0; cell < cells; cell++) {
    if (!isWithinReach && (lost.contains(cell) || suspects.contains(cell))) continue;
    expect(std::ranges::equal(Bytes(bytes).subspan(cell * cellBytes, cellBytes),
                              Bytes(sound).subspan(cell * cellBytes, cellBytes)));
  }
}

}  // namespace
}  // namespace coldframe::parity

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace coldframe;
  if (size < parity::kSettingBytes) return 0;
  parity::run(ByteReader({data, size}));
  test::expect(parityKernels().checksum(data, size) == parity::bitwiseChecksum({data, size}));
  return 0;
}
