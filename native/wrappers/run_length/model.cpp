#include "wrappers/run_length/model.h"

#include <algorithm>

namespace coldframe::run_length {
namespace {

constexpr size_t kLongestPacket = 128;
constexpr size_t kWord = sizeof(uint64_t);
constexpr uint64_t kEachByte = 0x0101010101010101;

uint64_t wordAt(Bytes bytes, size_t at) {
  uint64_t word = 0;
  std::memcpy(&word, bytes.data() + at, kWord);
  return word;
}

uint8_t literalOf(size_t length) { return static_cast<uint8_t>(length - 1); }

}  // namespace

Model::Model(Style style, Bytes content, size_t rowBytes)
    : style_(style),
      bytes_(content),
      rowBytes_(style.has(kCrossesRows) ? content.size() : rowBytes),
      mostRepeated_(kLongestPacket - (style.has(kShortRepeats) ? 1 : 0)),
      mostLiteral_(kLongestPacket - (style.has(kShortLiterals) ? 1 : 0)) {}

uint8_t Model::predict(size_t at, bool followsRepeat) {
  if (at >= rowEnd_) {
    rowStart_ = at - at % rowBytes_;
    rowEnd_ = std::min(rowStart_ + rowBytes_, bytes_.size());
    isRowGivenUp_ = style_.stop == kNever || (style_.has(kGivesUpRows) && rowWouldGrow());
  }
  if (isRowGivenUp_) return literalOf(std::min(mostLiteral_, rowEnd_ - at));
  return choose(at, followsRepeat);
}

uint8_t Model::choose(size_t at, bool followsRepeat) const {
  followsRepeat = followsRepeat && at > rowStart_;
  const size_t run = runBytes(at, mostRepeated_);
  const bool finishesRun =
      followsRepeat && style_.has(kFinishesRuns) && bytes_[at] == bytes_[at - 1];
  if (run == 1) return literalOf(finishesRun ? 1 : literalBytes(at));
  const bool repeats = run > 2 || finishesRun ||
                       style_.has(followsRepeat ? kPairFollowsRepeat : kPairOpens) ||
                       (style_.stop == kTripleOrLastPair && at + 2 == rowEnd_);
  return repeats ? static_cast<uint8_t>(257 - run) : literalOf(literalBytes(at));
}

size_t Model::literalBytes(size_t at) const {
  const size_t limit = std::min(at + mostLiteral_, rowEnd_);
  size_t pair = findPair(at + 1, limit);
  for (; pair < limit; pair = findPair(pair + 1, limit)) {
    const bool isTriple = isPair(pair + 1);
    const size_t after = pair + 2;
    bool stops = true;
    switch (style_.stop) {
      case kTriple:
        stops = isTriple;
        break;
      case kTripleOrLastPair:
        stops = isTriple || after == rowEnd_;
        break;
      case kTripleInWindow:
        stops = after == limit || (isTriple && after < limit);
        break;
      case kUnlessBetweenSingles:
        stops = isTriple || after == rowEnd_ || after > limit || isPair(after);
        break;
      case kSecondPair:
      case kSecondPairInWindow:
        if (!isTriple) {
          const size_t sight = style_.stop == kSecondPair ? rowEnd_ : limit;
          const size_t second = findPair(after, sight);
          if (second > after && second < sight) pair = std::min(second, limit);
        }
        break;
      default:
        break;
    }
    if (stops) break;
  }
  return pair - at;
}

/// Returns where the first pair starts before `limit`, or else `limit`.
size_t Model::findPair(size_t from, size_t limit) const {
  for (; from < limit && from + kWord < rowEnd_; from += kWord) {
    const uint64_t changes = wordAt(bytes_, from) ^ wordAt(bytes_, from + 1);
    const uint64_t zeros = (changes - kEachByte) & ~changes & kEachByte << 7;
    if (zeros != 0) return std::min(from + std::countr_zero(zeros) / 8, limit);
  }
  while (from < limit && !isPair(from)) from++;
  return std::min(from, limit);
}

size_t Model::runBytes(size_t at, size_t most) const {
  const size_t limit = std::min(at + most, rowEnd_);
  const uint64_t repeated = bytes_[at] * kEachByte;
  size_t end = at + 1;
  for (; end + kWord <= limit; end += kWord) {
    const uint64_t changes = wordAt(bytes_, end) ^ repeated;
    if (changes != 0) return end + std::countr_zero(changes) / 8 - at;
  }
  while (end < limit && bytes_[end] == bytes_[at]) end++;
  return end - at;
}

bool Model::rowWouldGrow() const {
  size_t packed = 0;
  bool isRepeat = false;
  for (size_t at = rowStart_; at < rowEnd_;) {
    const uint8_t header = choose(at, isRepeat);
    isRepeat = !isLiteral(header);
    packed += 1 + bodyBytesOf(header);
    at += contentBytesOf(header);
  }
  const size_t length = rowEnd_ - rowStart_;
  return packed + (isRepeat ? 0 : 1) > length + (length + kLongestPacket - 1) / kLongestPacket;
}

}  // namespace coldframe::run_length
