// The benchmarks share these ways to read their input and to time their work.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <vector>

namespace coldframe::bench {

using Tile = std::vector<uint8_t>;
constexpr size_t kTileBytes = 8 << 20;

inline Tile contentOf(const std::filesystem::path& path) {
  Tile content(std::filesystem::file_size(path));
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit);
  file.read(reinterpret_cast<char*>(content.data()), std::ssize(content));
  return content;
}

/// Joins the files under a folder in name order, and cuts them into tiles of 8 MiB. A file of odd
/// length is padded, so that the next one's words stay aligned.
inline std::vector<Tile> tilesOf(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());

  std::vector<Tile> tiles;
  for (const auto& file : files) {
    std::ifstream input(file, std::ios::binary);
    input.exceptions(std::ios::failbit);
    for (size_t left = std::filesystem::file_size(file); left > 0;) {
      if (tiles.empty() || tiles.back().size() == kTileBytes) tiles.emplace_back();
      Tile& tile = tiles.back();
      const size_t start = tile.size();
      const size_t length = std::min(left, kTileBytes - start);
      tile.resize(start + length + length % 2);
      input.read(reinterpret_cast<char*>(tile.data() + start),
                 static_cast<std::streamsize>(length));
      left -= length;
    }
  }
  return tiles;
}

/// Returns the tiles of all the folders that a command line names, from argument `first` on.
inline std::vector<Tile> tilesOfArguments(int first, int argc, char** argv) {
  std::vector<Tile> tiles;
  for (int index = first; index < argc; ++index) {
    for (Tile& tile : tilesOf(argv[index])) tiles.push_back(std::move(tile));
  }
  if (tiles.empty()) throw std::invalid_argument("name a folder of samples");
  return tiles;
}

/// Times the work three times, and returns the shortest.
template <class Work>
double secondsOf(const Work& work) {
  std::chrono::duration<double> shortest = std::chrono::hours(1);
  for (int run = 0; run < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    shortest =
        std::min<std::chrono::duration<double>>(shortest, std::chrono::steady_clock::now() - start);
  }
  return shortest.count();
}

}  // namespace coldframe::bench
