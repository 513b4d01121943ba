#include <memory>
#include <utility>

#include "wrappers/lzw/clear_rule.h"
#include "wrappers/lzw/codes.h"
#include "wrappers/lzw/dictionary.h"
#include "wrappers/lzw/lzw.h"
#include "wrappers/recipe_numbers.h"

namespace coldframe::lzw {
namespace {

/// A correction gives this in place of a code where the codes stop without an end code.
constexpr uint32_t kStop = kCodeCount;
constexpr uint32_t kOldFormFlag = 1;
constexpr uint32_t kRatioFlag = 2;

/// Follows a writer through the content, one code at a time.
class Progress {
 public:
  Progress(Dictionary& dictionary, size_t contentBytes, Form form, ClearHabit habit)
      : dictionary_(dictionary), contentBytes_(contentBytes), form_(form), rule_(habit) {}

  uint32_t position() const { return position_; }
  bool isAtEnd() const { return position_ == contentBytes_; }
  bool isClearDue() const { return rule_.isDue(); }
  bool isDefined(uint32_t code) const { return code < kFirstEntry + rule_.count(); }
  int width() const { return codeWidth(form_, rule_.count()); }

  void passClear() {
    dictionary_.clear(rule_.count());
    rule_.passClear(width(), position_);
  }

  void passString(const Dictionary::Match& match) {
    dictionary_.extend(match, position_, rule_.count());
    position_ = match.end;
    rule_.passString(width(), position_, isAtEnd());
  }

 private:
  Dictionary& dictionary_;
  size_t contentBytes_;
  Form form_;
  ClearRule rule_;
  uint32_t position_ = 0;
};

std::pair<Form, ClearHabit> readWriter(ByteReader& recipe) {
  const uint64_t flags = recipe.varint(kOldFormFlag | kRatioFlag);
  return {(flags & kOldFormFlag) != 0 ? Form::kOld : Form::kStandard,
          {static_cast<uint32_t>(recipe.varint(UINT32_MAX)), (flags & kRatioFlag) != 0}};
}

struct Attempt {
  ByteVector recipe;
  bool missesClears = false;
};

Attempt attempt(Bytes stored, const Survey& survey, Bytes content, ClearHabit habit) {
  CodeReader reader(stored);
  const auto dictionary = std::make_unique<Dictionary>(content);
  Progress progress(*dictionary, content.size(), reader.form(), habit);
  Attempt result;
  ByteVector corrections;
  size_t firstPredicted = 0;
  const auto correct = [&](size_t index, uint32_t code) {
    appendVarint(corrections, index - firstPredicted);
    appendVarint(corrections, code);
    firstPredicted = index + 1;
  };

  for (size_t index = 0; index < survey.codes; index++) {
    const uint32_t code = reader.peek(progress.width());
    reader.skip(progress.width());
    bool isPredicted = (code == kClear) == progress.isClearDue();
    if (!isPredicted && index > 0) result.missesClears = true;
    if (code == kClear) {
      progress.passClear();
    } else if (code != kEnd) {
      const Dictionary::Match match = dictionary->stated(code, progress.position());
      isPredicted &= dictionary->isLongest(match);
      progress.passString(match);
    }
    if (!isPredicted) correct(index, code);
  }
  if (!survey.hasEnd) correct(survey.codes, kStop);

  const Bytes tail = stored.last(reader.bitsLeft() / 8);
  ByteVector& recipe = result.recipe;
  appendVarint(recipe, (reader.form() == Form::kOld ? kOldFormFlag : 0) |
                           (habit.watchesRatio ? kRatioFlag : 0));
  appendVarint(recipe, habit.fullTable);
  appendVarint(recipe, reader.peek(static_cast<int>(reader.bitsLeft() % 8)));
  appendVarint(recipe, tail.size());
  recipe.insert(recipe.end(), tail.begin(), tail.end());
  recipe.insert(recipe.end(), corrections.begin(), corrections.end());
  return result;
}

}  // namespace

ByteVector writeRecipe(Bytes stored, const Survey& survey, Bytes content, Bytes earlier) {
  ByteReader earlierRecipe(earlier);
  const ClearHabit guess = earlier.empty() ? kLibtiffHabit : readWriter(earlierRecipe).second;
  Attempt best = attempt(stored, survey, content, guess);
  for (const ClearHabit habit : {kLibtiffHabit, ClearHabit{survey.fullestTable, false}}) {
    if (!best.missesClears || habit == guess) continue;
    Attempt other = attempt(stored, survey, content, habit);
    if (other.recipe.size() < best.recipe.size()) best = std::move(other);
  }
  return std::move(best.recipe);
}

size_t rebuild(Bytes content, Bytes recipeBytes, MutableBytes room) {
  ByteReader recipe(recipeBytes);
  const auto [form, habit] = readWriter(recipe);
  const auto padding = static_cast<uint32_t>(recipe.varint(UINT8_MAX));
  const Bytes tail = recipe.sized();
  const auto dictionary = std::make_unique<Dictionary>(content);
  Progress progress(*dictionary, content.size(), form, habit);
  CodeWriter writer(form, room);

  const auto nextRun = [&] {
    return recipe.remaining() > 0 ? recipe.varint(UINT32_MAX) : SIZE_MAX;
  };
  for (size_t predicted = nextRun();;) {
    Dictionary::Match match{};
    if (predicted-- == 0) {
      const auto code = static_cast<uint32_t>(recipe.varint(kStop));
      if (code == kStop) break;
      match.code = code;
      if (code != kClear && code != kEnd) {
        requireWellFormed(
            progress.isDefined(code) && dictionary->matches(code, progress.position()),
            "a corrected code does not match the content");
        match = dictionary->stated(code, progress.position());
      }
      if (code != kEnd) predicted = nextRun();
    } else if (progress.isClearDue() || progress.isAtEnd()) {
      match.code = progress.isClearDue() ? kClear : kEnd;
      requireWellFormed(match.code == kClear || predicted > UINT32_MAX,
                        "a correction comes after the end");
    } else {
      match = dictionary->longestAt(progress.position());
    }
    writer.put(match.code, progress.width());
    if (match.code == kEnd) break;
    if (match.code == kClear) {
      progress.passClear();
    } else {
      progress.passString(match);
    }
  }

  recipe.expectEnd();
  requireWellFormed(progress.isAtEnd(), "the recipe leaves content unused");
  requireWellFormed(padding >> writer.bitsToNextByte() == 0, "the padding does not fit");
  writer.put(padding, writer.bitsToNextByte());
  for (const uint8_t byte : tail) writer.put(byte, 8);
  return writer.finish();
}

}  // namespace coldframe::lzw
