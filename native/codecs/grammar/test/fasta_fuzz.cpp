// Takes the input as two FASTA files, and as residues. Both must come back exactly.
#include <algorithm>

#include "codecs/grammar/lines.h"
#include "codecs/grammar/nucleotides.h"
#include "testing/fuzzing.h"

namespace coldframe::grammar {
namespace {

using test::expect;

void spell(Bytes residues) {
  ByteVector bases(residues.size());
  const std::optional<ByteVector> spelling = splitNucleotides(residues, bases);
  if (!spelling) return;
  ByteVector spelled(residues.size());
  joinNucleotides(*spelling, bases, spelled);
  expect(std::ranges::equal(spelled, residues));
}

void run(ByteReader input) {
  test::chooseIsa(input);
  const uint32_t firstBytes = input.byte();
  const Bytes source = input.bytes(input.remaining());
  const std::vector<uint32_t> cuts{std::min(firstBytes, countOf(source)), countOf(source)};
  ByteVector residues(source.size());
  const SplitLines split = splitLines(source, cuts, residues);
  expect(std::ranges::is_sorted(split.residueCuts) && split.residueCuts.back() <= source.size());
  residues.resize(split.residueCuts.back());
  ByteVector joined(source.size());
  joinLines(split.layout, split.headers, residues, joined);
  expect(std::ranges::equal(joined, source));
  spell(residues);
  spell(source);
}

}  // namespace
}  // namespace coldframe::grammar

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size > 2) coldframe::grammar::run(coldframe::ByteReader({data, size}));
  return 0;
}
