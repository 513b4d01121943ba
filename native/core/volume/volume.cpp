#include "core/volume/volume.h"

#include <algorithm>
#include <vector>

#include "core/least_squares.h"
#include "core/rans_format.h"
#include "core/scratch.h"
#include "core/volume/fit.h"
#include "core/volume/words.h"

namespace coldframe::volume {
namespace {

/// A sample costs at most 26 bits in each of two planes, and the side stream is about as long as
/// the source at worst. Only the pages that are written take memory.
size_t bodyCapacity(size_t sourceBytes) {
  return 8 * sourceBytes + 2 * (Plan::kMaxBytes + kModelShape.maxBytes());
}

double bitsOfCell(const Model& model, uint16_t cell) {
  const int token = cell % kSymbols - 1;
  return kFrequencyBits - portableLog2(frequencyOf(model.ranges()[cell])) +
         std::max(token / 4 - 1, 0);
}

/// Estimates each part from a few of its cells.
void addCosts(const Geometry& geometry, const Model& model, std::span<const uint16_t> cells,
              std::span<double> costs) {
  constexpr size_t kProbes = 8192;
  const auto partSamples = static_cast<int32_t>(geometry.samples / costs.size());
  const auto probes = static_cast<int32_t>(kProbes / costs.size() + 1);
  Scatter scatter;
  int32_t first = 0;
  for (double& cost : costs) {
    for (int32_t probe = 0; probe < probes; ++probe) {
      const uint16_t cell =
          cells[geometry.placeOf(first + scatter.next(probe, probes, partSamples))];
      cost += bitsOfCell(model, cell) * partSamples / probes;
    }
    first += partSamples;
  }
}

}  // namespace

Encoded encode(const Shape& shape, Bytes source, std::span<double> costs, const Kernels& kernels) {
  requireArgument(shape.type.encoding != SampleEncoding::Packed212, "packed samples are no volume");
  requireArgument(!source.empty() && source.size() <= kMaxBlockBytes,
                  "a volume block is 1 byte to 8 MiB");
  const uint64_t pixels = source.size() / shape.type.bytes() / std::max(shape.components, 1U);
  requireArgument(shape.columns > 0 && shape.rows > 0 && pixels % shape.columns == 0 &&
                      pixels * shape.components * shape.type.bytes() == source.size(),
                  "a volume block is whole rows");
  requireArgument(costs.size() <= pixels, "there are more parts than pixels");

  thread_local Scratch<uint8_t> memory;
  const size_t capacity = bodyCapacity(source.size());
  const MutableBytes body(memory.take(capacity), capacity);
  ByteWriter output(body);
  output.byte(shape.type.code());
  output.varint(shape.components);
  // Components lie apart in a plane, so their pixels are weighed alike.
  std::ranges::fill(costs, shape.components > 1 ? 1 : 0);
  size_t modelBytes = 0;
  const auto encodePlane = [&](const uint8_t* words, bool isSigned) {
    const size_t start = output.size();
    const Plan plan =
        fitPlan({words, isSigned, static_cast<int32_t>(pixels * shape.components),
                 static_cast<int32_t>(shape.columns),
                 static_cast<int32_t>(std::min<uint64_t>(shape.rows, pixels / shape.columns)),
                 static_cast<int32_t>(shape.components)});
    std::vector<uint32_t> counts(kModelShape.cells());
    const std::span<const uint16_t> cells = kernels.model(plan, words, counts);
    const Model model = Model::fit(kModelShape, counts);
    plan.write(output);
    model.write(output);
    modelBytes += output.size() - start;
    if (!costs.empty() && shape.components == 1) addCosts(plan.geometry, model, cells, costs);
    output.sized(kernels.encode(plan, model));
  };
  splitIntoPlanes(shape.type, shape.components, source, output, encodePlane);
  return {body.first(output.size()), modelBytes, output.size() - modelBytes};
}

void decode(Bytes body, MutableBytes output, const Kernels& kernels) {
  ByteReader input(body);
  const SampleType type = SampleType::ofCode(input.byte());
  requireWellFormed(type.encoding != SampleEncoding::Packed212, "packed samples are no volume");
  const auto components = static_cast<uint32_t>(input.varint(kMaxBlockBytes));
  requireWellFormed(!output.empty() && output.size() <= kMaxBlockBytes && components > 0 &&
                        output.size() % (type.bytes() * components) == 0,
                    "a volume's size is not whole pixels");
  const auto decodePlane = [&](uint8_t* words) {
    const Plan plan = Plan::read(static_cast<int32_t>(output.size() / type.bytes()), input);
    const Model model = Model::read(kModelShape, input);
    requireWellFormed(kernels.decode(plan, model, input.sized(), words),
                      "a volume's stream is damaged");
  };
  joinPlanes(type, components, input, decodePlane, output);
  input.expectEnd();
}

}  // namespace coldframe::volume
