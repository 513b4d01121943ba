#include "codecs/reads/syntax.h"

#include <unordered_set>

namespace coldframe::reads {
namespace {

/// Failed attempts may look at each byte about this often, before the search is given up.
constexpr size_t kMostPasses = 16;

void writeRecord(const Records& records, size_t index, ByteVector& output) {
  output.clear();
  const Read& read = records.reads[index];
  if (records.syntax == Syntax::Fastq) return writeFastq(records, read, output);
  const auto write = records.syntax == Syntax::Sam ? writeSam : writeBam;
  write(records, read, records.alignments[index], output);
}

class BlockParser {
 public:
  explicit BlockParser(Records& records) : records_(records) {}

  /// Adds the record at the start of `input` and returns its length, or returns 0.
  size_t take(std::string_view input, size_t gap) {
    Records& r = records_;
    const size_t reads = r.reads.size(), cigars = r.cigars.size(), tags = r.tags.size();
    const size_t text = r.text.size(), bases = r.bases.size(), references = r.references.size();
    Attempt attempt{input, {}, {}};
    attempt.read.gap = static_cast<uint32_t>(gap);
    if (parse(attempt) && admitKeys(tags)) {
      r.reads.push_back(attempt.read);
      if (r.syntax != Syntax::Fastq) r.alignments.push_back(attempt.alignment);
      writeRecord(r, reads, written_);
      const Span all{0, static_cast<uint32_t>(written_.size())};
      if (input.starts_with(Records::viewOf(written_, all))) return all.length;
    }
    wasted_ += input.size() - attempt.input.size();
    for (size_t i = references; i < r.references.size(); ++i)
      numbers_.erase(r.textOf(r.references[i]));
    r.references.resize(references);
    r.reads.resize(reads);
    r.alignments.resize(std::min(reads, r.alignments.size()));
    r.cigars.resize(cigars);
    r.tags.resize(tags);
    r.text.resize(text);
    r.bases.resize(bases);
    r.qualities.resize(bases);
    return 0;
  }

  size_t wasted() const { return wasted_; }

 private:
  bool parse(Attempt& attempt) {
    if (records_.syntax == Syntax::Fastq) return parseFastq(attempt, records_);
    if (records_.syntax == Syntax::Sam) return parseSam(attempt, records_, numbers_);
    return parseBam(attempt, records_);
  }

  bool admitKeys(size_t firstTag) {
    for (const Tag& tag : std::span(records_.tags).subspan(firstTag)) {
      if (keys_.size() == kMaxTagKeys && !keys_.contains(tag.key)) return false;
      keys_.insert(tag.key);
    }
    return true;
  }

  Records& records_;
  ReferenceNumbers numbers_;
  std::unordered_set<uint32_t> keys_;
  ByteVector written_;
  size_t wasted_ = 0;
};

/// Mates differ only after a space, in a final "/1" and "/2", or as "SRR1.7.1" and "SRR1.7.2" do.
std::string_view templateOf(std::string_view name) {
  const auto isSpace = [](char c) { return c == ' ' || c == '\t'; };
  name = name.substr(0, std::find_if(name.begin(), name.end(), isSpace) - name.begin());
  if (name.size() < 2) return name;
  const std::string_view stem = name.substr(0, name.size() - 2);
  const char separator = name[stem.size()];
  if (separator != '.') return separator == '/' ? stem : name;
  const size_t beforeNumber = stem.find_last_not_of("0123456789");
  return beforeNumber != std::string_view::npos && stem[beforeNumber] == '.' ? stem : name;
}

void findMates(Records& records) {
  std::unordered_map<std::string_view, uint32_t> latest(records.reads.size());
  for (uint32_t index = 0; index < records.reads.size(); ++index) {
    Read& read = records.reads[index];
    uint32_t& earlier =
        latest.try_emplace(templateOf(records.textOf(read.name)), index).first->second;
    read.mate = index - earlier;
    earlier = index;
  }
}

}  // namespace

ByteVector parseBlock(Bytes block, Records& records) {
  std::string_view input(reinterpret_cast<const char*>(block.data()), block.size());
  BlockParser parser(records);
  ByteVector rest;
  size_t gap = 0;
  while (!input.empty() && records.reads.size() < kMaxReads &&
         parser.wasted() <= kMostPasses * block.size()) {
    size_t length = parser.take(input, gap);
    if (length > 0) {
      gap = 0;
    } else {
      length = records.syntax == Syntax::Bam ? 1 : std::min(input.find('\n'), input.size() - 1) + 1;
      Records::append(rest, input.substr(0, length));
      gap += length;
    }
    input.remove_prefix(length);
  }
  Records::append(rest, input);
  findMates(records);
  return rest;
}

void writeBlock(const Records& records, Bytes rest, MutableBytes output) {
  ByteReader gaps(rest);
  ByteWriter writer(output);
  const auto put = [&](Bytes bytes) {
    requireWellFormed(bytes.size() <= output.size() - writer.size(), "the records are too long");
    writer.bytes(bytes);
  };
  ByteVector record;
  for (size_t index = 0; index < records.reads.size(); ++index) {
    put(gaps.bytes(records.reads[index].gap));
    writeRecord(records, index, record);
    put(record);
  }
  put(gaps.bytes(gaps.remaining()));
  requireWellFormed(writer.size() == output.size(), "the records are too short");
}

}  // namespace coldframe::reads
