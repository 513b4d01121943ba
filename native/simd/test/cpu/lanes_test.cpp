#include "simd/test/lanes_test.h"

#include "entropy/rans.h"
#include "simd/switched_filter.h"
#include "testing/test.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {
namespace {

bool holds(Lanes actual, const int32_t* a, const int32_t* b,
           int64_t (*expected)(int64_t, int64_t)) {
  int32_t values[kGroupLanes];
  store(values, actual);
  for (int lane = 0; lane < kGroupLanes; ++lane) {
    if (values[lane] != static_cast<int32_t>(expected(a[lane], b[lane]))) return false;
  }
  return true;
}

template <class T>
Lanes through(Lanes values) {
  T narrow[kGroupLanes];
  store(narrow, values);
  return load(narrow);
}

#define CHECK_LANES(actual, expected) \
  REQUIRE(holds(                      \
      actual, left, right,            \
      []([[maybe_unused]] int64_t x, [[maybe_unused]] int64_t y) -> int64_t { return expected; }))

void checkOperations(const int32_t* left, const int32_t* right) {
  const Lanes a = load(left);
  const Lanes b = load(right);
  CHECK_LANES(a + b, x + y);
  CHECK_LANES(a * b, x * y);
  CHECK_LANES(a >> (b & 31), x >> (y & 31));
  CHECK_LANES(a << (b & 31), x << (y & 31));
  CHECK_LANES(shiftRightUnsigned(a, b & 31), static_cast<uint32_t>(x) >> (y & 31));
  CHECK_LANES(min(a, b), x < y ? x : y);
  CHECK_LANES(max(a, b), x < y ? y : x);
  CHECK_LANES(abs(a), x < 0 ? -x : x);
  CHECK_LANES(select((a <= b) & (a != 0), a, b), x <= y && x != 0 ? x : y);
  CHECK_LANES(bitLength(a), coldframe::bitLength(static_cast<uint32_t>(x)));
  CHECK_LANES(zigzag(a), x < 0 ? -2 * x - 1 : 2 * x);
  CHECK_LANES(unzigzag(zigzag(a)), x);
  CHECK_LANES(dotPairs(a, b),
              static_cast<int16_t>(x) * static_cast<int16_t>(y) + (x >> 16) * (y >> 16));
  PairSums sums(-7);
  sums.add(a, b);
  sums.add(a, a);
  CHECK_LANES(sums.total() - dotPairs(a, b) - dotPairs(a, a), -7);
  constexpr int32_t kWeightPairs[] = {-1, INT32_MIN, 0x7fff8000, 0x00030002};
  SwitchedFilter filter(narrow(b & 3), 100);
  filter.add(narrow(a), narrow(a >> 16), kWeightPairs);
  CHECK_LANES(
      widen(filter.result(9)) ^ ((dotPairs(a, gather(kWeightPairs, b & 3)) + 100) >> 9 & 0xffff),
      0);
  CHECK_LANES(through<uint8_t>(a), x & 0xff);
  CHECK_LANES(through<uint16_t>(a), x & 0xffff);
  CHECK_LANES(through<int16_t>(a), static_cast<int16_t>(x));
  CHECK_LANES(gather(left, laneIndex()), x);
  uint16_t indexes[kGroupLanes];
  store(indexes, laneIndex() | (b << 5));
  CHECK_LANES(gatherAt(reinterpret_cast<const uint32_t*>(left), indexes, kGroupLanes - 1), x);
  REQUIRE(ballot((laneIndex() < 3) | (laneIndex() == 31)) == 0x80000007);
  const Mask one = laneIndex() == (right[0] & 31);
  REQUIRE((any(one) && !all(one) && !all(!one) && all(one | !one) && !any(one & !one)));
  REQUIRE(sum(laneIndex()) == 496);
}

std::vector<uint8_t> encode(const Model& model, const std::vector<TestStep>& steps, int lanes) {
  std::vector<uint16_t> words(streamCapacity(2 * steps.size()));
  uint16_t* const end = words.data() + words.size();
  GroupEncoder encoder(end);
  const auto symbols = static_cast<int32_t>(model.shape().symbols);
  for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
    encoder.putBits(load(step->bits), load(step->bitCounts));
    encoder.put(model.ranges(), load(step->rows) * symbols + load(step->symbols),
                laneIndex() < step->activeLanes);
  }
  const Bytes stream = bytesOf<uint16_t>(encoder.finish(lanes), end);
  return {stream.begin(), stream.end()};
}

bool decode(const uint32_t* table, Bytes stream, std::vector<TestStep>& steps, int lanes) {
  GroupDecoder decoder(stream.data(), stream.size(), lanes);
  for (TestStep& step : steps) {
    store(step.symbols, decoder.get(table, load(step.rows), laneIndex() < step.activeLanes));
    store(step.bits, decoder.getBits(load(step.bitCounts)));
  }
  return decoder.endedCleanly();
}

}  // namespace

const LaneTestKernels laneTestKernels = {checkOperations, encode, decode};

}  // namespace coldframe::CF_ISA
CF_END_ISA
