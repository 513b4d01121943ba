#include "wrappers/deflate/chain.h"

namespace coldframe::deflate {

std::vector<std::unique_ptr<Links::Tables>>& Links::spares() {
  thread_local std::vector<std::unique_ptr<Tables>> tables;
  return tables;
}

Links::Links(size_t windowBytes) {
  if (spares().empty()) spares().push_back(std::make_unique<Tables>());
  tables_.reset(spares().back().release());
  spares().pop_back();
  if (tables_->usedOffsets + windowBytes + kRingSize > UINT32_MAX) {
    tables_->heads.fill(0);
    tables_->usedOffsets = 0;
  }
  offset_ = tables_->usedOffsets + kRingSize;
  tables_->usedOffsets = offset_ + static_cast<uint32_t>(windowBytes);
}

void Links::Recycle::operator()(Tables* tables) const {
  constexpr size_t kMaxSpares = 6;
  std::unique_ptr<Tables> spare(tables);
  if (spares().size() < kMaxSpares) spares().push_back(std::move(spare));
}

uint32_t Chain::hashNearEnd(uint32_t position) const {
  const uint32_t word = lowBits(wordAt(window_, position), 32);
  return std::visit([word](auto hash) { return hash(word); }, hash_);
}

void Chain::undo(uint32_t from) {
  const uint32_t whole = std::clamp(wholeWords(), from, end_);
  links_.remove(whole, end_, [this](uint32_t at) { return hashNearEnd(at); });
  withHasher([&](auto hashAt) { links_.remove(from, whole, hashAt); });
}

}  // namespace coldframe::deflate
