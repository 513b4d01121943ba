// coldframe-mount: holds one FUSE mount, so that the addon needs no libfuse. It knows nothing of
// archives. It passes the kernel's requests to standard output, and the replies on standard input
// back to the kernel. It unmounts and ends when that input ends, or at a signal.
#define FUSE_USE_VERSION 31

#include <fcntl.h>
#include <fuse3/fuse_lowlevel.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "mount/long_reads.h"
#include "mount/messages.h"

namespace coldframe::mount {
namespace {

/// Without allow_other, the kernel lets in no other user. The archive's name would show to them
/// all.
constexpr char kOptions[] = "-oro,nosuid,nodev,auto_unmount,fsname=coldframe,subtype=coldframe";
/// A commit never changes, so the kernel may keep whatever it has been told.
constexpr double kKeepSeconds = 1e9;
constexpr uint64_t kBlockBytes = 512;
constexpr unsigned long kNameBytes = 1024;

/// Gathers one message at a time from standard input.
struct Inbox {
  Reply reply{};
  std::vector<char> payload;
  size_t received = 0;

  bool isWhole() const { return received == sizeof reply + reply.bytes; }

  /// Reads once, so that a long message holds up nothing else. Returns false where the input ends.
  bool receive() {
    if (isWhole()) received = 0;
    const std::span rest =
        received < sizeof reply
            ? std::span(reinterpret_cast<char*>(&reply), sizeof reply).subspan(received)
            : std::span(payload).subspan(received - sizeof reply);
    const ssize_t count = read(STDIN_FILENO, rest.data(), rest.size());
    if (count <= 0) return false;
    received += count;
    if (received == sizeof reply) payload.resize(reply.bytes);
    return true;
  }
};

/// If the engine has gone, the end of the input will show it.
void send(const Request& request, const char* name = "") {
  std::fwrite(&request, sizeof request, 1, stdout);
  std::fputs(name, stdout);
  std::fflush(stdout);
}

uint64_t numberOf(fuse_req_t handle) { return reinterpret_cast<uintptr_t>(handle); }
fuse_req_t handleOf(uint64_t number) { return reinterpret_cast<fuse_req_t>(number); }

void ask(fuse_req_t handle, Kind kind, fuse_ino_t inode, const char* name = "") {
  send({numberOf(handle), inode, 0, kind, 0, std::strlen(name)}, name);
}

void ask(Kind kind, const Read& read) {
  send({read.handle, read.inode, read.offset, kind, read.size, 0});
}

Read readOf(fuse_req_t handle, fuse_ino_t inode, size_t size, off_t offset) {
  return {numberOf(handle), inode, static_cast<uint64_t>(offset), static_cast<uint32_t>(size)};
}

struct ReadEnds {
  static void forward(const Read& read) { ask(Kind::read, read); }
  static void fetch(const Read& read) { ask(Kind::fetch, read); }
  static void reply(const Read& read, std::span<const char> bytes) {
    fuse_reply_buf(handleOf(read.handle), bytes.data(), bytes.size());
  }
};
LongReads<ReadEnds> longReads;

/// Told that opening is not implemented, the kernel opens by itself, and keeps its caches.
unsigned opensInKernel = 0;

template <unsigned kCapability>
void open(fuse_req_t handle, fuse_ino_t, fuse_file_info* file) {
  file->keep_cache = 1;
  if (opensInKernel & kCapability)
    fuse_reply_err(handle, ENOSYS);
  else
    fuse_reply_open(handle, file);
}

fuse_lowlevel_ops operations() {
  fuse_lowlevel_ops all{};
  all.init = [](void*, fuse_conn_info* connection) {
    opensInKernel = connection->capable;
    connection->want &= ~FUSE_CAP_AUTO_INVAL_DATA;
    connection->want |= connection->capable & FUSE_CAP_CACHE_SYMLINKS;
    ask(nullptr, Kind::mount, 0);
  };
  all.open = open<FUSE_CAP_NO_OPEN_SUPPORT>;
  all.opendir = open<FUSE_CAP_NO_OPENDIR_SUPPORT>;
  all.lookup = [](fuse_req_t handle, fuse_ino_t folder, const char* name) {
    ask(handle, Kind::lookup, folder, name);
  };
  all.getattr = [](fuse_req_t handle, fuse_ino_t inode, fuse_file_info*) {
    ask(handle, Kind::attributes, inode);
  };
  all.readlink = [](fuse_req_t handle, fuse_ino_t inode) { ask(handle, Kind::link, inode); };
  all.readdirplus = [](fuse_req_t handle, fuse_ino_t inode, size_t size, off_t offset,
                       fuse_file_info*) { ask(Kind::list, readOf(handle, inode, size, offset)); };
  all.read = [](fuse_req_t handle, fuse_ino_t inode, size_t size, off_t offset, fuse_file_info*) {
    longReads.read(readOf(handle, inode, size, offset));
  };
  all.statfs = [](fuse_req_t handle, fuse_ino_t inode) { ask(handle, Kind::totals, inode); };
  return all;
}

template <typename Record>
Record recordAt(std::span<const char> payload) {
  Record record{};
  if (payload.size() < sizeof record) std::abort();
  std::memcpy(&record, payload.data(), sizeof record);
  return record;
}

uint64_t blocksOf(uint64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes; }

fuse_entry_param entryOf(const Attributes& attributes) {
  static const uid_t user = getuid();
  static const gid_t group = getgid();
  fuse_entry_param entry{};
  entry.ino = entry.attr.st_ino = attributes.inode;
  entry.attr_timeout = entry.entry_timeout = kKeepSeconds;
  entry.attr.st_mode = attributes.mode;
  entry.attr.st_nlink = attributes.links;
  entry.attr.st_uid = user;
  entry.attr.st_gid = group;
  entry.attr.st_size = static_cast<off_t>(attributes.size);
  entry.attr.st_blocks = static_cast<blkcnt_t>(blocksOf(attributes.size));
  entry.attr.st_mtim.tv_sec = attributes.seconds;
  entry.attr.st_mtim.tv_nsec = attributes.nanoseconds;
  entry.attr.st_atim = entry.attr.st_ctim = entry.attr.st_mtim;
  return entry;
}

/// The kernel asks again for the entries that do not fit.
void replyWithList(fuse_req_t handle, std::span<const char> payload, size_t size) {
  std::vector<char> list(size);
  size_t used = 0;
  while (!payload.empty()) {
    const auto attributes = recordAt<Attributes>(payload);
    const std::string name(payload.data() + sizeof attributes, attributes.nameBytes);
    const fuse_entry_param entry = entryOf(attributes);
    const size_t needed = fuse_add_direntry_plus(handle, list.data() + used, size - used,
                                                 name.c_str(), &entry, attributes.next);
    if (needed > size - used) break;
    used += needed;
    payload = payload.subspan(sizeof attributes + name.size());
  }
  fuse_reply_buf(handle, list.data(), used);
}

void replyWithTotals(fuse_req_t handle, const Totals& totals) {
  struct statvfs figures {};
  figures.f_bsize = figures.f_frsize = kBlockBytes;
  figures.f_blocks = blocksOf(totals.bytes);
  figures.f_files = totals.entries;
  figures.f_namemax = kNameBytes;
  fuse_reply_statfs(handle, &figures);
}

void pass(const Reply& reply, std::vector<char>& payload) {
  fuse_req_t handle = handleOf(reply.handle);
  if (reply.kind == Kind::fetch) {
    if (reply.error != 0)
      longReads.failed(reply.handle);
    else
      longReads.arrived(reply.handle, payload);
  } else if (reply.error != 0) {
    fuse_reply_err(handle, reply.error);
  } else if (reply.kind == Kind::lookup || reply.kind == Kind::attributes) {
    const fuse_entry_param entry = entryOf(recordAt<Attributes>(payload));
    if (reply.kind == Kind::lookup)
      fuse_reply_entry(handle, &entry);
    else
      fuse_reply_attr(handle, &entry.attr, kKeepSeconds);
  } else if (reply.kind == Kind::list) {
    replyWithList(handle, payload, reply.size);
  } else if (reply.kind == Kind::totals) {
    replyWithTotals(handle, recordAt<Totals>(payload));
  } else if (reply.kind == Kind::link) {
    fuse_reply_readlink(handle, std::string(payload.begin(), payload.end()).c_str());
  } else {
    fuse_reply_buf(handle, payload.data(), payload.size());
  }
}

/// Says whether it ended because it was asked to.
bool serve(fuse_session* session, int signals) {
  const int kernel = fuse_session_fd(session);
  // A request that `poll` has announced is gone if its sender is killed.
  fcntl(kernel, F_SETFL, fcntl(kernel, F_GETFL) | O_NONBLOCK);
  pollfd waited[] = {{signals, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}, {kernel, POLLIN, 0}};
  static fuse_buf request{};
  Inbox inbox;
  while (!fuse_session_exited(session)) {
    if (poll(waited, std::size(waited), -1) < 0 && errno != EINTR) return false;
    if (waited[0].revents) break;
    if (waited[1].revents) {
      if (!inbox.receive()) break;
      if (inbox.isWhole()) pass(inbox.reply, inbox.payload);
    }
    if (waited[2].revents) {
      const int count = fuse_session_receive_buf(session, &request);
      if (count > 0)
        fuse_session_process_buf(session, &request);
      else if (count < 0 && count != -EAGAIN && count != -EINTR)
        return false;
    }
  }
  return true;
}

/// A descriptor that becomes readable at a signal to stop, and when the engine's thread dies.
int stopSignals() {
  sigset_t stops;
  sigemptyset(&stops);
  for (const int stop : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) sigaddset(&stops, stop);
  sigprocmask(SIG_BLOCK, &stops, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  // A killed process keeps its pipes open for as long as one of its threads waits for this mount.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  return signalfd(-1, &stops, SFD_CLOEXEC);
}

bool run(char* program) {
  const int signals = stopSignals();
  // A core dump would leave the user's data in a file.
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  Inbox order;
  bool isReceiving = signals >= 0 && !isatty(STDIN_FILENO);
  while (isReceiving && !order.isWhole()) isReceiving = order.receive();
  if (!isReceiving || order.reply.kind != Kind::mount) {
    std::fputs("Coldframe starts this program by itself\n", stderr);
    return false;
  }
  const std::string folder(order.payload.begin(), order.payload.end());
  std::string options = kOptions;
  char* words[] = {program, options.data()};
  fuse_args arguments = FUSE_ARGS_INIT(2, words);
  const fuse_lowlevel_ops all = operations();
  fuse_session* session = fuse_session_new(&arguments, &all, sizeof all, nullptr);
  if (!session || fuse_session_mount(session, folder.c_str()) != 0) return false;
  const bool wasStopped = serve(session, signals);
  fuse_session_unmount(session);
  return wasStopped;
}

}  // namespace
}  // namespace coldframe::mount

int main(int, char** argv) { return coldframe::mount::run(argv[0]) ? EXIT_SUCCESS : EXIT_FAILURE; }
