// A slot holds one block's work for a card, in memory that the job shares with the card's process.
// A thread of the job stages it, the card runs it, and a thread of the job finishes it. The two
// processes map it at different addresses, so it holds no pointers.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string_view>
#include <type_traits>

#include "common/bytes.h"

namespace coldframe::offload {

/// Each array starts at a multiple of this, and the slot runs on to the next one.
constexpr size_t kSlotAlignment = 64;
/// No slot may need more of a card's memory, as this is all that one queue has.
constexpr size_t kMostCardBytes = size_t{512} << 20;

/// The work does not fit a slot, so the CPU does it.
class NoRoom : public std::runtime_error {
 public:
  NoRoom() : std::runtime_error("the work does not fit a slot") {}
};

/// Names some values in a slot.
template <class T>
struct Array {
  static_assert(std::is_trivially_copyable_v<T>);
  uint32_t offset = 0;
  uint32_t count = 0;
};

enum class Direction : uint8_t { Encode, Decode };

/// Slots of one kind can run in one batch.
struct Kind {
  std::array<char, 15> codec{};
  Direction direction{};

  constexpr Kind() = default;
  constexpr Kind(std::string_view name, Direction way) : direction(way) {
    std::copy_n(name.begin(), std::min(name.size(), codec.size()), codec.begin());
  }
  bool operator==(const Kind&) const = default;
};

/// What a slot takes of a card.
struct Needs {
  /// This is at least what its run allocates.
  size_t cardBytes = 0;
  /// This many warps work on it in its narrowest serial kernel.
  size_t warps = 0;
};

struct Header {
  Kind kind;
  Needs needs;
  uint32_t slotBytes = 0;
  uint32_t orderOffset = 0;
  /// The card sets this if its result does not fit. That is no fault, and the CPU does the work.
  bool declined = false;
};

/// Is a view, so copies share the bytes.
class Slot {
 public:
  /// The slot starts at the first of these bytes, and may end before the last.
  explicit Slot(MutableBytes bytes) : bytes_(bytes) {}

  Header& header() const { return (*this)[Array<Header>{0, 1}][0]; }

  /// Returns the codec's own description of the work, which names the slot's arrays.
  template <class Order>
  Order& order() const {
    return (*this)[Array<Order>{header().orderOffset, 1}][0];
  }

  template <class T>
  std::span<T> operator[](Array<T> array) const {
    requireArgument(array.offset % alignof(T) == 0 &&
                        array.offset + size_t{array.count} * sizeof(T) <= bytes_.size(),
                    "an array lies outside its slot");
    return {reinterpret_cast<T*>(bytes_.data() + array.offset), array.count};
  }

 private:
  MutableBytes bytes_;
};

/// Fills a slot. Any method may throw NoRoom. Results get arrays of their own, apart from what the
/// card reads, so that a slot can be run twice.
class Staging {
 public:
  explicit Staging(MutableBytes space) : space_(space) { room<Header>(1); }

  /// Returns an array of unspecified values.
  template <class T>
  Array<T> room(size_t count) {
    const size_t bytes = (count * sizeof(T) + kSlotAlignment - 1) / kSlotAlignment * kSlotAlignment;
    if (bytes > space_.size() - used_) throw NoRoom();
    used_ += bytes;
    return {static_cast<uint32_t>(used_ - bytes), static_cast<uint32_t>(count)};
  }

  template <class Container>
  auto put(const Container& values) {
    const auto array = room<typename Container::value_type>(values.size());
    std::copy(values.begin(), values.end(), (*this)[array].begin());
    return array;
  }

  template <class T>
  std::span<T> operator[](Array<T> array) const {
    return Slot(space_)[array];
  }

  template <class Order>
  Slot seal(Kind kind, const Order& order, Needs needs) {
    if (needs.cardBytes > kMostCardBytes) throw NoRoom();
    const Array<Order> placed = put(std::span(&order, 1));
    const Slot slot(space_.first(used_));
    slot.header() = {kind, needs, static_cast<uint32_t>(used_), placed.offset};
    return slot;
  }

 private:
  MutableBytes space_;
  size_t used_ = 0;
};

}  // namespace coldframe::offload
