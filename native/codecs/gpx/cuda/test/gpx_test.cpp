#include "codecs/gpx/cuda/codec.h"
#include "codecs/gpx/test/samples.h"
#include "gpu/test/against_cpu.h"

namespace coldframe::test {
namespace {

using gpu::gpxSpecimen;

TEST_CASE("every form has the bytes of the CPU") {
  Random random(1);
  gpu::Specimens specimens;
  for (const gpx::Options& options : everyGpxForm()) {
    // The input is longer than a short chunk, so that the two chunk sizes cut it differently.
    const size_t size = gpx::kShortChunkBytes + 1 + random.below(600);
    specimens.push_back(gpxSpecimen(mixedWords(random, size), options));
  }
  requireAgreement(specimens);
}

TEST_CASE("awkward sizes have the bytes of the CPU") {
  Random random(2);
  const std::vector<gpx::Options> forms = everyGpxForm();
  gpu::Specimens specimens;
  for (const size_t size : {0, 1, 2, 3, 4, 15, 16, 18, 514})
    specimens.push_back(gpxSpecimen(mixedWords(random, size), forms[random.below(forms.size())]));
  specimens.push_back(
      gpxSpecimen(mixedWords(random, gpx::kLongChunkBytes + 2), {{}, gpx::kLongChunkBytes}));
  specimens.push_back(gpxSpecimen(
      mixedWords(random, 32 * gpx::kShortChunkBytes + 3),
      {gpx::Candidates::only(gpx::Representation::HighFirst), gpx::kShortChunkBytes, false}));
  requireAgreement(specimens);
}

TEST_CASE("the GPU refuses just what the CPU refuses") {
  Random random(3);
  const Buffer source = mixedWords(random, 700);
  gpu::Specimens specimens;
  std::vector<gpu::SpecimenFrame> frames;
  for (const gpx::Options& options : everyGpxForm()) {
    const gpu::Specimen& specimen = *specimens.emplace_back(gpxSpecimen(source, options));
    Buffer frame = specimen.encode();
    const size_t codedBytes = gpxFrameOf(source, options).size();
    if (frames.size() % 4 != 0) frame[random.below(codedBytes)] ^= 1 + random.below(255);
    frames.push_back({specimen, frame});
  }
  frames.push_back({*specimens.front(), {}});
  const int refused = requireSameRefusals(frames);
  REQUIRE(refused >= 10);
  REQUIRE(refused <= 13);
}

}  // namespace
}  // namespace coldframe::test
