#include "codecs/volume/words.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "codecs/volume/format.h"
#include "common/portability.h"
#include "common/scratch.h"
#include "samples/kernels.h"
#include "samples/planes.h"
#include "samples/ranks.h"

namespace coldframe::volume {
namespace {

uint16_t* wordScratch(size_t count) {
  thread_local Scratch<uint16_t> words;
  return words.take(count);
}

std::span<int32_t> integerScratch(size_t count) {
  thread_local Scratch<int32_t> integers;
  return {integers.take(count), count};
}

/// Calls `visit(place among the pixels' samples, place in the plane)` for each sample.
template <class Visit>
void eachSample(size_t count, uint32_t components, Visit visit) {
  if (components == 1) {
    // This case has a loop of its own, so that the compiler vectorises it.
    for (size_t place = 0; place < count; ++place) visit(place, place);
    return;
  }
  size_t inPlane = 0;
  for (uint32_t component = 0; component < components; ++component) {
    for (size_t place = component; place < count; place += components) visit(place, inPlane++);
  }
}

bool fitsWords(SampleType type) { return type.bits <= kWordWidth; }

bool isPlaneAlready(SampleType type, uint32_t components) {
  return type.bits == kWordWidth && !type.bigEndian && components == 1;
}

/// Reads and writes samples of up to 16 bits as words. A signed byte is offset to make it unsigned.
template <int kBytes, bool kBigEndian>
struct WordLayout {
  uint8_t offset;

  uint16_t read(const uint8_t* samples, size_t place) const {
    if constexpr (kBytes == 1) return samples[place] ^ offset;
    uint16_t word;
    std::memcpy(&word, samples + sizeof word * place, sizeof word);
    return ordered(word);
  }

  void write(uint8_t* samples, size_t place, uint16_t word) const {
    word = kBytes == 1 ? word ^ offset : ordered(word);
    std::memcpy(samples + kBytes * place, &word, kBytes);
  }

