// The input is coded and must come back. Then its frame is damaged, and the input itself is tried
// as a frame: each may be refused, but must be read safely.
#include <cstdlib>

#include "codecs/gpx/test/samples.h"
#include "testing/throws.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace coldframe;
  using namespace coldframe::test;
  constexpr size_t kControlBytes = 5;
  if (size < kControlBytes) return 0;
  ByteReader input({data, size});
  const std::vector<gpx::Options> forms = everyGpxForm();
  const gpx::Options options = forms[input.byte() % forms.size()];
  useIsa(supportedIsas()[input.byte() % supportedIsas().size()]);
  const auto place = input.fixed<uint16_t>();
  const uint8_t change = input.byte();
  const Bytes rest = input.bytes(input.remaining());

  Buffer frame = gpxFrameOf(rest, options);
  if (gpxDecoded(frame, rest.size()) != Buffer(rest.begin(), rest.end())) std::abort();
  frame[place % frame.size()] ^= change;
  throws<MalformedFrame>([&] { gpxDecoded(frame, rest.size()); });
  throws<MalformedFrame>([&] { gpxDecoded(rest, place); });
  return 0;
}
