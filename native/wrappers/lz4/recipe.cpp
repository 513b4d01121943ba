#include "wrappers/lz4/recipe.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "wrappers/lz4/block.h"
#include "wrappers/lz4/finders.h"
#include "wrappers/recipe_numbers.h"

namespace coldframe::lz4 {
namespace {

/// This correction drops a predicted match. Any other states the length of a match.
constexpr uint32_t kDrop = 0;
/// A model fits if it needs at most one correction for this many matches.
constexpr size_t kMatchesPerCorrection = 256;
/// A trial ends once it has this many more corrections than would fit.
constexpr size_t kTrialCorrections = 16;

void findMatches(Bytes content, Model model, MatchSink& sink) {
  if (content.size() <= kStartMargin) return;
  if (model.finder == Finder::kChains) return findChainMatches(content, model.level, sink);
  if (model.finder == Finder::kTwoTables) return findTwoTableMatches(content, sink);
  findFastMatches(content, model, sink);
}

uint32_t highestLevel(Finder finder) {
  if (finder == Finder::kTwoTables) return 1;
  return finder == Finder::kChains ? kMaxChainLevel : kMaxAcceleration;
}

Model readModel(ByteReader& recipe) {
  const auto finder = static_cast<Finder>(recipe.varint(static_cast<int>(Finder::kTwoTables)));
  return {finder, static_cast<uint32_t>(recipe.varint(highestLevel(finder) - 1)) + 1};
}

/// Returns the models that a search tries, the likeliest first.
std::vector<Model> likelyModels() {
  constexpr uint32_t kMaxBloscAcceleration = 9;
  std::vector<Model> models;
  for (const Finder finder :
       {Finder::kFast, Finder::kTwoTables, Finder::kChains, Finder::kFastOld, Finder::kFast32})
    for (uint32_t level = 1; level <= std::min(kMaxBloscAcceleration, highestLevel(finder));
         level++)
      models.push_back({finder, level});
  for (const uint32_t level : {10, 12, 15, 16, 20, 25, 30, 32, 50, 64, 100, 128, 1000})
    models.push_back({Finder::kFast, level});
  return models;
}

/// Compares a model's matches with a block's, and writes the recipe.
class Comparison final : public MatchSink {
 public:
  /// A trial gives up on a model that does not fit.
  Comparison(Bytes block, Bytes content, Model model, bool isTrial)
      : reader_(block, content.size()), actual_(reader_.next()), model_(model), isTrial_(isTrial) {
    appendVarint(recipe_, static_cast<int>(model.finder));
    appendVarint(recipe_, model.level - 1);
    findMatches(content, model, *this);
    while (actual_ && !hasGivenUp()) stateActual();
  }

  bool take(const Match& predicted) override {
    while (actual_ && actual_->start < predicted.start && !hasGivenUp()) stateActual();
    if (actual_ == predicted) {
      kept_++;
      agreed_++;
      passActual();
    } else {
      correct(kDrop);
    }
    return !hasGivenUp();
  }

  Model model() const { return model_; }
  bool fits() const { return corrections_ <= agreed_ / kMatchesPerCorrection; }
  bool hasGivenUp() const {
    return isTrial_ && corrections_ > kTrialCorrections + agreed_ / kMatchesPerCorrection;
  }
  bool beats(const Comparison& other) const {
    return agreed_ + other.corrections_ > other.agreed_ + corrections_;
  }
  const ByteVector& recipe() const { return recipe_; }

 private:
  void passActual() {
    position_ = actual_->end();
    actual_ = reader_.next();
  }

  void correct(uint32_t correction) {
    appendVarint(recipe_, std::exchange(kept_, 0));
    appendVarint(recipe_, correction);
    corrections_++;
  }

  void stateActual() {
    correct(actual_->length - kMinMatch + 1);
    appendVarint(recipe_, actual_->start - position_);
    appendVarint(recipe_, actual_->distance - 1);
    passActual();
  }

  BlockReader reader_;
  std::optional<Match> actual_;
  Model model_;
  bool isTrial_;
  ByteVector recipe_;
  uint32_t position_ = 0;
  size_t kept_ = 0;
  size_t agreed_ = 0;
  size_t corrections_ = 0;
};

/// Writes a model's matches as a recipe corrects them.
class Correction final : public MatchSink {
 public:
  Correction(ByteReader& recipe, BlockWriter& writer) : recipe_(recipe), writer_(writer) {
    readOn();
  }

  bool take(const Match& predicted) override {
    if (toKeep_ == 0) {
      readOn();
    } else {
      writer_.put(predicted);
      if (--toKeep_ == 0 && !stateUnlessDrop()) readOn();
    }
    return true;
  }

  bool isDone() const { return toKeep_ > UINT32_MAX; }

 private:
  /// Writes stated matches until a predicted one is to be kept or dropped.
  void readOn() {
    do {
      toKeep_ = recipe_.remaining() > 0 ? recipe_.varint(UINT32_MAX) : UINT64_MAX;
    } while (toKeep_ == 0 && !stateUnlessDrop());
  }

  /// Reads a correction, and returns whether it is a drop.
  bool stateUnlessDrop() {
    const auto correction = static_cast<uint32_t>(recipe_.varint(INT32_MAX));
    if (correction == kDrop) return true;
    const auto start = static_cast<uint32_t>(writer_.position() + recipe_.varint(INT32_MAX));
    const auto distance = static_cast<uint32_t>(recipe_.varint(kMaxDistance - 1) + 1);
    writer_.put({start, correction + kMinMatch - 1, distance});
    return false;
  }

  ByteReader& recipe_;
  BlockWriter& writer_;
  /// Zero means that the next match is dropped.
  uint64_t toKeep_ = 0;
};

}  // namespace

ByteVector writeRecipe(Bytes block, Bytes content, Bytes earlier) {
  ByteReader earlierRecipe(earlier);
  const Model guess = earlier.empty() ? Model{} : readModel(earlierRecipe);
  Comparison best(block, content, guess, true);
  if (best.fits()) return best.recipe();
  for (const Model model : likelyModels()) {
    if (model == guess) continue;
    Comparison other(block, content, model, true);
    if (other.fits()) return other.recipe();
    if (other.beats(best)) best = std::move(other);
  }
  if (best.hasGivenUp()) best = Comparison(block, content, best.model(), false);
  return best.recipe();
}

size_t rebuildBlock(Bytes content, Bytes recipeBytes, MutableBytes room) {
  ByteReader recipe(recipeBytes);
  const Model model = readModel(recipe);
  BlockWriter writer(content, room);
  Correction correction(recipe, writer);
  findMatches(content, model, correction);
  requireWellFormed(correction.isDone(), "the recipe has corrections left over");
  return writer.finish();
}

}  // namespace coldframe::lz4
