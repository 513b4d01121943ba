// The `reads` transform. See docs/format/reads.md.
#pragma once

#include "codecs/reads/records.h"

namespace coldframe::reads {

struct Encoded {
  ByteVector body;
  /// The bytes that belong to no record, for a general codec.
  ByteVector rest;
};

/// Takes any bytes, up to `kMaxBlockBytes`.
Encoded encode(Bytes block, Syntax syntax);

/// Fills `output`, or throws MalformedFrame.
void decode(Bytes body, Bytes rest, MutableBytes output);

}  // namespace coldframe::reads
