#include "layout/repeats.h"

#include <algorithm>
#include <bit>
#include <bitset>
#include <utility>
#include <vector>

#include "layout/words.h"

namespace coldframe::layout {
namespace {

constexpr size_t kProbes = 48;
/// The block is looked at in steps of this, so each probe is known by as many of its places.
constexpr size_t kStride = 64;
constexpr size_t kKeyBytes = 16;
constexpr size_t kProbeBytes = kStride + kKeyBytes;
constexpr size_t kLeastDistinctBytes = 6;
constexpr int kFilterBits = 18;

uint64_t keyAt(std::span<const uint8_t> block, size_t at) {
  return hashOfWord(hashOfWord(wordAt(block, at)) + wordAt(block, at + sizeof(uint64_t)));
}

bool isBlank(std::span<const uint8_t> bytes) {
  std::bitset<256> values;
  for (const uint8_t byte : bytes) values.set(byte);
  return values.count() < kLeastDistinctBytes;
}

}  // namespace

double repeatedShare(std::span<const uint8_t> block) {
  const size_t spacing = block.size() / kProbes;
  if (spacing <= kProbeBytes) return 0;
  std::vector<size_t> starts;
  std::vector<std::pair<uint64_t, size_t>> keys;
  std::bitset<size_t{1} << kFilterBits> filter;
  for (size_t probe = 0; probe < kProbes; ++probe) {
    const size_t start = probe * spacing + (hashOfWord(probe) >> 32) % (spacing - kProbeBytes);
    const auto probed = block.subspan(start, kProbeBytes);
    if (isBlank(probed.first(kKeyBytes)) || isBlank(probed.last(kKeyBytes))) continue;
    for (size_t at = start; at < start + kStride; ++at) {
      keys.emplace_back(keyAt(block, at), at);
      filter.set(keys.back().first >> (64 - kFilterBits));
    }
    starts.push_back(start);
  }
  if (starts.empty()) return 0;
  std::ranges::sort(keys);

  std::bitset<kProbes + 1> repeated;
  for (size_t at = 0; at < starts.back(); at += kStride) {
    const uint64_t key = keyAt(block, at);
    if (!filter[key >> (64 - kFilterBits)] || isBlank(block.subspan(at, kKeyBytes))) continue;
    // Each probe with this key that starts later is a repeat.
    auto found = std::ranges::lower_bound(keys, std::pair{key, at + kStride});
    for (size_t seen = 0; found != keys.end() && found->first == key && seen < kProbes; ++seen) {
      repeated.set((found++)->second / spacing);
    }
  }
  return static_cast<double>(repeated.count()) / static_cast<double>(starts.size());
}

}  // namespace coldframe::layout
