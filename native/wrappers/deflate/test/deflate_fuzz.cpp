// Takes the input as a deflate stream, which must be refused or rebuilt exactly, and as a script.
#include <algorithm>
#include <cstdlib>
#include <vector>

#include "wrappers/deflate/inflate.h"
#include "wrappers/deflate/script.h"

namespace coldframe::deflate {
namespace {

constexpr size_t kBufferBytes = 8192;

void tryAsStream(Bytes stream) {
  std::vector<uint8_t> content(kBufferBytes);
  std::vector<uint8_t> script;
  InflateBuffers buffers{stream, 0, true, content, 0};
  try {
    InflateState state;
    InflateStop stop = InflateStop::kBlockEnd;
    while (stop == InflateStop::kBlockEnd) stop = inflateBlock(state, buffers);
    if (stop != InflateStop::kStreamEnd) return;
    content.resize(buffers.outputAt);
    script = writeScript({stream, 0, buffers.inputBit}, {content, 0}, {});
  } catch (const MalformedFrame&) {
    return;
  }
  std::vector<uint8_t> rebuilt((buffers.inputBit + 7) / 8);
  const bool isExact = rebuildRun(script, {content, 0}, rebuilt) == rebuilt.size() &&
                       std::equal(rebuilt.begin(), rebuilt.end(), stream.begin());
  if (!isExact) std::abort();
}

/// The first byte says how much of the rest is content. The others are the script.
void tryAsScript(Bytes input) {
  if (input.empty() || input.front() >= input.size()) return;
  const Bytes content = input.last(input.front());
  std::vector<uint8_t> buffer(input.size());
  try {
    rebuildRun(input.subspan(1, input.size() - 1 - content.size()),
               {content, static_cast<uint32_t>(content.size() / 4)}, buffer);
  } catch (const MalformedFrame&) {
    return;
  }
}

}  // namespace
}  // namespace coldframe::deflate

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  coldframe::deflate::tryAsStream({data, size});
  coldframe::deflate::tryAsScript({data, size});
  return 0;
}
