#include "wrappers/deflate/code_lengths.h"

#include <algorithm>
#include <array>

#include "wrappers/deflate/huffman.h"

namespace coldframe::deflate {
namespace {

/// A node is its weight, its height and its number, from the top bits down. A leaf's number is its
/// symbol, and inner nodes are numbered from `kMaxSymbols` as they are made.
using Node = uint64_t;
constexpr uint32_t kFieldBits = 16;

constexpr Node nodeOf(uint64_t weight, uint64_t height, uint32_t number) {
  return weight << 2 * kFieldBits | height << kFieldBits | number;
}
constexpr uint64_t weightOf(Node node) { return node >> 2 * kFieldBits; }
constexpr uint32_t heightOf(Node node) { return lowBits(node >> kFieldBits, kFieldBits); }
constexpr uint32_t numberOf(Node node) { return lowBits(node, kFieldBits); }

struct Leaves {
  std::array<Node, kMaxSymbols + 1> nodes;
  uint32_t size = 0;

  explicit Leaves(std::span<const uint32_t> counts) {
    for (uint32_t symbol = 0; symbol < counts.size(); ++symbol) {
      nodes[size] = nodeOf(counts[symbol], 0, symbol);
      size += counts[symbol] != 0;
    }
  }
  void add(uint32_t symbol) { nodes[size++] = nodeOf(1, 0, symbol); }
};

/// This is how many leaves lie at each depth.
using Levels = std::array<int, kMaxSymbols>;

class Tree {
 public:
  /// Returns the number of the parent.
  uint32_t join(Node first, Node second) {
    joined_[size_++] = static_cast<uint16_t>(numberOf(first));
    joined_[size_++] = static_cast<uint16_t>(numberOf(second));
    return kMaxSymbols + size_ / 2 - 1;
  }

  /// Calls `visit(number, depth)` for all nodes but the root, from the last joined to the first.
  template <class Visit>
  void descend(Visit visit) const {
    std::array<uint16_t, 2 * kMaxSymbols> depths;
    depths[kMaxSymbols + size_ / 2 - 1] = 0;
    for (uint32_t at = size_; at-- > 0;) {
      visit(joined_[at], depths[joined_[at]] = depths[kMaxSymbols + at / 2] + 1U);
    }
  }

  /// The leaves that were joined first get the longest codes.
  void deal(Levels levels, uint32_t length, MutableBytes lengths) const {
    for (const uint16_t number : std::span(joined_).first(size_)) {
      if (number >= kMaxSymbols) continue;
      while (levels[length] == 0) --length;
      --levels[length];
      lengths[number] = static_cast<uint8_t>(length);
    }
  }

