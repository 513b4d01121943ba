#include "codecs/grammar/nucleotides.h"

#include <algorithm>
#include <array>

#include "codecs/grammar/kernels.h"
#include "entropy/range_coder.h"

namespace coldframe::grammar {
namespace {

/// If more than one residue in this many starts a run of other letters, the text is protein or not
/// sequence at all.
constexpr uint32_t kResiduesPerOtherRun = 16;
constexpr uint32_t kOtherRunsAlwaysAllowed = 16;

bool isUpper(uint8_t byte) { return byte >= 'A' && byte <= 'Z'; }
bool isLower(uint8_t byte) { return byte >= 'a' && byte <= 'z'; }

struct Run {
  uint32_t start = 0;
  uint32_t end = 0;
  uint8_t letter = 0;
};

/// Codes a list of runs in order. Only runs of other letters have a letter.
class RunModel {
 public:
  RunModel(bool lettered, uint32_t limit) : lettered_(lettered), limit_(limit) {}

  template <class Coder>
  Run code(Coder& coder, Run run) {
    if (lettered_) run.letter = static_cast<uint8_t>(letters_[afterN_].code(coder, run.letter));
    const bool isN = run.letter == 'N';
    const uint64_t gap = gaps_[afterN_][isN].code(coder, run.start - lastEnd_);
    const uint64_t length = uint64_t{lengths_[isN].code(coder, run.end - run.start - 1)} + 1;
    requireWellFormed(lastEnd_ + gap + length <= limit_, "a run lies outside the residues");
    run.start = static_cast<uint32_t>(lastEnd_ + gap);
    run.end = lastEnd_ = static_cast<uint32_t>(run.start + length);
    afterN_ = isN;
    return run;
  }

 private:
  bool lettered_;
  uint32_t limit_;
  uint32_t lastEnd_ = 0;
  bool afterN_ = false;
  std::array<TreeModel<8>, 2> letters_;
  std::array<std::array<NumberModel<2>, 2>, 2> gaps_;
  std::array<NumberModel<4>, 2> lengths_;
};

constexpr uint32_t kRunCountBits = 24;

void encodeRuns(RangeEncoder& encoder, RunModel model, const std::vector<Run>& runs) {
  if (encoder.code(kEvenProbability, runs.empty())) return;
  codePlainBits(encoder, kRunCountBits, countOf(runs));
  for (const Run& run : runs) model.code(encoder, run);
}

template <class Apply>
void decodeRuns(RangeDecoder& decoder, RunModel model, const Apply& apply) {
  if (decoder.code(kEvenProbability, false)) return;
  for (uint32_t left = codePlainBits(decoder, kRunCountBits, 0); left > 0; --left) {
    apply(model.code(decoder, {.start = 0, .end = 1}));
  }
}

/// Records the runs in which some variant of spelling, such as lower case, is in force.
struct RunRecorder {
  std::vector<Run> runs;
  bool on = false;

  void set(bool wanted, uint32_t position) {
    if (wanted == on) return;
    on = wanted;
    if (on) runs.push_back({.start = position});
    runs.back().end = position;
  }
};

struct Spelling {
  std::vector<Run> others;
  RunRecorder uracil;
  RunRecorder lower;

  std::array<uint8_t, 4> plainLetters() const {
    std::array<uint8_t, 4> letters = {'A', 'C', 'G', static_cast<uint8_t>(uracil.on ? 'U' : 'T')};
    for (uint8_t& letter : letters) letter |= lower.on ? kLowerCaseBit : 0;
    return letters;
  }

  uint8_t note(uint8_t residue, uint32_t position) {
    if (isLower(residue) || isUpper(residue)) lower.set(isLower(residue), position);
    const uint8_t letter = isLower(residue) ? residue ^ kLowerCaseBit : residue;
    if (letter == 'T' || letter == 'U') {
      uracil.set(letter == 'U', position);
    } else if (letter != 'A' && letter != 'C' && letter != 'G') {
      if (others.empty() || others.back().end != position || others.back().letter != letter) {
        others.push_back({.start = position, .letter = letter});
      }
      others.back().end = position + 1;
      return kWildcard;
    }
    return codeOfLetter(letter);
  }
};

}  // namespace

std::optional<ByteVector> splitNucleotides(Bytes residues, std::span<uint8_t> bases) {
  requireArgument(residues.size() <= kMaxTextLength && bases.size() == residues.size(),
                  "the bases do not match the residues");
  const uint32_t length = countOf(residues);
  const auto codePlainLetters = grammarKernels().codePlainLetters;
  Spelling spelling;
  for (uint32_t at = 0; at < length;) {
    at += codePlainLetters(&residues[at], length - at, spelling.plainLetters().data(), &bases[at]);
    for (const uint32_t end = std::min(at + kLetterGroup, length); at < end; ++at) {
      bases[at] = spelling.note(residues[at], at);
    }
    if (spelling.others.size() > length / kResiduesPerOtherRun + kOtherRunsAlwaysAllowed) return {};
  }
  spelling.uracil.set(false, length);
  spelling.lower.set(false, length);

  ByteVector coded;
  RangeEncoder encoder(coded);
  encodeRuns(encoder, {true, length}, spelling.others);
  encodeRuns(encoder, {false, length}, spelling.uracil.runs);
  encodeRuns(encoder, {false, length}, spelling.lower.runs);
  encoder.finish();
  return coded;
}

void joinNucleotides(Bytes spelling, Bytes bases, std::span<uint8_t> residues) {
  requireWellFormed(residues.size() <= kMaxTextLength && bases.size() == residues.size(),
                    "the bases do not match the residues");
  const uint32_t length = countOf(residues);
  grammarKernels().spellCodes(bases.data(), length, residues.data());

  const auto within = [&](const Run& run) {
    return residues.subspan(run.start, run.end - run.start);
  };
  RangeDecoder decoder(spelling);
  decodeRuns(decoder, {true, length},
             [&](const Run& run) { std::ranges::fill(within(run), run.letter); });
  decodeRuns(decoder, {false, length}, [&](const Run& run) {
    for (uint8_t& letter : within(run)) letter = letter == 'T' ? 'U' : letter;
  });
  decodeRuns(decoder, {false, length}, [&](const Run& run) {
    for (uint8_t& letter : within(run)) letter |= isUpper(letter) ? kLowerCaseBit : 0;
  });
  decoder.finish();
}

}  // namespace coldframe::grammar
