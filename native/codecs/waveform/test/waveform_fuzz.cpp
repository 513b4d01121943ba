// Codes the input as a recording and checks that it comes back. Then it decodes the input as a
// frame, and the true frame with damage, which reaches the checks that lie deep in a decoder.
#include <algorithm>
#include <cstdlib>

#include "codecs/waveform/codec.h"
#include "codecs/waveform/offload.h"
#include "codecs/waveform/test/samples.h"

namespace coldframe::waveform {
namespace {

/// A card's decoder reads the frame on a path of its own.
void stage(Bytes body, size_t blockBytes) {
  static ByteVector space(size_t{1} << 20);
  try {
    stageDecoding(body, blockBytes, space);
  } catch (const offload::NoRoom&) {
    // The CPU would decode it.
  }
}

void run(Bytes bytes) {
  ByteReader input(bytes);
  const SampleType type = SampleType::ofCode(input.byte());
  std::vector<Channel> channels(1 + input.byte() % 4);
  size_t unitBits = 0;
  for (Channel& channel : channels) {
    channel = Channel::ofCode(2 + input.byte() % 8);
    unitBits += channel.samplesPerRecord * type.bits;
  }
  const auto damageAt = input.fixed<uint16_t>();
  const auto damage = input.byte();
  const size_t unit = unitBits % 8 == 0 ? unitBits / 8 : unitBits / 4;
  const Bytes block = input.bytes(input.remaining() / unit * unit);

  test::KeptFrame frame =
      test::RecordingSample{type, channels, {block.begin(), block.end()}}.encode();
  std::vector<uint8_t> restored(block.size());
  try {
    decode(kVersion, frame.body, frame.opaque, restored);
  } catch (const MalformedFrame&) {
    std::abort();
  }
  if (!std::ranges::equal(restored, block)) std::abort();

  frame.body[damageAt % frame.body.size()] ^= damage;
  const Bytes body = damage == 0 ? block : frame.body;
  if (damage % 2 != 0) return stage(body, block.size());
  decode(1 + damageAt % kVersion, body, frame.opaque, restored);
}

}  // namespace
}  // namespace coldframe::waveform

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    coldframe::waveform::run({data, size});
  } catch (const coldframe::MalformedFrame&) {
    // This is the right answer to a malformed frame.
  }
  return 0;
}
