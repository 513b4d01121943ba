#include "simd/test/lanes_test.h"

#include <algorithm>

#include "testing/each_isa.h"
#include "testing/random.h"

namespace coldframe {
namespace {

constexpr ModelShape kShape{40, 80};

std::vector<TestStep> randomSteps(test::Random& random, int lanes) {
  std::vector<TestStep> steps(random.below(400));
  for (TestStep& step : steps) {
    step.activeLanes = random.below(4) == 0 ? static_cast<int32_t>(random.below(lanes)) : lanes;
    for (int lane = 0; lane < step.activeLanes; ++lane) {
      step.rows[lane] = random.below(kShape.rows / 2) * 2;
      step.symbols[lane] = random.below(random.below(step.rows[lane] * 2 + 1) + 1);
      step.bitCounts[lane] = random.below(kMaxRawBits + 1);
      step.bits[lane] = random.below(1 << step.bitCounts[lane]);
    }
  }
  return steps;
}

Model modelOf(const std::vector<TestStep>& steps) {
  std::vector<uint32_t> counts(kShape.cells());
  for (const TestStep& step : steps) {
    for (int lane = 0; lane < step.activeLanes; ++lane)
      ++counts[step.rows[lane] * kShape.symbols + step.symbols[lane]];
  }
  return Model::fit(kShape, counts);
}

/// Encodes as the specification describes it, one lane at a time and with a true division.
std::vector<uint8_t> encodePlainly(const Model& model, const std::vector<TestStep>& steps,
                                   int lanes) {
  std::vector<uint64_t> states(kGroupLanes, kLowestState);
  std::vector<uint16_t> words;
  const auto shed = [&](uint64_t& state) {
    words.push_back(static_cast<uint16_t>(state));
    state >>= 16;
  };
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    for (int lane = step->activeLanes - 1; lane >= 0; --lane) {
      if (states[lane] << step->bitCounts[lane] >= 1U << 31) shed(states[lane]);
      states[lane] = states[lane] << step->bitCounts[lane] | step->bits[lane];
    }
    for (int lane = step->activeLanes - 1; lane >= 0; --lane) {
      const uint32_t range =
          model.ranges()[step->rows[lane] * kShape.symbols + step->symbols[lane]];
      const uint64_t frequency = frequencyOf(range);
      if (states[lane] >= frequency << 19) shed(states[lane]);
      states[lane] =
          states[lane] / frequency * kSlots + states[lane] % frequency + firstSlotOf(range);
    }
  }
  for (int half = 0; half < 2; ++half) {
    for (int lane = lanes - 1; lane >= 0; --lane) shed(states[lane]);
  }
  std::reverse(words.begin(), words.end());
  const Bytes stream = bytesOf(words.data(), words.data() + words.size());
  return {stream.begin(), stream.end()};
}

TEST_CASE("operations agree with plain arithmetic") {
  test::Random random(1);
  for (int round = 0; round < 200; ++round) {
    int32_t a[kGroupLanes] = {0, -1, INT32_MIN, INT32_MAX, (1 << 25) - 1};
    int32_t b[kGroupLanes];
    const auto next = [&] { return static_cast<int32_t>(random.next()) >> random.below(32); };
    std::generate(a + 5, a + kGroupLanes, next);
    std::generate(b, b + kGroupLanes, next);
    test::onEachIsa([&](Isa) { laneTestKernels().checkOperations(a, b); });
  }
}

TEST_CASE("every instruction set writes and reads the plain stream") {
  test::Random random(2);
  DecodeTable table;
  for (int lanes = 1; lanes <= kGroupLanes; ++lanes) {
    const std::vector<TestStep> steps = randomSteps(random, lanes);
    const Model model = modelOf(steps);
    const std::vector<uint8_t> expected = encodePlainly(model, steps, lanes);
    test::onEachIsa([&](Isa) {
      REQUIRE(laneTestKernels().encode(model, steps, lanes) == expected);
      std::vector<TestStep> decoded = steps;
      for (TestStep& step : decoded) {
        std::fill_n(step.symbols, kGroupLanes, 1);
        std::fill_n(step.bits, kGroupLanes, 1);
      }
      REQUIRE(laneTestKernels().decode(table.load(model), expected, decoded, lanes));
      REQUIRE(decoded == steps);
    });
  }
}

TEST_CASE("a stream of the wrong length is noticed") {
  test::Random random(3);
  std::vector<TestStep> steps = randomSteps(random, kGroupLanes);
  const Model model = modelOf(steps);
  const std::vector<uint8_t> whole = encodePlainly(model, steps, kGroupLanes);
  DecodeTable table;
  test::onEachIsa([&](Isa) {
    for (const size_t size :
         {size_t{0}, size_t{77}, whole.size() - 2, whole.size() + 1, whole.size() + 2}) {
      std::vector<uint8_t> stream(size);
      std::copy_n(whole.begin(), std::min(size, whole.size()), stream.begin());
      REQUIRE(!laneTestKernels().decode(table.load(model), stream, steps, kGroupLanes));
    }
  });
}

}  // namespace
}  // namespace coldframe
