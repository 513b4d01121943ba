// The codecs' tests share these ways to hold a card to the CPU.
#pragma once

#include "gpu/comparison.h"
#include "testing/test.h"

namespace coldframe::test {

/// Batches are small here, so that even a few blocks give every queue several of them.
constexpr gpu::Limits kSmallBatches{.queues = 2, .batchSlots = 3};

inline void requireAgreement(const gpu::Specimens& specimens) {
  gpu::Device device(0, kSmallBatches);
  REQUIRE(gpu::agreesWithCpu(device, specimens));
}

/// Requires that the card refuses just the frames that the CPU refuses, and returns their number.
inline int requireSameRefusals(const std::vector<gpu::SpecimenFrame>& frames) {
  gpu::Device device(0, kSmallBatches);
  const auto outputs = gpu::decodeOn(device, frames);
  int refused = 0;
  for (size_t index = 0; index < frames.size(); ++index) {
    const gpu::SpecimenFrame& each = frames[index];
    std::optional<ByteVector> expected(each.specimen.source().size());
    if (throws<MalformedFrame>([&] { each.specimen.decode(each.frame, *expected); }))
      expected.reset();
    REQUIRE(outputs[index] == expected);
    refused += !expected;
  }
  return refused;
}

}  // namespace coldframe::test
