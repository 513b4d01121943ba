// The first byte picks a decoder, and the next two give the size of its output.
#include "codecs/grammar/test/decode.h"

namespace coldframe::grammar {
namespace {

/// A table whose counts agree with its size, so that the fuzzer gets past the header.
ByteVector tableAround(Bytes body, uint32_t textLength) {
  const uint32_t segments = countOf(body) / 2 / sizeof(Segment);
  const uint32_t patches = countOf(body) / 4 / sizeof(Patch);
  TableHeader header{0, Alphabet::Bases, textLength, segments, patches, 0};
  header.newCount = static_cast<uint32_t>(sizeof header + body.size() - header.tableBytes());
  ByteVector table(sizeof header + body.size());
  std::memcpy(table.data(), &header, sizeof header);
  std::copy(body.begin(), body.end(), table.begin() + sizeof header);
  return table;
}

void decode(uint8_t choice, uint32_t size, Bytes body) {
  const Bytes rest = body.last(body.size() / 2);
  ByteVector output(size);
  if (choice == 0) {
    isAccepted([&] { joinLines(body.first(body.size() / 2), rest, ByteVector(size / 2), output); });
  } else if (choice == 1) {
    isAccepted([&] { joinNucleotides(body, ByteVector(size), output); });
  } else if (choice == 2) {
    if (isAccepted([&] { decodeTable(body, {}, output); })) expands(output);
  } else {
    expands(tableAround(body, size));
  }
}

}  // namespace
}  // namespace coldframe::grammar

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size >= 3)
    coldframe::grammar::decode(data[0] % 4, data[1] | data[2] << 8, {data + 3, size - 3});
  return 0;
}
