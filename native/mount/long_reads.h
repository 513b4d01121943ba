// The kernel reads only 128 KiB ahead, and a trip to the engine takes longer than copying that. So
// where reads follow each other, longer blocks are fetched ahead of them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace coldframe::mount {

struct Read {
  uint64_t handle;
  uint64_t inode;
  uint64_t offset;
  uint32_t size;

  uint64_t end() const { return offset + size; }
};

/// `Ends` has `forward(read)`, `fetch(read)` and `reply(read, bytes)`. A fetch's handle is its
/// slot.
template <typename Ends>
class LongReads {
 public:
  void read(const Read& read) {
    Block* block = find(read);
    if (!block) {
      Ends::forward(read);
      if (read.size < kFullReadBytes) return;
      // Two full reads in a row start a run.
      const bool follows = std::ranges::any_of(recent_, [&](const Read& earlier) {
        return earlier.inode == read.inode && earlier.end() == read.offset;
      });
      recent_[fullReads_++ % recent_.size()] = read;
      if (follows) fetch(read.inode, read.end());
      return;
    }
    block->lastUse = ++clock_;
    if (block->isPending)
      block->waiting.push_back(read);
    else
      answer(*block, read);
    const bool endsFile = !block->isPending && block->bytes.size() < kBlockBytes;
    if (!endsFile) fetch(read.inode, block->range.end());
  }

  /// Takes the memory of `bytes`, and leaves other memory there.
  void arrived(size_t slot, std::vector<char>& bytes) {
    Block& block = blocks_.at(slot);
    block.bytes.swap(bytes);
    block.isPending = false;
    for (const Read& read : std::exchange(block.waiting, {})) answer(block, read);
  }

  /// Reads that touch none of the damage must still succeed, so each is tried by itself.
  void failed(size_t slot) {
    Block& block = blocks_.at(slot);
    for (const Read& read : block.waiting) Ends::forward(read);
    block = {};
  }

 private:
  static constexpr uint32_t kFullReadBytes = 128 << 10;
  static constexpr uint32_t kBlockBytes = 1 << 20;
  static constexpr size_t kRuns = 8;

  struct Block {
    Read range{};
    /// Fewer than the range's where the file ends.
    std::vector<char> bytes;
    std::vector<Read> waiting;
    bool isPending = false;
    uint64_t lastUse = 0;
  };

  Block* find(const Read& read) {
    const auto found = std::ranges::find_if(blocks_, [&](const Block& block) {
      return block.range.inode == read.inode && block.range.offset <= read.offset &&
             read.end() <= block.range.end();
    });
    return found == blocks_.end() ? nullptr : &*found;
  }

  void fetch(uint64_t inode, uint64_t offset) {
    if (find({0, inode, offset, kBlockBytes})) return;
    const auto oldest = std::ranges::min_element(
        blocks_, {}, [](const Block& block) { return std::pair(block.isPending, block.lastUse); });
    if (oldest->isPending) return;
    oldest->range = {static_cast<uint64_t>(oldest - blocks_.begin()), inode, offset, kBlockBytes};
    oldest->isPending = true;
    oldest->lastUse = ++clock_;
    Ends::fetch(oldest->range);
  }

  static void answer(const Block& block, const Read& read) {
    const std::span<const char> all(block.bytes);
    const auto rest = all.subspan(std::min<size_t>(read.offset - block.range.offset, all.size()));
    Ends::reply(read, rest.first(std::min<size_t>(read.size, rest.size())));
  }

  std::array<Block, 3 * kRuns> blocks_;
  std::array<Read, kRuns> recent_{};
  size_t fullReads_ = 0;
  uint64_t clock_ = 0;
};

}  // namespace coldframe::mount
