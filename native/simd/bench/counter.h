// What instructions_bench shares with the qemu plugin that counts for it.
#pragma once

namespace coldframe::bench {

/// A system call with one of these as its first argument is a message to the plugin. No file has
/// such a descriptor, so closing it does nothing else.
enum CounterSignal : int { kStartCounting = 0x7c0ffe00, kPrintCount };

}  // namespace coldframe::bench
