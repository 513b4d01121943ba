#include "wrappers/deflate/trees.h"

#include <algorithm>
#include <vector>

namespace coldframe::deflate {
namespace {

namespace tree = tree_alphabet;

struct Node {
  uint32_t weight = 0;
  uint32_t height = 0;
  uint32_t parent = 0;
  uint32_t length = 0;
};

/// Equal weights make many trees optimal. The order in which this heap yields them picks one.
class NodeHeap {
 public:
  NodeHeap(const std::vector<Node>& nodes, std::vector<uint32_t> members)
      : nodes_(nodes), slots_(std::move(members)) {
    for (size_t slot = slots_.size() / 2; slot-- > 0;) sink(slot);
  }

  size_t size() const { return slots_.size(); }
  uint32_t top() const { return slots_.front(); }

  void replaceTop(uint32_t node) {
    slots_.front() = node;
    sink(0);
  }

  void dropTop() {
    const uint32_t last = slots_.back();
    slots_.pop_back();
    replaceTop(last);
  }

 private:
  bool precedes(size_t slot, size_t other) const {
    const Node& a = nodes_[slots_[slot]];
    const Node& b = nodes_[slots_[other]];
    return a.weight < b.weight || (a.weight == b.weight && a.height <= b.height);
  }

  void sink(size_t slot) {
    for (size_t child = 2 * slot + 1; child < size(); child = 2 * slot + 1) {
      if (child + 1 < size() && precedes(child + 1, child)) ++child;
      if (precedes(slot, child)) return;
      std::swap(slots_[slot], slots_[child]);
      slot = child;
    }
  }

