#include "wrappers/jpeg/stuffing.h"

namespace coldframe::jpeg {
namespace {

constexpr int kStepBytes = 7;

/// This many zero bits follow each `ff`.
int stuffedBitsOf(Process process) { return process == Process::kLossless ? 8 : 1; }

size_t findMarkerStart(Bytes bytes, size_t from) {
  if (from >= bytes.size()) return bytes.size();
  const void* found = std::memchr(&bytes[from], kMarkerStart, bytes.size() - from);
  return found == nullptr ? bytes.size() : static_cast<const uint8_t*>(found) - bytes.data();
}

void putBytes(BitSink& sink, Bytes bytes) {
  for (; bytes.size() >= kWordBytes; bytes = bytes.subspan(kStepBytes))
    sink.put(BitSource(bytes.data(), 0).peek() >> 8, 8 * kStepBytes);
  for (const uint8_t byte : bytes) sink.put(byte, 8);
}

bool hasMarkerStart(uint64_t word) {
  return ((~word - 0x0101010101010101) & word & 0x8080808080808080) != 0;
}

}  // namespace

StoredInterval::StoredInterval(Process process, Bytes rest, ByteVector& buffer)
    : stuffedBits_(stuffedBitsOf(process)) {
  const int bitsAfter = 8 - stuffedBits_;
  BitSink sink(buffer.data());
  size_t end = 0;
  for (size_t from = 0;; from = end + 2) {
    end = findMarkerStart(rest, from);
    sink.reserve(buffer, end - from + 2);
    putBytes(sink, rest.subspan(from, end - from));
    // Some writers let the marker's own `ff` stand for a last byte of ones, so that is offered too.
    sink.put(kMarkerStart, 8);
    if (end + 1 >= rest.size() || rest[end + 1] >> bitsAfter != 0) break;
    if (bitsAfter > 0) sink.put(rest[end + 1], bitsAfter);
  }
  data_ = rest.first(end);
  while (end + 1 < rest.size() && rest[end + 1] == kMarkerStart) end++;
  bytes_ = rest.first(end);
  bits_ = BitSource(buffer.data(), sink.position());
}

Ending StoredInterval::endingAfter(size_t bitCount) const {
  const auto byteAt = [&](size_t at) -> uint8_t {
    if (at < data_.size()) return data_[at];
    return at == data_.size() ? kMarkerStart : 0;
  };
  size_t endBit = bitCount;
  for (size_t at = findMarkerStart(data_, 0); 8 * (at + 1) <= endBit;
       at = findMarkerStart(data_, at + 1)) {
    endBit += stuffedBits_;
    if (at == data_.size()) break;
  }
  size_t end = (endBit + 7) / 8;
  Ending ending;
  ending.paddingMask = static_cast<uint8_t>((1 << (8 * end - endBit)) - 1);
  ending.padding = byteAt(end - 1) & ending.paddingMask;
  if (byteAt(end - 1) == kMarkerStart) {
    ending.isCut = byteAt(end) != 0;
    end = ending.isCut ? end - 1 : end + 1;
  }
  if (end > data_.size()) ending.isCut = true;
  ending.gap = bytes_.subspan(std::min(end, data_.size()));
  return ending;
}

void appendInterval(Process process, BitSource bits, size_t bitCount, const Ending& ending,
                    ByteVector& output) {
  const size_t start = output.size();
  output.resize(start + bitCount / 4 + 2 * kWordBytes);
  uint8_t* next = &output[start];
  const int bitsAfter = 8 - stuffedBitsOf(process);
  int width = 8;
  while (bitCount - bits.position() >= static_cast<size_t>(width)) {
    const uint64_t word = bits.peek();
    if (width == 8 && bitCount - bits.position() >= 64 && !hasMarkerStart(word)) {
      const uint64_t swapped = __builtin_bswap64(word);
      std::memcpy(next, &swapped, kWordBytes);
      next += kStepBytes;
      bits.skip(8 * kStepBytes);
    } else {
      *next = static_cast<uint8_t>(bits.take(width));
      width = *next++ == kMarkerStart ? bitsAfter : 8;
    }
  }
  const auto left = static_cast<int>(bitCount - bits.position());
  if (left > 0 || width < 8) {
    const int padded = width - left;
    *next =
        static_cast<uint8_t>(bits.take(left) << padded | (ending.padding & ((1 << padded) - 1)));
    if (*next++ == kMarkerStart) *next++ = 0;
  }
  if (ending.isCut) {
    requireWellFormed(next - &output[start] >= 2 && next[-2] == kMarkerStart && next[-1] == 0,
                      "its recipe cuts what is not there");
    next -= 2;
  }
  output.resize(next - output.data());
  appendBytes(output, ending.gap);
}

}  // namespace coldframe::jpeg
