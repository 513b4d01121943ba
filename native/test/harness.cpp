#include "test/harness.h"

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "core/isa.h"

namespace coldframe::test {
namespace {

struct Test {
  const char* name;
  void (*body)();
};

/// Not a std::exception, so that the code under test cannot catch it by accident.
struct FailedCheck {
  std::string message;
};

std::vector<Test>& allTests() {
  static std::vector<Test> tests;
  return tests;
}

bool passes(const Test& test) {
  std::string failure;
  try {
    useIsa(supportedIsas().back());
    test.body();
    std::printf("ok    %s\n", test.name);
    return true;
  } catch (const FailedCheck& failed) {
    failure = failed.message;
  } catch (const std::exception& error) {
    failure = error.what();
  }
  std::printf("FAIL  %s (on %s): %s\n", test.name, isaName(activeIsa()), failure.c_str());
  return false;
}

}  // namespace

Registration::Registration(const char* name, void (*body)()) noexcept {
  allTests().push_back({name, body});
}

void check(bool passed, const char* text, const char* file, int line) {
  if (!passed) throw FailedCheck{std::string(file) + ":" + std::to_string(line) + ": " + text};
}

}  // namespace coldframe::test

int main(int argc, char** argv) {
  const std::string_view filter = argc > 1 ? argv[1] : "";
  int ran = 0;
  int failed = 0;
  for (const auto& test : coldframe::test::allTests()) {
    if (std::string_view(test.name).find(filter) == std::string_view::npos) continue;
    ++ran;
    if (!coldframe::test::passes(test)) ++failed;
  }
  return ran > 0 && failed == 0 ? 0 : 1;
}
