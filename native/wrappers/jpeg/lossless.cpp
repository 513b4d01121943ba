// The scans of lossless JPEG: ITU-T T.81, annex H.
#include <cstdlib>

#include "wrappers/jpeg/huffman.h"
#include "wrappers/jpeg/scan_coder.h"

namespace coldframe::jpeg {
namespace {

/// Stands for the precision, less the point transform.
constexpr int kCodedPrecision = 0;
/// No difference needs as many bits, so none is reduced.
constexpr int kUnreduced = 18;

struct LosslessDialect {
  /// Differences are taken modulo 2 to this power.
  int modulusBits;
  /// Whether half of the modulus counts as negative.
  bool isHalfNegative;
  /// Whether 16 bits follow the code of category 16.
  bool extendsLastCategory;
  bool ignoresPrecision;
};

constexpr std::array<LosslessDialect, kLosslessDialects> kDialects{{
    {16, false, false, false},
    {kCodedPrecision, true, false, false},
    {kCodedPrecision, false, false, false},
    {16, false, false, true},
    {16, true, true, false},
    {16, false, true, false},
    {kUnreduced, true, true, false},
}};

template <int kPredictor>
int predictLossless(int left, int above, int corner) {
  if constexpr (kPredictor == 1) return left;
  if constexpr (kPredictor == 2) return above;
  if constexpr (kPredictor == 3) return corner;
  if constexpr (kPredictor == 4) return left + above - corner;
  if constexpr (kPredictor == 5) return left + ((above - corner) >> 1);
  if constexpr (kPredictor == 6) return above + ((left - corner) >> 1);
  return (left + above) >> 1;
}

/// Differences lie from `lowest` to `lowest + mask`.
struct Differences {
  int lowest;
  int mask;
  /// The category whose code has no bits after it, if there is one.
  int bareCategory;
};

struct DifferenceDecoder {
  Differences differences;
  BitSource source;

  void code(const HuffmanTable& table, int predicted, uint16_t& value) {
    const uint64_t bits = source.peek();
    const HuffmanTable::Code code = table.codeAt(bits);
    source.require(code.length > 0, "it has a code that is not in its Huffman table");
    int difference = 1 << 15;
    if (code.category == differences.bareCategory) [[unlikely]] {
      source.skip(code.length);
    } else {
      const uint64_t rest = bits << code.length;
      const auto negative = static_cast<int>(static_cast<int64_t>(~rest) >> 63);
      difference = static_cast<int>(BitSource::topOf(rest, code.category)) -
                   (negative & ((1 << code.category) - 1));
      source.skip(code.length + code.category);
    }
    const int sum = (predicted + difference) & differences.mask;
    source.require((((difference - differences.lowest) & ~differences.mask) | sum >> 16) == 0,
                   "a difference is out of range");
    value = static_cast<uint16_t>(sum);
  }
};

struct DifferenceEncoder {
  Differences differences;
  BitSink sink;

  void code(const HuffmanTable& table, int predicted, uint16_t value) {
    const int difference =
        ((value - predicted - differences.lowest) & differences.mask) + differences.lowest;
    const int category = 31 - __builtin_clz(2 * std::abs(difference) + 1);
    const HuffmanTable::Code code = table.codeOf(category);
    requireWellFormed(code.length > 0, "its Huffman table has no code for a difference");
    const int width = category == differences.bareCategory ? 0 : category;
    const uint32_t extra = (difference + (difference >> 31)) & ((1 << width) - 1);
    sink.put(uint32_t{code.bits} << width | extra, code.length + width);
  }
};

class LosslessCoder final : public ScanCoder {
 public:
  LosslessCoder(const Scan& scan, const LosslessDialect& dialect)
      : predictor_(scan.selection), dialect_(dialect), above_(scan.rowSamples()) {
    requireWellFormed(predictor_ >= 1 && predictor_ <= 7, "its predictor is not 1 to 7");
    const int precision = scan.precision - scan.pointTransform;
    requireWellFormed(precision > 0, "its point transform leaves no bits");
    firstPrediction_ = 1 << (precision - 1);
    const int modulus =
        1 << (dialect.modulusBits == kCodedPrecision ? precision : dialect.modulusBits);
    differences_ = {-modulus / 2 + (dialect.isHalfNegative ? 0 : 1), modulus - 1,
                    dialect.extendsLastCategory ? -1 : HuffmanTable::kLastCategory};
    for (int index = 0; index < scan.componentCount; index++)
      tables_.emplace_back(scan.components[index].huffmanTable);
  }

  void restart() override { isFirstRow_ = true; }
  bool ignoresPrecision() const override { return dialect_.ignoresPrecision; }

  void decode(BitSource& source, Row row) override {
    source = codeRow(DifferenceDecoder{differences_, source}, row).source;
  }

  void encode(Row row, BitSink& sink) override {
    sink = codeRow(DifferenceEncoder{differences_, sink}, row).sink;
  }

 private:
  template <class Coder>
  Coder codeRow(Coder coder, Row row) {
    static constexpr std::array kByPredictor{
        &LosslessCoder::codeWith<1, Coder>, &LosslessCoder::codeWith<2, Coder>,
        &LosslessCoder::codeWith<3, Coder>, &LosslessCoder::codeWith<4, Coder>,
        &LosslessCoder::codeWith<5, Coder>, &LosslessCoder::codeWith<6, Coder>,
        &LosslessCoder::codeWith<7, Coder>};
    for (size_t at = 0; at < tables_.size(); at++)
      coder.code(tables_[at], isFirstRow_ ? firstPrediction_ : above_[at], row[at]);
    coder = (this->*kByPredictor[isFirstRow_ ? 0 : predictor_ - 1])(coder, row);
    std::copy(row.begin(), row.end(), above_.begin());
    isFirstRow_ = false;
    return coder;
  }

  /// Codes all but the first pixel, with a copy of the coder that can stay in registers.
  template <int kPredictor, class Coder>
  Coder codeWith(const Coder& start, Row row) const {
    Coder coder = start;
    const size_t count = tables_.size();
    const HuffmanTable* tables = tables_.data();
    const uint16_t* above = above_.data();
    for (size_t at = count, index = 0; at < row.size(); at++) {
      coder.code(tables[index],
                 predictLossless<kPredictor>(row[at - count], above[at], above[at - count]),
                 row[at]);
      if (++index == count) index = 0;
    }
    return coder;
  }

  int predictor_;
  LosslessDialect dialect_;
  std::vector<uint16_t> above_;
  std::vector<HuffmanTable> tables_;
  Differences differences_{};
  int firstPrediction_ = 0;
  bool isFirstRow_ = true;
};

}  // namespace

std::unique_ptr<ScanCoder> losslessCoder(const Scan& scan, int dialect) {
  return std::make_unique<LosslessCoder>(scan, kDialects[dialect]);
}

}  // namespace coldframe::jpeg
