// gpx_bench FOLDER...: measures GPX's size and speed on one core, by instruction set, mode and
// form.
#include <cstdio>
#include <stdexcept>

#include "codecs/gpx/codec.h"
#include "testing/benchmark.h"

namespace coldframe::bench {
namespace {

struct Totals {
  double sourceBytes = 0;
  double frameBytes = 0;
  double modelBytes = 0;
  double encodeSeconds = 0;
  double decodeSeconds = 0;
};

struct Variant {
  const char* name;
  gpx::Options options;
  Isa isa;
  Totals totals{};
};

/// The default comes first.
std::vector<Variant> allVariants() {
  const Isa best = activeIsa();
  std::vector<Variant> variants{{"default", {}, best}};
  const char* const names[] = {"same-lane only", "high-first only", "residual only"};
  for (int index = 0; index < gpx::kRepresentations; ++index) {
    const auto only = gpx::Candidates::only(static_cast<gpx::Representation>(index));
    variants.push_back({names[index], {only}, best});
  }
  variants.push_back({"classic banks", {.candidates = {}, .splitBanks = false}, best});
  variants.push_back(
      {"64 KiB chunks", {.candidates = {}, .chunkBytes = gpx::kLongChunkBytes}, best});
  for (const Isa isa : supportedIsas()) {
    if (isa != best) variants.push_back({isaName(isa), {}, isa});
  }
  return variants;
}

void measure(const Tile& tile, Tile& frame, Variant& variant) {
  Totals& totals = variant.totals;
  gpx::Encoded encoded{};
  Tile decoded(tile.size());
  useIsa(variant.isa);
  totals.encodeSeconds += secondsOf([&] { encoded = gpx::encode(tile, variant.options, frame); });
  totals.decodeSeconds += secondsOf([&] {
    gpx::decode({frame.data(), encoded.frameBytes}, decoded);
  });
  if (decoded != tile) throw std::runtime_error("a tile did not come back");
  totals.sourceBytes += static_cast<double>(tile.size());
  totals.frameBytes += static_cast<double>(encoded.frameBytes);
  totals.modelBytes += static_cast<double>(encoded.modelBytes);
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
  std::vector<Variant> variants = allVariants();
  Tile frame(gpx::maxFrameBytes(kTileBytes));
  // The variants alternate, so that a slow moment of the machine affects them all equally.
  for (const Tile& tile : tiles) {
    for (Variant& variant : variants) measure(tile, frame, variant);
  }

  const Totals& usual = variants.front().totals;
  std::printf(
      "%.0f bytes in %zu tiles. Size and time are against the first row: selecting, split banks, "
      "8 KiB chunks, %s.\n\n",
      usual.sourceBytes, tiles.size(), isaName(variants.front().isa));
  std::puts(
      "| Variant          | Frame bytes |    Models | Encode MB/s | Decode MB/s |     Size |    "
      "Time |");
  std::puts(
      "| ---------------- | ----------: | --------: | ----------: | ----------: | -------: | "
      "------: |");
  for (const Variant& variant : variants) printRow(variant.name, variant.totals, usual);
}

}  // namespace
}  // namespace coldframe::bench

int main(int argc, char** argv) try {
  coldframe::bench::report(coldframe::bench::tilesOfArguments(1, argc, argv));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
