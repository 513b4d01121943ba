// Some programs put doubtful or clipped bases in lower case. Such reads are coded in upper case,
// and each letter's case is then predicted from its quality and the case before it.
#pragma once

#include "codecs/reads/numbers.h"
#include "codecs/reads/records.h"

namespace coldframe::reads {

constexpr uint8_t kLowerCaseBit = 0x20;

class CaseModel {
 public:
  /// Puts the letters in upper case, and keeps what `write` needs.
  void fold(Records& records) {
    eachLetter(records, [&](uint8_t& letter, BitModel& model) {
      const bool isLower = (letter & kLowerCaseBit) != 0;
      letter &= ~kLowerCaseBit;
      folded_.push_back(static_cast<uint16_t>((&model - models_.data()) << 1 | isLower));
      return isLower;
    });
  }

  void write(RangeEncoder& coder) {
    for (const uint16_t letter : folded_) models_[letter >> 1].code(coder, (letter & 1) != 0);
  }

  /// The records have their letters and qualities.
  void restore(RangeDecoder& coder, Records& records) {
    eachLetter(records, [&](uint8_t& letter, BitModel& model) {
      const bool isLower = model.code(coder, false);
      letter |= isLower ? kLowerCaseBit : 0;
      return isLower;
    });
  }

 private:
  static constexpr uint32_t kNoLetterYet = 2;

  template <class Visit>
  void eachLetter(Records& records, Visit visit) {
    for (const Read& read : records.reads) {
      if ((read.style & kMixedCase) == 0 || read.isCopy()) continue;
      uint32_t before = kNoLetterYet;
      for (uint32_t at = read.bases.start; at < read.bases.end(); ++at) {
        if (static_cast<uint8_t>((records.bases[at] | kLowerCaseBit) - 'a') > 25) continue;
        before = visit(records.bases[at], models_[before << 8 | records.qualities[at]]);
      }
    }
  }

  std::array<BitModel, (kNoLetterYet + 1) << 8> models_;
  /// Each letter's model, and in the lowest bit its case.
  std::vector<uint16_t> folded_;
};

}  // namespace coldframe::reads
