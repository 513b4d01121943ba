// The input's first bytes pick a row, a box and two instruction sets. The rest is a chunk, which
// each filter must refuse or give back exactly, and from which the box is cut.
#include <algorithm>
#include <array>
#include <stdexcept>

#include "codecs/chunks/box.h"
#include "testing/fuzzing.h"
#include "testing/throws.h"
#include "wrappers/reorder/reorder.h"

namespace coldframe::reorder {
namespace {

using test::expect;

constexpr size_t kAxes = 3;
constexpr size_t kSettingBytes = 6 + 3 * kAxes;

template <class Filter, class Settings>
void roundTrip(Filter filter, Settings settings, ByteReader isas, Bytes stored) {
  ByteVector content(stored.size());
  ByteVector rebuilt(stored.size());
  test::chooseIsa(isas);
  if (test::throws<MalformedFrame>([&] { filter(Direction::kUndo, settings, stored, content); }))
    return;
  test::chooseIsa(isas);
  filter(Direction::kApply, settings, content, rebuilt);
  expect(std::ranges::equal(rebuilt, stored));
}

void cutBox(ByteReader fields, Bytes array) {
  using Numbers = std::array<uint32_t, kAxes>;
  const auto next = [&] { return Numbers{fields.byte(), fields.byte(), fields.byte()}; };
  const Numbers sizes = next();
  const Numbers corner = next();
  const Numbers extent = next();
  ByteVector box(std::min<size_t>(array.size(), size_t{extent[0]} * extent[1] * extent[2]));
  const Numbers origin{};
  const Bytes source = array.first(std::min(array.size(), size_t{sizes[0]} * sizes[1] * sizes[2]));
  const auto copy = [&] {
    chunks::copyBox(source, {sizes, corner}, box, {extent, origin}, extent);
  };
  if (test::throws<std::exception>(copy)) return;
  for (size_t at = 0; at < box.size(); at++) {
    const size_t plane = corner[0] + at / extent[2] / extent[1];
    const size_t row = corner[1] + at / extent[2] % extent[1];
    expect(box[at] == source[(plane * sizes[1] + row) * sizes[2] + corner[2] + at % extent[2]]);
  }
}

void run(ByteReader input) {
  const ByteReader isas(input.bytes(2));
  const Row row{input.byte(), input.byte(), input.byte(), input.byte() % 2 == 1};
  const ByteReader box(input.bytes(3 * kAxes));
  const Bytes chunk = input.bytes(input.remaining());
  roundTrip(shuffleBytes, row.sampleBytes, isas, chunk);
  roundTrip(shuffleBits, row.sampleBytes, isas, chunk);
  const Bytes rows = row.bytes() == 0 ? chunk : chunk.subspan(chunk.size() % row.bytes());
  roundTrip(differenceIntegers, row, isas, rows);
  roundTrip(differenceFloats, row, isas, rows);
  cutBox(box, chunk);
}

}  // namespace
}  // namespace coldframe::reorder

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace coldframe;
  if (size >= reorder::kSettingBytes) reorder::run(ByteReader({data, size}));
  return 0;
}
