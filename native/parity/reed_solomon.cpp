#include "parity/reed_solomon.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <vector>

#include "common/errors.h"
#include "parity/field.h"
#include "parity/kernels.h"

namespace coldframe::parity {
namespace {

/// Decoding every byte position of a group that cannot be repaired would take hours for a large
/// archive. So after this many failures in a row, positions are only sampled until one can be
/// decoded again.
constexpr size_t kMaxFailuresInARow = 256;
constexpr size_t kSamplingStep = 64;

/// A polynomial is its coefficients, with the constant term first.
using Polynomial = std::vector<uint8_t>;

const Multiplier& multiplierOf(uint8_t factor) {
  static const auto multipliers = [] {
    std::array<Multiplier, kFieldOrder + 1> all{};
    for (int value = 0; value <= kFieldOrder; value++) {
      for (int nibble = 0; nibble < kNibbleValues; nibble++) {
        all[value].low[nibble] = multiply(value, nibble);
        all[value].high[nibble] = multiply(value, nibble << kNibbleBits);
      }
    }
    return all;
  }();
  return multipliers[factor];
}

/// Returns a cell's evaluation point, which is an element of the field.
uint8_t pointOf(size_t cell) { return powerOfTwo(static_cast<int>(cell)); }

/// Evaluates the erasure locator at each cell: the product of its point's differences from those of
/// the lost cells other than itself.
std::vector<uint8_t> erasureLocatorValues(CellList lost, size_t cells) {
  std::vector<uint8_t> products(cells, 1);
  for (size_t cell = 0; cell < cells; cell++) {
    for (const uint8_t other : lost) {
      if (other != cell) products[cell] = multiply(products[cell], pointOf(cell) ^ pointOf(other));
    }
  }
  return products;
}

/// Finds the error locator by Berlekamp-Massey, as the shortest recurrence that the syndromes obey.
/// Read with its highest power first, its roots are the points of the wrong cells.
Polynomial errorLocator(std::span<const uint8_t> syndromes) {
  Polynomial current(syndromes.size() + 1);
  current[0] = 1;
  Polynomial previous = current;
  size_t length = 0;
  size_t shift = 1;
  uint8_t previousDiscrepancy = 1;
  for (size_t step = 0; step < syndromes.size(); step++, shift++) {
    uint8_t discrepancy = 0;
    for (size_t tap = 0; tap <= length; tap++)
      discrepancy ^= multiply(current[tap], syndromes[step - tap]);
    if (discrepancy == 0) continue;
    Polynomial before = current;
    const uint8_t scale = divide(discrepancy, previousDiscrepancy);
    for (size_t tap = shift; tap < current.size(); tap++) {
      current[tap] ^= multiply(scale, previous[tap - shift]);
    }
    if (2 * length > step) continue;
    length = step + 1 - length;
    previous = std::move(before);
    previousDiscrepancy = discrepancy;
    shift = 0;
  }
  current.resize(length + 1);
  return current;
}

struct ByteError {
  uint8_t cell;
  /// The error adds this to the first syndrome.
  uint8_t weight;
};

/// Returns the errors that explain the syndromes, or none if there are too many to locate.
std::vector<ByteError> locate(std::span<const uint8_t> syndromes, CellList suspects) {
  const Polynomial locator = errorLocator(syndromes);
  const size_t count = locator.size() - 1;
  if (2 * count > syndromes.size()) return {};
  std::vector<ByteError> found;
  for (const uint8_t cell : suspects) {
    // Horner's rule divides out this root. The quotient is zero at all the other wrong cells.
    const uint8_t point = pointOf(cell);
    uint8_t remainder = 1;
    uint8_t quotientAtPoint = 0;
    uint8_t sum = 0;
    for (size_t tap = 1; tap <= count; tap++) {
      sum ^= multiply(remainder, syndromes[count - tap]);
      quotientAtPoint = multiply(quotientAtPoint, point) ^ remainder;
      remainder = multiply(remainder, point) ^ locator[tap];
    }
    if (remainder == 0 && quotientAtPoint != 0) {
      found.push_back({cell, divide(sum, quotientAtPoint)});
    }
  }
  if (found.size() != count) return {};
  return found;
}

}  // namespace

Group::Group(std::span<uint8_t> bytes, size_t cellBytes, size_t parityCells)
    : bytes_(bytes),
      cellBytes_(cellBytes),
      cells_(cellBytes == 0 ? 0 : bytes.size() / cellBytes),
      parityCells_(parityCells) {
  requireArgument(cellBytes % kCellAlignment == 0 && cells_ * cellBytes == bytes.size(),
                  "a group must be whole, aligned cells");
  requireArgument(parityCells < cells_ && cells_ <= kFieldOrder,
                  "a group has the wrong number of cells");
}

void Group::requireValid(CellList cells, size_t limit) const {
  const bool rising =
      std::adjacent_find(cells.begin(), cells.end(), std::greater_equal<>()) == cells.end();
  requireArgument(rising && (cells.empty() || cells.back() < cells_), "no such list of cells");
  requireArgument(cells.size() <= limit, "too many cells are lost");
}

template <class Factor>
void Group::combine(CellList lost, std::span<uint8_t* const> outputs, const Factor& factor) const {
  std::vector<size_t> known;
  for (size_t number = 0; number < cells_; number++) {
    if (!std::binary_search(lost.begin(), lost.end(), number)) known.push_back(number);
  }
  for (uint8_t* output : outputs) std::memset(output, 0, cellBytes_);

  std::vector<Multiplier> multipliers(outputs.size() * kBatchCells);
  for (size_t first = 0; first < known.size(); first += kBatchCells) {
    const uint8_t* inputs[kBatchCells];
    for (size_t input = 0; input < kBatchCells; input++) {
      const bool padding = first + input >= known.size();
      const size_t number = known[padding ? first : first + input];
      inputs[input] = cell(number);
      for (size_t output = 0; output < outputs.size(); output++) {
        multipliers[output * kBatchCells + input] =
            multiplierOf(padding ? 0 : factor(output, number));
      }
    }
    parityKernels().addProducts(inputs, multipliers.data(), outputs.data(), outputs.size(),
                                cellBytes_);
  }
}

void Group::fill(CellList lost) const {
  requireValid(lost, parityCells_);
  const std::vector<uint8_t> erasureValues = erasureLocatorValues(lost, cells_);
  std::vector<uint8_t*> outputs;
  for (const uint8_t number : lost) outputs.push_back(cell(number));
  // The cells, weighted by any polynomial of low degree, add up to zero. Lagrange's polynomial is
  // one at the wanted cell and zero at the other lost ones.
  combine(lost, outputs, [&](size_t output, size_t number) {
    const uint8_t wanted = lost[output];
    return divide(erasureValues[number],
                  multiply(erasureValues[wanted], pointOf(number) ^ pointOf(wanted)));
  });
}

void Group::correct(CellList suspects, CellList lost) const {
  requireValid(suspects, cells_);
  requireValid(lost, parityCells_);
  const std::vector<uint8_t> erasureValues = erasureLocatorValues(lost, cells_);
  std::vector<uint8_t> syndromes(parityCells_ - lost.size());
  std::vector<uint8_t> sums(syndromes.size() * cellBytes_);
  std::vector<uint8_t*> outputs;
  for (size_t at = 0; at < sums.size(); at += cellBytes_) outputs.push_back(&sums[at]);
  combine(lost, outputs, [&](size_t power, size_t number) {
    return multiply(erasureValues[number], pointOf(number * power));
  });

  size_t failures = 0;
  for (size_t at = 0; at < cellBytes_; at += failures < kMaxFailuresInARow ? 1 : kSamplingStep) {
    uint8_t anyBits = 0;
    for (size_t power = 0; power < syndromes.size(); power++) {
      syndromes[power] = outputs[power][at];
      anyBits |= syndromes[power];
    }
    const auto found = anyBits == 0 ? std::vector<ByteError>() : locate(syndromes, suspects);
    failures = anyBits != 0 && found.empty() ? failures + 1 : 0;
    for (const ByteError& wrong : found) {
      cell(wrong.cell)[at] ^= divide(wrong.weight, erasureValues[wrong.cell]);
    }
  }
}

}  // namespace coldframe::parity
