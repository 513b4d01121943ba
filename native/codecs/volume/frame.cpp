#include "codecs/volume/frame.h"

#include <algorithm>
#include <utility>

#include "codecs/volume/fit.h"
#include "common/scratch.h"

namespace coldframe::volume {

int32_t samplesIn(const Shape& shape, Bytes source) {
  requireArgument(shape.type.encoding != SampleEncoding::Packed212, "packed samples are no volume");
  requireArgument(!source.empty() && source.size() <= kMaxBlockBytes,
                  "a volume block is 1 byte to 8 MiB");
  const size_t samples = source.size() / shape.type.bytes();
  const uint64_t rowSamples = uint64_t{shape.columns} * shape.components;
  requireArgument(shape.rows > 0 && rowSamples > 0 && samples % rowSamples == 0 &&
                      source.size() % shape.type.bytes() == 0,
                  "a volume block is whole rows");
  return static_cast<int32_t>(samples);
}

MutableBytes bodyScratch() {
  // A sample costs at most 26 bits in a plane, and the side stream is at worst about as long as
  // the source.
  constexpr size_t kCapacity = 8 * kMaxBlockBytes + 2 * (Plan::kMaxBytes + kModelShape.maxBytes());
  thread_local Scratch<uint8_t> memory;
  return {memory.take(kCapacity), kCapacity};
}

size_t startBody(const Shape& shape, Bytes source, ByteWriter& output,
                 const PlannedPlaneSink& sink) {
  const int32_t samples = samplesIn(shape, source);
  const uint32_t rows = samples / shape.columns / shape.components;
  const PlaneShape planeShape{samples,
                              static_cast<int32_t>(shape.columns),
                              static_cast<int32_t>(std::min(shape.rows, rows)),
                              static_cast<int32_t>(shape.components),
                              source.size(),
                              shape.streams};
  size_t planBytes = 0;
  splitIntoPlanes(shape.type, shape.components, source, output,
                  [&](const uint8_t* words, bool isSigned) {
                    const Plan plan = fitPlan({planeShape, words, isSigned});
                    const size_t start = output.size();
                    plan.write(output);
                    planBytes += output.size() - start;
                    sink(plan, words);
                  });
  return planBytes;
}

size_t finishPlane(const ModelLevels& model, std::span<const Bytes> streams, ByteWriter& output) {
  const size_t start = output.size();
  model.write(output);
  const size_t modelBytes = output.size() - start;
  for (const Bytes stream : streams) output.sized(stream);
  return modelBytes;
}

Frame readFrame(int version, Bytes body, size_t outputBytes) {
  ByteReader input(body);
  Frame frame{Form::read(input), body.size() - input.remaining(), {}};
  const size_t sampleBytes = frame.form.type.bytes();
  requireWellFormed(outputBytes > 0 && outputBytes <= kMaxBlockBytes &&
                        outputBytes % (sampleBytes * frame.form.components) == 0,
                    "a volume's size is not whole pixels");
  for (int plane = 0; plane < frame.form.planes(); ++plane) {
    Plan plan = Plan::read(version, static_cast<int32_t>(outputBytes / sampleBytes), input);
    ModelLevels model = ModelLevels::read(kModelShape, input);
    std::vector<Bytes> streams(plan.layout.streams());
    for (Bytes& stream : streams) stream = input.sized();
    frame.planes.push_back({std::move(plan), std::move(model), std::move(streams)});
  }
  input.expectEnd();
  return frame;
}

}  // namespace coldframe::volume
