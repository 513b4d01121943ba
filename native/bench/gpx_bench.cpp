// gpx_bench FOLDER...: GPX's size and speed on one core, by instruction set, mode and form.
#include <cstdio>
#include <stdexcept>

#include "bench/tiles.h"
#include "core/gpx/codec.h"

namespace coldframe::bench {
namespace {

struct Totals {
  double sourceBytes = 0;
  double frameBytes = 0;
  double modelBytes = 0;
  double encodeSeconds = 0;
  double decodeSeconds = 0;
};

Totals measure(const std::vector<Tile>& tiles, const gpx::Options& options) {
  Totals totals;
  Tile frame(gpx::maxFrameBytes(kTileBytes));
  for (const Tile& tile : tiles) {
    gpx::Encoded encoded{};
    Tile decoded(tile.size());
    totals.encodeSeconds += secondsOf([&] { encoded = gpx::encode(tile, options, frame); });
    totals.decodeSeconds += secondsOf([&] {
      gpx::decode({frame.data(), encoded.frameBytes}, decoded);
    });
    if (decoded != tile) throw std::runtime_error("a tile did not come back");
    totals.sourceBytes += static_cast<double>(tile.size());
    totals.frameBytes += static_cast<double>(encoded.frameBytes);
    totals.modelBytes += static_cast<double>(encoded.modelBytes);
  }
  return totals;
}

void printRow(const char* name, const Totals& row, const Totals& usual) {
  const double time =
      (row.encodeSeconds + row.decodeSeconds) / (usual.encodeSeconds + usual.decodeSeconds);
  std::printf("| %-16s | %11.0f | %9.0f | %11.0f | %11.0f | %+7.2f%% | %+6.1f%% |\n", name,
              row.frameBytes, row.modelBytes, row.sourceBytes / row.encodeSeconds / 1e6,
              row.sourceBytes / row.decodeSeconds / 1e6,
              100 * (row.frameBytes / usual.frameBytes - 1), 100 * (time - 1));
}

void report(const std::vector<Tile>& tiles) {
  const Totals usual = measure(tiles, {});
  std::printf(
      "%.0f bytes in %zu tiles. Size and time are against the first row: selecting, split banks, "
      "8 KiB chunks, %s.\n\n",
      usual.sourceBytes, tiles.size(), isaName(activeIsa()));
  std::puts(
      "| Variant          | Frame bytes |    Models | Encode MB/s | Decode MB/s |     Size |    "
      "Time |");
  std::puts(
      "| ---------------- | ----------: | --------: | ----------: | ----------: | -------: | "
      "------: |");
  printRow("default", usual, usual);

  const char* const names[] = {"same-lane only", "high-first only", "residual only"};
  for (int index = 0; index < gpx::kRepresentations; ++index) {
    printRow(names[index],
             measure(tiles, {gpx::Candidates::only(static_cast<gpx::Representation>(index))}),
             usual);
  }
  printRow("classic banks", measure(tiles, {.candidates = {}, .splitBanks = false}), usual);
  printRow("64 KiB chunks", measure(tiles, {.candidates = {}, .chunkBytes = gpx::kLongChunkBytes}),
           usual);

  const std::vector<Isa> isas = supportedIsas();
  for (auto isa = isas.rbegin() + 1; isa != isas.rend(); ++isa) {
    useIsa(*isa);
    printRow(isaName(*isa), measure(tiles, {}), usual);
  }
}

}  // namespace
}  // namespace coldframe::bench

int main(int argc, char** argv) try {
  coldframe::bench::report(coldframe::bench::tilesOfArguments(1, argc, argv));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
