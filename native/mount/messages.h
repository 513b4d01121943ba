// What coldframe-mount and the engine say to each other. The engine's side is in
// src/engine/commands/mount/messages.ts. Numbers are little-endian.
#pragma once

#include <bit>
#include <cstdint>

namespace coldframe::mount {

/// A `fetch` is a read that no program has asked for yet.
enum class Kind : uint32_t { mount, lookup, attributes, link, list, read, fetch, totals };

/// Followed by `nameBytes` of a name. One of the kind `mount` says that the folder is mounted.
struct Request {
  uint64_t handle;
  uint64_t inode;
  uint64_t offset;
  Kind kind;
  uint32_t size;
  uint64_t nameBytes;
};

/// Followed by `bytes` of payload. The first message is of the kind `mount`, with the folder's
/// path. Each later one answers a request, and repeats its handle, kind and size.
struct Reply {
  uint64_t handle;
  Kind kind;
  uint32_t size;
  /// An errno, or 0.
  int32_t error;
  uint32_t bytes;
};

/// The payload for `lookup` and `attributes`. In a `list`, each is followed by its name.
struct Attributes {
  /// 0 for a name that is not there.
  uint64_t inode;
  uint64_t size;
  int64_t seconds;
  /// The offset from which a listing goes on.
  uint64_t next;
  uint32_t nanoseconds;
  uint32_t mode;
  uint32_t links;
  uint32_t nameBytes;
};

struct Totals {
  uint64_t bytes;
  uint64_t entries;
};

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(Request) == 40 && sizeof(Reply) == 24 && sizeof(Attributes) == 48);

}  // namespace coldframe::mount
