#include "codecs/volume/frame.h"

#include <algorithm>

#include "codecs/volume/fit.h"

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

size_t bodyCapacity(size_t sourceBytes) {
  // A sample costs at most 26 bits in a plane, and the side stream is at worst about as long as
  // the source.
  return 8 * sourceBytes + 2 * (Plan::kMaxBytes + kModelShape.maxBytes());
}

void startBody(const Shape& shape, Bytes source, ByteWriter& output, const PlannedPlaneSink& sink) {
  const int32_t samples = samplesIn(shape, source);
  const uint32_t rows = samples / shape.columns / shape.components;
  splitIntoPlanes(shape.type, shape.components, source, output,
                  [&](const uint8_t* words, bool isSigned) {
                    const Plane plane{words,
                                      isSigned,
                                      samples,
                                      static_cast<int32_t>(shape.columns),
                                      static_cast<int32_t>(std::min(shape.rows, rows)),
                                      static_cast<int32_t>(shape.components)};
                    sink(fitPlan(plane), words);
                  });
}

size_t writePlane(const Plan& plan, const ModelLevels& model, Bytes stream, ByteWriter& output) {
  const size_t start = output.size();
  plan.write(output);
  model.write(output);
  const size_t modelBytes = output.size() - start;
  output.sized(stream);
  return modelBytes;
}

Frame readFrame(Bytes body, size_t outputBytes) {
  ByteReader input(body);
  Frame frame{Form::read(input), {}};
  const size_t sampleBytes = frame.form.type.bytes();
  requireWellFormed(outputBytes > 0 && outputBytes <= kMaxBlockBytes &&
                        outputBytes % (sampleBytes * frame.form.components) == 0,
                    "a volume's size is not whole pixels");
  for (int plane = 0; plane < frame.form.planes(); ++plane) {
    frame.planes.push_back({Plan::read(static_cast<int32_t>(outputBytes / sampleBytes), input),
                            ModelLevels::read(kModelShape, input), input.sized()});
  }
  input.expectEnd();
  return frame;
}

}  // namespace coldframe::volume
