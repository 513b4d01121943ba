#include "codecs/reads/quality_classes.h"

namespace coldframe::reads {
namespace {

struct QualityClass {
  ByteVector qualities;
  uint64_t count = 0;
};

}  // namespace

ByteVector QualityClasses::tableFor(const Records& records) {
  std::array<uint32_t, 256> counts{};
  for (const Read& read : records.reads) {
    if (!read.hasOwnQualities()) continue;
    for (const uint8_t quality : within(records.qualities, read.bases)) ++counts[quality];
  }
  std::vector<QualityClass> classes;
  for (size_t quality = 0; quality < counts.size(); ++quality) {
    if (counts[quality] > 0) classes.push_back({{static_cast<uint8_t>(quality)}, counts[quality]});
  }
  while (classes.size() > kRowSymbols) {
    auto best = classes.begin();
    for (auto one = best; one + 1 != classes.end(); ++one) {
      if (one[0].count + one[1].count < best[0].count + best[1].count) best = one;
    }
    best->qualities.insert(best->qualities.end(), best[1].qualities.begin(),
                           best[1].qualities.end());
    best->count += best[1].count;
    classes.erase(best + 1);
  }

  ByteVector table;
  for (const auto& [qualities, count] : classes) {
    // Each has one slot, and the spare ones are shared out by count.
    uint64_t passed = 0, given = 0;
    for (const uint8_t quality : qualities) {
      passed += counts[quality];
      const uint64_t due = (passed * (kSlots - qualities.size()) + count / 2) / count;
      table.insert(table.end(), {quality, static_cast<uint8_t>(due - given)});
      given = due;
    }
  }
  return table;
}

QualityClasses::QualityClasses(Bytes table) {
  requireWellFormed(table.size() % 2 == 0, "the table of qualities is cut off");
  uint32_t start = 0;
  for (size_t at = 0; at < table.size(); at += 2) {
    const uint8_t quality = table[at];
    const uint32_t frequency = table[at + 1] + 1;
    requireWellFormed(
        (at == 0 || quality > table[at - 2]) && count_ < kRowSymbols && start + frequency <= kSlots,
        "the table of qualities is malformed");
    members_[quality] = {static_cast<uint16_t>(start), static_cast<uint16_t>(frequency),
                         static_cast<uint16_t>(count_),
                         static_cast<uint16_t>(64 * at / table.size())};
    std::fill_n(&bySlot_[count_][start], frequency, quality);
    areAllSingle_ &= frequency == kSlots;
    start = (start + frequency) % kSlots;
    count_ += start == 0;
  }
  requireWellFormed(start == 0, "the table of qualities is cut off");
}

}  // namespace coldframe::reads
