// Runs a block's threads as fibers that take turns whenever one has to wait for the others. A
// warp runs alone from one barrier to the next, and the order of warps and lanes changes at random
// there. So a missing barrier gives wrong results, which warps in step would hide.
#include <pthread.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <random>

#include "cuda_runtime.h"

#ifdef COLDFRAME_SANITIZE
#include <sanitizer/asan_interface.h>
#endif

// Saves the x86-64 registers that a call must keep, and carries on from another stack. A test makes
// millions of switches, and swapcontext would spend a system call on each.
extern "C" void emulatorSwitchStacks(void** saved, void* next);
asm(R"(
  .pushsection .text
  .local emulatorSwitchStacks
emulatorSwitchStacks:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
  .popsection
)");

namespace emulator {
namespace {

constexpr size_t kStackBytes = 128 << 10;
constexpr size_t kSavedRegisters = 6;

struct Fiber {
  void* stackPointer = nullptr;
  const void* stackBottom = nullptr;
  size_t stackSize = 0;
  enum class State { Running, AtBarrier, Finished } state = State::Running;
};

struct Warp {
  unsigned arrived = 0;
  unsigned round = 0;
  Collective collective{};
  /// A lane may bring its next value while others still read the last round's.
  uint32_t values[2][kWarpLanes]{};
};

std::array<Fiber, kMaxBlockThreads> fibers;
std::array<Warp, kMaxBlockThreads / kWarpLanes> warps;
Fiber host;
std::mt19937 chance;
bool goesBackwards = false;
unsigned turnsWithoutProgress = 0;
const std::function<void()>* kernel = nullptr;

[[noreturn]] void fail(const char* message) {
  std::fprintf(stderr, "block %u,%u, thread %u: %s\n", blockIdx.x, blockIdx.y, threadIdx.x,
               message);
  std::abort();
}

void switchFibers(Fiber& from, Fiber& to) {
#ifdef COLDFRAME_SANITIZE
  void* fakeStack = nullptr;
  __sanitizer_start_switch_fiber(&fakeStack, to.stackBottom, to.stackSize);
  emulatorSwitchStacks(&from.stackPointer, to.stackPointer);
  __sanitizer_finish_switch_fiber(fakeStack, nullptr, nullptr);
#else
  emulatorSwitchStacks(&from.stackPointer, to.stackPointer);
#endif
}

/// Turns a thread into its place in the present order, or back.
unsigned inOrder(unsigned index) { return goesBackwards ? blockDim.x - 1 - index : index; }

/// Chooses the next thread that can run, in the present warp if there is one.
bool chooseNextThread() {
  const unsigned place = inOrder(threadIdx.x);
  for (unsigned warp = place - place % kWarpLanes; warp < blockDim.x; warp += kWarpLanes) {
    for (unsigned step = 1; step <= kWarpLanes; ++step) {
      const unsigned thread = inOrder(warp + (place + step) % kWarpLanes);
      if (fibers[thread].state != Fiber::State::Running) continue;
      threadIdx.x = thread;
      return true;
    }
  }
  return false;
}

/// Lets the threads at the barrier go on, and returns whether there were any.
bool openBarrier() {
  for (unsigned each = 0; each < blockDim.x; ++each) {
    if (fibers[each].state == Fiber::State::AtBarrier) fibers[each].state = Fiber::State::Running;
  }
  goesBackwards = chance() % 2 != 0;
  threadIdx.x = inOrder(kWarpLanes - 1);
  return chooseNextThread();
}

void passTurn() {
  Fiber& from = fibers[threadIdx.x];
  if (++turnsWithoutProgress > kWarpLanes) fail("threads wait for others that never come");
  Fiber& to = chooseNextThread() || openBarrier() ? fibers[threadIdx.x] : host;
  if (&to != &from) switchFibers(from, to);
}

void stopAs(Fiber::State state) {
  fibers[threadIdx.x].state = state;
  turnsWithoutProgress = 0;
  passTurn();
}

/// A fiber never ends. It runs the thread with the same index in every block.
[[noreturn]] void fiberMain() {
#ifdef COLDFRAME_SANITIZE
  __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
#endif
  for (;;) {
    (*kernel)();
    stopAs(Fiber::State::Finished);
  }
}

/// Lays out a stack as if `fiberMain` had been called and had at once switched away. Stacks start
/// at different offsets, so that their tops do not all fall in one set of the cache.
void createFiber(Fiber& fiber, unsigned thread) {
  constexpr size_t kStagger = 320;
  auto* stack = static_cast<uint8_t*>(std::malloc(kStackBytes));
  auto** top = reinterpret_cast<void**>(stack + kStackBytes - thread % kWarpLanes * kStagger);
  top[-1] = nullptr;
  top[-2] = reinterpret_cast<void*>(fiberMain);
  fiber = {top - 2 - kSavedRegisters, stack, kStackBytes};
}

void findHostStack() {
  pthread_attr_t attributes;
  void* bottom = nullptr;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &bottom, &host.stackSize);
  pthread_attr_destroy(&attributes);
  host.stackBottom = bottom;
}

}  // namespace

void runGrid(dim3 blocks, unsigned threads, const std::function<void()>& thread) {
  static std::mutex oneGridAtATime;
  const std::scoped_lock lock(oneGridAtATime);
  findHostStack();
  kernel = &thread;
  gridDim = blocks;
  blockDim = threads;
  for (unsigned index = 0; index < blocks.x * blocks.y * blocks.z; ++index) {
    blockIdx = {index % blocks.x, index / blocks.x % blocks.y, index / blocks.x / blocks.y};
    for (unsigned each = 0; each < threads; ++each) {
      if (fibers[each].stackBottom == nullptr) createFiber(fibers[each], each);
      fibers[each].state = Fiber::State::AtBarrier;
    }
    threadIdx = {0, 0, 0};
    openBarrier();
    switchFibers(host, fibers[threadIdx.x]);
  }
}

const uint32_t* exchangeInWarp(unsigned mask, Collective collective, uint32_t value) {
  Warp& warp = warps[threadIdx.x / kWarpLanes];
  if (mask != UINT32_MAX) fail("only whole warps can work together");
  if (warp.arrived > 0 && warp.collective != collective) fail("a warp's lanes have parted");
  warp.collective = collective;
  const unsigned round = warp.round;
  uint32_t* values = warp.values[round % 2];
  values[lane()] = value;
  turnsWithoutProgress = 0;
  if (++warp.arrived == kWarpLanes) {
    warp.arrived = 0;
    ++warp.round;
  }
  while (warp.round == round) passTurn();
  return values;
}

void syncBlock() { stopAs(Fiber::State::AtBarrier); }

uint32_t lanesWith(const uint32_t* values, uint32_t wanted) {
  uint32_t lanes = 0;
  for (unsigned each = 0; each < kWarpLanes; ++each)
    lanes |= values[each] == wanted ? 1U << each : 0;
  return lanes;
}

}  // namespace emulator