  static uint16_t ordered(uint16_t word) { return kBigEndian ? word << 8 | word >> 8 : word; }
};

template <class Body>
void withWordLayout(SampleType type, const Body& body) {
  const uint8_t offset = type.encoding == SampleEncoding::Signed ? 0x80 : 0;
  if (type.bytes() == 1) return body(WordLayout<1, false>{offset});
  if (type.bigEndian) return body(WordLayout<2, true>{});
  body(WordLayout<2, false>{});
}

bool hasSignedWords(SampleType type) {
  return type.bits == kWordWidth && type.encoding == SampleEncoding::Signed;
}

/// Tries `closeGaps` on some runs of samples, so that dense data need not be widened to 32 bits.
bool mayHaveGaps(SampleType type, Bytes source) {
  constexpr size_t kRuns = 255;
  constexpr size_t kRunLength = 128;
  const size_t count = source.size() / type.bytes();
  const size_t stride = std::max(count / kRuns, kRunLength);
  std::vector<int32_t> probes;
  probes.reserve((kRuns + 1) * kRunLength);
  const bool isSigned = hasSignedWords(type);
  withWordLayout(type, [&](auto layout) {
    for (size_t run = 0; run < count; run += stride) {
      for (size_t place = run; place < std::min(run + kRunLength, count); ++place) {
        const uint16_t word = layout.read(source.data(), place);
        probes.push_back(isSigned ? static_cast<int16_t>(word) : word);
      }
    }
  });
  SideWriter unused;
  return closeGaps(probes, unused);
}

void splitWords(SampleType type, uint32_t components, Bytes source, const PlaneSink& sink) {
  if (isPlaneAlready(type, components)) return sink(source.data(), hasSignedWords(type));
  const size_t count = source.size() / type.bytes();
  uint16_t* const words = wordScratch(count);
  withWordLayout(type, [=](auto layout) {
    eachSample(count, components, [=, samples = source.data()](size_t place, size_t inPlane) {
      words[inPlane] = layout.read(samples, place);
    });
  });
  sink(reinterpret_cast<const uint8_t*>(words), hasSignedWords(type));
}

const uint16_t* wordsFrom(const PlaneSource& source, int plane, size_t count) {
  return reinterpret_cast<const uint16_t*>(
      source(plane, reinterpret_cast<uint8_t*>(wordScratch(count))));
}

void joinWords(SampleType type, uint32_t components, const PlaneSource& source,
               MutableBytes output) {
  if (isPlaneAlready(type, components)) {
    const uint8_t* const plane = source(0, output.data());
    if (plane != output.data()) std::memcpy(output.data(), plane, output.size());
    return;
  }
  const size_t count = output.size() / type.bytes();
  const uint16_t* const words = wordsFrom(source, 0, count);
  withWordLayout(type, [=](auto layout) {
    eachSample(count, components, [=, samples = output.data()](size_t place, size_t inPlane) {
      layout.write(samples, place, words[inPlane]);
    });
  });
}

}  // namespace

Form Form::read(ByteReader& input) {
  Form form{SampleType::ofCode(input.byte()), static_cast<uint32_t>(input.varint(INT32_MAX))};
  form.isIntegers = input.varint(1) != 0;
  requireWellFormed(form.type.encoding != SampleEncoding::Packed212 && form.components > 0 &&
                        (form.isIntegers || fitsWords(form.type)),
                    "a volume cannot hold such samples");
  if (!form.isIntegers) return form;
  form.side = input.sized();
  form.base = input.fixed<uint32_t>();
  form.lowBits = static_cast<int>(input.varint(kWordWidth));
  return form;
}

void Form::write(ByteWriter& output) const {
  output.byte(type.code());
  output.varint(components);
  output.varint(isIntegers);
  if (!isIntegers) return;
  output.sized(side);
  output.fixed(base);
  output.varint(lowBits);
}

void splitIntoPlanes(SampleType type, uint32_t components, Bytes source, ByteWriter& output,
                     const PlaneSink& sink) {
  if (fitsWords(type) && !mayHaveGaps(type, source)) {
    Form{type, components}.write(output);
    return splitWords(type, components, source, sink);
  }
  const std::span<int32_t> integers = integerScratch(source.size() / type.bytes());
  SideWriter side;
  samplesToPlane(type, source.data(), integers, side);
  const auto [lowest, highest] = sampleKernels().findRange(integers);
  const auto base = static_cast<uint32_t>(lowest);
  const int lowBits = std::max(bitLength(highest - base) - kWordWidth, 0);
  Form{type, components, true, side.bytes(), base, lowBits}.write(output);

  uint16_t* const words = wordScratch(integers.size());
  const auto sinkBits = [&](int shift, int width) {
    eachSample(integers.size(), components, [=](size_t place, size_t inPlane) {
      words[inPlane] = (integers[place] - base) >> shift & ((1U << width) - 1);
    });
    sink(reinterpret_cast<const uint8_t*>(words), false);
  };
  sinkBits(lowBits, kWordWidth);
  if (lowBits > 0) sinkBits(0, lowBits);
}

void joinPlanes(const Form& form, const PlaneSource& source, MutableBytes output) {
  if (!form.isIntegers) return joinWords(form.type, form.components, source, output);
  const std::span<int32_t> integers = integerScratch(output.size() / form.type.bytes());
  std::ranges::fill(integers, static_cast<int32_t>(form.base));
  for (int plane = 0; plane < form.planes(); ++plane) {
    const uint16_t* const words = wordsFrom(source, plane, integers.size());
    const int shift = plane == 0 ? form.lowBits : 0;
    eachSample(integers.size(), form.components, [=](size_t place, size_t inPlane) {
      integers[place] = static_cast<int32_t>(integers[place] + (uint32_t{words[inPlane]} << shift));
    });
  }
  SideReader side(form.side);
  planeToSamples(form.type, integers, side, output.data());
  requireWellFormed(side.isAtEnd(), "the side stream has bytes left over");
}

}  // namespace coldframe::volume
