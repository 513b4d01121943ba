#include "codecs/volume/offload.h"

#include <cstring>
#include <vector>

#include "codecs/volume/costs.h"

namespace coldframe::volume {
namespace {

using offload::Array;
using offload::Direction;
using offload::Needs;
using offload::Slot;
using offload::Staging;

/// This covers a plane's job, its model's counts and levels, and padding on the card.
constexpr size_t kSmallAllocationBytes = 64 << 10;

StagedPlan stagePlan(Staging& staging, const Plan& plan, const Schedule& schedule) {
  return {plan.layout,
          plan.special,
          schedule.ticks,
          schedule.places,
          schedule.historyWords,
          staging.put(schedule.streams),
          staging.put(schedule.stages),
          staging.put(plan.segments)};
}

/// Returns all that has been staged from the plan on.
Array<uint8_t> inputFrom(const StagedPlan& plan, Staging& staging) {
  return {plan.streams.offset, staging.room<uint8_t>(0).offset - plan.streams.offset};
}

void addNeeds(const StagedPlan& plan, size_t arrayBytes, Needs& needs) {
  needs.cardBytes += arrayBytes + plan.historyWords * sizeof(uint16_t) + kSmallAllocationBytes;
  needs.warps += plan.streams.count;
}

/// A fitted model codes noise in little over its own size. The card declines anything longer.
size_t payloadWordsFor(const Layout& layout, SampleType type) {
  const size_t words = size_t{1} * layout.samples * std::min(type.bits, kWordWidth) / kWordWidth;
  return words + words / 8 + layout.streams() * streamCapacity(1);
}

}  // namespace

Slot stageEncoding(const Shape& shape, Bytes source, size_t parts, MutableBytes space) {
  Staging staging(space);
  EncodeOrder order{
      .planeCount = 0, .planes = {}, .planBytes = 0, .costs = staging.room<double>(parts)};
  const size_t probedParts = startCosts(shape, source, staging[order.costs]).size();
  const MutableBytes heads = bodyScratch();
  ByteWriter output(heads);
  size_t stagedHeads = 0;
  Needs needs;
  order.planBytes = startBody(shape, source, output, [&](const Plan& plan, const uint8_t* words) {
    const Schedule schedule(plan);
    EncodePlane& plane = order.planes[order.planeCount++];
    plane.head = staging.put(heads.first(output.size()).subspan(stagedHeads));
    stagedHeads = output.size();
    plane.plan = stagePlan(staging, plan, schedule);
    plane.probes = staging.put(costProbes(plan.layout, schedule, probedParts));
    plane.words = staging.room<uint16_t>(plan.layout.samples);
    std::memcpy(staging[plane.words].data(), words, staging[plane.words].size_bytes());
    plane.input = inputFrom(plane.plan, staging);

    plane.probedCells = staging.room<uint16_t>(plane.probes.count);
    plane.levels = staging.room<Level>(kModelShape.cells());
    plane.streamWords = staging.room<uint32_t>(schedule.streams.size());
    plane.payload = staging.room<uint16_t>(payloadWordsFor(plan.layout, shape.type));
    addNeeds(plane.plan,
             plane.input.count + schedule.places * sizeof(uint32_t) +
                 (size_t{plane.probedCells.count} + plane.payload.count) * sizeof(uint16_t),
             needs);
  });
  return staging.seal({kName, Direction::Encode}, order, needs);
}

Encoded finishEncoding(Slot slot, std::span<double> costs, MutableBytes output) {
  const auto& order = slot.order<EncodeOrder>();
  requireArgument(costs.size() == order.costs.count, "the slot was staged for other parts");
  std::ranges::copy(slot[order.costs], costs.begin());
  ByteWriter writer(output);
  size_t modelBytes = order.planBytes;
  for (const EncodePlane& plane : planesOf(order)) {
    const std::span<Level> levels = slot[plane.levels];
    const Model model(ModelLevels(kModelShape, {levels.begin(), levels.end()}));
    const std::span<uint16_t> cells = slot[plane.probedCells];
    requireArgument(
        std::ranges::all_of(cells, [](size_t cell) { return cell < kModelShape.cells(); }),
        "the GPU wrote an impossible cell");
    addCosts(plane.plan.layout.samples, model, cells, costs);

    const std::span<uint16_t> words = slot[plane.payload];
    ByteReader payload(bytesOf(words.data(), words.data() + words.size()));
    std::vector<Bytes> streams;
    for (const uint32_t length : slot[plane.streamWords]) {
      streams.push_back(payload.bytes(length * sizeof(uint16_t)));
    }
    writer.bytes(slot[plane.head]);
    modelBytes += finishPlane(model, streams, writer);
  }
  return {output.first(writer.size()), modelBytes};
}

Slot stageDecoding(Bytes body, size_t outputBytes, MutableBytes space) {
  constexpr size_t kTableBytes = size_t{kModelRows} * kSlots * sizeof(uint32_t);
  const Frame frame = readFrame(kVersion, body, outputBytes);
  Staging staging(space);
  DecodeOrder order{0, {}, staging.put(body.first(frame.formBytes)), outputBytes};
  Needs needs;
  for (const auto& [plan, model, streams] : frame.planes) {
    DecodePlane& plane = order.planes[order.planeCount++];
    plane.levels = staging.put(model.levels());
    plane.plan = stagePlan(staging, plan, Schedule(plan));
    std::vector<Array<uint8_t>> staged;
    for (const Bytes stream : streams) staged.push_back(staging.put(stream));
    staging.room<uint8_t>(kWindowBytes);
    plane.streams = staging.put(staged);
    plane.input = inputFrom(plane.plan, staging);
    plane.words = staging.room<uint16_t>(plan.layout.samples);
    addNeeds(plane.plan, plane.input.count + staging[plane.words].size_bytes() + kTableBytes,
             needs);
  }
  return staging.seal({kName, Direction::Decode}, order, needs);
}

void finishDecoding(Slot slot, MutableBytes output) {
  const auto& order = slot.order<DecodeOrder>();
  requireArgument(output.size() == order.outputBytes, "the slot was staged for another size");
  ByteReader form(slot[order.form]);
  const auto planeAt = [&](int index, uint8_t* /*room*/) {
    const DecodePlane& plane = order.planes[index];
    requireWellFormed(plane.damagedStreams == 0, "a volume's stream is damaged");
    return reinterpret_cast<const uint8_t*>(slot[plane.words].data());
  };
  joinPlanes(Form::read(form), planeAt, output);
}

}  // namespace coldframe::volume
