// Codes the fields that SAM and BAM have beyond those of FASTQ.
#pragma once

#include "codecs/reads/text_model.h"

namespace coldframe::reads {

template <class Bits, class Symbols>
class AlignmentModel {
 public:
  AlignmentModel(Bits& bits, TextModel<Bits, Symbols>& text, Records& records, size_t blockBytes)
      : bits_(bits), text_(text), records_(records), blockBytes_(blockBytes) {}

  void code(size_t index) {
    if (!kEncodes) records_.alignments.emplace_back();
    const Read& read = records_.reads[index];
    Alignment& alignment = records_.alignments[index];
    const Alignment last = index > 0 ? records_.alignments[index - 1] : Alignment{};
    codePlace(alignment, last, read.mate > 0 ? &records_.alignments[index - read.mate] : nullptr);
    alignment.mappingQuality =
        mappingQualities_[std::min(last.mappingQuality / 16, 3U)][read.bases.length == 0].code(
            bits_, alignment.mappingQuality);
    alignment.binChange = binChanges_.code(bits_, alignment.binChange, 0);
    codeCigar(alignment.cigar, read.bases.length);
    codeTags(alignment.tags, read.bases.length);
  }

 private:
  static constexpr bool kEncodes = kWrites<Bits>;
  static constexpr uint32_t kCigarEnd = 15;
  /// A value that is longer than this, or as long as its read, is no list of fields.
  static constexpr uint32_t kLongValueBytes = 1024;
  static constexpr uint32_t kLeastPerBaseBytes = 24;

  struct Key {
    uint32_t key = 0;
    Span lastLine;
    TreeModel<8> next;
    BitModel isBytes;
    BitModel isPerBase;
    NumberModel<4> lengths;
  };

  void codePlace(Alignment& a, const Alignment& last, const Alignment* mate) {
    const uint32_t flagContext = mate ? 1 + (mate->flag >> 4 & 15) : 0;
    const uint32_t lowFlag = lowFlags_[flagContext].code(bits_, a.flag & 0xff);
    a.flag = highFlags_[mate ? 1 + ((mate->flag & 0x400) != 0) : 0].code(bits_, a.flag >> 8) << 8 |
             lowFlag;
    if (mate && mirrorsMate_.code(bits_, a.reference == mate->nextReference &&
                                             a.position == mate->nextPosition &&
                                             a.nextReference == mate->reference &&
                                             a.nextPosition == mate->position &&
                                             a.templateLength == 0 - mate->templateLength)) {
      a.reference = mate->nextReference;
      a.position = mate->nextPosition;
      a.nextReference = mate->reference;
      a.nextPosition = mate->position;
      a.templateLength = 0 - mate->templateLength;
      return;
    }
    a.reference = references_.code(bits_, a.reference, last.reference);
    const bool isSameReference = a.reference == last.reference;
    a.position =
        positions_[isSameReference].code(bits_, a.position, isSameReference ? last.position : 0);
    const uint32_t isReverse = (a.flag & kReverseFlag) != 0;
    if (isNextNear_[a.flag & 15].code(bits_, a.nextReference == a.reference)) {
      a.nextReference = a.reference;
      a.nextPosition = nextPositions_[isReverse].code(bits_, a.nextPosition, a.position);
      a.templateLength =
          templateLengths_[isReverse].code(bits_, a.templateLength, a.nextPosition - a.position);
      return;
    }
    a.nextReference = lastFar_ = nextReferences_.code(bits_, a.nextReference, lastFar_);
    a.nextPosition = nextPositions_[2].code(bits_, a.nextPosition, UINT32_MAX);
    a.templateLength = templateLengths_[2].code(bits_, a.templateLength, 0);
  }

