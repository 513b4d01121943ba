// A frame of DICOM's RLE: PS3.5, annex G.
#include <algorithm>

#include "wrappers/run_length/run_length.h"
#include "wrappers/run_length/segment.h"

namespace coldframe::run_length {
namespace {

constexpr size_t kHeaderBytes = 64;
constexpr size_t kFieldBytes = sizeof(uint32_t);
constexpr size_t kMaxSegments = 15;

size_t segmentCountOf(const ImageLayout& layout, size_t contentBytes) {
  requireArgument(contentBytes > 0 && contentBytes == layout.bytes(),
                  "its content is not of the image's size");
  const size_t count = size_t{layout.components} * layout.sampleBytes;
  requireArgument(count <= kMaxSegments, "its pixels have too many bytes");
  return count;
}

/// Returns which byte of a pixel a segment holds. A sample's highest byte comes first.
size_t placeOf(const ImageLayout& layout, size_t segment) {
  const size_t rank = segment % layout.sampleBytes;
  return segment - rank + (layout.sampleBytes - 1 - rank);
}

void copyStrided(const uint8_t* from, size_t fromStride, uint8_t* to, size_t toStride,
                 size_t count) {
  for (size_t index = 0; index < count; index++) to[index * toStride] = from[index * fromStride];
}

bool isZeros(Bytes bytes, size_t length) {
  return bytes.size() == length &&
         std::all_of(bytes.begin(), bytes.end(), [](uint8_t byte) { return byte == 0; });
}

/// A filler is the bytes before, between or after the segments. It is usually `usual` zeros.
void appendFiller(Bytes filler, size_t usual, ByteVector& recipe) {
  const bool isUsual = isZeros(filler, usual);
  appendNumber(recipe, isUsual ? 0 : filler.size() + 1);
  if (!isUsual) appendBytes(recipe, filler);
}

void rebuildFiller(ByteReader& recipe, size_t usual, ByteVector& output) {
  const uint64_t code = recipe.varint(UINT32_MAX);
  if (code == 0) return output.resize(output.size() + usual);
  appendBytes(output, recipe.bytes(code - 1));
}

void setField(ByteVector& output, size_t index, size_t value) {
  const auto field = static_cast<uint32_t>(value);
  std::memcpy(&output[index * kFieldBytes], &field, kFieldBytes);
}

}  // namespace

ByteVector unwrapFrame(const ImageLayout& layout, Bytes stored, MutableBytes content,
                       Bytes earlier) {
  const size_t count = segmentCountOf(layout, content.size());
  requireWellFormed(stored.size() >= kHeaderBytes, "it ends too soon");
  ByteReader header(stored);
  requireWellFormed(header.fixed<uint32_t>() == count, "its segments are not those of the image");
  std::vector<size_t> starts(count + 1, stored.size());
  for (size_t index = 0; index < count; index++) starts[index] = header.fixed<uint32_t>();
  requireWellFormed(starts[0] >= kHeaderBytes && std::is_sorted(starts.begin(), starts.end()),
                    "its segments are out of place");

  const size_t pixels = layout.pixels();
  ByteVector planes(content.size());
  std::vector<Segment> segments;
  for (size_t index = 0; index < count; index++) {
    const MutableBytes plane(&planes[index * pixels], pixels);
    const Bytes room = stored.subspan(starts[index], starts[index + 1] - starts[index]);
    segments.push_back({expand(room, plane), plane});
    copyStrided(plane.data(), 1, &content[placeOf(layout, index)], count, pixels);
  }

  const Style style = findStyle(segments, layout.columns, earlier);
  ByteVector recipe;
  appendStyle(style, recipe);
  const size_t fieldsEnd = (count + 1) * kFieldBytes;
  appendFiller(stored.first(starts[0]).subspan(fieldsEnd), kHeaderBytes - fieldsEnd, recipe);
  for (size_t index = 0; index < count; index++) {
    appendCorrections(style, segments[index], layout.columns, recipe);
    const size_t end = starts[index] + segments[index].packets.size();
    appendFiller(stored.first(starts[index + 1]).subspan(end), end % 2, recipe);
  }
  return recipe;
}

ByteVector rebuildFrame(const ImageLayout& layout, Bytes content, Bytes recipe, size_t mostBytes) {
  const size_t count = segmentCountOf(layout, content.size());
  ByteReader fields(recipe);
  const Style style = readStyle(fields);
  ByteVector output((count + 1) * kFieldBytes);
  output.reserve(std::min(mostBytes, content.size()));
  setField(output, 0, count);
  rebuildFiller(fields, kHeaderBytes - output.size(), output);
  ByteVector plane(layout.pixels());
  for (size_t index = 0; index < count; index++) {
    setField(output, index + 1, output.size());
    copyStrided(&content[placeOf(layout, index)], count, plane.data(), 1, plane.size());
    appendPackets(style, plane, layout.columns, fields, output);
    rebuildFiller(fields, output.size() % 2, output);
    requireWithin(output.size(), mostBytes);
  }
  fields.expectEnd();
  return output;
}

}  // namespace coldframe::run_length
