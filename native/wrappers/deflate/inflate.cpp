#include "wrappers/deflate/inflate.h"

#include <algorithm>
#include <cstring>

#include "wrappers/deflate/token_reader.h"

namespace coldframe::deflate {
namespace {

constexpr size_t kCopyStep = 16;
constexpr size_t kMaxStepBytes = 2 + kMaxMatch + kCopyStep;
constexpr size_t kMaxTokenBits = 48;

/// May write up to `kCopyStep` bytes too many.
[[gnu::always_inline]] inline void copyMatch(uint8_t* to, uint32_t length, uint32_t distance) {
  const uint8_t* const end = to + length;
  if (distance >= kCopyStep) [[likely]] {
    do {
      std::memcpy(to, to - distance, kCopyStep);
    } while ((to += kCopyStep) < end);
    return;
  }
  uint64_t word = load<uint64_t>(to - distance);
  if (distance >= sizeof word) {
    for (; to < end; to += sizeof word) std::memcpy(to, to - distance, sizeof word);
    return;
  }
  // The repeated bytes fill a word, which is stored at multiples of their length.
  static constexpr std::array<uint8_t, 8> kStrides{0, 8, 8, 6, 8, 5, 6, 7};
  static constexpr auto kRepeaters = [] {
    std::array<uint64_t, 8> factors{};
    for (uint32_t period = 1; period < 8; ++period) {
      for (uint32_t at = 0; at < 8; at += period) factors[period] |= uint64_t{1} << 8 * at;
    }
    return factors;
  }();
  word = (word & ((uint64_t{1} << 8 * distance) - 1)) * kRepeaters[distance];
  const size_t stride = kStrides[distance];
  do {
    std::memcpy(to, &word, sizeof word);
    std::memcpy(to + stride, &word, sizeof word);
  } while ((to += 2 * stride) < end);
}

struct ContentSink {
  uint8_t* output;
  size_t at;
  size_t size;

  bool hasRoom() const { return at + kMaxStepBytes <= size; }
  void literal(uint32_t byte) { output[at++] = static_cast<uint8_t>(byte); }
  [[gnu::always_inline]] void match(uint32_t length, uint32_t distance, uint32_t /*base*/) {
    requireWellFormed(distance <= at, "a match lies before the start");
    copyMatch(output + at, length, distance);
    at += length;
  }
};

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
  const size_t inputBits = buffers.input.size() * 8;
  const size_t endBit =
      buffers.inputIsAll ? inputBits + 1 : inputBits - std::min(inputBits, kMaxTokenBits);
  ContentSink sink{buffers.output.data(), buffers.outputAt, buffers.output.size()};
  size_t bit = buffers.inputBit;
  const bool ended = TokenReader(lengths).read(buffers.input, bit, endBit, sink);
  BitReader(buffers.input, bit).requireInBounds();
  buffers.inputBit = bit;
  buffers.outputAt = sink.at;
  if (ended) return InflateStop::kBlockEnd;
  return bit < endBit ? InflateStop::kNeedsOutput : InflateStop::kNeedsInput;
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
