#include <string_view>

#include "core/grammar/collection.h"
#include "test/grammar_decode.h"
#include "test/grammar_texts.h"

namespace coldframe::grammar {
namespace {

constexpr uint64_t kAmpleBudget = 1 << 30;

/// Codes texts one after another, and checks each as a reader would decode it.
struct Coder {
  Collection collection{kAmpleBudget};
  std::vector<Bytes> tables;
  Bytes lastCoded;

  CopyTable add(const Bytes& original, Alphabet alphabet = Alphabet::Bases) {
    Bytes text = original;
    const CommittedBlock block =
        collection.commit(collection.parse(text), text, alphabet, countOf(tables));
    const CopyTable table = CopyTable::view(block.table());
    lastCoded = encodeTable(table);
    decodeTable(lastCoded, alphabet == Alphabet::Bases ? ByteSpan{} : table.newBytes,
                tables.emplace_back(block.table().size()));
    CHECK(std::ranges::equal(tables.back(), block.table()));

    Bytes decoded(text.size());
    std::vector<ByteSpan> needed;
    for (const uint32_t label : block.expand(tables.back(), decoded))
      needed.emplace_back(tables[label]);
    std::ranges::fill(decoded, 0xff);
    expandText(needed, decoded);
    CHECK(decoded == text);
    CHECK(std::ranges::equal(original, decoded, [&](uint8_t given, uint8_t read) {
      return given == read || (alphabet == Alphabet::Bases && given == kWildcard);
    }));
    return CopyTable::view(tables.back());
  }
};

Bytes mutated(test::Random& random, Bytes text, uint32_t events) {
  for (; events > 0 && text.size() > 100; --events) {
    const auto at = text.begin() + random.below(text.size() - 50);
    const uint32_t kind = random.below(8);
    if (kind == 0) {
      text.erase(at, at + random.below(9));
    } else if (kind == 1) {
      text.insert(at, random.below(9), 1);
    } else {
      *at = (*at + 1) & kBaseMask;
    }
  }
  return text;
}

Bytes bytesOf(std::string_view text) { return {text.begin(), text.end()}; }

TEST(awkwardTextsComeBack) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    test::Random random(seed);
    const Bytes shared = randomText(random, 5000);
    Coder coder;
    for (int block = 0; block < 6; ++block) {
      const bool bases = random.below(4) != 0;
      Bytes text = mutated(random, awkwardText(random, shared, bases ? 4 : 256), random.below(60));
      for (uint32_t runs = random.below(4); bases && runs > 0 && text.size() > 700; --runs) {
        std::fill_n(text.begin() + random.below(text.size() - 700), random.below(700), kWildcard);
      }
      coder.add(text, bases ? Alphabet::Bases : Alphabet::AnyBytes);
    }
  }
}

TEST(aRelativeIsOneCopyWithSubstitutions) {
  test::Random random(1);
  const Bytes founder = randomText(random, 20000);
  Bytes relative = otherStrand(founder);
  for (size_t at = 500; at < relative.size(); at += 1000) relative[at] ^= 2;
  std::fill_n(relative.begin() + 7600, 300, kWildcard);
  Coder coder;
  coder.add(founder);
  const CopyTable table = coder.add(relative);
  CHECK(table.segments.size() == 1 && table.patches.size() == 20 && table.newBytes.empty());
}

TEST(aLongRunIsAFewBytes) {
  Coder coder;
  coder.add(Bytes(1 << 19, kWildcard));
  CHECK(coder.lastCoded.size() < 40);
  coder.add(repeated({0, 1, 2, 2, 3, 1, 1}, 1 << 19));
  CHECK(coder.lastCoded.size() < 500);
}

TEST(aLongLineageStaysWithinTheDepthLimit) {
  for (const bool inOneBlock : {false, true}) {
    test::Random random(2);
    Bytes genome = randomText(random, 3000);
    append(genome, repeated(randomText(random, 50), 600));
    Coder coder;
    Bytes all;
    size_t newBytes = 0;
    for (uint32_t child = 0; child < 3 * kMaxDepth; ++child) {
      genome = mutated(random, child % 5 == 0 ? otherStrand(genome) : genome, 4);
      append(all, genome);
      if (!inOneBlock) newBytes += coder.add(genome).newBytes.size();
    }
    if (inOneBlock) newBytes = coder.add(all).newBytes.size();
    CHECK(newBytes < 3 * genome.size());
  }
}

