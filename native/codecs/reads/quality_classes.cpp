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
  for (const auto& [qualities, total] : classes) {
    // Each has one slot, and the spare ones are shared out by count.
    uint64_t passed = 0, given = 0;
    for (const uint8_t quality : qualities) {
      passed += counts[quality];
      const uint64_t due = (passed * (kSlots - qualities.size()) + total / 2) / total;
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
        (at == 0 || quality > table[at - 2]) && count < kRowSymbols && start + frequency <= kSlots,
        "the table of qualities is malformed");
    classOf[quality] = static_cast<uint8_t>(count);
    byQuality[quality] = {quality, static_cast<uint8_t>(64 * at / table.size()),
                          static_cast<uint8_t>(start), table[at + 1]};
    std::fill_n(&bySlot[count * kSlots + start], frequency, byQuality[quality]);
    areAllSingle &= frequency == kSlots;
    start = (start + frequency) % kSlots;
    count += start == 0;
  }
  requireWellFormed(start == 0, "the table of qualities is cut off");
}

}  // namespace coldframe::reads
