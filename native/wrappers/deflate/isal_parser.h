// Chooses tokens as ISA-L's x86 code does at levels 0 to 2. Its levels 1 and 2 differ only in the
// size of their hash, and are both level 1 here.
#pragma once

#include <vector>

#include "wrappers/deflate/chain.h"
#include "wrappers/deflate/model.h"

namespace coldframe::deflate {

/// The writer keeps one position for each hash, and looks at two positions at a time.
class IsalParser {
 public:
  IsalParser(Model model, Bytes window, uint32_t start)
      : window_(window),
        hash_{model.hashBits},
        distanceMask_((1U << model.windowBits) - 1),
        skipsNoise_(model.level > 0),
        pairsEnd_(size() - std::min(size(), kTailBytes - model.level)),
        table_(size_t{1} << model.hashBits) {
    skip(0, start);
  }

  void startBlock(uint32_t position) {
    forget();
    secondDistance_ = 0;
    skipLevel_ = 0;
    skipAfter_ = position + kPatience;
  }

  void skip(uint32_t position, uint32_t count) {
    const uint32_t end = position + count;
    for (position = end - std::min(count, kWindowBytes); position < end; ++position)
      enter(position);
  }

  void forget() {
    repeatLeft_ = 0;
    skippedUpTo_ = 0;
  }

  [[gnu::always_inline]] Token predict(uint32_t position) {
    if (secondDistance_ != 0) {
      step_ = Step::kSecond;
      return matchAt(position, std::exchange(secondDistance_, 0), secondDifference_);
    }
    if (position < skippedUpTo_) {
      step_ = Step::kSingle;
      return {};
    }
    if (repeatLeft_ != 0 || position <= std::max(skippedUpTo_, 1U) || position >= pairsEnd_)
        [[unlikely]] {
      return predictRarely(position);
    }
    return predictPair(position, position);
  }

  [[gnu::always_inline]] void accept(uint32_t position, Token token) {
    const uint32_t end = position + token.length();
    if (!token.isMatch()) {
      if (end > skipAfter_ && step_ == Step::kSecond && skipsNoise_) startSkip(end);
      return;
    }
    secondDistance_ = 0;
    if (repeatLeft_ != 0) return acceptRepeat(end);
    if (step_ != Step::kFirst) enter(position + 1);
    if (token.length() == kMaxMatch) {
      const uint32_t limit = std::min(size() - position, kMaxRepeat);
      const uint32_t length = matchLength(window_, position, token.distance(), limit);
      if (length >= kMinRepeat) return startRepeat(position, length, token.distance());
    }
    enter(position + 2);
    if (step_ != Step::kSingle) enter(position + 3);
    skipAfter_ = end + kPatience;
    skipLevel_ = std::max(skipLevel_ - static_cast<int>(token.length()), -1);
  }

 private:
  enum class Step : uint8_t { kFirst, kSecond, kSingle };

  static constexpr uint32_t kShortest = 4;
  static constexpr uint32_t kTailBytes = 16;
  /// A match of this many bytes or more is found at once, and written as several.
  static constexpr uint32_t kMinRepeat = 264;
  static constexpr uint32_t kMaxRepeat = 16 * kMaxMatch;
  /// After this many bytes without a match, the writer starts to pass over some unseen.
  static constexpr uint32_t kPatience = 2048;

  uint32_t size() const { return static_cast<uint32_t>(window_.size()); }
  uint16_t& slotOf(uint32_t position) {
    return table_[hash_(lowBits(wordAt(window_, position), 32))];
  }
  void enter(uint32_t position) { slotOf(position) = static_cast<uint16_t>(position); }

  /// An entry from beyond the window still gives a distance. It never reaches before the start.
  uint32_t exchange(uint16_t& slot, uint32_t position) const {
    const uint32_t earlier = std::exchange(slot, static_cast<uint16_t>(position));
    return std::min(((position - earlier - 1) & distanceMask_) + 1, position);
  }

