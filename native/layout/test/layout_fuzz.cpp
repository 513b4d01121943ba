// The input's first bytes pick a sample type and some lengths, and the rest is measured as a file.
#include <cstdlib>
#include <vector>

#include "common/bytes.h"
#include "layout/edges.h"
#include "layout/jumps.h"
#include "layout/repeats.h"
#include "layout/stamps.h"

namespace coldframe::layout {
namespace {

void expect(bool holds) {
  if (!holds) std::abort();
}

void measureBytes(Bytes bytes, size_t frameBytes, Recurrence stated) {
  const double share = repeatedShare(bytes);
  expect(share >= 0 && share <= 1);
  std::vector<Recurrence> recurrences = findRecurrences(bytes, frameBytes, 1 + frameBytes % 8);
  recurrences.push_back(stated);
  for (const Recurrence one : recurrences) {
    const Stamp stamp = locateStamp(bytes, one, frameBytes);
    expect(stamp.start + stamp.length <= bytes.size() && stamp.length < one.period);
  }
}

void measureSignal(Signal signal, std::span<const uint32_t> runs, size_t channels, size_t period) {
  const std::vector<uint32_t> jumps = findJumps(signal, channels);
  for (const uint32_t distance : commonDistances(jumps, signal.size(), channels)) {
    expect(distance <= signal.size() / 2);
  }
  if (!jumps.empty()) expect(resumptionBits(signal, jumps, 0) >= 0);
  if (period <= signal.size()) {
    for (const uint32_t boundary : findBoundaries(signal, period)) expect(boundary < period);
  }
  const StepModel model(signal.last(signal.size() / 2), runs, channels);
  expect(model.headerLength(signal, period) <= signal.size());
  expect(model.trailerLength(signal, period) <= signal.size());
}

void run(ByteReader input) {
  const SampleType type = SampleType::ofCode(input.byte());
  const size_t channels = 1U + input.byte();
  const size_t period = 1U + input.fixed<uint16_t>();
  const size_t place = input.fixed<uint16_t>();
  const std::vector<uint32_t> runs{1U + input.byte(), 1U + input.byte()};
  const Bytes bytes = input.bytes(input.remaining());
  if (bytes.empty() || type.encoding == SampleEncoding::Packed212) return;

  measureBytes(bytes, channels, {period, place % bytes.size()});
  const SampleValues samples(bytes, type);
  std::vector<double> signal(samples.size());
  readSignal(samples, signalUnit(samples, channels), signal);
  measureSignal(signal, runs, channels, period);
}

}  // namespace
}  // namespace coldframe::layout

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    coldframe::layout::run(coldframe::ByteReader({data, size}));
  } catch (const coldframe::MalformedFrame&) {
    // The input is too short, or names no sample type.
  }
  return 0;
}