  const std::vector<Node>& nodes_;
  std::vector<uint32_t> slots_;
};

/// Returns the symbols that get a code: those that occur, and others to make at least two.
std::vector<uint32_t> leavesOf(std::vector<Node>& nodes) {
  std::vector<uint32_t> leaves;
  for (uint32_t symbol = 0; symbol < nodes.size(); ++symbol) {
    if (nodes[symbol].weight != 0) leaves.push_back(symbol);
  }
  while (leaves.size() < 2) {
    leaves.push_back(!leaves.empty() && leaves.back() < 2 ? leaves.back() + 1 : 0);
    nodes[leaves.back()].weight = 1;
  }
  return leaves;
}

/// Appends the inner nodes. Returns all nodes but the root, in the order in which they were joined.
std::vector<uint32_t> joinNodes(std::vector<Node>& nodes) {
  NodeHeap heap(nodes, leavesOf(nodes));
  std::vector<uint32_t> joined;
  while (heap.size() > 1) {
    const uint32_t first = heap.top();
    heap.dropTop();
    const uint32_t second = heap.top();
    const auto parent = static_cast<uint32_t>(nodes.size());
    nodes.push_back({nodes[first].weight + nodes[second].weight,
                     std::max(nodes[first].height, nodes[second].height) + 1});
    nodes[first].parent = nodes[second].parent = parent;
    joined.insert(joined.end(), {first, second});
    heap.replaceTop(parent);
  }
  return joined;
}

void buildLengths(std::span<const uint32_t> counts, uint32_t maxBits, std::span<uint8_t> lengths) {
  std::vector<Node> nodes;
  nodes.reserve(2 * counts.size());
  for (const uint32_t count : counts) nodes.push_back({count});
  const std::vector<uint32_t> joined = joinNodes(nodes);

  std::array<int, kMaxCodeBits + 1> leavesOfLength{};
  int tooDeep = 0;
  for (auto index = joined.rbegin(); index != joined.rend(); ++index) {
    Node& node = nodes[*index];
    const uint32_t depth = nodes[node.parent].length + 1;
    if (depth > maxBits) ++tooDeep;
    node.length = std::min(depth, maxBits);
    if (*index >= counts.size()) continue;
    lengths[*index] = static_cast<uint8_t>(node.length);
    ++leavesOfLength[node.length];
  }
  if (tooDeep == 0) return;

  for (; tooDeep > 0; tooDeep -= 2) {
    uint32_t length = maxBits - 1;
    while (leavesOfLength[length] == 0) --length;
    --leavesOfLength[length];
    leavesOfLength[length + 1] += 2;
    --leavesOfLength[maxBits];
  }
  uint32_t length = maxBits;
  for (const uint32_t index : joined) {
    if (index >= counts.size()) continue;
    while (leavesOfLength[length] == 0) --length;
    --leavesOfLength[length];
    lengths[index] = static_cast<uint8_t>(length);
  }
}

struct TreeItem {
  uint32_t symbol;
  uint32_t extra = 0;
  uint32_t extraBits = 0;
};

/// Codes as much of a run as `symbol` can, and returns the length that is left.
uint32_t addRepeats(uint32_t symbol, uint32_t run, std::vector<TreeItem>& items) {
  const Range range = tree::kRepeats[symbol - tree::kRepeatLast];
  while (run >= range.base) {
    const uint32_t extra = std::min(run - range.base, (1U << range.extraBits) - 1);
    items.push_back({symbol, extra, range.extraBits});
    run -= range.base + extra;
  }
  return run;
}

/// Returns how many lengths it stated: all up to the last that is not zero.
uint32_t addLengths(Bytes lengths, std::vector<TreeItem>& items) {
  while (lengths.back() == 0) lengths = lengths.first(lengths.size() - 1);
  for (size_t at = 0; at < lengths.size();) {
    const uint8_t length = lengths[at];
    uint32_t run = 0;
    for (; at < lengths.size() && lengths[at] == length; ++at) ++run;
    if (length == 0) {
      run = addRepeats(tree::kFewZeros, addRepeats(tree::kManyZeros, run, items), items);
    } else {
      items.push_back({length});
      run = addRepeats(tree::kRepeatLast, run - 1, items);
    }
    items.insert(items.end(), run, {length});
  }
  return static_cast<uint32_t>(lengths.size());
}

}  // namespace

CodeLengths predictLengths(std::span<const Token> tokens, const uint8_t* content) {
  std::array<uint32_t, kLiteralLengthSymbols> literalLengthCounts{};
  std::array<uint32_t, kDistanceSymbols> distanceCounts{};
  literalLengthCounts[kEndOfBlock] = 1;
  for (const Token token : tokens) {
    if (token.isMatch()) {
      ++literalLengthCounts[kFirstLengthSymbol + kRangeOfLength[token.length]];
      ++distanceCounts[distanceSymbol(token.distance)];
    } else {
      ++literalLengthCounts[*content];
    }
    content += token.length;
  }
  CodeLengths lengths;
  buildLengths(literalLengthCounts, kMaxCodeBits, lengths.literalLength);
  buildLengths(distanceCounts, kMaxCodeBits, lengths.distance);
  return lengths;
}

void writeTrees(const CodeLengths& lengths, BitWriter& writer) {
  std::vector<TreeItem> items;
  writer.put(addLengths(lengths.literalLength, items) - kFirstLengthSymbol, 5);
  writer.put(addLengths(lengths.distance, items) - 1, 5);

  std::array<uint32_t, tree::kSymbols> counts{};
  for (const TreeItem& item : items) ++counts[item.symbol];
  std::array<uint8_t, tree::kSymbols> treeLengths{};
  buildLengths(counts, tree::kMaxCodeBits, treeLengths);

  uint32_t stated = tree::kSymbols;
  while (stated > tree::kMinStated && treeLengths[tree::kOrder[stated - 1]] == 0) --stated;
  writer.put(stated - tree::kMinStated, 4);
  for (uint32_t i = 0; i < stated; ++i) writer.put(treeLengths[tree::kOrder[i]], 3);

  const Codes codes = canonicalCodes(treeLengths);
  for (const TreeItem& item : items) {
    writer.put(codes[item.symbol].bits, codes[item.symbol].length);
    writer.put(item.extra, item.extraBits);
  }
}

}  // namespace coldframe::deflate