TEST(restoredTablesServeAsSourcesUnlessTheyNeedALostOne) {
  test::Random random(3);
  const Bytes lost = randomText(random, 9000);
  const Bytes kept = randomText(random, 9000);
  Coder first;
  for (const Bytes& text : {lost, kept, mutated(random, lost, 5)}) first.add(text);

  Coder second;
  second.tables = first.tables;
  second.tables[0].clear();
  CHECK(second.collection.restore(first.tables[1]) && second.collection.restore(first.tables[2]));
  for (uint32_t block = 0; block < 3; ++block) {
    second.collection.relearn(second.collection.reparse(block), block);
  }
  CHECK(second.add(kept).newBytes.empty());
  CHECK(second.add(lost).newBytes.size() == lost.size());
}

TEST(aBlockParsedBeforeASealStartsTheNextGeneration) {
  test::Random random(4);
  Bytes text = randomText(random, 9000);
  Collection collection(1);
  collection.commit(collection.parse(text), text, Alphabet::Bases, 0);
  const CommittedBlock block = collection.commit(collection.parse(text), text, Alphabet::Bases, 1);
  CHECK(block.expand(block.table(), text) == std::vector<uint32_t>{1});
  CHECK(collection.counts().generations == 2);
}

TEST(aTableThatChangesInMemoryFailsTheBlocksThatNeedIt) {
  test::Random random(6);
  Bytes text = randomText(random, 9000);
  Collection collection(kAmpleBudget);
  const CommittedBlock first = collection.commit(collection.parse(text), text, Alphabet::Bases, 0);
  const_cast<uint8_t&>(first.table().back()) ^= 1;
  const CommittedBlock next = collection.commit(collection.parse(text), text, Alphabet::Bases, 1);
  CHECK_THROWS(MalformedFrame, next.expand(next.table(), text));
}

Bytes damaged(test::Random& random, Bytes bytes) {
  if (random.below(4) == 0) bytes.resize(1 + random.below(bytes.size() + 4));
  bytes[random.below(bytes.size())] ^= 1 << random.below(8);
  return bytes;
}

TEST(malformedTablesAreRefusedOrHarmless) {
  test::Random random(5);
  const Bytes founder = randomText(random, 1500);
  Bytes text = mutated(random, otherStrand(founder), 30);
  append(text, repeated(randomText(random, 45), 900));
  Coder coder;
  coder.add(founder);
  coder.add(text);
  uint32_t refusedCodes = 0;
  uint32_t refusedTables = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    Bytes table(coder.tables[1].size());
    refusedCodes += !isAccepted([&] { decodeTable(damaged(random, coder.lastCoded), {}, table); });
    expands(table, {coder.tables[0]});
    refusedTables += !expands(damaged(random, coder.tables[1]), {coder.tables[0]});
  }
  CHECK(refusedCodes > 500 && refusedTables > 300);
  CHECK(expands(coder.tables[1], {coder.tables[0]}) && !expands(coder.tables[1]));
}

TEST(aCopyOfItselfIsRefused) {
  TableParts parts;
  parts.header.textLength = 10;
  parts.segments.push_back(Segment::copy(0, {}, 0));
  Bytes table(parts.view().header.tableBytes());
  parts.view().writeTo(table);
  CHECK(!expands(table));
}

TEST(anyLinesComeBackAndDamagedOnesAreHarmless) {
  const std::string_view pieces[] = {">",        "\n",   "\n",   "\r\n", "\r",
                                     "ACGTACGT", "acgu", "NNNN", "y-"};
  uint32_t refused = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    test::Random random(seed);
    Bytes source;
    for (uint32_t count = random.below(40); count > 0; --count) {
      const Bytes piece = bytesOf(pieces[random.below(std::size(pieces))]);
      append(source, repeated(piece, piece.size() * (piece.size() < 4 ? 1 : random.below(40))));
    }
    const uint32_t cuts[] = {random.below(source.size() + 1), countOf(source)};
    Bytes residues(source.size());
    const SplitLines split = splitLines(source, cuts, residues);
    residues.resize(split.residueCuts.back());
    Bytes output(source.size());
    joinLines(split.layout, split.headers, residues, output);
    CHECK(output == source);
    refused += !isAccepted(
        [&] { joinLines(damaged(random, split.layout), split.headers, residues, output); });

    Bytes bases(residues.size());
    const auto spelling = splitNucleotides(residues, bases);
    if (!spelling) continue;
    Bytes spelled(residues.size());
    joinNucleotides(*spelling, bases, spelled);
    CHECK(spelled == residues);
    refused += !isAccepted([&] { joinNucleotides(damaged(random, *spelling), bases, spelled); });
  }
  CHECK(refused > 200);
}

}  // namespace
}  // namespace coldframe::grammar
