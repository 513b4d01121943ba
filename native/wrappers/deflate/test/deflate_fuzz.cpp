// Takes the input as a deflate stream, which must be refused or rebuilt exactly, as a script, and
// as content for any model.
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

/// The first five bytes are a model, whose tokens for the rest must be described and rebuilt.
void tryAsContent(Bytes input) {
  if (input.size() < 5) return;
  const auto pick = [input](size_t at, int least, int count) {
    return static_cast<uint8_t>(least + input[at] % count);
  };
  const std::vector<uint8_t> script{pick(0, 16, 5),
                                    pick(1, 0, 10),
                                    pick(2, 1, 16),
                                    pick(3, 9, 7),
                                    pick(4, 0, 64),
                                    0,
                                    0,
                                    0,
                                    0,
                                    0,
                                    pick(0, 12, 3),
                                    0,
                                    0};
  std::vector<uint8_t> stream(2 * input.size() + kMaxHeaderBytes);
  try {
    stream.resize(rebuildRun(script, {input, 0}, stream));
  } catch (const MalformedFrame&) {
    return;
  }
  tryAsStream(stream);
}

}  // namespace
}  // namespace coldframe::deflate

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  coldframe::deflate::tryAsStream({data, size});
  coldframe::deflate::tryAsScript({data, size});
  coldframe::deflate::tryAsContent({data, size});
  return 0;
}