  void codeCigar(Span& cigar, uint32_t bases) {
    if (!kEncodes) cigar = Records::spanAfter(records_.cigars);
    uint32_t last = kCigarEnd, beforeLast = kCigarEnd;
    for (uint32_t index = 0;; ++index) {
      const uint32_t known =
          index < cigar.length ? records_.cigars[cigar.start + index] : kCigarEnd;
      const uint32_t kind = kinds_[bases == 0][last][beforeLast].code(bits_, kindOf(known));
      if (kind == kCigarEnd) return;
      requireWellFormed(kind < kCigarLetters.size(), "a CIGAR operation is unknown");
      const bool mayTakeRest = bases > 0 && takesBases(kind);
      const uint32_t length =
          mayTakeRest && takesRest_[kind][std::min(index, 3U)].code(bits_, lengthOf(known) == bases)
              ? bases
              : lengths_[kind][index == 0].code(bits_, lengthOf(known));
      if (mayTakeRest) bases -= std::min(bases, length);
      beforeLast = std::exchange(last, kind);
      if (kEncodes) continue;
      requireWellFormed(records_.cigars.size() < blockBytes_ / 2,
                        "there are too many CIGAR operations");
      records_.cigars.push_back(length << 4 | kind);
      ++cigar.length;
    }
  }

  void codeTags(Span& tags, uint32_t bases) {
    if (!kEncodes) tags = Records::spanAfter(records_.tags);
    // Keys are numbered from 1 as they appear, and 0 ends the list.
    for (uint32_t index = 0, number = 0;; ++index) {
      Tag tag = index < tags.length ? records_.tags[tags.start + index] : Tag{};
      const auto known = index < tags.length
                             ? std::ranges::find(keys_.begin() + 1, keys_.end(), tag.key, &Key::key)
                             : keys_.begin();
      number = keys_[number].next.code(bits_, static_cast<uint32_t>(known - keys_.begin()));
      if (number == 0) return;
      requireWellFormed(number <= std::min(keys_.size(), kMaxTagKeys), "a tag's key is unknown");
      if (number == keys_.size()) keys_.emplace_back().key = codePlainBits(bits_, 24, tag.key);
      tag = {keys_[number].key, codeValue(number, tag.value, bases)};
      if (kEncodes) continue;
      requireWellFormed(records_.tags.size() < blockBytes_ / 4, "there are too many tags");
      records_.tags.push_back(tag);
      ++tags.length;
    }
  }

  bool suitsBytes(uint32_t key, Span value, uint32_t bases) const {
    const uint32_t type = key >> 16;
    if (records_.syntax == Syntax::Bam && (type == 'f' || type == 'd' || type == 'B')) return true;
    return value.length > kLongValueBytes ||
           (value.length == bases && bases >= kLeastPerBaseBytes) ||
           records_.textOf(value).find('\n') != std::string_view::npos;
  }

  Span codeValue(uint32_t number, Span value, uint32_t bases) {
    Key& key = keys_[number];
    const uint32_t kind = kFirstTagText + number;
    if (!key.isBytes.code(bits_, kEncodes && suitsBytes(key.key, value, bases)))
      return key.lastLine = text_.codeLine(kind, value, key.lastLine, text_.lastNumber());
    value.length = key.isPerBase.code(bits_, value.length == bases)
                       ? bases
                       : key.lengths.code(bits_, value.length);
    requireWellFormed(value.length <= blockBytes_, "a tag is too long");
    return text_.codeBytes(kind, value);
  }

  Bits& bits_;
  TextModel<Bits, Symbols>& text_;
  Records& records_;
  size_t blockBytes_;
  TreeModel<8> lowFlags_[17], highFlags_[3], mappingQualities_[4][2];
  BitModel mirrorsMate_, isNextNear_[16];
  DifferenceModel references_, positions_[2], nextReferences_, nextPositions_[3],
      templateLengths_[3];
  uint32_t lastFar_ = 0;
  RepeatModel binChanges_;
  TreeModel<4> kinds_[2][16][16];
  BitModel takesRest_[kCigarLetters.size()][4];
  CountModel lengths_[kCigarLetters.size()][2];
  std::vector<Key> keys_ = std::vector<Key>(1);
};

}  // namespace coldframe::reads
