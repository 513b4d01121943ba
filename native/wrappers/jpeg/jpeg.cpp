#include "wrappers/jpeg/jpeg.h"

#include <exception>
#include <optional>

#include "wrappers/jpeg/endings.h"
#include "wrappers/jpeg/row_map.h"

namespace coldframe::jpeg {
namespace {

int dialectsOf(Process process) {
  return process == Process::kLs ? kLsDialects : kLosslessDialects;
}

std::unique_ptr<ScanCoder> coderOf(Process process, const Scan& scan, int dialect) {
  return process == Process::kLs ? lsCoder(scan, dialect) : losslessCoder(scan, dialect);
}

void checkLayout(const ImageLayout& layout, size_t contentBytes) {
  requireArgument(layout.components <= ImageLayout::kMaxComponents && layout.sampleBytes <= 2 &&
                      contentBytes > 0 && contentBytes == layout.bytes(),
                  "its content is not of the image's size");
}

/// Returns the marker that comes before the interval which starts at row `y`.
std::array<uint8_t, 2> restartMarker(const Scan& scan, int y) {
  return {kMarkerStart, static_cast<uint8_t>(0xd0 + (y / scan.intervalRows - 1) % 8)};
}

struct Reading {
  ByteVector recipe;
  /// Whether coded data was left over, which suggests another dialect.
  bool leavesData = false;
};

Reading readAs(int dialect, Process process, const ImageLayout& layout, Bytes rest,
               MutableBytes content) {
  Reading reading;
  ByteVector outline;
  ByteVector buffer;
  EndingWriter endings(process);
  for (MarkerReader markers(process, layout); markers.expectsScan();) {
    appendBytes(outline, markers.readToScan(rest));
    const Scan& scan = markers.scan();
    const auto coder = coderOf(process, scan, dialect);
    const RowMap map(layout, scan, coder->ignoresPrecision());
    std::vector<uint16_t> row(scan.rowSamples());
    for (int y = 0; y < scan.height;) {
      if (y > 0) {
        const auto marker = restartMarker(scan, y);
        requireWellFormed(rest.size() >= 2 && rest[1] == marker[1], "a restart marker is missing");
        rest = rest.subspan(marker.size());
      }
      const StoredInterval interval(process, rest, buffer);
      BitSource source = interval.bits();
      coder->restart();
      for (const int end = std::min(scan.height, y + scan.intervalRows); y < end; y++) {
        coder->decode(source, row);
        source.requireNotPastEnd();
        map.store(row, y, content);
      }
      const Ending ending = interval.endingAfter(source.position());
      endings.add(ending);
      for (const uint8_t byte : ending.gap) reading.leavesData |= byte != 0 && byte != kMarkerStart;
      rest = rest.subspan(interval.size());
    }
  }
  appendBytes(outline, rest);
  reading.recipe.push_back(static_cast<uint8_t>(dialect));
  appendSizedBytes(reading.recipe, outline);
  appendBytes(reading.recipe, endings.finish());
  return reading;
}

}  // namespace

ByteVector unwrap(Process process, const ImageLayout& layout, Bytes stored, MutableBytes content) {
  checkLayout(layout, content.size());
  std::exception_ptr firstFault;
  std::optional<int> firstToFit;
  for (int dialect = 0; dialect < dialectsOf(process); dialect++) {
    try {
      Reading reading = readAs(dialect, process, layout, stored, content);
      if (!reading.leavesData) return std::move(reading.recipe);
      if (!firstToFit) firstToFit = dialect;
    } catch (const MalformedFrame&) {
      if (!firstFault) firstFault = std::current_exception();
    }
  }
  if (!firstToFit) std::rethrow_exception(firstFault);
  return readAs(*firstToFit, process, layout, stored, content).recipe;
}

ByteVector rebuild(Process process, const ImageLayout& layout, Bytes content, Bytes recipe,
                   size_t mostBytes) {
  checkLayout(layout, content.size());
  ByteReader fields(recipe);
  const int dialect = fields.byte();
  requireWellFormed(dialect < dialectsOf(process), "its recipe names an unknown dialect");
  Bytes outline = fields.sized();
  EndingReader endings(fields);
  ByteVector output;
  ByteVector buffer;
  buffer.reserve(content.size());
  for (MarkerReader markers(process, layout); markers.expectsScan();) {
    appendBytes(output, markers.readToScan(outline));
    const Scan& scan = markers.scan();
    const auto coder = coderOf(process, scan, dialect);
    const RowMap map(layout, scan, coder->ignoresPrecision());
    std::vector<uint16_t> row(scan.rowSamples());
    for (int y = 0; y < scan.height;) {
      if (y > 0) appendBytes(output, restartMarker(scan, y));
      BitSink sink(buffer.data());
      coder->restart();
      for (const int end = std::min(scan.height, y + scan.intervalRows); y < end; y++) {
        map.load(content, y, row);
        sink.reserve(buffer, row.size() * kMaxCodedSampleBytes);
        coder->encode(row, sink);
        // An ending may still cut the last byte.
        requireWithin(output.size() + sink.position() / 8, mostBytes + 1);
      }
      appendInterval(process, {buffer.data(), sink.position()}, sink.position(), endings.next(),
                     output);
    }
  }
  endings.expectEnd();
  appendBytes(output, outline);
  requireWithin(output.size(), mostBytes);
  return output;
}

}  // namespace coldframe::jpeg
