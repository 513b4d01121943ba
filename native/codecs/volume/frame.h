// Reads and writes a frame's body. The CPU and the GPU share all of this, and differ only in how
// they code the planes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "codecs/volume/plan.h"
#include "codecs/volume/words.h"
#include "common/bytes.h"
#include "entropy/model.h"
#include "samples/sample_type.h"

namespace coldframe::volume {

constexpr size_t kMaxBlockBytes = size_t{8} << 20;
constexpr ModelShape kModelShape{kModelRows, kSymbols};

struct Shape {
  SampleType type;
  uint32_t columns;
  uint32_t rows;
  uint32_t components;
};

/// Throws unless the block is whole rows, and within the limit.
int32_t samplesIn(const Shape& shape, Bytes source);

/// Returns an upper bound on the size of a body.
size_t bodyCapacity(size_t sourceBytes);

/// `words` is valid until the sink returns.
using PlannedPlaneSink = std::function<void(const Plan& plan, const uint8_t* words)>;

/// Writes the body up to its planes, and gives `sink` each of them.
void startBody(const Shape& shape, Bytes source, ByteWriter& output, const PlannedPlaneSink& sink);

/// Returns the bytes that the plan and the model took.
size_t writePlane(const Plan& plan, const ModelLevels& model, Bytes stream, ByteWriter& output);

struct CodedPlane {
  Plan plan;
  ModelLevels model;
  Bytes stream;
};

struct Frame {
  Form form;
  std::vector<CodedPlane> planes;
};

/// Parses a body, or throws MalformedFrame.
Frame readFrame(Bytes body, size_t outputBytes);

}  // namespace coldframe::volume
