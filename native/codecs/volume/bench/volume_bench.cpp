// volume_bench (FILE TYPE_CODE COLUMNS ROWS)...: measures the volume codec on one core, by
// instruction set, beside CharLS where the build found it. Each file is one block. bench/volume.ts
// runs it.
#include <algorithm>
#include <cstdio>
#include <string>

#include "codecs/volume/codec.h"
#include "samples/planes.h"
#include "simd/isa.h"
#include "testing/benchmark.h"

#ifdef COLDFRAME_CHARLS
#include <charls/charls.h>
#endif

namespace coldframe::bench {
namespace {

struct Block {
  std::string name;
  volume::Shape shape;
  Tile bytes;
};

struct Totals {
  double sourceBytes = 0;
  double codedBytes = 0;
  double encodeSeconds = 0;
  double decodeSeconds = 0;

  void operator+=(const Totals& other) {
    sourceBytes += other.sourceBytes;
    codedBytes += other.codedBytes;
    encodeSeconds += other.encodeSeconds;
    decodeSeconds += other.decodeSeconds;
  }
};

Totals measureVolume(const Block& block) {
  Bytes body;
  Tile restored(block.bytes.size());
  const double encoding = secondsOf([&] { body = volume::encode(block.shape, block.bytes).body; });
  const double decoding = secondsOf([&] { volume::decode(body, restored); });
  requireArgument(restored == block.bytes, "a block came back changed");
  return {static_cast<double>(restored.size()), static_cast<double>(body.size()), encoding,
          decoding};
}

#ifdef COLDFRAME_CHARLS
/// Converts a block to the unsigned words that CharLS takes. This is not timed.
std::vector<uint16_t> wordsOf(const Block& block) {
  std::vector<int32_t> integers(block.bytes.size() / block.shape.type.bytes());
  SideWriter side;
  samplesToPlane(block.shape.type, block.bytes.data(), integers, side);
  const auto [lowest, highest] = std::ranges::minmax(integers);
  requireArgument(int64_t{highest} - lowest <= UINT16_MAX, "JPEG-LS takes at most 16 bits");
  for (int32_t& integer : integers) integer -= lowest;
  return {integers.begin(), integers.end()};
}

Totals measureCharls(const Block& block) {
  const std::vector<uint16_t> words = wordsOf(block);
  // With fewer bits it would expect bytes.
  constexpr int kLeastBits = 9;
  const charls::frame_info frame{block.shape.columns, block.shape.rows,
                                 std::max(bitLength(std::ranges::max(words)), kLeastBits), 1};
  const size_t sliceWords = size_t{frame.width} * frame.height;
  Totals totals{static_cast<double>(block.bytes.size())};
  for (auto first = words.begin(); first != words.end(); first += sliceWords) {
    const std::vector<uint16_t> slice(first, first + sliceWords);
    Tile coded(2 * sizeof(uint16_t) * sliceWords + 1024);
    std::vector<uint16_t> restored(sliceWords);
    size_t codedBytes = 0;
    totals.encodeSeconds += secondsOf([&] {
      codedBytes = charls::jpegls_encoder().frame_info(frame).destination(coded).encode(slice);
    });
    coded.resize(codedBytes);
    totals.decodeSeconds += secondsOf([&] { charls::jpegls_decoder::decode(coded, restored); });
    requireArgument(restored == slice, "a slice came back changed");
    totals.codedBytes += static_cast<double>(codedBytes);
  }
  return totals;
}
#endif

/// `peer` is empty without CharLS.
void printRow(const std::string& name, const Totals& ours, const Totals& peer) {
  std::printf("| %s | %.0f | %.0f |", name.c_str(), ours.sourceBytes / ours.encodeSeconds / 1e6,
              ours.sourceBytes / ours.decodeSeconds / 1e6);
  if (peer.sourceBytes == 0) {
    std::puts(" | | |");
    return;
  }
  std::printf(" %.1f | %.1f | %.3f |\n", peer.encodeSeconds / ours.encodeSeconds,
              peer.decodeSeconds / ours.decodeSeconds, ours.codedBytes / peer.codedBytes);
}

void report(const std::vector<Block>& blocks) {
  std::puts(
      "| Data | Encode MB/s | Decode MB/s | Encode speed / CharLS | Decode speed / CharLS | Size / "
      "CharLS |");
  std::puts("| --- | --: | --: | --: | --: | --: |");
  const std::vector<Isa> isas = supportedIsas();
  std::vector<Totals> ours(isas.size());
  Totals peers;
  for (const Block& block : blocks) {
    Totals fastest;
    for (size_t index = 0; index < isas.size(); ++index) {
      useIsa(isas[index]);
      fastest = measureVolume(block);
      ours[index] += fastest;
    }
    Totals peer;
#ifdef COLDFRAME_CHARLS
    peer = measureCharls(block);
#endif
    peers += peer;
    printRow(block.name, fastest, peer);
  }
  for (size_t index = 0; index < isas.size(); ++index) {
    printRow(std::string("All, ") + isaName(isas[index]), ours[index], peers);
  }
}

Block readBlock(std::span<const std::string, 4> arguments) {
  const std::filesystem::path path = arguments[0];
  const auto number = [&](int index) {
    return static_cast<uint32_t>(std::stoul(arguments[index]));
  };
  return {
      path.filename(), {SampleType::ofCode(number(1)), number(2), number(3), 1}, contentOf(path)};
}

}  // namespace
}  // namespace coldframe::bench

int main(int count, char** values) {
  const std::vector<std::string> all(values + 1, values + count);
  std::vector<coldframe::bench::Block> blocks;
  for (std::span arguments(all); arguments.size() >= 4; arguments = arguments.subspan(4)) {
    blocks.push_back(coldframe::bench::readBlock(arguments.first<4>()));
  }
  coldframe::bench::report(blocks);
}
