// Finds the model that predicts a run of deflate blocks best, and writes down what it does not.
#include <algorithm>

#include "wrappers/deflate/suspects.h"
#include "wrappers/deflate/trial.h"

namespace coldframe::deflate {
namespace {

/// Every suspect may make a few mistakes, and the finalists some more.
constexpr size_t kHeatMistakes = 16;
constexpr size_t kFinalMistakes = 400;
constexpr size_t kFinalists = 3;

ScriptHeader headerOf(Bytes earlier) {
  ScriptHeader header;
  if (ByteReader reader(earlier); earlier.size() > 1) return ScriptHeader::read(reader);
  if (!earlier.empty()) header.model.level = std::clamp<uint8_t>(earlier[0], 1, kMaxLevel);
  return header;
}

TreeStyle treeStyleOf(Writer writer) {
  if (writer == Writer::kLibdeflate) return TreeStyle::kLibdeflate;
  return writer == Writer::kIsal ? TreeStyle::kIsal : TreeStyle::kZlib;
}

/// Each search that fails halves the share of the runs after it that get one. They are drawn by
/// their bytes, so that the same input always gives the same script.
bool isSearchDue(const RunSource& source, RunContent content, uint32_t failedSearches) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const uint64_t draw =
      (wordAt(source.bytes, source.bytes.size() / 2) + source.endBit) * kGoldenRatio;
  const uint64_t period = uint64_t{kWindowBytes} << failedSearches;
  return (draw >> 32) % period < std::max(content.size(), kWindowBytes);
}

class Contest {
 public:
  explicit Contest(const ParsedRun& run) : run_(run), restarts_(findRestarts(run)) {}

  bool hasFit() const { return !finalists_.empty() && finalists_.front().fits(); }

  /// A flush that keeps the history looks like a restart, so some models are tried both ways.
  void enter(Model model) {
    const bool isInDoubt = restarts_.carried != 0 && dependsOnEarlierTokens(model);
    if (isInDoubt || restarts_.carried == 0) enter(model, restarts_);
    if (restarts_.carried != 0) enter(model, {});
  }

  Trial& finish() {
    if (!hasFit() && finalists_.size() > 1) {
      for (Trial& trial : finalists_) {
        trial.advance(kFinalMistakes);
        if (trial.isDone()) break;
      }
      std::ranges::stable_sort(finalists_, &Trial::beats);
    }
    finalists_.front().advance(SIZE_MAX);
    return finalists_.front();
  }

 private:
  void enter(Model model, Restarts restarts) {
    if (hasFit()) return;
    Trial trial(run_, model, restarts);
    trial.advance(kHeatMistakes);
    const auto place = std::ranges::find_if(
        finalists_, [&trial](const Trial& other) { return trial.fits() || trial.beats(other); });
    finalists_.insert(place, std::move(trial));
    if (finalists_.size() > kFinalists) finalists_.pop_back();
  }

  const ParsedRun& run_;
  Restarts restarts_;
  /// The best comes first.
  std::vector<Trial> finalists_;
};

void appendBlocks(const ParsedRun& run, Restarts restarts, ByteVector& script) {
  const uint32_t end = run.content.end();
  uint32_t stretchEnd = restarts.period != 0 ? run.content.historyBytes + restarts.first : end;
  for (const ParsedBlock& block : run.blocks) {
    if (block.start == stretchEnd) stretchEnd += restarts.period;
    const bool isStored = block.head.kind == BlockKind::kStored;
    const size_t count = isStored ? block.end - block.start : block.tokens.size();
    block.head.write(script);
    appendNumber(script, block.end == std::min(stretchEnd, end) ? 0 : count + 1);
    if (isStored) appendNumber(script, block.padding);
    script.insert(script.end(), block.statedTrees.begin(), block.statedTrees.end());
    if (block.head.last && !block.head.isUnfinished) appendNumber(script, run.finalPadding);
  }
}

}  // namespace

ByteVector writeScript(const RunSource& source, RunContent content, Bytes earlier) {
  content.requireWithinLimits();
  requireArgument(source.startBit < 8, "a run's start is out of bounds");
  const ScriptHeader guess = headerOf(earlier);
  const ParsedRun run(source, content, treeStyleOf(guess.model.writer));

  Contest contest(run);
  const bool knowsWriter = earlier.size() > 1;
  if (knowsWriter) contest.enter(guess.model);
  const bool searches = !contest.hasFit() && isSearchDue(source, content, guess.failedSearches);
  if (searches) {
    for (const Model model : suspectsOf(run, guess.model.level)) {
      if (!knowsWriter || model != guess.model) contest.enter(model);
    }
  }
  const Trial& winner = contest.finish();

  ScriptHeader header{false, winner.model(), guess.failedSearches, winner.restarts()};
  if (searches) {
    header.failedSearches =
        winner.fits() ? 0 : std::min(guess.failedSearches + 1, ScriptHeader::kMaxFailedSearches);
  }
  ByteVector script;
  header.write(script);
  appendNumber(script, source.startBit);
  appendNumber(script, BitReader(source.bytes, 0).take(source.startBit));
  appendNumber(script, winner.corrections().size());
  if (!winner.corrections().empty()) {
    const ByteVector coded = encodeCorrections(winner.corrections(), content.window);
    appendNumber(script, coded.size());
    script.insert(script.end(), coded.begin(), coded.end());
  }
  appendBlocks(run, header.restarts, script);
  return script;
}

}  // namespace coldframe::deflate
