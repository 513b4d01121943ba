// coldframe-gpu CARD: runs one card for one job, so that a hang or a crash in the driver costs the
// job only this process. The job's region is descriptor 3. They talk in lines:
//
//   from here     cards COUNT
//   from the job  BYTES                  how much of the region it will use
//   from here     name NAME, and after the self-test, ready
//   from the job  OFFSET                 of a slot to run, any number of times
//   from here     done OFFSET, or declined OFFSET, in any order
//
// "failed REASON" may come at any time, and is the last line.
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>

#include "gpu/card.h"
#include "gpu/comparison.h"
#include "offload/region.h"

namespace coldframe::gpu {
namespace {

constexpr int kRegionDescriptor = 3;

void say(const std::string& line) {
  std::fputs((line + "\n").c_str(), stdout);
  std::fflush(stdout);
}

/// No destructor runs, as it might wait for the card.
[[noreturn]] void fail(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& thrown) {
    say(std::string("failed ") + thrown.what());
  }
  std::_Exit(EXIT_FAILURE);
}

size_t nextNumber() {
  size_t number = 0;
  if (!(std::cin >> number)) std::_Exit(EXIT_SUCCESS);
  return number;
}

[[noreturn]] void serve(int card) {
  say("cards " + std::to_string(countCards()));
  const offload::Region region(kRegionDescriptor, nextNumber());
  say("name " + nameOfCard(card));
  Device device(card);
  testSelf(device);
  pinForGood(region.bytes());
  say("ready");
  for (;;) {
    const size_t offset = nextNumber();
    const Slot slot(region.bytes().subspan(offset));
    device.submit(slot, [=](const std::exception_ptr& error) {
      if (error) fail(error);
      say((slot.header().declined ? "declined " : "done ") + std::to_string(offset));
    });
  }
}

}  // namespace
}  // namespace coldframe::gpu

int main(int argc, char** argv) try {
  // Ctrl-C is the job's to handle, and this process must not outlive it, even in a hung call.
  std::signal(SIGINT, SIG_IGN);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A core dump would leave the user's data in a file.
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  coldframe::requireArgument(argc == 2, "Coldframe starts this program by itself");
  coldframe::gpu::serve(std::stoi(argv[1]));
} catch (...) {
  coldframe::gpu::fail(std::current_exception());
}
