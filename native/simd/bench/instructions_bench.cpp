// instructions_bench ISA CODEC FILE OUTPUT NUMBER...: codes a file as one block into OUTPUT, and
// decodes it. bench/instructions.ts runs it under an emulator, which counts the instructions of
// each.
#include <unistd.h>

#include <cstdio>
#include <map>
#include <numeric>
#include <string>

#include "codecs/gpx/codec.h"
#include "codecs/grammar/collection.h"
#include "codecs/grammar/lines.h"
#include "codecs/grammar/nucleotides.h"
#include "codecs/grammar/table_coder.h"
#include "codecs/reads/codec.h"
#include "codecs/volume/codec.h"
#include "codecs/waveform/codec.h"
#include "parity/kernels.h"
#include "parity/reed_solomon.h"
#include "simd/bench/counter.h"
#include "testing/benchmark.h"

namespace coldframe::bench {
namespace {

// The plugin sees the system calls, and callgrind is told the names of the functions.
[[gnu::noinline]] void startCounting() { close(kStartCounting); }
[[gnu::noinline]] void printCount() { close(kPrintCount); }

/// The work is done once before it is counted, as the first time also sets up tables and memory.
template <class Work>
void count(const Work& work) {
  work();
  startCounting();
  work();
  printCount();
}

Tile copyOf(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

using Numbers = std::span<const uint32_t>;

/// The numbers are the sample type's code, and each channel's.
Tile codeWaveform(Bytes block, Numbers numbers, MutableBytes restored) {
  std::vector<waveform::Channel> channels;
  for (const uint32_t code : numbers.subspan(1))
    channels.push_back(waveform::Channel::ofCode(code));
  const waveform::Recording recording(SampleType::ofCode(numbers[0]), channels, block.size());
  Tile buffer(waveform::encodeBufferBytes(block.size()));
  waveform::Frame frame;
  count([&] { frame = waveform::encode(recording, block, buffer); });
  count([&] { waveform::decode(waveform::kVersion, frame.body, frame.opaque, restored); });
  return copyOf(frame.body);
}

/// The numbers are the sample type's code, the columns and the rows.
Tile codeVolume(Bytes block, Numbers numbers, MutableBytes restored) {
  const volume::Shape shape{SampleType::ofCode(numbers[0]), numbers[1], numbers[2], 1};
  Bytes body;
  count([&] { body = volume::encode(shape, block).body; });
  count([&] { volume::decode(body, restored); });
  return copyOf(body);
}

Tile codeGpx(Bytes block, Numbers /*numbers*/, MutableBytes restored) {
  Tile buffer(gpx::maxFrameBytes(block.size()));
  Bytes frame;
  count([&] { frame = {buffer.data(), gpx::encode(block, {}, buffer).frameBytes}; });
  count([&] { gpx::decode(frame, restored); });
  return copyOf(frame);
}

Tile codeFastq(Bytes block, Numbers /*numbers*/, MutableBytes restored) {
  reads::Encoded encoded;
  count([&] { encoded = reads::encode(block, reads::Syntax::Fastq); });
  count([&] { reads::decode(encoded.body, encoded.rest, restored); });
  return copyOf(encoded.body);
}

Tile codeFasta(Bytes block, Numbers /*numbers*/, MutableBytes restored) {
  using namespace grammar;
  constexpr uint64_t kBudget = 1 << 30;
  const uint32_t cuts[] = {static_cast<uint32_t>(block.size())};
  ByteVector residues(block.size()), bases, spelling, table, coded;
  SplitLines lines;
  count([&] {
    residues.resize(block.size());
    lines = splitLines(block, cuts, residues);
    residues.resize(lines.residueCuts.back());
    bases.resize(residues.size());
    spelling = splitNucleotides(residues, bases).value();
    Collection collection(kBudget);
    const CommittedBlock added =
        collection.commit(collection.parse(bases), bases, Alphabet::Bases, 0);
    table.resize(added.table().size());
    coded = encodeTable(CopyTable::view(added.table()));
  });
  count([&] {
    decodeTable(coded, {}, table);
    expandText(std::vector<Bytes>{table}, bases);
    joinNucleotides(spelling, bases, residues);
    joinLines(lines.layout, lines.headers, residues, restored);
  });
  return copyOf(coded);
}

/// The numbers are the bytes of a cell, and the parity cells. To decode is to check every cell, and
/// to mend as many as can be.
Tile codeParity(Bytes block, Numbers numbers, MutableBytes restored) {
  const size_t cellBytes = numbers[0];
  std::vector<uint8_t> lost(numbers[1]);
  Tile cells = copyOf(block);
  cells.resize(block.size() + lost.size() * cellBytes);
  const parity::Group group(cells, cellBytes, lost.size());
  std::vector<uint32_t> checksums(cells.size() / cellBytes);
  const auto fillAndCheck = [&] {
    group.fill(lost);
    for (size_t cell = 0; cell < checksums.size(); ++cell)
      checksums[cell] = parityKernels().checksum(&cells[cell * cellBytes], cellBytes);
  };
  std::iota(lost.begin(), lost.end(), block.size() / cellBytes);
  count(fillAndCheck);
  std::iota(lost.begin(), lost.end(), 0);
  std::fill_n(cells.begin(), lost.size() * cellBytes, 0);
  count(fillAndCheck);
  std::copy_n(cells.begin(), block.size(), restored.begin());
  const Bytes checked = bytesOf(checksums.data(), checksums.data() + checksums.size());
  cells.insert(cells.end(), checked.begin(), checked.end());
  return cells;
}

void run(const std::vector<std::string>& arguments) {
  const std::map<std::string, Tile (*)(Bytes, Numbers, MutableBytes)> codecs{
      {"waveform", codeWaveform}, {"volume", codeVolume}, {"gpx", codeGpx},
      {"reads", codeFastq},       {"grammar", codeFasta}, {"parity", codeParity}};
  useIsa(isaNamed(arguments.at(0)));
  const Tile block = contentOf(arguments.at(2));
  std::vector<uint32_t> numbers;
  for (size_t at = 4; at < arguments.size(); ++at) numbers.push_back(std::stoul(arguments[at]));
  Tile restored(block.size());
  const Tile coded = codecs.at(arguments[1])(block, numbers, restored);
  requireArgument(restored == block, "the block came back changed");
  std::ofstream(arguments.at(3), std::ios::binary)
      .write(reinterpret_cast<const char*>(coded.data()), std::ssize(coded));
}

}  // namespace
}  // namespace coldframe::bench

int main(int argc, char** argv) try {
  coldframe::bench::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
