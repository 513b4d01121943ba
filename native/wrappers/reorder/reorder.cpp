#include "wrappers/reorder/reorder.h"

#include <algorithm>
#include <bit>
#include <memory>

namespace coldframe::reorder {
namespace {

constexpr size_t kByteBits = 8;
constexpr size_t kMaxSampleBytes = 8;

/// Copies the bytes that are left over, and returns how many elements there are.
size_t wholeElements(size_t elementBytes, Bytes input, MutableBytes output) {
  requireArgument(input.size() == output.size(), "the output has the wrong size");
  requireWellFormed(elementBytes > 0, "its elements have no size");
  std::ranges::copy(input.last(input.size() % elementBytes),
                    output.last(input.size() % elementBytes).begin());
  return input.size() / elementBytes;
}

void requireWholeRows(Row row, Bytes input, MutableBytes output) {
  requireArgument(input.size() == output.size(), "the output has the wrong size");
  requireWellFormed(row.sampleBytes > 0 && row.sampleBytes <= kMaxSampleBytes,
                    "its predictor is not defined for samples of this size");
  const bool hasRows = row.components > 0 && row.columns > 0 &&
                       row.columns <= input.size() / row.sampleBytes / row.components;
  requireWellFormed(hasRows && input.size() % row.bytes() == 0, "it does not hold whole rows");
}

}  // namespace

void shuffleBytes(Direction direction, size_t elementBytes, Bytes input, MutableBytes output) {
  const Planes planes{wholeElements(elementBytes, input, output), elementBytes};
  const Kernels& kernels = reorderKernels();
  const auto move = direction == Direction::kApply ? kernels.splitPlanes : kernels.joinPlanes;
  move(planes, input.data(), output.data());
}

void shuffleBits(Direction direction, size_t elementBytes, Bytes input, MutableBytes output) {
  const size_t count = wholeElements(elementBytes, input, output);
  if (count % kByteBits != 0) {
    std::ranges::copy(input, output.begin());
    return;
  }
  // Once each 8 bytes of a byte plane are transposed, its bit planes are a byte shuffle away.
  const Kernels& kernels = reorderKernels();
  const Planes bytePlanes{count, elementBytes};
  const Planes bitPlanes{count / kByteBits, kByteBits};
  const size_t total = count * elementBytes;
  const std::unique_ptr<uint8_t[]> between(new uint8_t[total]);
  if (direction == Direction::kApply) {
    kernels.splitPlanes(bytePlanes, input.data(), between.get());
    kernels.transposeBits(between.get(), total / kByteBits);
    for (size_t at = 0; at < total; at += count)
      kernels.splitPlanes(bitPlanes, &between[at], &output[at]);
  } else {
    for (size_t at = 0; at < total; at += count)
      kernels.joinPlanes(bitPlanes, &input[at], &between[at]);
    kernels.transposeBits(between.get(), total / kByteBits);
    kernels.joinPlanes(bytePlanes, between.get(), output.data());
  }
}

void differenceIntegers(Direction direction, Row row, Bytes input, MutableBytes output) {
  requireWholeRows(row, input, output);
  requireWellFormed(std::has_single_bit(row.sampleBytes),
                    "its predictor is not defined for samples of this size");
  const Kernels& kernels = reorderKernels();
  const auto difference = direction == Direction::kApply ? kernels.subtractLeft : kernels.addLeft;
  for (size_t at = 0; at < input.size(); at += row.bytes())
    difference(row, &input[at], &output[at]);
}

void differenceFloats(Direction direction, Row row, Bytes input, MutableBytes output) {
  requireWholeRows(row, input, output);
  const Kernels& kernels = reorderKernels();
  const Planes planes{row.samples(), row.sampleBytes, !row.bigEndian};
  const Row ofBytes{1, row.components, row.columns * row.sampleBytes, false};
  ByteVector between(row.bytes());
  for (size_t at = 0; at < input.size(); at += row.bytes()) {
    if (direction == Direction::kApply) {
      kernels.splitPlanes(planes, &input[at], between.data());
      kernels.subtractLeft(ofBytes, between.data(), &output[at]);
    } else {
      kernels.addLeft(ofBytes, &input[at], between.data());
      kernels.joinPlanes(planes, between.data(), &output[at]);
    }
  }
}

}  // namespace coldframe::reorder
