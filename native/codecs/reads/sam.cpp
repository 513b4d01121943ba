#include "codecs/reads/syntax.h"

namespace coldframe::reads {
namespace {

/// As in "NM:i:".
constexpr size_t kSamKeyBytes = 5;
constexpr std::string_view kAbsent = "*";
constexpr std::string_view kSameReference = "=";

uint32_t takeDecimal(std::string_view& field) {
  int64_t value = 0;
  field.remove_prefix(std::from_chars(field.data(), field.data() + field.size(), value).ptr -
                      field.data());
  return static_cast<uint32_t>(value);
}

bool parseCigar(std::string_view field, Records& records, Span& cigar) {
  cigar = Records::spanAfter(records.cigars);
  if (field == kAbsent) return true;
  for (; !field.empty(); field.remove_prefix(1), ++cigar.length) {
    const uint32_t length = takeDecimal(field);
    const size_t kind = field.empty() ? std::string_view::npos : kCigarLetters.find(field.front());
    if (kind == std::string_view::npos) return false;
    records.cigars.push_back(length << 4 | static_cast<uint32_t>(kind));
  }
  return true;
}

std::string_view referenceName(const Records& records, uint32_t number) {
  requireWellFormed(number < records.references.size(), "a reference has no name");
  return records.textOf(records.references[number]);
}

}  // namespace

bool parseSam(Attempt& attempt, Records& records, ReferenceNumbers& numbers) {
  auto& [input, read, alignment] = attempt;
  std::string_view line = takeLine(input, read.style);
  if (line.starts_with('@')) return false;
  if (line.ends_with('\t')) read.style |= kEndsInTab;
  const auto field = [&] { return takeUntil(line, '\t'); };
  const auto number = [&] {
    std::string_view digits = field();
    return takeDecimal(digits);
  };
  const auto numberOf = [&](std::string_view name) {
    const auto [found, isNew] = numbers.try_emplace(name, records.references.size());
    if (isNew) records.references.push_back(records.addText(name));
    return found->second;
  };

  read.name = records.addText(field());
  alignment.flag = number() & UINT16_MAX;
  alignment.reference = numberOf(field());
  alignment.position = number() - 1;
  alignment.mappingQuality = number() & UINT8_MAX;
  if (!parseCigar(field(), records, alignment.cigar)) return false;
  const std::string_view next = field();
  alignment.nextReference = next == kSameReference ? alignment.reference : numberOf(next);
  if (next != kSameReference && alignment.nextReference == alignment.reference)
    read.style |= kSpellsNextReference;
  alignment.nextPosition = number() - 1;
  alignment.templateLength = number();

  const std::string_view bases = field(), qualities = field();
  read.bases = Records::spanAfter(records.bases, bases == kAbsent ? 0 : bases.size());
  Records::append(records.bases, bases.substr(0, read.bases.length));
  if (qualities != kAbsent)
    Records::append(records.qualities, qualities);
  else if (read.bases.length > 0)
    read.style |= kNoQualities;
  records.qualities.resize(records.bases.size());

  for (alignment.tags = Records::spanAfter(records.tags); !line.empty(); ++alignment.tags.length) {
    const std::string_view tag = field();
    if (tag.size() < kSamKeyBytes) return false;
    const auto byteAt = [&](size_t at) { return uint32_t{static_cast<uint8_t>(tag[at])}; };
    records.tags.push_back(
        {byteAt(0) | byteAt(1) << 8 | byteAt(3) << 16, records.addText(tag.substr(kSamKeyBytes))});
  }
  return true;
}

void writeSam(const Records& records, const Read& read, const Alignment& alignment,
              ByteVector& output) {
  const auto field = [&](std::string_view value) {
    output.push_back('\t');
    Records::append(output, value);
  };
  const auto number = [&](uint32_t value) {
    output.push_back('\t');
    appendDecimal(output, static_cast<int32_t>(value));
  };
  Records::append(output, records.textOf(read.name));
  number(alignment.flag);
  field(referenceName(records, alignment.reference));
  number(alignment.position + 1);
  number(alignment.mappingQuality);
  field(alignment.cigar.length == 0 ? kAbsent : "");
  for (const uint32_t operation : within(records.cigars, alignment.cigar)) {
    appendDecimal(output, lengthOf(operation));
    output.push_back(kCigarLetters[kindOf(operation)]);
  }
  const bool isSame =
      alignment.nextReference == alignment.reference && (read.style & kSpellsNextReference) == 0;
  field(isSame ? kSameReference : referenceName(records, alignment.nextReference));
  number(alignment.nextPosition + 1);
  number(alignment.templateLength);
  const bool hasBases = read.bases.length > 0;
  field(hasBases ? Records::viewOf(records.bases, read.bases) : kAbsent);
  field(hasBases && (read.style & kNoQualities) == 0
            ? Records::viewOf(records.qualities, read.bases)
            : kAbsent);
  for (const auto& [key, value] : within(records.tags, alignment.tags)) {
    const char start[] = {static_cast<char>(key), static_cast<char>(key >> 8), ':',
                          static_cast<char>(key >> 16), ':'};
    field({start, kSamKeyBytes});
    Records::append(output, records.textOf(value));
  }
  if ((read.style & kEndsInTab) != 0) output.push_back('\t');
  endLine(read.style, output);
}

}  // namespace coldframe::reads
