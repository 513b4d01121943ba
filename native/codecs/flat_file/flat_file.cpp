#include "codecs/flat_file/flat_file.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "common/append.h"

namespace coldframe::flat_file {
namespace {

enum Style : uint8_t { kPlain, kGenBank, kEmbl };
constexpr size_t kGroupLetters = 10;
constexpr size_t kGenBankNumberColumns = 9;
constexpr size_t kEmblIndent = 4;
constexpr size_t kEmblLetterColumns = 70;
constexpr size_t kEmblNumberColumns = 10;
constexpr uint64_t kMaxPosition = uint64_t{1} << 40;
/// A shorter line of bases could as well be a word, unless it follows a line of sequence.
constexpr size_t kLeastOpeningLetters = 20;

/// These are consecutive lines of sequence. All but the last have `width` residues.
struct Run {
  Style style = kPlain;
  bool hasReturns = false;
  uint64_t width = 0;
  uint64_t residues = 0;
  /// Line numbers count this many residues before the run.
  uint64_t position = 0;

  bool isContinuedBy(const Run& line) const {
    return residues > 0 && residues % width == 0 && line.residues <= width && line.style == style &&
           line.hasReturns == hasReturns &&
           (style == kPlain || line.position == position + residues);
  }
};

std::string_view textOf(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Bytes bytesIn(std::string_view text) { return bytesOf(text.data(), text.data() + text.size()); }

void addNumber(std::string& line, uint64_t number, size_t columns) {
  const std::string digits = std::to_string(number);
  line.append(columns - std::min(columns, digits.size()), ' ').append(digits);
}

void formatLine(const Run& run, std::string_view letters, uint64_t position, std::string& line) {
  line.clear();
  if (run.style == kPlain) {
    line.append(letters);
  } else {
    if (run.style == kGenBank) addNumber(line, position + 1, kGenBankNumberColumns);
    if (run.style == kEmbl) line.append(kEmblIndent, ' ');
    for (size_t at = 0; at < letters.size(); at += kGroupLetters) {
      line.append(1, ' ').append(letters.substr(at, kGroupLetters));
    }
  }
  if (run.style == kEmbl) {
    line.resize(std::max(line.size(), kEmblLetterColumns), ' ');
    addNumber(line, position + letters.size(), kEmblNumberColumns);
  }
  line.append(run.hasReturns ? "\r\n" : "\n");
}

class LineParser {
 public:
  /// Returns the line as a run, if it is mostly bases and `formatLine` gives it back.
  std::optional<Run> parse(std::string_view line) {
    constexpr uint32_t kBases = 1 << ('a' - 'a') | 1 << ('c' - 'a') | 1 << ('g' - 'a') |
                                1 << ('t' - 'a') | 1 << ('u' - 'a') | 1 << ('n' - 'a');
    letters.clear();
    size_t bases = 0;
    uint64_t number = 0;
    Run run{.hasReturns = line.ends_with("\r\n")};
    for (const char symbol : line) {
      const auto letter = static_cast<uint8_t>((symbol | ('a' - 'A')) - 'a');
      if (letter <= 'z' - 'a') {
        letters.push_back(symbol);
        bases += kBases >> letter & 1;
      } else if (symbol >= '0' && symbol <= '9' && number < kMaxPosition / 10) {
        number = 10 * number + (symbol - '0');
        run.style = letters.empty() ? kGenBank : kEmbl;
      } else if (symbol != ' ' && symbol != '\r' && symbol != '\n') {
        return {};
      }
    }
    const uint64_t counted = run.style == kPlain ? 0 : run.style == kGenBank ? 1 : letters.size();
    if (letters.empty() || 4 * bases < 3 * letters.size() || number < counted) return {};
    run.width = run.residues = letters.size();
    run.position = number - counted;
    if (run.position > kMaxPosition) return {};
    formatLine(run, letters, run.position, formatted_);
    return formatted_ == line ? std::optional(run) : std::nullopt;
  }

  std::string letters;

 private:
  std::string formatted_;
};

class Splitter {
 public:
  void add(std::string_view line) {
    const std::optional<Run> parsed = parser_.parse(line);
    const bool isSequence = parsed && (open_.residues > 0 || parsed->style != kPlain ||
                                       parsed->residues >= kLeastOpeningLetters);
    if (isSequence && open_.isContinuedBy(*parsed)) {
      open_.residues += parsed->residues;
    } else {
      closeRun();
      if (isSequence) open_ = *parsed;
    }
    appendBytes(isSequence ? parts.residues : parts.text,
                bytesIn(isSequence ? parser_.letters : line));
  }

  void closeRun() {
    if (open_.residues == 0) return;
    for (const uint64_t field :
         {uint64_t{parts.text.size() - placedText_}, uint64_t{2} * open_.style + open_.hasReturns,
          open_.width, open_.residues, open_.position}) {
      appendVarint(parts.layout, field);
    }
    placedText_ = parts.text.size();
    open_ = {};
  }

  Parts parts;

 private:
  LineParser parser_;
  Run open_;
  size_t placedText_ = 0;
};

}  // namespace

Parts split(Bytes source, std::span<const uint32_t> cuts) {
  requireArgument(!cuts.empty() && cuts.back() == source.size() && std::ranges::is_sorted(cuts),
                  "the cuts do not span the source");
  Splitter splitter;
  size_t start = 0;
  for (const uint32_t end : cuts) {
    while (start < end) {
      const std::string_view rest = textOf(source.subspan(start, end - start));
      const size_t length = std::min(rest.find('\n'), rest.size() - 1) + 1;
      splitter.add(rest.substr(0, length));
      start += length;
    }
    splitter.parts.residueCuts.push_back(static_cast<uint32_t>(splitter.parts.residues.size()));
  }
  splitter.closeRun();
  return std::move(splitter.parts);
}

void join(Bytes layout, Bytes text, Bytes residues, MutableBytes source) {
  ByteReader fields(layout);
  ByteReader textLeft(text);
  ByteReader residuesLeft(residues);
  const auto write = [&](Bytes bytes) {
    requireWellFormed(bytes.size() <= source.size(), "the lines do not fit their bytes");
    std::ranges::copy(bytes, source.begin());
    source = source.subspan(bytes.size());
  };
  std::string line;
  while (fields.remaining() > 0) {
    write(textLeft.bytes(fields.varint(text.size())));
    const uint64_t form = fields.varint(2 * kEmbl + 1);
    const Run run{static_cast<Style>(form / 2), form % 2 == 1, fields.varint(residues.size()),
                  fields.varint(residues.size()), fields.varint(kMaxPosition)};
    requireWellFormed(run.width > 0, "a line has no residues");
    for (uint64_t done = 0; done < run.residues; done += run.width) {
      const Bytes letters = residuesLeft.bytes(std::min(run.width, run.residues - done));
      formatLine(run, textOf(letters), run.position + done, line);
      write(bytesIn(line));
    }
  }
  write(textLeft.bytes(textLeft.remaining()));
  residuesLeft.expectEnd();
  requireWellFormed(source.empty(), "the lines do not fill their bytes");
}

}  // namespace coldframe::flat_file
