#include "codecs/volume/codec.h"

#include <utility>
#include <vector>

#include "codecs/volume/costs.h"
#include "codecs/volume/kernels.h"

namespace coldframe::volume {

Encoded encode(const Shape& shape, Bytes source, std::span<double> costs) {
  costs = startCosts(shape, source, costs);
  const MutableBytes body = bodyScratch();
  ByteWriter output(body);
  size_t modelBytes = 0;
  const Kernels& kernels = volumeKernels();
  const size_t planBytes =
      startBody(shape, source, output, [&](const Plan& plan, const uint8_t* words) {
        const Schedule schedule(plan);
        std::vector<uint32_t> counts(kModelShape.cells());
        const std::span<const uint16_t> cells = kernels.model(plan, schedule, words, counts);
        const Model model = Model::fit(kModelShape, counts);
        std::vector<uint16_t> probed;
        for (const uint32_t place : costProbes(plan.layout, schedule, costs.size()))
          probed.push_back(cells[place]);
        addCosts(plan.layout.samples, model, probed, costs);
        modelBytes += finishPlane(model, kernels.encode(schedule, model), output);
      });
  return {body.first(output.size()), planBytes + modelBytes};
}

void decode(Bytes body, MutableBytes output, int version) {
  Frame frame = readFrame(version, body, output.size());
  const auto decodePlane = [&](int index, uint8_t* words) {
    CodedPlane& plane = frame.planes[index];
    const Model model(std::move(plane.model));
    requireWellFormed(volumeKernels().decode(plane.plan, model, plane.streams, words),
                      "a volume's stream is damaged");
    return words;
  };
  joinPlanes(frame.form, decodePlane, output);
}

}  // namespace coldframe::volume
