// Implements a Reed-Solomon code across the cells of a group. See docs/format/parity.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace coldframe::parity {

/// This is a list of cell numbers in increasing order.
using CellList = std::span<const uint8_t>;

/// A group is contiguous cells of one length. The last `parityCells` are the parity.
class Group {
 public:
  Group(std::span<uint8_t> bytes, size_t cellBytes, size_t parityCells);

  /// Works out the `lost` cells, at most one for each parity cell, from all the others. With the
  /// parity cells as the lost ones, this encodes.
  void fill(CellList lost) const;

  /// Finds and corrects wrong bytes in the `suspects`, without relying on the `lost` cells. At each
  /// byte position, one error can be corrected for every two parity cells beyond the lost ones.
  /// Where there are more, the suspects stay wrong, and so may the few positions that follow a long
  /// run of those.
  void correct(CellList suspects, CellList lost) const;

 private:
  uint8_t* cell(size_t number) const { return bytes_.data() + number * cellBytes_; }
  void requireValid(CellList cells, size_t limit) const;
  /// Sets each output to the sum of the cells that are not lost, each times `factor(output, cell)`.
  template <class Factor>
  void combine(CellList lost, std::span<uint8_t* const> outputs, const Factor& factor) const;

  std::span<uint8_t> bytes_;
  size_t cellBytes_;
  size_t cells_;
  size_t parityCells_;
};

}  // namespace coldframe::parity
