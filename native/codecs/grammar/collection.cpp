#include "codecs/grammar/collection.h"

#include <map>
#include <string_view>

#include "common/errors.h"

namespace coldframe::grammar {

struct Generation {
  RuleSet sink;
  RuleSet::Snapshot snapshot{sink};
  std::vector<std::shared_ptr<const StoredTable>> tables;
  std::vector<const CopyTable*> views;
  std::vector<Depths> depths;
  uint64_t tableBytes = 0;

  void add(std::shared_ptr<const StoredTable> table) {
    tableBytes += table->bytes.size();
    views.push_back(&table->view);
    tables.push_back(std::move(table));
  }
};

namespace {

size_t checksumOf(Bytes bytes) {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::shared_ptr<const StoredTable> store(ByteVector bytes, uint32_t label) {
  auto table = std::make_shared<StoredTable>();
  table->bytes = std::move(bytes);
  table->view = CopyTable::view(table->bytes);
  table->label = label;
  table->checksum = checksumOf(table->bytes);
  return table;
}

/// Drops copies from tables that are not worth decoding. A reader decodes every table that a block
/// copies from. Once the most useful ones fill its cache, a further table is kept only if enough is
/// copied from it. Otherwise scattered repeats in a large genome would make each block depend on
/// all the others.
void dropCostlySources(std::vector<Alignment>& alignments, const Generation& generation) {
  constexpr uint64_t kFreeTableBytes = 32 << 20;
  constexpr uint64_t kTableBytesPerCopiedByte = 256;
  std::map<uint32_t, uint64_t> copied;
  for (const Alignment& copy : alignments) copied[copy.source.block] += copy.end - copy.start;
  copied.erase(countOf(generation.tables));

  std::vector<std::pair<uint64_t, uint32_t>> byUse;
  for (const auto& [block, bytes] : copied) byUse.emplace_back(bytes, block);
  std::ranges::sort(byUse, std::greater{});
  std::vector<bool> dropped(generation.tables.size() + 1);
  uint64_t needed = 0;
  for (const auto& [bytes, block] : byUse) {
    const uint64_t tableBytes = generation.tables[block]->bytes.size();
    dropped[block] =
        needed + tableBytes > kFreeTableBytes && tableBytes > bytes * kTableBytesPerCopiedByte;
    needed += dropped[block] ? 0 : tableBytes;
  }
  std::erase_if(alignments, [&](const Alignment& copy) { return dropped[copy.source.block]; });
}

}  // namespace

std::vector<uint32_t> CommittedBlock::expand(Bytes decoded, std::span<uint8_t> text) const {
  requireWellFormed(std::ranges::equal(decoded, table()), "its table decoded to other bytes");
  requireArgument(text.size() == tables_.back()->view.header.textLength, "wrong text length");
  std::vector<const CopyTable*> views;
  for (const auto& table : tables_) views.push_back(&table->view);
  std::vector<bool> used(views.size());
  TextReader(views, &used).read(countOf(views) - 1, 0, false, text);
  std::vector<uint32_t> labels;
  for (size_t block = views.size(); block-- > 0;) {
    if (!used[block]) continue;
    const StoredTable& needed = *tables_[block];
    requireWellFormed(checksumOf(needed.bytes) == needed.checksum, "a table changed in memory");
    labels.push_back(needed.label);
  }
  return labels;
}

Collection::Collection(uint64_t budget) : budget_(budget) { startGeneration(); }

void Collection::startGeneration() {
  const std::lock_guard lock(mutex_);
  generation_ = std::make_shared<Generation>();
  ++counts_.generations;
}

bool Collection::isFull() const {
  const Generation& open = *generation_;
  return !open.tables.empty() && (open.sink.bytes() + open.tableBytes >= budget_ ||
                                  open.sink.nearlyFull() || open.tables.size() == kMaxBlocks);
}

ParsedBlock Collection::parse(Bytes text) const {
  std::unique_lock lock(mutex_);
  ParsedBlock block{generation_, PrivateGrammar(generation_->snapshot)};
  lock.unlock();
  block.grammar.build(text);
  return block;
}

std::vector<Anchor> Collection::merge(ParsedBlock parsed, uint32_t block) {
  Generation& open = *generation_;
  const Symbol root = parsed.grammar.mergeInto(open.sink)[0];
  {
    const std::lock_guard lock(mutex_);
    open.snapshot = RuleSet::Snapshot(open.sink);
  }
  return findAnchors(open.sink, root, block, counts_.grammar);
}

CommittedBlock Collection::commit(ParsedBlock block, std::span<uint8_t> text, Alphabet alphabet,
                                  uint32_t label) {
  if (sealed_.exchange(false) || isFull()) startGeneration();
  if (block.generation != generation_) {
    // The sealed grammar is freed before the new one grows.
    { const ParsedBlock stale = std::move(block); }
    block = parse(text);
  }
  Generation& open = *generation_;
  const Sources sources(open.views, text, alphabet);
  std::vector<Alignment> alignments = align(sources, merge(std::move(block), sources.ownBlock()));
  dropCostlySources(alignments, open);
  BuiltTable built = buildTable(sources, open.depths, alignments);

  const CopyTable table = built.parts.view();
  ByteVector bytes(table.header.tableBytes());
  table.writeTo(bytes);
  open.add(store(std::move(bytes), label));
  open.depths.push_back(std::move(built.depths));
  return CommittedBlock(open.tables);
}

bool Collection::restore(Bytes table) {
  if (isFull()) return false;
  Generation& open = *generation_;
  ByteVector bytes(table.begin(), table.end());
  const uint32_t block = CopyTable::view(bytes).header.block;
  requireArgument(block >= open.tables.size(), "a generation's tables are out of order");
  while (open.tables.size() < block) open.add(std::make_shared<StoredTable>());
  open.add(store(std::move(bytes), block));
  return true;
}

std::optional<ParsedBlock> Collection::reparse(uint32_t block) const {
  const std::span<const CopyTable* const> views = generation_->views;
  requireArgument(block < views.size(), "no such table");
  ByteVector text(views[block]->header.textLength);
  try {
    TextReader(views.first(block + 1)).read(block, 0, false, text);
  } catch (const MalformedFrame&) {
    return {};
  }
  return parse(text);
}

void Collection::relearn(std::optional<ParsedBlock> parsed, uint32_t block) {
  Generation& open = *generation_;
  requireArgument(block == open.depths.size() && block < open.views.size(), "not its turn");
  const CopyTable& table = *open.views[block];
  // No anchor leads to a table that was not parsed, but copies may still pass through parts of it.
  open.depths.push_back(parsed ? depthsOf(table, open.views, open.depths) : worstDepthsOf(table));
  if (parsed && !isFull()) merge(std::move(*parsed), block);
}

}  // namespace coldframe::grammar
