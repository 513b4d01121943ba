#include "codecs/volume/codec.h"

#include <utility>
#include <vector>

#include "codecs/volume/costs.h"
#include "codecs/volume/kernels.h"
#include "common/scratch.h"

namespace coldframe::volume {

Encoded encode(const Shape& shape, Bytes source, std::span<double> costs) {
  costs = startCosts(shape, source, costs);
  thread_local Scratch<uint8_t> memory;
  const size_t capacity = bodyCapacity(kMaxBlockBytes);
  const MutableBytes body(memory.take(capacity), capacity);
  ByteWriter output(body);
  size_t modelBytes = 0;
  const Kernels& kernels = volumeKernels();
  startBody(shape, source, output, [&](const Plan& plan, const uint8_t* words) {
    std::vector<uint32_t> counts(kModelShape.cells());
    const std::span<const uint16_t> cells = kernels.model(plan, words, counts);
    const Model model = Model::fit(kModelShape, counts);
    std::vector<uint16_t> probed;
    for (const uint32_t place : costProbes(plan.geometry, costs.size()))
      probed.push_back(cells[place]);
    addCosts(plan.geometry, model, probed, costs);
    modelBytes += writePlane(plan, model, kernels.encode(plan, model), output);
  });
  return {body.first(output.size()), modelBytes};
}

void decode(Bytes body, MutableBytes output) {
  Frame frame = readFrame(body, output.size());
  const auto decodePlane = [&](int index, uint8_t* words) {
    CodedPlane& plane = frame.planes[index];
    const Model model(std::move(plane.model));
    requireWellFormed(volumeKernels().decode(plane.plan, model, plane.stream, words),
                      "a volume's stream is damaged");
  };
  joinPlanes(frame.form, decodePlane, output);
}

}  // namespace coldframe::volume
