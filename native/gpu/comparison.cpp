#include "gpu/comparison.h"

#include <deque>

#include "gpu/card.h"

namespace coldframe::gpu {

size_t spaceFor(size_t sourceBytes) { return 6 * sourceBytes + (size_t{1} << 20); }

std::vector<std::optional<ByteVector>> encodeOn(Device& device, const Specimens& specimens) {
  std::deque<PinnedMemory> spaces;
  std::vector<Slot> slots;
  for (const auto& specimen : specimens) {
    const MutableBytes space = spaces.emplace_back(spaceFor(specimen->source().size())).bytes();
    slots.push_back(specimen->stageEncoding(space));
  }
  device.run(slots);
  std::vector<std::optional<ByteVector>> frames(slots.size());
  for (size_t index = 0; index < slots.size(); ++index) {
    if (!slots[index].header().declined)
      frames[index] = specimens[index]->finishEncoding(slots[index]);
  }
  return frames;
}

std::vector<std::optional<ByteVector>> decodeOn(Device& device,
                                                const std::vector<SpecimenFrame>& frames) {
  std::deque<PinnedMemory> spaces;
  std::vector<Slot> slots;
  std::vector<size_t> owners;
  for (size_t index = 0; index < frames.size(); ++index) {
    const auto& [specimen, frame] = frames[index];
    const MutableBytes space = spaces.emplace_back(spaceFor(specimen.source().size())).bytes();
    try {
      slots.push_back(specimen.stageDecoding(frame, space));
      owners.push_back(index);
    } catch (const MalformedFrame&) {
      spaces.pop_back();
    }
  }
  device.run(slots);
  std::vector<std::optional<ByteVector>> outputs(frames.size());
  for (size_t index = 0; index < slots.size(); ++index) {
    const auto& [specimen, frame] = frames[owners[index]];
    std::optional<ByteVector>& output = outputs[owners[index]];
    try {
      specimen.finishDecoding(frame, slots[index], output.emplace(specimen.source().size()));
    } catch (const MalformedFrame&) {
      output.reset();
    }
  }
  return outputs;
}

bool agreesWithCpu(Device& device, const Specimens& specimens) {
  const auto fromCard = encodeOn(device, specimens);
  std::vector<SpecimenFrame> frames;
  for (const auto& specimen : specimens) frames.push_back({*specimen, specimen->encode()});
  const auto outputs = decodeOn(device, frames);
  for (size_t index = 0; index < specimens.size(); ++index) {
    if (fromCard[index] != frames[index].frame || outputs[index] != specimens[index]->source())
      return false;
  }
  return true;
}

void testSelf(Device& device) {
  for (const Codec& codec : codecs()) {
    if (!agreesWithCpu(device, codec.selfTest()))
      throw DeviceError(std::string("the GPU failed the self-test of the ") + codec.name +
                        " codec");
  }
}

}  // namespace coldframe::gpu
