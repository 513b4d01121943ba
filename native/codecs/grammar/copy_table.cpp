#include "codecs/grammar/copy_table.h"

#include <algorithm>

#include "codecs/grammar/kernels.h"
#include "common/errors.h"

namespace coldframe::grammar {

uint64_t TableHeader::tableBytes() const {
  return sizeof(TableHeader) + uint64_t{segmentCount} * sizeof(Segment) +
         uint64_t{patchCount} * sizeof(Patch) + newCount;
}

CopyTable CopyTable::view(Bytes bytes) {
  requireArgument(reinterpret_cast<uintptr_t>(bytes.data()) % alignof(Segment) == 0,
                  "a copy table is not aligned");
  requireWellFormed(bytes.size() >= sizeof(TableHeader), "a copy table has no header");
  const auto* header = reinterpret_cast<const TableHeader*>(bytes.data());
  requireWellFormed(header->tableBytes() == bytes.size() && header->block < kMaxBlocks &&
                        header->textLength <= kMaxTextLength,
                    "a copy table's header is wrong");
  const auto* segments = reinterpret_cast<const Segment*>(header + 1);
  const auto* patches = reinterpret_cast<const Patch*>(segments + header->segmentCount);
  return {*header,
          {segments, header->segmentCount},
          {patches, header->patchCount},
          bytes.last(header->newCount)};
}

void CopyTable::writeTo(std::span<uint8_t> bytes) const {
  requireWellFormed(header.tableBytes() == bytes.size(), "a copy table has the wrong size");
  auto* next = reinterpret_cast<std::byte*>(bytes.data());
  for (const auto part : {std::as_bytes(std::span(&header, 1)), std::as_bytes(segments),
                          std::as_bytes(patches), std::as_bytes(newBytes)}) {
    next = std::copy(part.begin(), part.end(), next);
  }
}

std::span<const Patch> CopyTable::patchesOf(size_t segment) const {
  const size_t first = segments[segment].firstPatch;
  const size_t end =
      segment + 1 < segments.size() ? segments[segment + 1].firstPatch : patches.size();
  requireWellFormed(first <= end && end <= patches.size(), "a copy's patches are missing");
  return patches.subspan(first, end - first);
}

size_t CopyTable::segmentAt(uint32_t position) const {
  size_t first = 0;
  for (size_t count = segments.size(); count > 1; count -= count / 2) {
    first += segments[first + count / 2].start <= position ? count / 2 : 0;
  }
  return first;
}

uint32_t CopyTable::periodOf(size_t index) const {
  const Segment& segment = segments[index];
  if (segment.blockAndKind != (header.block << 2 | Segment::kForward)) return 0;
  const uint32_t distance = segment.start - segment.source;
  return distance < endOf(index) - segment.start ? distance : 0;
}

CopyTable TableParts::view() const {
  CopyTable table{header, segments, patches, newBytes};
  table.header.segmentCount = countOf(segments);
  table.header.patchCount = countOf(patches);
  table.header.newCount = countOf(newBytes);
  return table;
}

void copyStrand(Bytes bytes, bool reversed, uint8_t* output) {
  if (reversed) {
    grammarKernels().reverseComplement(bytes.data(), countOf(bytes), output);
  } else {
    std::copy(bytes.begin(), bytes.end(), output);
  }
}

namespace {

/// Finds the first patch at or after a position. Unlike std::lower_bound, it is safe on unsorted
/// input.
size_t patchFrom(std::span<const Patch> patches, uint32_t position) {
  size_t first = 0;
  for (size_t end = patches.size(); first < end;) {
    const size_t middle = (first + end) / 2;
    if (positionOf(patches[middle]) < position) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

void applyPatches(std::span<const Patch> patches, uint32_t from, bool reversed,
                  std::span<uint8_t> output) {
  uint32_t earliest = from;
  for (const Patch patch : patches.subspan(patchFrom(patches, from))) {
    requireWellFormed(positionOf(patch) >= earliest, "patches are out of order");
    earliest = positionOf(patch) + 1;
    const uint32_t offset = positionOf(patch) - from;
    if (offset >= output.size()) return;
    output[reversed ? output.size() - 1 - offset : offset] ^= changeOf(patch);
  }
}

}  // namespace

void TextReader::read(uint32_t block, uint32_t from, bool reversed, std::span<uint8_t> output,
                      uint32_t depth) const {
  requireWellFormed(depth <= kMaxDepth, "copies nest too deeply");
  requireWellFormed(block < tables_.size() && tables_[block] != nullptr,
                    "a copy needs a table that the frame does not name");
  if (used_ != nullptr) (*used_)[block] = true;
  const CopyTable& table = *tables_[block];
  requireWellFormed(from + uint64_t{output.size()} <= table.header.textLength,
                    "a copy lies outside its source");
  const uint32_t to = from + countOf(output);

  size_t index = table.segmentAt(from);
  for (uint32_t at = from; at < to;) {
    requireWellFormed(index < table.segments.size() && table.segments[index].start <= at &&
                          at < table.endOf(index),
                      "segments are out of order");
    const Segment& segment = table.segments[index];
    const uint32_t period = table.periodOf(index);
    const uint32_t skipped = period == 0 ? at - segment.start : (at - segment.start) % period;
    uint32_t count = std::min(to, table.endOf(index)) - at;
    if (period != 0) count = std::min(count, period - skipped);

    const auto part = output.subspan(reversed ? to - at - count : at - from, count);
    if (segment.isNew()) {
      const uint64_t first = uint64_t{segment.source} + skipped;
      requireWellFormed(first + count <= table.newBytes.size(), "new bytes are missing");
      copyStrand(table.newBytes.subspan(first, count), reversed, part.data());
    } else {
      const Diagonal source = segment.diagonal();
      const uint32_t first = segment.start + skipped;
      read(source.block, source.lowestSource(first, first + count), reversed != source.reversed,
           part, depth + 1);
      applyPatches(table.patchesOf(index), at, reversed, part);
    }
    at += count;
    if (at == table.endOf(index)) ++index;
  }
}

void expandText(std::span<const Bytes> tables, std::span<uint8_t> text) {
  requireWellFormed(!tables.empty(), "a text has no copy table");
  std::vector<CopyTable> views(tables.size());
  std::ranges::transform(tables, views.begin(), CopyTable::view);
  const TableHeader& own = views[0].header;
  requireWellFormed(own.textLength == text.size(), "a text has the wrong length");

  std::vector<const CopyTable*> byBlock(own.block + 1);
  for (const CopyTable& table : views) {
    const uint32_t block = table.header.block;
    requireWellFormed(block <= own.block && byBlock[block] == nullptr,
                      "a copy table is repeated, or comes too late");
    byBlock[block] = &table;
  }
  TextReader(byBlock).read(own.block, 0, false, text);
}

}  // namespace coldframe::grammar
