// A segment is a sequence of packets: a TIFF strip, or one plane of a DICOM frame.
#pragma once

#include "wrappers/run_length/model.h"

namespace coldframe::run_length {

struct Segment {
  Bytes packets;
  Bytes content;
};

/// Returns the length of what the whole packets in `stored` hold.
size_t expandedBytes(Bytes stored);

/// Fills `content`, and returns the bytes of `stored` that this took. The last packet may hold
/// more.
Bytes expand(Bytes stored, MutableBytes content);

/// Returns the style that needs the fewest corrections, as far as a short search finds. It starts
/// from that of the recipe `earlier`, if there is one.
Style findStyle(std::span<const Segment> segments, size_t rowBytes, Bytes earlier);

void appendStyle(Style style, ByteVector& recipe);
Style readStyle(ByteReader& recipe);

void appendCorrections(Style style, const Segment& segment, size_t rowBytes, ByteVector& recipe);

void appendPackets(Style style, Bytes content, size_t rowBytes, ByteReader& recipe,
                   ByteVector& output);

}  // namespace coldframe::run_length
