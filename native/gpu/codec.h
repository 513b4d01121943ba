// This is all that a card's process knows of a codec.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "gpu/queue.h"
#include "offload/slot.h"

namespace coldframe::gpu {

using offload::Slot;
using Batch = std::span<const Slot>;

/// Is a block with its codec's settings, which the self-test, the tests and the benchmark code on
/// both devices. A frame holds, in any form, all that the encoder gives. Threads may share one.
class Specimen {
 public:
  explicit Specimen(ByteVector source) : source_(std::move(source)) {}
  virtual ~Specimen() = default;

  const ByteVector& source() const { return source_; }

  virtual ByteVector encode() const = 0;
  virtual Slot stageEncoding(MutableBytes space) const = 0;
  virtual ByteVector finishEncoding(Slot slot) const = 0;

  /// These three may throw MalformedFrame.
  virtual void decode(Bytes frame, MutableBytes output) const = 0;
  virtual Slot stageDecoding(Bytes frame, MutableBytes space) const = 0;
  virtual void finishDecoding(Bytes frame, Slot slot, MutableBytes output) const = 0;

 private:
  ByteVector source_;
};

using Specimens = std::vector<std::unique_ptr<Specimen>>;

struct Codec {
  /// This is the name in its slots' kinds.
  const char* name;
  /// Each runs a batch of slots, whose results must be in them once the queue has been waited for.
  void (*encode)(Queue& queue, Batch slots);
  void (*decode)(Queue& queue, Batch slots);
  /// Returns a few small blocks, which together take every path through the kernels.
  Specimens (*selfTest)();
  /// Returns a block of about this size that is as much work as real data.
  std::unique_ptr<Specimen> (*typical)(size_t bytes);
};

/// Each codec defines one of these at namespace scope.
struct CodecEntry {
  explicit CodecEntry(const Codec& codec) noexcept;
};

const std::vector<Codec>& codecs();

}  // namespace coldframe::gpu
