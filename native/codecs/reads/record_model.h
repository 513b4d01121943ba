// Codes all of each record but its bases and qualities.
#pragma once

#include "codecs/reads/alignment_model.h"

namespace coldframe::reads {

template <class Bits, class Symbols>
class RecordModel {
 public:
  RecordModel(Bits& bits, Symbols& symbols, Records& records, size_t blockBytes)
      : bits_(bits),
        records_(records),
        blockBytes_(blockBytes),
        text_(bits, symbols, records.text, 2 * blockBytes),
        alignments_(bits, text_, records, blockBytes) {}

  void code() {
    records_.references.resize(codeCount(records_.references.size(), 2 * kMaxReads));
    Span last;
    for (Span& name : records_.references)
      last = name = text_.codeLine(kReferenceText, name, last, 0);

    records_.reads.resize(codeCount(records_.reads.size(), kMaxReads));
    for (size_t index = 0; index < records_.reads.size(); ++index) {
      codeRead(index);
      if (records_.syntax != Syntax::Fastq) alignments_.code(index);
    }
  }

 private:
  size_t codeCount(size_t known, size_t most) {
    const size_t count = codePlainBits(bits_, 24, static_cast<uint32_t>(known));
    requireWellFormed(count <= std::min(most, blockBytes_), "there are too many records");
    return count;
  }

  void codeRead(size_t index) {
    Read& read = records_.reads[index];
    const Read last = index > 0 ? records_.reads[index - 1] : Read{};
    read.gap = gaps_.code(bits_, read.gap, last.gap);
    read.style = styles_.code(bits_, read.style, last.style);
    if (hasMate_[last.mate > 0].code(bits_, read.mate > 0)) {
      read.mate = lastMate_ = mates_.code(bits_, read.mate, lastMate_);
      requireWellFormed(read.mate > 0 && read.mate <= index, "a read has no such mate");
    }
    const bool hasMate = read.mate > 0;
    const Read& like = hasMate ? records_.reads[index - read.mate] : last;
    read.bases = {last.bases.end(),
                  lengths_[hasMate].code(bits_, read.bases.length, like.bases.length)};
    requireWellFormed(read.bases.length <= blockBytes_ - read.bases.start,
                      "there are too many bases");
    read.name = text_.codeLine(hasMate ? kMateNameText : kNameText, read.name, like.name,
                               read.bases.length);
    if (records_.syntax != Syntax::Fastq) return;
    read.baseWidth = widths_.code(bits_, read.baseWidth, last.baseWidth);
    read.qualityWidth = widths_.code(bits_, read.qualityWidth, last.qualityWidth);
    if ((read.style & kHasComment) != 0)
      read.comment = text_.codeLine(kCommentText, read.comment, read.name, 0);
  }

  Bits& bits_;
  Records& records_;
  size_t blockBytes_;
  TextModel<Bits, Symbols> text_;
  AlignmentModel<Bits, Symbols> alignments_;
  RepeatModel gaps_, styles_, mates_, lengths_[2], widths_;
  BitModel hasMate_[2];
  uint32_t lastMate_ = 0;
};

}  // namespace coldframe::reads
