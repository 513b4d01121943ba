#include "codecs/grammar/lines.h"

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>

#include "entropy/range_coder.h"

namespace coldframe::grammar {
namespace {

constexpr uint8_t kHeaderMark = '>';

enum LineEnd : uint32_t { kLineFeed, kReturnAndLineFeed, kReturn, kNoEnd };
constexpr std::array<std::string_view, 4> kLineEnds = {"\n", "\r\n", "\r", ""};

/// This is one header, or consecutive lines of residues with the same length and line end.
struct LineRun {
  bool header = false;
  uint32_t end = kLineFeed;
  uint32_t length = 0;
  uint32_t count = 1;
};

class LayoutModel {
 public:
  template <class Coder>
  LineRun code(Coder& coder, LineRun run) {
    Context& context = contexts_[previous_];
    run.header = context.header.code(coder, run.header);
    run.end = lastEnd_ = ends_[run.header][lastEnd_].code(coder, run.end);
    if (run.header) {
      previous_ = kHeader;
      return run;
    }
    const bool full = context.full.code(coder, run.length == width_);
    run.length = full ? width_ : context.length.code(coder, run.length);
    run.count = context.count[full].code(coder, run.count - 1) + 1;
    if (run.count > 1) width_ = run.length;
    previous_ = run.length == 0 ? kBlank : run.length == width_ ? kFull : kOther;
    return run;
  }

 private:
  enum Previous : uint32_t { kHeader, kFull, kOther, kBlank, kPreviousKinds };

  struct Context {
    BitModel header;
    BitModel full;
    NumberModel<8> length;
    std::array<NumberModel<8>, 2> count;
  };

  std::array<Context, kPreviousKinds> contexts_;
  std::array<std::array<TreeModel<2>, kLineEnds.size()>, 2> ends_;
  Previous previous_ = kOther;
  uint32_t lastEnd_ = kLineFeed;
  uint32_t width_ = 0;
};

/// Gathers lines into runs and codes them.
class LayoutWriter {
 public:
  void add(const LineRun& line) {
    if (open_.count > 0 && !open_.header && !line.header && line.length == open_.length &&
        line.end == open_.end) {
      ++open_.count;
      return;
    }
    closeRun();
    open_ = line;
  }

  ByteVector finish() {
    closeRun();
    encoder_.finish();
    return std::move(coded_);
  }

 private:
  void closeRun() {
    if (open_.count > 0) model_->code(encoder_, open_);
  }

  ByteVector coded_;
  RangeEncoder encoder_{coded_};
  std::unique_ptr<LayoutModel> model_ = std::make_unique<LayoutModel>();
  LineRun open_{.count = 0};
};

/// Cuts one file's part into lines, each of which may end in its own way.
class LineReader {
 public:
  explicit LineReader(Bytes bytes)
      : bytes_(bytes), nextFeed_(find('\n')), nextReturn_(find('\r')) {}

  Bytes rest() const { return bytes_.subspan(at_); }

  LineRun next() {
    // Each character is searched for again only once it has been passed, so a rare one costs a
    // single search.
    if (nextFeed_ < at_) nextFeed_ = find('\n');
    if (nextReturn_ < at_) nextReturn_ = find('\r');
    const uint32_t stop = std::min(nextFeed_, nextReturn_);
    const LineRun line{
        .header = bytes_[at_] == kHeaderMark, .end = endAt(stop), .length = stop - at_};
    at_ = stop + countOf(kLineEnds[line.end]);
    return line;
  }

 private:
  uint32_t find(uint8_t byte) const { return at_ + findByte(rest(), byte); }

  LineEnd endAt(uint32_t stop) const {
    if (stop == bytes_.size()) return kNoEnd;
    if (stop == nextFeed_) return kLineFeed;
    return stop + 1 == nextFeed_ && nextFeed_ < bytes_.size() ? kReturnAndLineFeed : kReturn;
  }

  Bytes bytes_;
  uint32_t at_ = 0;
  uint32_t nextFeed_;
  uint32_t nextReturn_;
};

/// Takes the first `count` bytes off a span.
template <class Byte>
std::span<Byte> take(std::span<Byte>& bytes, uint64_t count) {
  requireWellFormed(count <= bytes.size(), "the lines do not fit their bytes");
  const std::span<Byte> taken = bytes.first(count);
  bytes = bytes.subspan(count);
  return taken;
}

void writeLine(Bytes content, std::string_view end, std::span<uint8_t>& source) {
  uint8_t* next = take(source, content.size() + end.size()).data();
  next = std::copy(content.begin(), content.end(), next);
  for (const char byte : end) *next++ = byte;
}

}  // namespace

SplitLines splitLines(Bytes source, std::span<const uint32_t> cuts, std::span<uint8_t> residues) {
  requireArgument(residues.size() >= source.size(), "the residues need more room");
  requireArgument(!cuts.empty() && cuts.back() == source.size() && std::ranges::is_sorted(cuts),
                  "the cuts do not span the source");
  SplitLines split;
  LayoutWriter layout;
  uint32_t fileStart = 0;
  uint32_t residueCount = 0;
  for (const uint32_t fileEnd : cuts) {
    LineReader lines(source.subspan(fileStart, fileEnd - fileStart));
    for (Bytes rest = lines.rest(); !rest.empty(); rest = lines.rest()) {
      const LineRun line = lines.next();
      if (line.header) {
        split.headers.insert(split.headers.end(), rest.begin() + 1, rest.begin() + line.length);
        split.headers.push_back('\n');
      } else {
        std::copy_n(rest.data(), line.length, residues.data() + residueCount);
        residueCount += line.length;
      }
      layout.add(line);
    }
    split.residueCuts.push_back(residueCount);
    fileStart = fileEnd;
  }
  split.layout = layout.finish();
  return split;
}

void joinLines(Bytes layout, Bytes headers, Bytes residues, std::span<uint8_t> source) {
  RangeDecoder decoder(layout);
  const auto model = std::make_unique<LayoutModel>();
  while (!source.empty()) {
    const LineRun run = model->code(decoder, {});
    const std::string_view end = kLineEnds[run.end];
    if (run.header) {
      const Bytes header = take(headers, findByte(headers, '\n') + 1);
      take(source, 1)[0] = kHeaderMark;
      writeLine(header.first(header.size() - 1), end, source);
      continue;
    }
    requireWellFormed(run.length > 0 || !end.empty(), "a line has no bytes");
    for (uint32_t line = 0; line < run.count; ++line) {
      writeLine(take(residues, run.length), end, source);
    }
  }
  decoder.finish();
  requireWellFormed(headers.empty() && residues.empty(), "headers or residues are left over");
}

}  // namespace coldframe::grammar
