#include "codecs/grammar/table_coder.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "codecs/grammar/new_bases.h"
#include "entropy/range_coder.h"

namespace coldframe::grammar {
namespace {

constexpr uint32_t kBlockBits = 16;
constexpr uint32_t kLengthBits = 24;

/// This tells what came before a segment.
enum Event : uint32_t { kNewBytes, kCopyEnd };

/// Codes where a copy comes from: near one of the latest diagonals, or anywhere.
class SourceModel {
 public:
  explicit SourceModel(uint32_t ownBlock) : ownBlock_(ownBlock) {}

  template <class Coder>
  Diagonal code(Coder& coder, Event before, uint32_t start, Diagonal source) {
    uint32_t slot = slots_[before].code(coder, nearestSlot(source));
    if (slot == kFar) {
      const uint32_t blocksBack = blocksBack_.code(coder, ownBlock_ - source.block);
      requireWellFormed(blocksBack <= ownBlock_, "a copy comes from before the first block");
      const bool reversed = reversed_.code(coder, source.reversed);
      const auto position = static_cast<uint32_t>(source.sourceOf(start));
      const uint32_t high = positions_.code(coder, position >> kPlainPositionBits);
      const uint32_t low = codePlainBits(coder, kPlainPositionBits, position);
      source = Diagonal::through(start, ownBlock_ - blocksBack, high << kPlainPositionBits | low,
                                 reversed);
      slot = kFar - 1;
    } else {
      const Diagonal& near = recent_[slot];
      const int32_t direction = near.reversed ? -1 : 1;
      const int32_t shift = (source.origin - near.origin) * direction;
      const uint32_t distance = distances_[slot == 0][before].code(coder, std::abs(shift));
      requireWellFormed(distance <= kFarthestShift, "a copy is shifted too far");
      const bool back = distance != 0 && backwards_[before].code(coder, shift < 0);
      source = near;
      source.origin += static_cast<int32_t>(distance) * (back ? -direction : direction);
    }
    std::rotate(recent_.begin(), recent_.begin() + slot, recent_.begin() + slot + 1);
    return recent_[0] = source;
  }

 private:
  static constexpr uint32_t kSlotBits = 5;
  static constexpr uint32_t kFar = (1 << kSlotBits) - 1;
  static constexpr uint32_t kFarthestShift = 1 << 14;
  static constexpr uint32_t kPlainPositionBits = 17;

  uint32_t nearestSlot(const Diagonal& source) const {
    uint32_t nearest = kFar;
    uint64_t least = UINT64_MAX;
    for (uint32_t slot = 0; slot < kFar; ++slot) {
      const Diagonal& near = recent_[slot];
      const uint32_t distance = std::abs(near.origin - source.origin);
      if (near.block != source.block || near.reversed != source.reversed) continue;
      // Naming an older slot costs about as much as a longer shift.
      const uint64_t weight = uint64_t{distance + 1} * (slot + 1);
      if (distance > kFarthestShift || weight >= least) continue;
      nearest = slot;
      least = weight;
    }
    return nearest;
  }

  uint32_t ownBlock_;
  std::array<Diagonal, kFar> recent_;
  std::array<TreeModel<kSlotBits>, 2> slots_;
  std::array<std::array<NumberModel<3>, 2>, 2> distances_;
  std::array<BitModel, 2> backwards_;
  NumberModel<6> blocksBack_;
  BitModel reversed_;
  TreeModel<std::bit_width(kMaxTextLength - 1) - kPlainPositionBits> positions_;
};

/// A step is some bytes that are copied as they are, and then a substitution or the copy's end.
struct Step {
  uint32_t gap = 0;
  /// This is zero at the end of the copy.
  uint8_t change = 0;
};

/// Substitutions in genes favour one place in the codon, so a gap's remainder modulo three is coded
/// separately, in the context of the remainders before it.
class StepModel {
 public:
  explicit StepModel(Alphabet alphabet) : changeBits_(alphabet == Alphabet::Bases ? 2 : 8) {}

  template <class Coder>
  Step code(Coder& coder, bool first, Step step) {
    const uint32_t density = first ? kDensities : std::min(meanWidth_ / kWidthUnit, kDensities - 1);
    const uint32_t codons = codons_[density].code(coder, step.gap / 3);
    requireWellFormed(codons <= kMaxTextLength, "a copy is too long");
    const uint32_t width = std::bit_width(codons);
    const uint32_t size = std::min(width, kSizes - 1);
    const bool ends = ends_[first][size].code(coder, step.change == 0);
    const uint32_t phase = first || ends ? kPhases : phase_;
    const uint32_t rest = rests_[phase][std::min(width, 2U)].code(coder, step.gap % 3);
    requireWellFormed(rest < 3, "a gap's remainder is wrong");
    step.gap = codons * 3 + rest;
    if (ends) return {step.gap, 0};

    meanWidth_ = (3 * meanWidth_ + width * kWidthUnit * 2) / 4;
    phase_ = (phase_ * 3 + rest) % kPhases;
    step.change = static_cast<uint8_t>(
        changes_[std::min(width, 2U)][rest].code(coder, step.change, changeBits_));
    requireWellFormed(step.change != 0, "a substitution changes nothing");
    return step;
  }

 private:
  static constexpr uint32_t kDensities = 12;
  static constexpr uint32_t kWidthUnit = 16;
  static constexpr uint32_t kSizes = 12;
  /// A phase is the last three remainders.
  static constexpr uint32_t kPhases = 27;

