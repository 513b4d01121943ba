#include "gpu/codec.h"

namespace coldframe::gpu {
namespace {

std::vector<Codec>& entries() {
  static std::vector<Codec> all;
  return all;
}

}  // namespace

CodecEntry::CodecEntry(const Codec& codec) noexcept { entries().push_back(codec); }

const std::vector<Codec>& codecs() { return entries(); }

}  // namespace coldframe::gpu
