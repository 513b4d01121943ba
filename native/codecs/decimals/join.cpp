#include <algorithm>

#include "codecs/decimals/decimals.h"
#include "codecs/decimals/printing.h"

namespace coldframe::decimals {

void join(Bytes skeleton, Bytes integers, MutableBytes text) {
  ByteReader marks(skeleton);
  ByteReader values(integers);
  const auto notation = marks.fixed<Notation>();
  std::vector<ColumnFormat> formats(marks.varint(kMaxColumns));
  requireWellFormed(!formats.empty() && notation.exponentDigits <= kMaxExponentDigits,
                    "a table's formats are malformed");
  for (ColumnFormat& format : formats) format = marks.fixed<ColumnFormat>();

  const auto reserve = [&](size_t count) {
    requireWellFormed(count <= text.size(), "the text does not fit its bytes");
    const MutableBytes place = text.first(count);
    text = text.subspan(count);
    return place;
  };
  const auto write = [&](std::string_view part) {
    std::ranges::copy(part, reserve(part.size()).begin());
  };
  Printer printer(notation);
  ColumnFormat format;
  int32_t integer = 0;
  for (size_t column = 0; marks.remaining() > 0;) {
    const uint8_t mark = marks.byte();
    if (mark >= kEscape) {
      reserve(1)[0] = mark == kEscape ? marks.byte() : mark;
    } else if (mark == kExponent) {
      write(printer.exponent(integer, format.scale));
    } else {
      integer = values.fixed<int32_t>();
      format = formats[column];
      if (++column == formats.size()) column = 0;
      if (mark == kSilent) continue;
      const auto printed = printer.number(integer, format.scale, static_cast<Mark>(mark % kPadded));
      const int padding = mark > kPadded ? format.width - printer.wholeLength : 0;
      std::ranges::fill(reserve(std::max(padding, 0)), ' ');
      write(printed);
    }
  }
  requireWellFormed(text.empty(), "the text does not fill its bytes");
}

}  // namespace coldframe::decimals
