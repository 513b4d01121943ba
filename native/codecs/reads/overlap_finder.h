// The encoder's search for the places of reads on the consensus.
#pragma once

#include "codecs/reads/consensus.h"

namespace coldframe::reads {

class OverlapFinder {
 public:
  /// `table` is working memory.
  OverlapFinder(const Consensus& consensus, std::vector<uint32_t>& table);

  /// Cuts bases into segments. Fresh ones have no diagonal yet.
  std::vector<Segment>& find(Bytes bases, Diagonal mate);
  /// Lets later reads find those segments, which now all have their places.
  void remember();

 private:
  /// A sampled run of bases that reads the same from either strand.
  struct Seed {
    uint32_t middle;
    uint32_t slot;
    /// Some more bits of its hash, and which strand it was read from.
    uint32_t mark;
    /// Where it was last seen.
    Diagonal diagonal;
  };

  /// A segment, and about how many bits it saves.
  struct Match {
    Segment segment;
    int gain = 0;
  };

  struct Reach {
    uint32_t length = 0;
    int gain = 0;
  };

  void findSeeds();
  Reach reach(Diagonal diagonal, uint32_t at, int step, uint32_t most) const;
  Placing placingOf(Diagonal diagonal) const;
  Match bestSeeded(size_t& seed, uint32_t from, uint32_t to) const;
  Match bestShifted(uint32_t from, uint32_t to) const;
  void cover(uint32_t from, uint32_t to, int depth);
  void add(Segment segment);
  void addUnmatched(uint32_t to);

  const Consensus& consensus_;
  std::vector<uint32_t>& table_;
  int slotBits_;
  Bytes bases_;
  Diagonal mate_;
  /// Of the last segment that has one.
  Diagonal last_;
  std::vector<Seed> seeds_;
  std::vector<Segment> segments_;
};

}  // namespace coldframe::reads