  uint32_t changeBits_;
  uint32_t meanWidth_ = 0;
  uint32_t phase_ = 0;
  std::array<NumberModel<2>, kDensities + 1> codons_;
  std::array<std::array<BitModel, kSizes>, 2> ends_;
  std::array<std::array<TreeModel<2>, 3>, kPhases + 1> rests_;
  std::array<std::array<TreeModel<8>, 3>, 3> changes_;
};

struct TableModel {
  explicit TableModel(const TableHeader& header) : source(header.block), step(header.alphabet) {}

  BitModel isNew;
  NumberModel<2> newLength;
  SourceModel source;
  StepModel step;
};

template <class Coder>
TableHeader codeHeader(Coder& coder, TableHeader header) {
  header.block = codePlainBits(coder, kBlockBits, header.block);
  header.alphabet = Alphabet{codePlainBits(coder, 1, static_cast<uint32_t>(header.alphabet))};
  header.textLength = codePlainBits(coder, kLengthBits, header.textLength);
  requireWellFormed(header.block < kMaxBlocks && header.textLength <= kMaxTextLength,
                    "a copy table's header is wrong");
  return header;
}

/// Decodes the segments and patches of a table, and counts its new bytes.
class SegmentDecoder {
 public:
  SegmentDecoder(RangeDecoder& decoder, TableParts& parts, size_t tableBytes)
      : decoder_(decoder), parts_(parts), tableBytes_(tableBytes) {}

  uint32_t decodeAll() {
    for (Event before = kCopyEnd; position_ < parts_.header.textLength;) {
      const uint32_t start = position_;
      if (before != kNewBytes && model_->isNew.code(decoder_, false)) {
        parts_.segments.push_back({start, Segment::kNew, newCount_, countOf(parts_.patches)});
        advance(uint64_t{model_->newLength.code(decoder_, 0)} + 1);
        newCount_ += position_ - start;
        before = kNewBytes;
      } else {
        decodeCopy(before);
        requireWellFormed(position_ > start, "a copy is empty");
        before = kCopyEnd;
      }
    }
    return newCount_;
  }

 private:
  void advance(uint64_t count) {
    requireWellFormed(position_ + count <= parts_.header.textLength, "segments overrun the text");
    requireWellFormed(parts_.view().header.tableBytes() <= tableBytes_,
                      "a copy table has the wrong size");
    position_ += static_cast<uint32_t>(count);
  }

  void decodeCopy(Event before) {
    const Diagonal source = model_->source.code(decoder_, before, position_, {});
    const int64_t from = source.sourceOf(position_);
    requireWellFormed(from >= 0 && from < kMaxTextLength, "a copy lies outside its source");
    parts_.segments.push_back(Segment::copy(position_, source, countOf(parts_.patches)));
    for (bool first = true;; first = false) {
      const Step step = model_->step.code(decoder_, first, {});
      advance(step.gap);
      if (step.change == 0) return;
      parts_.patches.push_back(makePatch(position_, step.change));
      advance(1);
    }
  }

  RangeDecoder& decoder_;
  TableParts& parts_;
  size_t tableBytes_;
  std::unique_ptr<TableModel> model_ = std::make_unique<TableModel>(parts_.header);
  uint32_t position_ = 0;
  uint32_t newCount_ = 0;
};

}  // namespace

ByteVector encodeTable(const CopyTable& table) {
  ByteVector coded;
  RangeEncoder encoder(coded);
  codeHeader(encoder, table.header);
  const auto model = std::make_unique<TableModel>(table.header);
  Event before = kCopyEnd;
  for (size_t index = 0; index < table.segments.size(); ++index) {
    const Segment& segment = table.segments[index];
    if (before != kNewBytes && model->isNew.code(encoder, segment.isNew())) {
      model->newLength.code(encoder, table.endOf(index) - segment.start - 1);
      before = kNewBytes;
      continue;
    }
    model->source.code(encoder, before, segment.start, segment.diagonal());
    uint32_t position = segment.start;
    for (const Patch patch : table.patchesOf(index)) {
      const Step step{positionOf(patch) - position, changeOf(patch)};
      model->step.code(encoder, position == segment.start, step);
      position = positionOf(patch) + 1;
    }
    model->step.code(encoder, position == segment.start, {table.endOf(index) - position, 0});
    before = kCopyEnd;
  }
  if (table.header.alphabet == Alphabet::Bases) encodeBases(encoder, table.newBytes);
  encoder.finish();
  return coded;
}

void decodeTable(Bytes coded, Bytes otherNewBytes, std::span<uint8_t> table) {
  RangeDecoder decoder(coded);
  TableParts parts;
  parts.header = codeHeader(decoder, {});
  const uint32_t newCount = SegmentDecoder(decoder, parts, table.size()).decodeAll();
  if (parts.header.alphabet == Alphabet::Bases) {
    requireWellFormed(otherNewBytes.empty(), "a table of bases has other new bytes");
    parts.newBytes.resize(newCount);
    decodeBases(decoder, parts.newBytes);
  } else {
    requireWellFormed(otherNewBytes.size() == newCount, "the new bytes have the wrong length");
    parts.newBytes.assign(otherNewBytes.begin(), otherNewBytes.end());
  }
  decoder.finish();
  parts.view().writeTo(table);
}

uint32_t blockOfCodedTable(Bytes coded) {
  RangeDecoder decoder(coded);
  return codeHeader(decoder, {}).block;
}

}  // namespace coldframe::grammar
