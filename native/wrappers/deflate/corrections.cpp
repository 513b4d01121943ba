#include "wrappers/deflate/corrections.h"

#include <optional>

#include "wrappers/deflate/chain.h"

namespace coldframe::deflate {

/// A writer nearly always takes one of the nearest places where its match occurs. So a distance is
/// given as its rank among those, from 1, or as 0 and then in full.
class CorrectionModel {
 public:
  explicit CorrectionModel(Bytes window) : window_(window) {}

  template <class Coder>
  uint32_t codeGap(Coder& coder, uint32_t gap) {
    return lastGap_ = gaps_[std::min(lastGap_, 2U)].code(coder, gap);
  }

  /// `actual` is ignored in decoding.
  template <class Coder>
  Token codeToken(Coder& coder, uint32_t position, Token predicted, Token actual) {
    const int from = std::max<int>(predicted.length(), kMinMatch);
    const int step = static_cast<int>(actual.length()) - from;
    const uint32_t change =
        changes_[std::min<size_t>(predicted.length(), changes_.size() - 1)].code(
            coder, !actual.isMatch() ? 0
                   : step >= 0       ? 2 * step + 1
                                     : -2 * step);
    if (change == 0) return {};
    const uint32_t length = change % 2 == 1 ? from + change / 2 : from - change / 2;
    requireWellFormed(
        length >= kMinMatch && length <= kMaxMatch && length <= window_.size() - position,
        "a script's match is not in the content");

    const size_t side = (length >= predicted.length()) + (length > predicted.length());
    if (predicted.isMatch() &&
        keepsDistance_[side].code(coder, actual.distance() == predicted.distance())) {
      return matchOf(length, predicted.distance());
    }
    constexpr bool kEncodes = std::is_same_v<Coder, RangeEncoder>;
    const uint32_t rank = ranks_[std::min<size_t>(length, ranks_.size() - 1)].code(
        coder, kEncodes ? rankOf(position, actual) : 0);
    if (rank != 0) return kEncodes ? actual : matchOf(length, distanceOf(position, length, rank));
    const uint32_t distance = distances_.code(coder, actual.distance() - 1) + 1;
    requireWellFormed(distance <= kWindowBytes, "a script's match is not in the content");
    return matchOf(length, distance);
  }

 private:
  /// Calls `wants` with the distances at which `length` bytes match, until it agrees. Only the
  /// nearest places with the same first three bytes count.
  template <class Wants>
  void visitMatches(uint32_t position, uint32_t length, uint32_t maxDistance, Wants wants) {
    constexpr uint32_t kMaxPlaces = 1024;
    if (!chain_) chain_.emplace(window_, ProductHash{16, 2654435761, kThreeBytes}, true);
    const uint8_t* const here = window_.data() + position;
    const uint64_t word = wordAt(window_, position);
    const uint64_t mask = UINT64_MAX >> (64 - 8 * std::min(length, 8U));
    uint32_t places = 0;
    for (uint32_t distance = chain_->nearest(position);
         distance <= maxDistance && places < kMaxPlaces;
         distance += chain_->links()[position - distance]) {
      const uint64_t difference = wordAt(window_, position - distance) ^ word;
      places += (difference & kThreeBytes) == 0;
      if ((difference & mask) != 0 || here[length - 1] != *(here + length - 1 - distance)) continue;
      if (matchLength(window_, position, distance, length) == length && wants(distance)) return;
    }
  }

  uint32_t rankOf(uint32_t position, Token match) {
    // A lone correction is not worth indexing a window for.
    constexpr uint32_t kMaxGap = 512;
    constexpr uint32_t kMinRun = 4;
    closeRun_ = lastGap_ > kMaxGap ? closeRun_ / 2 : std::min(closeRun_ + 1, 4 * kMinRun);
    if (closeRun_ < kMinRun) return 0;
    uint32_t rank = 0;
    bool isFound = false;
    visitMatches(position, match.length(), match.distance(), [&](uint32_t distance) {
      ++rank;
      return isFound = distance == match.distance();
    });
    return isFound ? rank : 0;
  }

  uint32_t distanceOf(uint32_t position, uint32_t length, uint32_t rank) {
    uint32_t found = 0;
    visitMatches(position, length, kWindowBytes, [&](uint32_t distance) {
      found = distance;
      return --rank == 0;
    });
    requireWellFormed(rank == 0, "a script's match is not in the content");
    return found;
  }

  Bytes window_;
  std::optional<Chain> chain_;
  uint32_t lastGap_ = 0;
  uint32_t closeRun_ = 0;
  std::array<NumberModel<2>, 3> gaps_;
  std::array<NumberModel<3>, 13> changes_;
  std::array<BitModel, 3> keepsDistance_;
  std::array<NumberModel<2>, 7> ranks_;
  NumberModel<2> distances_;
};

ByteVector encodeCorrections(std::span<const Correction> corrections, Bytes window) {
  ByteVector coded;
  RangeEncoder encoder(coded);
  CorrectionModel model(window);
  for (const auto& [gap, position, predicted, actual] : corrections) {
    model.codeGap(encoder, gap);
    model.codeToken(encoder, position, predicted, actual);
  }
  encoder.finish();
  return coded;
}

CorrectionDecoder::CorrectionDecoder(Bytes coded, Bytes window)
    : decoder_(coded), model_(std::make_unique<CorrectionModel>(window)) {}

CorrectionDecoder::~CorrectionDecoder() = default;

uint32_t CorrectionDecoder::gap() { return model_->codeGap(decoder_, 0); }

Token CorrectionDecoder::token(uint32_t position, Token predicted) {
  return model_->codeToken(decoder_, position, predicted, {});
}

}  // namespace coldframe::deflate
