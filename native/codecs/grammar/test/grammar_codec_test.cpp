#include <string_view>

#include "codecs/grammar/collection.h"
#include "codecs/grammar/test/decode.h"
#include "codecs/grammar/test/texts.h"
#include "testing/test.h"

namespace coldframe::grammar {
namespace {

constexpr uint64_t kAmpleBudget = 1 << 30;

/// Codes texts one after another, and checks each as a reader would decode it.
struct Coder {
  Collection collection{kAmpleBudget};
  std::vector<ByteVector> tables;
  ByteVector lastCoded;

  CopyTable add(const ByteVector& original, Alphabet alphabet = Alphabet::Bases) {
    ByteVector text = original;
    const CommittedBlock block =
        collection.commit(collection.parse(text), text, alphabet, countOf(tables));
    const CopyTable table = CopyTable::view(block.table());
    lastCoded = encodeTable(table);
    decodeTable(lastCoded, alphabet == Alphabet::Bases ? Bytes{} : table.newBytes,
                tables.emplace_back(block.table().size()));
    REQUIRE(std::ranges::equal(tables.back(), block.table()));

    ByteVector decoded(text.size());
    std::vector<Bytes> needed;
    for (const uint32_t label : block.expand(tables.back(), decoded))
      needed.emplace_back(tables[label]);
    std::ranges::fill(decoded, 0xff);
    expandText(needed, decoded);
    REQUIRE(decoded == text);
    REQUIRE(std::ranges::equal(original, decoded, [&](uint8_t given, uint8_t read) {
      return given == read || (alphabet == Alphabet::Bases && given == kWildcard);
    }));
    return CopyTable::view(tables.back());
  }
};

ByteVector mutated(test::Random& random, ByteVector text, uint32_t events) {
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

ByteVector bytesOf(std::string_view text) { return {text.begin(), text.end()}; }

TEST_CASE("awkward texts come back") {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    test::Random random(seed);
    const ByteVector shared = randomText(random, 5000);
    Coder coder;
    for (int block = 0; block < 6; ++block) {
      const bool bases = random.below(4) != 0;
      ByteVector text =
          mutated(random, awkwardText(random, shared, bases ? 4 : 256), random.below(60));
      for (uint32_t runs = random.below(4); bases && runs > 0 && text.size() > 700; --runs) {
        std::fill_n(text.begin() + random.below(text.size() - 700), random.below(700), kWildcard);
      }
      coder.add(text, bases ? Alphabet::Bases : Alphabet::AnyBytes);
    }
  }
}

TEST_CASE("a relative is one copy with substitutions") {
  test::Random random(1);
  const ByteVector founder = randomText(random, 20000);
  ByteVector relative = otherStrand(founder);
  for (size_t at = 500; at < relative.size(); at += 1000) relative[at] ^= 2;
  std::fill_n(relative.begin() + 7600, 300, kWildcard);
  Coder coder;
  coder.add(founder);
  const CopyTable table = coder.add(relative);
  REQUIRE(table.segments.size() == 1);
  REQUIRE(table.patches.size() == 20);
  REQUIRE(table.newBytes.empty());
}

TEST_CASE("a long run is a few bytes") {
  Coder coder;
  coder.add(ByteVector(1 << 19, kWildcard));
  REQUIRE(coder.lastCoded.size() < 40);
  coder.add(repeated({0, 1, 2, 2, 3, 1, 1}, 1 << 19));
  REQUIRE(coder.lastCoded.size() < 500);
}

TEST_CASE("a long lineage stays within the depth limit") {
  for (const bool inOneBlock : {false, true}) {
    test::Random random(2);
    ByteVector genome = randomText(random, 3000);
    append(genome, repeated(randomText(random, 50), 600));
    Coder coder;
    ByteVector all;
    size_t newBytes = 0;
    for (uint32_t child = 0; child < 3 * kMaxDepth; ++child) {
      genome = mutated(random, child % 5 == 0 ? otherStrand(genome) : genome, 4);
      append(all, genome);
      if (!inOneBlock) newBytes += coder.add(genome).newBytes.size();
    }
    if (inOneBlock) newBytes = coder.add(all).newBytes.size();
    REQUIRE(newBytes < 3 * genome.size());
  }
}

TEST_CASE("restored tables serve as sources unless they need a lost one") {
  test::Random random(3);
  const ByteVector lost = randomText(random, 9000);
  const ByteVector kept = randomText(random, 9000);
  Coder first;
  for (const ByteVector& text : {lost, kept, mutated(random, lost, 5)}) first.add(text);

  Coder second;
  second.tables = first.tables;
  second.tables[0].clear();
  REQUIRE(second.collection.restore(first.tables[1]));
  REQUIRE(second.collection.restore(first.tables[2]));
  for (uint32_t block = 0; block < 3; ++block) {
    second.collection.relearn(second.collection.reparse(block), block);
  }
  REQUIRE(second.add(kept).newBytes.empty());
  REQUIRE(second.add(lost).newBytes.size() == lost.size());
}

TEST_CASE("a block parsed before a seal starts the next generation") {
  test::Random random(4);
  ByteVector text = randomText(random, 9000);
  Collection collection(1);
  collection.commit(collection.parse(text), text, Alphabet::Bases, 0);
  const CommittedBlock block = collection.commit(collection.parse(text), text, Alphabet::Bases, 1);
  REQUIRE(block.expand(block.table(), text) == std::vector<uint32_t>{1});
  REQUIRE(collection.counts().generations == 2);
}

TEST_CASE("a table that changes in memory fails the blocks that need it") {
  test::Random random(6);
  ByteVector text = randomText(random, 9000);
  Collection collection(kAmpleBudget);
  const CommittedBlock first = collection.commit(collection.parse(text), text, Alphabet::Bases, 0);
  const_cast<uint8_t&>(first.table().back()) ^= 1;
  const CommittedBlock next = collection.commit(collection.parse(text), text, Alphabet::Bases, 1);
  REQUIRE_THROWS_AS(next.expand(next.table(), text), MalformedFrame);
}

ByteVector damaged(test::Random& random, ByteVector bytes) {
  if (random.below(4) == 0) bytes.resize(1 + random.below(bytes.size() + 4));
  bytes[random.below(bytes.size())] ^= 1 << random.below(8);
  return bytes;
}

TEST_CASE("malformed tables are refused or harmless") {
  test::Random random(5);
  const ByteVector founder = randomText(random, 1500);
  ByteVector text = mutated(random, otherStrand(founder), 30);
  append(text, repeated(randomText(random, 45), 900));
  Coder coder;
  coder.add(founder);
  coder.add(text);
  uint32_t refusedCodes = 0;
  uint32_t refusedTables = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    ByteVector table(coder.tables[1].size());
    refusedCodes += !isAccepted([&] { decodeTable(damaged(random, coder.lastCoded), {}, table); });
    expands(table, {coder.tables[0]});
    refusedTables += !expands(damaged(random, coder.tables[1]), {coder.tables[0]});
  }
  REQUIRE(refusedCodes > 500);
  REQUIRE(refusedTables > 300);
  REQUIRE(expands(coder.tables[1], {coder.tables[0]}));
  REQUIRE(!expands(coder.tables[1]));
}

TEST_CASE("a copy of itself is refused") {
  TableParts parts;
  parts.header.textLength = 10;
  parts.segments.push_back(Segment::copy(0, {}, 0));
  ByteVector table(parts.view().header.tableBytes());
  parts.view().writeTo(table);
  REQUIRE(!expands(table));
}

TEST_CASE("any lines come back and damaged ones are harmless") {
  const std::string_view pieces[] = {">",        "\n",   "\n",   "\r\n", "\r",
                                     "ACGTACGT", "acgu", "NNNN", "y-"};
  uint32_t refused = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    test::Random random(seed);
    ByteVector source;
    for (uint32_t count = random.below(40); count > 0; --count) {
      const ByteVector piece = bytesOf(pieces[random.below(std::size(pieces))]);
      append(source, repeated(piece, piece.size() * (piece.size() < 4 ? 1 : random.below(40))));
    }
    const uint32_t cuts[] = {random.below(source.size() + 1), countOf(source)};
    ByteVector residues(source.size());
    const SplitLines split = splitLines(source, cuts, residues);
    residues.resize(split.residueCuts.back());
    ByteVector output(source.size());
    joinLines(split.layout, split.headers, residues, output);
    REQUIRE(output == source);
    refused += !isAccepted(
        [&] { joinLines(damaged(random, split.layout), split.headers, residues, output); });

    ByteVector bases(residues.size());
    const auto spelling = splitNucleotides(residues, bases);
    if (!spelling) continue;
    ByteVector spelled(residues.size());
    joinNucleotides(*spelling, bases, spelled);
    REQUIRE(spelled == residues);
    refused += !isAccepted([&] { joinNucleotides(damaged(random, *spelling), bases, spelled); });
  }
  REQUIRE(refused > 200);
}

}  // namespace
}  // namespace coldframe::grammar
