// Holds the state that a job's threads share. Any number of them parse blocks at once, each against
// a snapshot of the shared grammar. They then commit one at a time and in input order. As the parse
// depends only on the text, a commit's result does not depend on which snapshot its block saw.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "codecs/grammar/builder.h"
#include "codecs/grammar/table_builder.h"

namespace coldframe::grammar {

struct CollectionCounts {
  GrammarCounts grammar;
  uint64_t generations = 0;
};

/// A generation is a set of blocks that may copy from each other. Generations share nothing.
struct Generation;
/// Holds a block's table, and the label that its caller gave it.
struct StoredTable {
  ByteVector bytes;
  CopyTable view;
  uint32_t label = 0;
  /// This is computed when the table is stored, to detect later corruption in memory.
  size_t checksum = 0;
};

struct ParsedBlock {
  std::shared_ptr<Generation> generation;
  PrivateGrammar grammar;
};

/// Holds the tables of a block's generation so far. The block's own table is the last.
class CommittedBlock {
 public:
  explicit CommittedBlock(std::vector<std::shared_ptr<const StoredTable>> tables)
      : tables_(std::move(tables)) {}

  Bytes table() const { return tables_.back()->bytes; }
  /// Decodes the block's text as a reader would, and returns the labels of the tables that it
  /// needed, its own first. It throws unless `decoded`, which came from the frame, equals the
  /// block's table, and the other tables still match their checksums.
  std::vector<uint32_t> expand(Bytes decoded, std::span<uint8_t> text) const;

 private:
  std::vector<std::shared_ptr<const StoredTable>> tables_;
};

class Collection {
 public:
  /// A generation is sealed once its rules and tables take `budget` bytes.
  explicit Collection(uint64_t budget);

  ParsedBlock parse(Bytes text) const;
  /// Adds a parsed block to the grammar and builds its table. It replaces the wildcards in `text`
  /// with bases.
  CommittedBlock commit(ParsedBlock block, std::span<uint8_t> text, Alphabet alphabet,
                        uint32_t label);

  /// Loads a table of an existing archive's last generation, and labels it by its number. Tables
  /// come in order, perhaps with gaps. Returns false if the generation is full.
  bool restore(Bytes table);
  /// Parses the text of a restored table, once all are restored. Returns nothing if that text needs
  /// a table that is missing.
  std::optional<ParsedBlock> reparse(uint32_t block) const;
  /// Merges a reparsed block into the grammar, so that later blocks can copy from it. Blocks must
  /// come in order.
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
