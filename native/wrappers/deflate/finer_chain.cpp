#include "wrappers/deflate/finer_chain.h"

namespace coldframe::deflate {

void FinerChain::catchUp(const Chain& chain, uint32_t position) {
  const uint32_t end =
      std::min(chain.end(), static_cast<uint32_t>(window_.size() - sizeof(uint64_t)));
  const auto hashAt = hasher();
  uint16_t* const ranks = ranks_.data();
  const Links& coarse = chain.links();
  for (uint32_t at = std::max(end_, position - std::min(position, Chain::kReach)); at < end;) {
    const uint32_t from = at;
    for (uint32_t link = 0; at < end && (link = coarse[at]) != 0; ++at) {
      ranks[at % Links::kRingSize] = ranks[(at - link) % Links::kRingSize] + 1;
    }
    links_.add(from, at, hashAt);
    const uint32_t gap = at;
    while (at < end && coarse[at] == 0) ++at;
    links_.leaveOut(gap, at);
  }
  end_ = end;
}

void FinerChain::undo(uint32_t from) {
  if (from < end_) links_.remove(from, std::exchange(end_, from), hasher());
}

}  // namespace coldframe::deflate
