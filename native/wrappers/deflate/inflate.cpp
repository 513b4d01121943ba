#include "wrappers/deflate/inflate.h"

#include <algorithm>
#include <cstring>

namespace coldframe::deflate {
namespace {

constexpr size_t kCopyStep = 16;
constexpr size_t kMaxTokenBytes = kMaxMatch + kCopyStep;
constexpr size_t kMaxTokenBits = 48;

/// May write up to `kCopyStep` bytes too many.
void copyMatch(uint8_t* to, uint32_t length, uint32_t distance) {
  const uint8_t* from = to - distance;
  if (distance >= kCopyStep) [[likely]] {
    for (size_t done = 0; done < length; done += kCopyStep) {
      std::memcpy(to + done, from + done, kCopyStep);
    }
  } else if (distance == 1) {
    std::memset(to, *from, length);
  } else {
    for (size_t done = 0; done < length; ++done) to[done] = from[done];
  }
}

InflateStop copyStored(BlockHeader& header, InflateBuffers& buffers) {
  const Bytes input = buffers.input.subspan(buffers.inputBit / 8);
  const std::span<uint8_t> output = buffers.output.subspan(buffers.outputAt);
  const size_t count = std::min({size_t{header.storedBytes}, input.size(), output.size()});
  std::copy_n(input.begin(), count, output.begin());
  buffers.inputBit += count * 8;
  buffers.outputAt += count;
  header.storedBytes -= static_cast<uint32_t>(count);
  if (header.storedBytes == 0) return InflateStop::kBlockEnd;
  if (count == output.size()) return InflateStop::kNeedsOutput;
  requireWellFormed(!buffers.inputIsAll, "it ends too soon");
  return InflateStop::kNeedsInput;
}

InflateStop decodeTokens(const CodeLengths& lengths, InflateBuffers& buffers) {
  const TokenReader tokens(lengths);
  BitReader reader(buffers.input, buffers.inputBit);
  const size_t inputEnd = buffers.input.size() * 8 + (buffers.inputIsAll ? kMaxTokenBits : 0);
  uint8_t* const output = buffers.output.data();
  const size_t outputEnd = buffers.output.size();
  size_t at = buffers.outputAt;

  InflateStop stop = InflateStop::kNeedsInput;
  while (reader.position() + kMaxTokenBits <= inputEnd) {
    if (at + kMaxTokenBytes > outputEnd) {
      stop = InflateStop::kNeedsOutput;
      break;
    }
    const TokenReader::Item item = tokens.read(reader);
    if (item.symbol < kEndOfBlock) {
      output[at++] = static_cast<uint8_t>(item.symbol);
    } else if (item.symbol == kEndOfBlock) {
      stop = InflateStop::kBlockEnd;
      break;
    } else {
      requireWellFormed(item.distance <= at, "a match lies before the start");
      copyMatch(output + at, item.length, item.distance);
      at += item.length;
    }
  }
  reader.requireInBounds();
  buffers.inputBit = reader.position();
  buffers.outputAt = at;
  return stop;
}

}  // namespace

InflateStop inflateBlock(InflateState& state, InflateBuffers& buffers) {
  requireArgument(
      buffers.inputBit <= buffers.input.size() * 8 && buffers.outputAt <= buffers.output.size(),
      "a position lies outside its buffer");
  if (!state.insideBlock) {
    if (!buffers.inputIsAll && buffers.inputBit / 8 + kMaxHeaderBytes > buffers.input.size()) {
      return InflateStop::kNeedsInput;
    }
    BitReader reader(buffers.input, buffers.inputBit);
    state = {true, readBlockHeader(reader)};
    buffers.inputBit = reader.position();
  }
  const InflateStop stop = state.header.type == BlockType::kStored
                               ? copyStored(state.header, buffers)
                               : decodeTokens(state.header.lengths, buffers);
  if (stop != InflateStop::kBlockEnd) return stop;
  state.insideBlock = false;
  return state.header.last ? InflateStop::kStreamEnd : InflateStop::kBlockEnd;
}

}  // namespace coldframe::deflate
