#include "codecs/reads/codec.h"

#include "codecs/reads/base_model.h"
#include "codecs/reads/copies.h"
#include "codecs/reads/letter_case.h"
#include "codecs/reads/qualities.h"
#include "codecs/reads/quality_classes.h"
#include "codecs/reads/record_model.h"
#include "codecs/reads/syntax.h"

namespace coldframe::reads {
namespace {

/// A thread keeps this from block to block, since fresh pages are slow.
struct Workspace {
  Records records;
  ByteVector cells;
  std::vector<uint32_t> seeds;
  std::vector<Row> weights;
};

Workspace& workspaceFor(Syntax syntax, size_t blockBytes) {
  thread_local Workspace workspace;
  workspace.records.reset(syntax);
  // Growing would copy them, and untouched pages cost nothing.
  workspace.records.bases.reserve(blockBytes);
  workspace.records.qualities.reserve(blockBytes);
  return workspace;
}

size_t countBases(const Records& records) {
  return records.reads.empty() ? 0 : records.reads.back().bases.end();
}

template <class Bits, class Symbols>
void codeRecords(Bits bits, Symbols symbols, Records& records, size_t blockBytes) {
  std::make_unique<RecordModel<Bits, Symbols>>(bits, symbols, records, blockBytes)->code();
  bits.finish();
  symbols.finish();
}

template <class Coder>
void codeAllBases(Coder& coder, Workspace& workspace, LetterModel& letters) {
  Records& records = workspace.records;
  records.bases.resize(countBases(records) + kBasesAhead);
  Consensus consensus(workspace.cells, countBases(records));
  std::optional<OverlapFinder> finder;
  if (kWrites<Coder>) finder.emplace(consensus, workspace.seeds);
  const auto model =
      std::make_unique<BaseModel<Coder>>(coder, records, consensus, finder ? &*finder : nullptr);
  for (size_t index = 0; index < records.reads.size(); ++index) {
    if (!records.reads[index].isCopy()) letters.code(coder, records.reads[index], records.bases);
    model->code(index);
  }
}

/// Qualities follow the order of sequencing, which an aligner reverses for the other strand.
void flipReversedReads(Records& records) {
  for (size_t index = 0; index < records.alignments.size(); ++index) {
    if ((records.alignments[index].flag & kReverseFlag) == 0) continue;
    const auto [start, length] = records.reads[index].bases;
    const MutableBytes bases = std::span(records.bases).subspan(start, length);
    std::ranges::reverse(bases);
    for (uint8_t& base : bases) base ^= 3;
    std::ranges::reverse(std::span(records.qualities).subspan(start, length));
  }
}

Bytes bytesOfWords(const std::vector<uint16_t>& words) {
  return bytesOf(words.data(), words.data() + words.size());
}

}  // namespace

Encoded encode(Bytes block, Syntax syntax) {
  requireArgument(block.size() <= kMaxBlockBytes, "the block is too long");
  Workspace& workspace = workspaceFor(syntax, block.size());
  Records& records = workspace.records;
  Encoded encoded{{}, parseBlock(block, records)};
  uint32_t style = 0;
  for (Read& read : records.reads)
    read.style |= style = letterStyleOf(within(records.bases, read.bases), style);
  Copies(records).find();
  ByteVector fields, bases;
  std::vector<uint16_t> text;
  codeRecords(RangeEncoder(fields), SymbolEncoder(text), records, block.size());
  CaseModel cases;
  cases.fold(records);
  RangeEncoder baseCoder(bases);
  codeAllBases(baseCoder, workspace, *std::make_unique<LetterModel>());
  cases.write(baseCoder);
  baseCoder.finish();
  flipReversedReads(records);
  const ByteVector classes = QualityClasses::tableFor(records);
  const QualityStreams qualities = qualityKernels().encode(records, classes, workspace.weights);

  std::vector<Bytes> parts = {fields, bytesOfWords(text), bases, classes};
  for (const auto& words : qualities) parts.push_back(bytesOfWords(words));
  size_t most = 1;
  for (const Bytes part : parts) most += kMaxVarintBytes + part.size();
  encoded.body.resize(most);
  ByteWriter writer(encoded.body);
  writer.byte(static_cast<uint8_t>(syntax));
  for (const Bytes part : parts) writer.sized(part);
  encoded.body.resize(writer.size());
  return encoded;
}

void decode(Bytes body, Bytes rest, MutableBytes output) {
  ByteReader reader(body);
  const auto syntax = static_cast<Syntax>(reader.byte());
  const Bytes fields = reader.sized(), text = reader.sized(), bases = reader.sized();
  const Bytes classes = reader.sized();
  std::array<Bytes, kQualityLanes> lanes;
  for (Bytes& lane : lanes) lane = reader.sized();
  reader.expectEnd();
  requireWellFormed(syntax <= Syntax::Bam, "the syntax is unknown");
  requireWellFormed(output.size() <= kMaxBlockBytes, "the block is too long");

  Workspace& workspace = workspaceFor(syntax, output.size());
  Records& records = workspace.records;
  codeRecords(RangeDecoder(fields), SymbolDecoder(text), records, output.size());
  const auto letters = std::make_unique<LetterModel>();
  RangeDecoder baseCoder(bases);
  codeAllBases(baseCoder, workspace, *letters);
  records.qualities.resize(countBases(records));
  flipReversedReads(records);
  qualityKernels().decode(records, classes, workspace.weights, lanes);
  flipReversedReads(records);
  letters->restore(records);
  CaseModel().restore(baseCoder, records);
  baseCoder.finish();
  Copies(records).restore();
  writeBlock(records, rest, output);
}

}  // namespace coldframe::reads
