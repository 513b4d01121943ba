#include "wrappers/lzf/lzf.h"

#include <algorithm>
#include <utility>

#include "common/append.h"

namespace coldframe::lzf {
namespace {

constexpr size_t kMaxLiterals = 32;
constexpr size_t kMinLength = 3;
constexpr size_t kMaxLength = 264;
constexpr size_t kMaxDistance = 8192;
/// A length code of this much goes on in the next byte.
constexpr size_t kLongCode = 7;
constexpr int kHashBits = 17;

/// h5py has its own copy of liblzf, and some distributions give it the stock one.
enum Writer : uint8_t { kBundled, kStock };

uint32_t slotOf(uint32_t word, Writer writer) {
  return writer == kBundled ? ((word >> 7) - word) % (1U << kHashBits)
                            : ((word >> 8) - 5 * word) % (1U << (kHashBits - 1));
}

/// A match, or with a distance of 0 one literal.
struct Token {
  size_t length = 1;
  size_t distance = 0;

  bool operator==(const Token&) const = default;
};

class TokenReader {
 public:
  explicit TokenReader(Bytes stored) : reader_(stored) {}

  bool isAtEnd() const { return reader_.remaining() == 0 && literals_ == 0; }

  Token next() {
    if (literals_ == 0) {
      const size_t control = reader_.byte();
      if (const size_t code = control / kMaxLiterals; code > 0) {
        const size_t length = code + (code == kLongCode ? reader_.byte() : 0) + kMinLength - 1;
        return {length, (control % kMaxLiterals << 8 | reader_.byte()) + 1};
      }
      literals_ = control + 1;
    }
    --literals_;
    literal = reader_.byte();
    return {};
  }

  uint8_t literal = 0;

 private:
  ByteReader reader_;
  size_t literals_ = 0;
};

/// Offers `choose` the token that liblzf would write at each place, and goes on with its answer.
template <class Choose>
void walk(Bytes content, Writer writer, Choose choose) {
  // Clearing would take longer than a short chunk does, so places count on from the last chunk's.
  thread_local std::vector<uint64_t> places(size_t{1} << kHashBits);
  thread_local uint64_t walked = 0;
  const uint64_t start = std::exchange(walked, walked + content.size());
  const auto enter = [&](size_t at) -> size_t {
    if (at + kMinLength > content.size()) return 0;
    const uint32_t word = content[at] << 16 | content[at + 1] << 8 | content[at + 2];
    return std::max(std::exchange(places[slotOf(word, writer)], start + at), start) - start;
  };
  for (size_t at = 0; at < content.size();) {
    const size_t from = enter(at);
    Token token;
    if (from > 0 && at - from <= kMaxDistance && at + kMinLength + 1 < content.size()) {
      const Bytes ahead = content.subspan(at, std::min(kMaxLength, content.size() - at - 2));
      const size_t length = std::ranges::mismatch(ahead, content.subspan(from)).in1 - ahead.begin();
      if (length >= kMinLength) token = {length, at - from};
    }
    token = choose(at, token);
    at += token.length;
    if (token.distance > 0 && writer == kStock) enter(at - 2);
    if (token.distance > 0) enter(at - 1);
  }
}

ByteVector recipeFor(Writer writer, Bytes stored, Bytes content) {
  ByteVector recipe{writer};
  TokenReader tokens(stored);
  size_t agreed = 0;
  walk(content, writer, [&](size_t, Token predicted) {
    const Token token = tokens.next();
    if (token == predicted) {
      ++agreed;
    } else {
      for (const size_t field : {std::exchange(agreed, 0), token.length, token.distance}) {
        appendVarint(recipe, field);
      }
    }
    return token;
  });
  return recipe;
}

}  // namespace

ByteVector decode(Bytes stored, size_t mostBytes) {
  ByteVector content;
  for (TokenReader tokens(stored); !tokens.isAtEnd();) {
    const auto [length, distance] = tokens.next();
    requireWellFormed(distance <= content.size(), "a match starts before its data");
    requireWellFormed(content.size() + length <= mostBytes, "it holds more than its array says");
    for (size_t left = length; left > 0; --left) {
      const uint8_t byte = distance == 0 ? tokens.literal : content[content.size() - distance];
      content.push_back(byte);
    }
  }
  return content;
}

ByteVector recipeOf(Bytes stored, Bytes content) {
  ByteVector recipe = recipeFor(kBundled, stored, content);
  if (recipe.size() > 1) {
    recipe = std::ranges::min(recipe, recipeFor(kStock, stored, content), {}, std::ranges::size);
  }
  requireWellFormed(std::ranges::equal(rebuild(content, recipe, SIZE_MAX), stored),
                    "its literals are grouped in an unusual way");
  return recipe;
}

ByteVector rebuild(Bytes content, Bytes recipe, size_t mostBytes) {
  ByteVector stored;
  ByteReader corrections(recipe);
  const uint8_t writer = corrections.byte();
  requireWellFormed(writer <= kStock, "its writer is unknown");
  const auto nextGap = [&] {
    return corrections.remaining() > 0 ? corrections.varint(content.size()) : UINT64_MAX;
  };
  uint64_t agreed = nextGap();
  size_t literals = 0;
  walk(content, static_cast<Writer>(writer), [&](size_t at, Token token) {
    if (agreed-- == 0) {
      token = {corrections.varint(kMaxLength), corrections.varint(kMaxDistance)};
      requireWellFormed(token.distance == 0 ? token.length == 1 : token.length >= kMinLength,
                        "a correction is malformed");
      agreed = nextGap();
    }
    if (token.distance == 0) {
      literals %= kMaxLiterals;
      if (literals == 0) stored.push_back(0);
      stored[stored.size() - literals - 1] = literals;
      stored.push_back(content[at]);
      ++literals;
    } else {
      const size_t code = token.length - kMinLength + 1;
      stored.push_back(std::min(code, kLongCode) * kMaxLiterals + ((token.distance - 1) >> 8));
      if (code >= kLongCode) stored.push_back(code - kLongCode);
      stored.push_back(token.distance - 1);
      literals = 0;
    }
    return token;
  });
  requireWellFormed(agreed > content.size(), "a correction is left over");
  requireWellFormed(stored.size() <= mostBytes, "it is too long");
  return stored;
}

}  // namespace coldframe::lzf
