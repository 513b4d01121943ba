#include "codecs/numbers/numbers.h"

#include "codecs/numbers/forms.h"

namespace coldframe::numbers {
namespace {

void requireFitting(SampleType type, Groups groups, size_t sampleBytes, size_t integerBytes) {
  requireWellFormed(type.encoding == SampleEncoding::Float || type.bits == 64,
                    "such samples need no conversion");
  const size_t count = sampleBytes / type.bytes();
  requireWellFormed(sampleBytes % type.bytes() == 0 && integerBytes == count * integerBytesOf(type),
                    "the integers do not match the samples");
  requireWellFormed(groups.run > 0 && groups.count > 0 && groups.run <= count / groups.count,
                    "the groups do not fit the samples");
}

}  // namespace

std::optional<Side> split(SampleType type, Groups groups, Bytes samples, MutableBytes integers) {
  requireFitting(type, groups, samples.size(), integers.size());
  const bool big = type.bigEndian;
  if (type.encoding != SampleEncoding::Float) return splitWide({samples, big}, groups, {integers});
  if (type.bits == 16) return splitHalves({samples, big}, {integers});
  if (type.bits == 32) return splitScaled<uint32_t>({samples, big}, groups, {integers});
  return splitScaled<uint64_t>({samples, big}, groups, {integers});
}

void join(SampleType type, Groups groups, Bytes integers, Bytes maps, Bytes remainders,
          MutableBytes samples) {
  requireFitting(type, groups, samples.size(), integers.size());
  const bool big = type.bigEndian;
  SideStreams side{ByteReader(maps), ByteReader(remainders)};
  if (type.encoding != SampleEncoding::Float) {
    joinWide({integers}, groups, side, {samples, big});
  } else if (type.bits == 16) {
    joinHalves({integers}, side, {samples, big});
  } else if (type.bits == 32) {
    joinScaled<uint32_t>({integers}, groups, side, {samples, big});
  } else {
    joinScaled<uint64_t>({integers}, groups, side, {samples, big});
  }
  side.maps.expectEnd();
  side.remainders.expectEnd();
}

}  // namespace coldframe::numbers
