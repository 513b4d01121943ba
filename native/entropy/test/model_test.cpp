#include "entropy/model.h"

#include <algorithm>
#include <cmath>

#include "testing/random.h"
#include "testing/test.h"

namespace coldframe {
namespace {

std::vector<uint32_t> randomCounts(test::Random& random, ModelShape shape) {
  std::vector<uint32_t> counts(shape.cells());
  for (uint32_t row = 0; row < shape.rows; ++row) {
    const uint32_t gaps = 1 + random.below(3) * random.below(100);
    const uint32_t widestCount = 1 + random.below(32);
    for (uint32_t symbol = 0; symbol < shape.symbols; ++symbol) {
      if (random.below(gaps) != 0) continue;
      counts[row * shape.symbols + symbol] = random.below(uint64_t{2} << random.below(widestCount));
    }
  }
  return counts;
}

std::vector<uint8_t> written(const Model& model) {
  std::vector<uint8_t> bytes(model.shape().maxBytes());
  ByteWriter writer(bytes);
  model.write(writer);
  bytes.resize(writer.size());
  return bytes;
}

void checkRowsAreFull(const Model& model) {
  const ModelShape shape = model.shape();
  for (uint32_t row = 0; row < shape.rows; ++row) {
    uint32_t total = 0;
    for (uint32_t symbol = 0; symbol < shape.symbols; ++symbol)
      total += frequencyOf(model.ranges()[row * shape.symbols + symbol]);
    REQUIRE(total == (model.usesRow(row) ? kSlots : 0));
  }
}

TEST_CASE("a model comes back as it was scored") {
  test::Random random(1);
  for (int round = 0; round < 200; ++round) {
    const ModelShape shape{1 + random.below(20), 1 + random.below(kMaxSymbols)};
    const std::vector<uint32_t> counts = randomCounts(random, shape);
    const Model model = Model::fit(shape, counts);
    checkRowsAreFull(model);
    const std::vector<uint8_t> bytes = written(model);
    REQUIRE(bytes.size() == scoreModel(shape, counts).modelBytes());

    ByteReader reader(bytes);
    const Model read = Model::read(shape, reader);
    REQUIRE(reader.remaining() == 0);
    for (size_t cell = 0; cell < shape.cells(); ++cell) {
      REQUIRE(read.ranges()[cell] == model.ranges()[cell]);
      REQUIRE((frequencyOf(model.ranges()[cell]) > 0) == (counts[cell] > 0));
    }
  }
}

TEST_CASE("a damaged model is refused or whole") {
  test::Random random(2);
  const ModelShape shape{6, 100};
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    std::vector<uint8_t> bytes = written(Model::fit(shape, randomCounts(random, shape)));
    bytes[random.below(bytes.size())] ^= 1 << random.below(8);
    ByteReader reader(bytes);
    refused += test::throws<MalformedFrame>([&] { checkRowsAreFull(Model::read(shape, reader)); });
  }
  REQUIRE(refused > 0);
}

TEST_CASE("the score is close to the entropy") {
  std::vector<uint32_t> counts(24);
  double total = 0;
  for (size_t symbol = 0; symbol < counts.size(); ++symbol) {
    counts[symbol] = static_cast<uint32_t>(50000 * std::pow(0.8, symbol));
    total += counts[symbol];
  }
  double entropyBytes = 0;
  for (const uint32_t count : counts) entropyBytes += count * std::log2(total / count) / 8;
  const auto scored = static_cast<double>(scoreModel({1, 24}, counts).payloadBytes());
  REQUIRE(scored >= entropyBytes);
  REQUIRE(scored < entropyBytes * 1.0005);
}

TEST_CASE("a level is the nearest root") {
  test::Random random(3);
  for (uint32_t round = 0; round < 100000; ++round) {
    const uint32_t count = round % 2 == 0 ? round / 2 : random.below(uint64_t{1} << 32);
    REQUIRE(levelOf(count) == std::lround(std::sqrt(count / 3.0)));
  }
}

TEST_CASE("a reused table forgets the rows of the last model") {
  DecodeTable table;
  const ModelShape shape{2, 2};
  table.load(Model::fit(shape, std::vector<uint32_t>{0, 9, 0, 9}));
  const uint32_t* entries = table.load(Model::fit(shape, std::vector<uint32_t>{0, 9, 0, 0}));
  REQUIRE(entries[5] == slotEntryOf(1, kSlots, 5));
  REQUIRE(std::count(entries + kSlots, entries + 2 * kSlots, 0) == kSlots);
}

TEST_CASE("a reused compact table holds the plain ones entries") {
  test::Random random(4);
  DecodeTable plainTable;
  CompactDecodeTable compactTable;
  for (int round = 0; round < 30; ++round) {
    const ModelShape shape{1 + random.below(20), 1 + random.below(kMaxSymbols)};
    const Model model = Model::fit(shape, randomCounts(random, shape));
    const uint32_t* plain = plainTable.load(model);
    const CompactTable compact = compactTable.load(model);
    for (uint32_t at = 0; at < shape.rows * kSlots; ++at) {
      const uint32_t cell = compact.cells[at / kSlots * kMaxSymbols + compact.symbols[at]];
      REQUIRE(plain[at] == (cell == 0 ? 0 : cell + (at << kSlotPlaceShift)));
    }
  }
}

TEST_CASE("varints keep to their limit") {
  for (const uint64_t value : {uint64_t{1}, uint64_t{128}, uint64_t{300}, UINT64_MAX}) {
    uint8_t buffer[kMaxVarintBytes];
    ByteWriter writer(buffer);
    writer.varint(value);
    const Bytes bytes(buffer, writer.size());
    REQUIRE(ByteReader(bytes).varint(value) == value);
    REQUIRE_THROWS_AS(ByteReader(bytes).varint(value - 1), MalformedFrame);
    REQUIRE_THROWS_AS(ByteReader(bytes.first(bytes.size() - 1)).varint(value), MalformedFrame);
  }
}

}  // namespace
}  // namespace coldframe
