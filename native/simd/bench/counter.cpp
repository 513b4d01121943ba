// A plugin for qemu's user mode, which counts the instructions that a program of one thread runs.
#include "simd/bench/counter.h"

#include <cinttypes>
#include <cstddef>
#include <cstdint>
#include <cstdio>

// Debian ships no header for plugins. These are in the interface's version 1, which qemu 7 has.
extern "C" {
struct Block;
using PluginId = uint64_t;
using Argument = uint64_t;
using OnSyscall = void(PluginId, unsigned cpu, int64_t number, Argument, Argument, Argument,
                       Argument, Argument, Argument, Argument, Argument);

void qemu_plugin_register_vcpu_tb_trans_cb(PluginId, void (*)(PluginId, Block*));
void qemu_plugin_register_vcpu_syscall_cb(PluginId, OnSyscall*);
void qemu_plugin_register_vcpu_tb_exec_inline(Block*, int operation, void* target, uint64_t value);
size_t qemu_plugin_tb_n_insns(const Block*);
}

namespace {

uint64_t instructions = 0;

void onTranslation(PluginId /*id*/, Block* block) {
  constexpr int kAdd = 0;
  qemu_plugin_register_vcpu_tb_exec_inline(block, kAdd, &instructions,
                                           qemu_plugin_tb_n_insns(block));
}

template <class... Others>
void onSyscall(PluginId /*id*/, unsigned /*cpu*/, int64_t /*number*/, Argument first, Others...) {
  if (first == coldframe::bench::kStartCounting) instructions = 0;
  if (first == coldframe::bench::kPrintCount)
    dprintf(fileno(stdout), "%" PRIu64 "\n", instructions);
}

}  // namespace

extern "C" {
int qemu_plugin_version = 1;

int qemu_plugin_install(PluginId id, const void* /*info*/, int /*count*/, char** /*arguments*/) {
  qemu_plugin_register_vcpu_tb_trans_cb(id, onTranslation);
  qemu_plugin_register_vcpu_syscall_cb(id, onSyscall);
  return 0;
}
}
