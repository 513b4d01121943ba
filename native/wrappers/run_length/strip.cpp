#include "wrappers/run_length/run_length.h"
#include "wrappers/run_length/segment.h"

namespace coldframe::run_length {

ByteVector unwrapStrip(size_t rowBytes, Bytes stored, MutableBytes content, Bytes earlier) {
  requireArgument(rowBytes > 0, "its rows are empty");
  const Segment segment{expand(stored, content), content};
  const Style style = findStyle({&segment, 1}, rowBytes, earlier);
  ByteVector recipe;
  appendStyle(style, recipe);
  appendCorrections(style, segment, rowBytes, recipe);
  appendBytes(recipe, stored.subspan(segment.packets.size()));
  return recipe;
}

ByteVector rebuildStrip(size_t rowBytes, Bytes content, Bytes recipe, size_t mostBytes) {
  requireArgument(rowBytes > 0, "its rows are empty");
  ByteReader fields(recipe);
  const Style style = readStyle(fields);
  ByteVector output;
  appendPackets(style, content, rowBytes, fields, output);
  appendBytes(output, fields.bytes(fields.remaining()));
  requireWithin(output.size(), mostBytes);
  return output;
}

}  // namespace coldframe::run_length
