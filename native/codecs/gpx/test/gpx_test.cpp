#include <algorithm>

#include "codecs/gpx/test/samples.h"
#include "testing/each_isa.h"

namespace coldframe::test {
namespace {

void checkOnEveryInstructionSet(const Buffer& source, const gpx::Options& options) {
  const Buffer expected = gpxFrameOf(source, options);
  test::onEachIsa([&](Isa isa) {
    if (isa != supportedIsas().back()) REQUIRE(gpxFrameOf(source, options) == expected);
    REQUIRE(gpxDecoded(expected, source.size()) == source);
  });
}

TEST_CASE("every form comes back with the same bytes") {
  Random random(1);
  for (const gpx::Options& options : everyGpxForm()) {
    checkOnEveryInstructionSet(mixedWords(random, options.chunkBytes + random.below(9000)),
                               options);
  }
}

TEST_CASE("awkward sizes come back") {
  Random random(2);
  constexpr size_t kChunk = gpx::kShortChunkBytes;
  const std::vector<gpx::Options> forms = everyGpxForm();
  for (const size_t size :
       std::initializer_list<size_t>{0, 1, 2, 3, 4, 63, 64, 66, kChunk - 1, kChunk, kChunk + 2,
                                     32 * kChunk - 2, 32 * kChunk, 32 * kChunk + 3}) {
    gpx::Options options = forms[random.below(forms.size())];
    options.chunkBytes = kChunk;
    checkOnEveryInstructionSet(mixedWords(random, size), options);
  }
}

TEST_CASE("the fused counts are the plain counts") {
  Random random(3);
  const Buffer source = mixedWords(random, 50000);
  const gpx::Layout layout = gpx::layoutOf(source.size(), {{}, gpx::kShortChunkBytes});
  const auto wordAt = [&](size_t index) { return source[2 * index] | source[2 * index + 1] << 8; };
  const auto residualAt = [&](size_t index) -> uint32_t {
    return index % layout.chunkWords == 0
               ? 0
               : zigzag(static_cast<int16_t>(wordAt(index) - wordAt(index - 1)));
  };
  std::vector<uint32_t> expected(gpx::kTables * gpx::kBankCells);
  const auto count = [&](gpx::Table table, uint32_t row, uint32_t symbol) {
    ++expected[table * gpx::kBankCells + row % 256 * 256 + symbol % 256];
  };
  for (size_t index = 0; index < layout.words; ++index) {
    if (index % layout.chunkWords == 0) continue;
    count(gpx::kHighByHigh, wordAt(index - 1) >> 8, wordAt(index) >> 8);
    count(gpx::kLowByLow, wordAt(index - 1), wordAt(index));
    count(gpx::kLowByHigh, wordAt(index) >> 8, wordAt(index));
    count(gpx::kResidualHigh, residualAt(index - 1) >> 8, residualAt(index) >> 8);
    count(gpx::kResidualLow, residualAt(index - 1), residualAt(index));
  }
  test::onEachIsa([&](Isa) {
    std::vector<uint32_t> counts(expected.size());
    gpxKernels().count(source.data(), layout, {}, counts.data());
    REQUIRE(counts == expected);
  });
}

TEST_CASE("noise fits the stated room") {
  Random random(4);
  Buffer source(300000);
  std::generate(source.begin(), source.end(), [&] { return random.below(256); });
  const Buffer frame = gpxFrameOf(source, {{}, gpx::kShortChunkBytes});
  REQUIRE(frame.size() < source.size() * 11 / 10);
  REQUIRE(gpxDecoded(frame, source.size()) == source);
}

TEST_CASE("a frame of the wrong length is refused") {
  Random random(5);
  const Buffer source = mixedWords(random, 3001);
  Buffer frame = gpxFrameOf(source, {});
  for (size_t size = 0; size < frame.size(); size += 1 + size / 4) {
    REQUIRE_THROWS_AS(gpxDecoded(Buffer(frame.data(), frame.data() + size), source.size()),
                      MalformedFrame);
  }
  REQUIRE_THROWS_AS(gpxDecoded(frame, source.size() + 200), MalformedFrame);
  REQUIRE_THROWS_AS(gpxDecoded(frame, source.size() - 200), MalformedFrame);
  frame.push_back(0);
  REQUIRE_THROWS_AS(gpxDecoded(frame, source.size()), MalformedFrame);
}

// The archive's digests catch the damage that passes here, such as a changed first word.
TEST_CASE("damage is nearly always refused and reads nothing outside") {
  Random random(6);
  const Buffer source = mixedWords(random, 2000);
  const std::vector<Isa> isas = supportedIsas();
  int damaged = 0;
  int refused = 0;
  for (const gpx::Options& options : everyGpxForm()) {
    const Buffer whole = gpxFrameOf(source, options);
    for (int round = 0; round < 6; ++round, ++damaged) {
      useIsa(isas[round % isas.size()]);
      Buffer frame = whole;
      frame[random.below(frame.size())] ^= 1 + random.below(255);
      refused += throws<MalformedFrame>([&] { gpxDecoded(frame, source.size()); });
    }
  }
  REQUIRE(refused > damaged * 9 / 10);
}

}  // namespace
}  // namespace coldframe::test
