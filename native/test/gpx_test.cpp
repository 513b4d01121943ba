#include <algorithm>

#include "test/gpx_samples.h"

namespace coldframe::test {
namespace {

void checkOnEveryInstructionSet(const Buffer& source, const gpx::Options& options) {
  const Buffer expected = gpxFrameOf(source, options);
  for (const Isa isa : supportedIsas()) {
    useIsa(isa);
    if (isa != supportedIsas().back()) CHECK(gpxFrameOf(source, options) == expected);
    CHECK(gpxDecoded(expected, source.size()) == source);
  }
}

TEST(everyFormComesBackWithTheSameBytes) {
  Random random(1);
  for (const gpx::Options& options : everyGpxForm()) {
    checkOnEveryInstructionSet(mixedWords(random, options.chunkBytes + random.below(9000)),
                               options);
  }
}

TEST(awkwardSizesComeBack) {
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

TEST(theFusedCountsAreThePlainCounts) {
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
  for (const Isa isa : supportedIsas()) {
    useIsa(isa);
    std::vector<uint32_t> counts(expected.size());
    gpxKernels().count(source.data(), layout, {}, counts.data());
    CHECK(counts == expected);
  }
}

TEST(noiseFitsTheStatedRoom) {
  Random random(4);
  Buffer source(300000);
  std::generate(source.begin(), source.end(), [&] { return random.below(256); });
  const Buffer frame = gpxFrameOf(source, {{}, gpx::kShortChunkBytes});
  CHECK(frame.size() < source.size() * 11 / 10);
  CHECK(gpxDecoded(frame, source.size()) == source);
}

TEST(aFrameOfTheWrongLengthIsRefused) {
  Random random(5);
  const Buffer source = mixedWords(random, 3001);
  Buffer frame = gpxFrameOf(source, {});
  for (size_t size = 0; size < frame.size(); size += 1 + size / 4) {
    CHECK_THROWS(MalformedFrame,
                 gpxDecoded(Buffer(frame.data(), frame.data() + size), source.size()));
  }
  CHECK_THROWS(MalformedFrame, gpxDecoded(frame, source.size() + 200));
  CHECK_THROWS(MalformedFrame, gpxDecoded(frame, source.size() - 200));
  frame.push_back(0);
  CHECK_THROWS(MalformedFrame, gpxDecoded(frame, source.size()));
}

// The archive's digests catch the damage that passes here, such as a changed first word.
TEST(damageIsNearlyAlwaysRefusedAndReadsNothingOutside) {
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
  CHECK(refused > damaged * 9 / 10);
}

}  // namespace
}  // namespace coldframe::test
