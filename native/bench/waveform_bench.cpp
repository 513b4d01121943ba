// Times the waveform codec on one core, from memory to memory. bench/waveform.ts runs it.
//   waveform_bench [--isa NAME] (FILE OFFSET TYPE_CODE CHANNELS)...
// CHANNELS is each channel's samples per record, separated by commas, negative if opaque.
// A line for each file gives its name, source bytes, coded bytes, seconds to encode and to decode,
// and model bytes.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "core/isa.h"
#include "core/waveform/waveform.h"

namespace coldframe::waveform {
namespace {

constexpr int kRepeats = 5;

template <class Work>
double fastestSeconds(const Work& work) {
  std::clock_t fastest = 0;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    const std::clock_t start = std::clock();
    work();
    const std::clock_t taken = std::clock() - start;
    if (repeat == 0 || taken < fastest) fastest = taken;
  }
  return static_cast<double>(fastest) / CLOCKS_PER_SEC;
}

std::vector<Channel> parseChannels(const std::string& list) {
  std::vector<Channel> channels;
  std::istringstream items(list);
  for (std::string item; std::getline(items, item, ',');) {
    const int samples = std::stoi(item);
    channels.push_back({static_cast<uint32_t>(std::abs(samples)), samples < 0});
  }
  return channels;
}

std::vector<uint8_t> readFrom(const std::string& path, size_t offset) {
  std::vector<uint8_t> bytes(std::filesystem::file_size(path) - offset);
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset));
  file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  requireArgument(file.good(), "a file cannot be read");
  return bytes;
}

void timeFile(std::span<const std::string, 4> arguments) {
  const std::vector<uint8_t> block = readFrom(arguments[0], std::stoul(arguments[1]));
  const SampleType type = SampleType::ofCode(std::stoi(arguments[2]));
  const Recording recording(type, parseChannels(arguments[3]), block.size());

  Frame frame;
  std::vector<uint8_t> room(roomToEncode(block.size()));
  std::vector<uint8_t> restored(block.size());
  const double encoding = fastestSeconds([&] { frame = encode(recording, block, room); });
  const double decoding = fastestSeconds([&] { decode(frame.body, frame.opaque, restored); });
  requireArgument(restored == block, "a block came back changed");
  std::printf("%s\t%zu\t%zu\t%f\t%f\t%zu\n", arguments[0].c_str(), block.size(), frame.body.size(),
              encoding, decoding, frame.modelBytes);
}

}  // namespace
}  // namespace coldframe::waveform

int main(int count, char** values) {
  const std::vector<std::string> all(values + 1, values + count);
  std::span arguments(all);
  if (arguments.size() >= 2 && arguments[0] == "--isa") {
    coldframe::useIsa(coldframe::isaNamed(arguments[1]));
    arguments = arguments.subspan(2);
  }
  for (; arguments.size() >= 4; arguments = arguments.subspan(4)) {
    coldframe::waveform::timeFile(arguments.first<4>());
  }
}
