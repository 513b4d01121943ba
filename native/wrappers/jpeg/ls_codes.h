// Reads and writes the codes of JPEG-LS. The two classes have the same methods, so that one walk
// over a row serves both. A `sign` is 0 or -1.
#pragma once

#include "common/bits.h"
#include "wrappers/jpeg/bits.h"
#include "wrappers/jpeg/ls_model.h"

namespace coldframe::jpeg {

inline int withSign(int value, int sign) { return (value ^ sign) - sign; }

/// Some pixels of a row, which follow one that can be read too.
struct Pixels {
  uint16_t* first;
  int count;
  /// How far apart they lie, and how many values of each are coded together.
  ptrdiff_t stride;
  int components;

  bool repeatsAt(int index) const {
    const uint16_t* pixel = first + index * stride;
    for (int at = 0; at < components; at++) {
      if (pixel[at] != first[at - stride]) return false;
    }
    return true;
  }
};

struct LsDecoder {
  LsParameters parameters;
  BitSource source;

  [[gnu::always_inline]] int regular(RegularContext& context, int predicted, int sign,
                                     uint16_t& value) {
    const int error = unzigzag(golomb(context.order, parameters.codeLimit)) ^ context.flip();
    const int result = valueOf(predicted, error, sign);
    value = static_cast<uint16_t>(result);
    context.update(error, parameters.reset);
    return result;
  }

  void interruption(InterruptionContext& context, int predicted, int sign, int limit,
                    uint16_t& value) {
    const int order = context.order();
    const uint32_t mapped = golomb(order, limit);
    const int doubled = static_cast<int>(mapped) + context.type;
    const bool isNegative = (doubled % 2 == 1) == context.favoursNegative(order);
    const int error = withSign((doubled + 1) / 2, isNegative ? -1 : 0);
    value = static_cast<uint16_t>(valueOf(predicted, error, sign));
    context.update(error, mapped, parameters.reset);
  }

  /// Returns how many of the pixels repeat the one before them.
  int run(RunState& state, const Pixels& pixels) {
    int length = 0;
    while (length < pixels.count && source.take(1) == 1) {
      length += 1 << state.order();
      if (length <= pixels.count) state.lengthen();
    }
    if (length < pixels.count) {
      length += static_cast<int>(source.take(state.order()));
      source.require(length < pixels.count, "a run passes the end of its row");
    }
    length = std::min(length, pixels.count);
    for (int at = 0; at < pixels.components; at++) {
      const uint16_t value = pixels.first[at - pixels.stride];
      for (int index = 0; index < length; index++) pixels.first[index * pixels.stride + at] = value;
    }
    return length;
  }

  void requireBreak(const Pixels& pixels, int length) const {
    source.require(!pixels.repeatsAt(length), "a run stops early");
  }

 private:
  [[gnu::always_inline]] int valueOf(int predicted, int error, int sign) const {
    source.require(parameters.isReduced(error), "a difference is out of range");
    return parameters.wrapped(predicted + withSign(error, sign));
  }

  [[gnu::always_inline]] uint32_t golomb(int order, int limit) {
    const int escape = limit - parameters.errorBits - 1;
    const uint64_t bits = source.peek();
    const int zeros = __builtin_clzll(bits | 1);
    if (zeros < escape) [[likely]] {
      // A code that is longer than `bits` is out of range by its zeros alone.
      source.skip(zeros + 1 + order);
      return (zeros << order) + BitSource::topOf(bits << zeros << 1, order);
    }
    source.skip(escape + 1);
    const uint32_t value = source.take(parameters.errorBits) + 1;
    source.require(zeros == escape && static_cast<int>(value >> order) >= escape,
                   "it has a code that is too long");
    return value;
  }
};

struct LsEncoder {
  LsParameters parameters;
  BitSink sink;

  [[gnu::always_inline]] int regular(RegularContext& context, int predicted, int sign,
                                     uint16_t value) {
    const int error = parameters.reduced(withSign(value - predicted, sign));
    const uint32_t mapped = zigzag(error ^ context.flip());
    const int order = context.order;
    context.update(error, parameters.reset);
    golomb(mapped, order, parameters.codeLimit);
    return value;
  }

  void interruption(InterruptionContext& context, int predicted, int sign, int limit,
                    uint16_t value) {
    const int order = context.order();
    const int error = parameters.reduced(withSign(value - predicted, sign));
    const bool isFavoured = error != 0 && (error < 0) == context.favoursNegative(order);
    const uint32_t mapped = 2 * std::abs(error) - context.type - (isFavoured ? 1 : 0);
    golomb(mapped, order, limit);
    context.update(error, mapped, parameters.reset);
  }

  int run(RunState& state, const Pixels& pixels) {
    int length = 0;
    while (length < pixels.count && pixels.repeatsAt(length)) length++;
    int left = length;
    for (; left >= 1 << state.order(); state.lengthen()) {
      sink.put(1, 1);
      left -= 1 << state.order();
    }
    if (length < pixels.count) {
      sink.put(left, state.order() + 1);
    } else if (left > 0) {
      sink.put(1, 1);
    }
    return length;
  }

  void requireBreak(const Pixels& /*pixels*/, int /*length*/) const {}

 private:
  [[gnu::always_inline]] void golomb(uint32_t value, int order, int limit) {
    const int escape = limit - parameters.errorBits - 1;
    auto zeros = static_cast<int>(value >> order);
    if (zeros >= escape) [[unlikely]] {
      zeros = escape;
      order = parameters.errorBits;
      value--;
    }
    if (zeros > 32) [[unlikely]] {
      sink.put(0, 32);
      zeros -= 32;
    }
    sink.put((value & ((1U << order) - 1)) | 1U << order, zeros + 1 + order);
  }
};

}  // namespace coldframe::jpeg
