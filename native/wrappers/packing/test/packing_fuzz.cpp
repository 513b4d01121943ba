// Takes the input as a chunk, which must be refused or come back exactly, and as its content.
#include <algorithm>
#include <cstdlib>

#include "testing/throws.h"
#include "wrappers/packing/packing.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace coldframe;
  using namespace packing;
  constexpr size_t kSettingBytes = 3;
  constexpr size_t kRoomBytes = 65536;
  if (size < kSettingBytes) return 0;
  const BitRows rows{data[0], data[1], (data[2] & 1) != 0, (data[2] & 2) != 0};
  const Bytes stored = Bytes(data, size).subspan(kSettingBytes);
  const auto requireStored = [&](const ByteVector& rebuilt) {
    if (!std::ranges::equal(rebuilt, stored)) std::abort();
  };

  Unpacked unpacked;
  if (!test::throws<MalformedFrame>([&] { unpacked = unpackBits(rows, stored, kRoomBytes); })) {
    requireStored(packBits(rows, unpacked.content, unpacked.padding, stored.size()));
  }
  test::throws<MalformedFrame>(
      [&] { packBits(rows, stored, stored.first(size % 2 * stored.size() / 4), size); });
  test::throws<MalformedFrame>([&] {
    constexpr size_t kFormBytes = 18;
    ByteReader fields(stored);
    const Bytes form = fields.bytes(kFormBytes);
    const Bytes packed = fields.bytes(fields.remaining());
    packOffsets(packed, form, data[0]);
    unpackOffsets(packed, form, data[0], data[1]);
  });
  test::throws<MalformedFrame>([&] { requireStored(to310(from310(stored))); });
  test::throws<MalformedFrame>(
      [&] { requireStored(takeSteps(data[1], sumSteps(data[1], stored, kRoomBytes))); });
  return 0;
}
