// The state that a job's builders share. Any number of threads parse blocks at once, each against a
// snapshot of the sink grammar. They then commit one at a time and in input order. As the parse is
// stable, what a commit yields does not depend on which snapshot its block saw.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "core/grammar/builder.h"
#include "core/grammar/table_builder.h"

namespace coldframe::grammar {

struct CollectionCounts {
  GrammarCounts grammar;
  uint64_t generations = 0;
};

/// Blocks that may copy from each other. Generations share nothing.
struct Generation;
/// A block's table, and the label that its caller gave it.
struct StoredTable {
  Bytes bytes;
  CopyTable view;
  uint32_t label = 0;
  /// Taken when it was stored, to show that memory has not changed it since.
  size_t checksum = 0;
};

struct ParsedBlock {
  std::shared_ptr<Generation> generation;
  PrivateGrammar grammar;
};

/// A block with the tables of its generation so far. Its own is the last.
class CommittedBlock {
 public:
  explicit CommittedBlock(std::vector<std::shared_ptr<const StoredTable>> tables)
      : tables_(std::move(tables)) {}

  ByteSpan table() const { return tables_.back()->bytes; }
  /// Reads its text as a reader would. Returns the labels of the tables needed, its own first.
  /// Throws unless `decoded`, from its frame, is its table, and the others are as they were stored.
  std::vector<uint32_t> expand(ByteSpan decoded, std::span<uint8_t> text) const;

 private:
  std::vector<std::shared_ptr<const StoredTable>> tables_;
};

class Collection {
 public:
  /// A generation is sealed once its rules and tables take `budget` bytes.
  explicit Collection(uint64_t budget);

  ParsedBlock parse(ByteSpan text) const;
  /// Replaces the wildcards in `text`.
  CommittedBlock commit(ParsedBlock block, std::span<uint8_t> text, Alphabet alphabet,
                        uint32_t label);

  /// Takes back a table of an archive's last generation, labelled by its number. They come in
  /// order, perhaps with gaps. Returns false if the generation has no room for it.
  bool restore(ByteSpan table);
  /// Once all are restored, parses the text of one, unless that needs a table that is gone.
  std::optional<ParsedBlock> reparse(uint32_t block) const;
  /// Merges it, in order, so that later blocks find their repeats in it.
  void relearn(std::optional<ParsedBlock> parsed, uint32_t block);

  /// Makes the next commit start a new generation. Any thread may call it.
  void seal() { sealed_ = true; }
  const CollectionCounts& counts() const { return counts_; }

 private:
  void startGeneration();
  bool isFull() const;
  std::vector<Anchor> merge(ParsedBlock parsed, uint32_t block);

  uint64_t budget_;
  std::atomic<bool> sealed_ = false;
  CollectionCounts counts_;
  /// Guards what parsing threads read: which generation is open, and its latest snapshot.
  mutable std::mutex mutex_;
  std::shared_ptr<Generation> generation_;
};

}  // namespace coldframe::grammar