 private:
  std::array<uint16_t, 2 * kMaxSymbols> joined_;
  uint32_t size_ = 0;
};

/// Makes two leaves of the deepest one that lies above `limit`.
void splitLeafAbove(uint32_t limit, Levels& levels) {
  uint32_t depth = limit - 1;
  while (levels[depth] == 0) --depth;
  --levels[depth];
  levels[depth + 1] += 2;
}

/// Equal weights make many trees optimal. The order in which zlib's heap yields them picks one.
Tree joinByHeap(Leaves heap) {
  auto& nodes = heap.nodes;
  const auto precedes = [](Node a, Node b) { return a >> kFieldBits <= b >> kFieldBits; };
  const auto sink = [&](uint32_t slot, Node node) {
    for (uint32_t child = 2 * slot + 1; child < heap.size; child = 2 * slot + 1) {
      child += (child + 1 < heap.size) & precedes(nodes[child + 1], nodes[child]);
      if (precedes(node, nodes[child])) break;
      nodes[slot] = nodes[child];
      slot = child;
    }
    nodes[slot] = node;
  };
  nodes[heap.size] = 0;
  for (uint32_t slot = heap.size / 2; slot-- > 0;) sink(slot, nodes[slot]);
  Tree tree;
  while (heap.size > 1) {
    const Node first = nodes[0];
    sink(0, nodes[--heap.size]);
    const Node second = nodes[0];
    sink(0, nodeOf(weightOf(first) + weightOf(second),
                   std::max(heightOf(first), heightOf(second)) + 1, tree.join(first, second)));
  }
  return tree;
}

/// Joins the lightest nodes. Of equal ones, leaves go first, by symbol, and then inner nodes by
/// age.
Tree joinInOrder(Leaves leaves, bool youngestFirst) {
  if (leaves.size == 0) leaves.add(0);
  if (leaves.size == 1) leaves.add(numberOf(leaves.nodes[0]) == 0 ? 1 : 0);
  std::sort(leaves.nodes.begin(), leaves.nodes.begin() + leaves.size);
  constexpr Node kNone = UINT64_MAX;
  leaves.nodes[leaves.size] = kNone;
  std::array<Node, kMaxSymbols> inner;
  uint32_t nextLeaf = 0;
  uint32_t nextInner = 0;
  const auto takeLightest = [&] {
    return leaves.nodes[nextLeaf] < inner[nextInner] ? leaves.nodes[nextLeaf++]
                                                     : inner[nextInner++];
  };
  Tree tree;
  for (uint32_t made = 0; made + 1 < leaves.size; ++made) {
    inner[made] = kNone;
    const Node first = takeLightest();
    const Node second = takeLightest();
    const uint64_t weight = weightOf(first) + weightOf(second);
    uint32_t slot = made;
    for (; youngestFirst && slot > nextInner && weightOf(inner[slot - 1]) == weight; --slot) {
      inner[slot] = inner[slot - 1];
    }
    inner[slot] = nodeOf(weight, 0, tree.join(first, second));
  }
  return tree;
}

}  // namespace

void zlibLengths(std::span<const uint32_t> counts, uint32_t maxBits, MutableBytes lengths) {
  Leaves leaves(counts);
  if (leaves.size == 0) leaves.add(0);
  if (const uint32_t only = numberOf(leaves.nodes[0]); leaves.size == 1) {
    leaves.add(only < 2 ? only + 1 : 0);
  }
  const Tree tree = joinByHeap(leaves);
  Levels levels{};
  int tooDeep = 0;
  tree.descend([&](uint32_t number, uint32_t depth) {
    tooDeep += depth > maxBits;
    if (number < kMaxSymbols) ++levels[lengths[number] = std::min(depth, maxBits)];
  });
  if (tooDeep == 0) return;
  for (; tooDeep > 0; tooDeep -= 2) {
    splitLeafAbove(maxBits, levels);
    --levels[maxBits];
  }
  tree.deal(levels, maxBits, lengths);
}

void libdeflateLengths(std::span<const uint32_t> counts, uint32_t maxBits, MutableBytes lengths) {
  const Tree tree = joinInOrder(Leaves(counts), false);
  Levels levels{0, 2};
  tree.descend([&](uint32_t number, uint32_t depth) {
    if (number >= kMaxSymbols) splitLeafAbove(std::min(depth + 1, maxBits), levels);
  });
  tree.deal(levels, maxBits, lengths);
}

void isalLengths(std::span<const uint32_t> counts, uint32_t maxBits, MutableBytes lengths) {
  const Tree tree = joinInOrder(Leaves(counts), true);
  Levels levels{};
  uint32_t deepest = 0;
  tree.descend([&](uint32_t number, uint32_t depth) {
    if (number < kMaxSymbols) ++levels[lengths[number] = static_cast<uint8_t>(depth)];
    deepest = std::max(deepest, depth);
  });
  if (deepest <= maxBits) return;
  while (deepest > maxBits) {
    splitLeafAbove(maxBits, levels);
    ++levels[deepest - 1];
    if ((levels[deepest] -= 2) == 0) --deepest;
  }
  tree.deal(levels, maxBits, lengths);
}

}  // namespace coldframe::deflate