  uint64_t differenceAt(uint32_t position, uint32_t distance) const {
    return load<uint64_t>(window_.data() + position) ^
           load<uint64_t>(window_.data() + position - distance);
  }

  [[gnu::always_inline]] Token matchAt(uint32_t position, uint32_t distance,
                                       uint64_t difference) const {
    if (lowBits(difference, 8 * kShortest) != 0) return {};
    if (difference != 0) return matchOf(equalBytes(difference), distance);
    const uint32_t limit = std::min(size() - position, kMaxMatch);
    return matchOf(matchLength(window_, position, distance, limit), distance);
  }

  /// The hashes are those of `hashed` and the position after it.
  [[gnu::always_inline]] Token predictPair(uint32_t position, uint32_t hashed) {
    const auto word = load<uint64_t>(window_.data() + hashed);
    const uint32_t distance = exchange(table_[hash_(lowBits(word, 32))], position);
    secondDistance_ = exchange(table_[hash_(lowBits(word >> 8, 32))], position + 1);
    secondDifference_ = differenceAt(position + 1, secondDistance_);
    step_ = Step::kFirst;
    const uint64_t difference = differenceAt(position, distance);
    if (secondDifference_ == 0 && difference != 0) return {};
    return matchAt(position, distance, difference);
  }

  Token predictRarely(uint32_t position) {
    step_ = Step::kSingle;
    if (repeatLeft_ != 0) return matchOf(std::min(repeatLeft_, kMaxMatch), repeatDistance_);
    if (position == 0) return {};
    if (position >= pairsEnd_) {
      const uint32_t distance = exchange(slotOf(position), position);
      const uint32_t length = matchLength(window_, position, distance, size() - position);
      return length >= kShortest ? matchOf(length, distance) : Token{};
    }
    // After a skip the writer has not renewed its hashes.
    if (position == skippedUpTo_) return predictPair(position, skippedFrom_);
    // At the start it files position 2 under a hash of something else.
    const Token token = predictPair(position, position);
    if (skipsNoise_) slotOf(2) = static_cast<uint16_t>(2 - secondDistance_);
    return token;
  }

  void startRepeat(uint32_t position, uint32_t length, uint32_t distance) {
    const uint32_t lag = step_ == Step::kSecond ? 1 : 0;
    for (const uint32_t at : {position + 2, position + 3})
      slotOf(at - lag) = static_cast<uint16_t>(at);
    repeatLeft_ = length - kMaxMatch;
    repeatDistance_ = distance;
  }

  void acceptRepeat(uint32_t end) {
    repeatLeft_ = repeatLeft_ >= kMinRepeat ? repeatLeft_ - kMaxMatch : 0;
    if (repeatLeft_ == 0) skip(end - 4, 4);
  }

  void startSkip(uint32_t position) {
    constexpr int kMaxSkipLevel = 560;
    constexpr int kFirstLongerLevel = 512;
    skipLevel_ = std::min(skipLevel_ + 1, kMaxSkipLevel);
    skippedFrom_ = position;
    skippedUpTo_ = position + 32 * (1 + std::max(skipLevel_ - kFirstLongerLevel, 0) / 16);
    skipAfter_ = skippedUpTo_ + (kPatience >> std::min(skipLevel_, 31));
  }

  Bytes window_;
  CrcHash hash_;
  uint32_t distanceMask_;
  bool skipsNoise_;
  uint32_t pairsEnd_;
  std::vector<uint16_t> table_;
  Step step_ = Step::kSingle;
  /// These are the candidate for the second position of a pair, until that is predicted or covered.
  uint32_t secondDistance_ = 0;
  uint64_t secondDifference_ = 0;
  uint32_t repeatLeft_ = 0;
  uint32_t repeatDistance_ = 0;
  int skipLevel_ = 0;
  uint32_t skipAfter_ = 0;
  uint32_t skippedFrom_ = 0;
  uint32_t skippedUpTo_ = 0;
};

}  // namespace coldframe::deflate
