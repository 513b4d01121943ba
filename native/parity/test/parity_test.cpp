#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "parity/field.h"
#include "parity/kernels.h"
#include "parity/reed_solomon.h"
#include "testing/each_isa.h"
#include "testing/random.h"

namespace coldframe::parity {
namespace {

using Cells = std::vector<uint8_t>;

constexpr size_t kCellBytes = 128;

struct Shape {
  size_t cells;
  size_t parityCells;
};
constexpr Shape kShapes[] = {{2, 1}, {9, 4}, {84, 4}, {252, 12}, {255, 1}, {70, 35}};

Cells range(size_t first, size_t end) {
  Cells numbers(end - first);
  std::iota(numbers.begin(), numbers.end(), static_cast<uint8_t>(first));
  return numbers;
}

Cells pick(Cells from, size_t count, test::Random& random) {
  while (from.size() > count) from.erase(from.begin() + random.below(from.size()));
  return from;
}

std::vector<uint8_t> encoded(Shape shape, test::Random& random) {
  std::vector<uint8_t> bytes(shape.cells * kCellBytes);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random.next());
  Group(bytes, kCellBytes, shape.parityCells)
      .fill(range(shape.cells - shape.parityCells, shape.cells));
  return bytes;
}

void erase(std::vector<uint8_t>& bytes, const Cells& lost) {
  for (const uint8_t cell : lost) std::fill_n(&bytes[cell * kCellBytes], kCellBytes, 0);
}

TEST_CASE("encoded cells meet the specified equations on every instruction set") {
  test::onEachIsa([&](Isa) {
    test::Random random(1);
    for (const Shape shape : kShapes) {
      const std::vector<uint8_t> bytes = encoded(shape, random);
      for (size_t power = 0; power < shape.parityCells; power++) {
        for (size_t at = 0; at < kCellBytes; at++) {
          uint8_t sum = 0;
          for (size_t cell = 0; cell < shape.cells; cell++) {
            sum ^=
                multiply(bytes[cell * kCellBytes + at], powerOfTwo(static_cast<int>(cell * power)));
          }
          REQUIRE(sum == 0);
        }
      }
    }
  });
}

TEST_CASE("the checksum is CRC-32C on every instruction set") {
  const Cells digits = range('1', '9' + 1);
  test::onEachIsa(
      [&](Isa) { REQUIRE(parityKernels().checksum(digits.data(), digits.size()) == 0xe3069283); });
}

TEST_CASE("long cells have the same checksum on every instruction set") {
  test::Random random(5);
  std::vector<uint8_t> bytes(2400);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random.next());
  std::vector<uint32_t> portable;
  test::onEachIsa([&](Isa isa) {
    std::vector<uint32_t> checksums;
    for (size_t size = 0; size < bytes.size(); size += 3)
      checksums.push_back(parityKernels().checksum(&bytes[1], size));
    if (isa == Isa::Portable) portable = checksums;
    REQUIRE(checksums == portable);
  });
}

TEST_CASE("any cells up to the parity come back") {
  test::Random random(2);
  for (const Shape shape : kShapes) {
    const std::vector<uint8_t> whole = encoded(shape, random);
    for (size_t count = 0; count <= shape.parityCells; count++) {
      std::vector<uint8_t> bytes = whole;
      const Cells lost = pick(range(0, shape.cells), count, random);
      erase(bytes, lost);
      Group(bytes, kCellBytes, shape.parityCells).fill(lost);
      REQUIRE(bytes == whole);
    }
  }
}

TEST_CASE("wrong bytes are found beside lost cells") {
  test::Random random(3);
  for (const Shape shape : kShapes) {
    const std::vector<uint8_t> whole = encoded(shape, random);
    for (const size_t lostCount : {size_t{0}, shape.parityCells / 2}) {
      std::vector<uint8_t> bytes = whole;
      const Cells lost = range(0, lostCount);
      const Cells suspects = range(lostCount, shape.cells);
      erase(bytes, lost);
      for (size_t at = 0; at < kCellBytes; at++) {
        const size_t count = at % ((shape.parityCells - lostCount) / 2 + 1);
        for (const uint8_t cell : pick(suspects, count, random)) {
          bytes[cell * kCellBytes + at] ^= 1 + random.below(kFieldOrder);
        }
      }
      const Group group(bytes, kCellBytes, shape.parityCells);
      group.correct(suspects, lost);
      group.fill(lost);
      REQUIRE(bytes == whole);
    }
  }
}

TEST_CASE("hopeless damage changes nothing but the suspects") {
  test::Random random(4);
  const Shape shape{84, 4};
  const size_t suspectCount = 60;
  const std::vector<uint8_t> whole = encoded(shape, random);
  std::vector<uint8_t> bytes = whole;
  erase(bytes, range(0, suspectCount));
  Group(bytes, kCellBytes, shape.parityCells).correct(range(0, suspectCount), {});
  const auto rest = static_cast<ptrdiff_t>(suspectCount * kCellBytes);
  REQUIRE(std::equal(bytes.begin() + rest, bytes.end(), whole.begin() + rest));
}

TEST_CASE("impossible requests are refused") {
  std::vector<uint8_t> bytes(4 * kCellBytes);
  REQUIRE_THROWS_AS(Group(bytes, 0, 1), std::invalid_argument);
  REQUIRE_THROWS_AS(Group(bytes, kCellBytes / 4, 1), std::invalid_argument);
  REQUIRE_THROWS_AS(Group(bytes, kCellBytes, 4), std::invalid_argument);
  const Group group(bytes, kCellBytes, 2);
  for (const Cells& lost : {Cells{0, 1, 2}, Cells{1, 1}, Cells{4}}) {
    REQUIRE_THROWS_AS(group.fill(lost), std::invalid_argument);
  }
}

}  // namespace
}  // namespace coldframe::parity
