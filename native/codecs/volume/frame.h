// Reads and writes a frame's body. The CPU and the GPU share all of this, and differ only in how
// they code the planes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "codecs/volume/plan.h"
#include "codecs/volume/words.h"
#include "common/bytes.h"
#include "entropy/model.h"
#include "samples/sample_type.h"

namespace coldframe::volume {

constexpr ModelShape kModelShape{kModelRows, kSymbols};

struct Shape {
  SampleType type;
  uint32_t columns;
  uint32_t rows;
  uint32_t components;
  /// Tests give a small block about this many streams to a plane. With 0, its size decides.
  int32_t streams = 0;
};

/// Throws unless the block is whole rows, and within the limit.
int32_t samplesIn(const Shape& shape, Bytes source);

/// Returns room for any body, which is valid until this thread asks again.
MutableBytes bodyScratch();

/// `words` is valid until the sink returns.
using PlannedPlaneSink = std::function<void(const Plan& plan, const uint8_t* words)>;

/// Writes the body up to its planes. For each of them, it writes the plan and then calls `sink`.
/// It returns the bytes that the plans took.
size_t startBody(const Shape& shape, Bytes source, ByteWriter& output,
                 const PlannedPlaneSink& sink);

/// Writes what follows a plane's plan, and returns the bytes that the model took.
size_t finishPlane(const ModelLevels& model, std::span<const Bytes> streams, ByteWriter& output);

struct CodedPlane {
  Plan plan;
  ModelLevels model;
  std::vector<Bytes> streams;
};

struct Frame {
  Form form;
  size_t formBytes;
  std::vector<CodedPlane> planes;
};

/// Parses a body, or throws MalformedFrame.
Frame readFrame(int version, Bytes body, size_t outputBytes);

}  // namespace coldframe::volume
