#include "codecs/reads/syntax.h"

namespace coldframe::reads {
namespace {

void writeWrapped(std::string_view letters, uint32_t width, uint32_t style, ByteVector& output) {
  do {
    const std::string_view line = width > 0 ? letters.substr(0, width) : letters;
    Records::append(output, line);
    endLine(style, output);
    letters.remove_prefix(line.size());
  } while (!letters.empty());
}

/// Whether the next line has a quality for each colour of a read, and none for its primer.
bool lacksPrimerQuality(std::string_view bases, std::string_view input) {
  uint32_t unused = 0;
  return bases.size() > 1 && (bases[1] == '.' || (bases[1] >= '0' && bases[1] <= '3')) &&
         bases[0] >= 'A' && takeLine(input, unused).size() + 1 == bases.size();
}

}  // namespace

bool parseFastq(Attempt& attempt, Records& records) {
  auto& [input, read, unused] = attempt;
  if (!input.starts_with('@')) return false;
  const std::string_view name = takeLine(input, read.style).substr(1);
  read.name = records.addText(name);

  read.bases = Records::spanAfter(records.bases);
  do {
    // A line of qualities may start with "@" too, and then a name follows it.
    if (input.empty() || input.starts_with('@')) return false;
    if (read.baseWidth == 0) read.baseWidth = read.bases.length;
    Records::append(records.bases, takeLine(input, read.style));
    read.bases.length = static_cast<uint32_t>(records.bases.size()) - read.bases.start;
  } while (!input.starts_with('+'));

  const std::string_view comment = takeLine(input, read.style).substr(1);
  if (!comment.empty()) read.style |= comment == name ? kRepeatsName : kHasComment;
  if ((read.style & kHasComment) != 0) read.comment = records.addText(comment);

  if (read.baseWidth == 0 &&
      lacksPrimerQuality(Records::viewOf(records.bases, read.bases), input)) {
    read.style |= kOmitsFirstQuality;
    records.qualities.push_back('!');
  }
  for (bool isFirst = true; isFirst || records.qualities.size() < records.bases.size();
       isFirst = false) {
    if (input.empty()) return false;
    if (!isFirst && read.qualityWidth == 0)
      read.qualityWidth = static_cast<uint32_t>(records.qualities.size()) - read.bases.start;
    Records::append(records.qualities, takeLine(input, read.style));
  }
  // A read that fits one line keeps the file's width, which is then the same for all reads.
  if (!records.reads.empty()) {
    const Read& last = records.reads.back();
    if (read.baseWidth == 0 && read.bases.length <= last.baseWidth) read.baseWidth = last.baseWidth;
    if (read.qualityWidth == 0 && read.bases.length <= last.qualityWidth)
      read.qualityWidth = last.qualityWidth;
  }
  return records.qualities.size() == records.bases.size();
}

void writeFastq(const Records& records, const Read& read, ByteVector& output) {
  output.push_back('@');
  Records::append(output, records.textOf(read.name));
  endLine(read.style, output);
  writeWrapped(Records::viewOf(records.bases, read.bases), read.baseWidth, read.style, output);
  output.push_back('+');
  Records::append(output,
                  records.textOf((read.style & kRepeatsName) != 0 ? read.name : read.comment));
  endLine(read.style, output);
  std::string_view qualities = Records::viewOf(records.qualities, read.bases);
  if ((read.style & kOmitsFirstQuality) != 0 && !qualities.empty()) qualities.remove_prefix(1);
  writeWrapped(qualities, read.qualityWidth, read.style, output);
}

}  // namespace coldframe::reads
