#include <array>
#include <string>

#include "codecs/reads/syntax.h"

namespace coldframe::reads {
namespace {

struct BamHead {
  uint32_t followingBytes, reference, position;
  uint8_t nameBytes, mappingQuality;
  uint16_t bin, operations, flag;
  uint32_t bases, nextReference, nextPosition, templateLength;
};
static_assert(sizeof(BamHead) == 36);

constexpr std::string_view kBamLetters = "=ACMGRSVTWYHKDBN";
constexpr size_t kBamKeyBytes = 3;
constexpr uint8_t kNoQuality = 0xff;

/// Returns 0 for a type that is no integer.
size_t integerBytes(char type) {
  const size_t place = std::string_view("cCsSiI").find(type);
  return place == std::string_view::npos ? 0 : size_t{1} << place / 2;
}

bool endsWithZero(char type) { return type == 'Z' || type == 'H'; }

/// Reads a little-endian number of up to four bytes.
uint32_t unsignedOf(std::string_view bytes) {
  uint32_t value = 0;
  std::memcpy(&value, bytes.data(), bytes.size());
  return value;
}

/// Returns the length of the value at the start of `bytes`, which may be more than there is.
uint64_t valueBytes(char type, std::string_view bytes) {
  if (type == 'A') return 1;
  if (type == 'f') return sizeof(float);
  if (type == 'd') return sizeof(double);
  if (endsWithZero(type)) return std::min(bytes.find('\0'), bytes.size()) + 1;
  if (type == 'B' && bytes.size() >= 5) {
    const uint64_t each = bytes[0] == 'f' ? sizeof(float) : integerBytes(bytes[0]);
    return 5 + each * unsignedOf(bytes.substr(1, 4));
  }
  return integerBytes(type) > 0 ? integerBytes(type) : UINT64_MAX;
}

/// Integers become decimal text, as SAM has them.
bool parseBamTags(std::string_view bytes, Records& records, Span& tags) {
  for (tags = Records::spanAfter(records.tags); bytes.size() > kBamKeyBytes; ++tags.length) {
    const uint32_t key = unsignedOf(bytes.substr(0, kBamKeyBytes));
    const char type = bytes[2];
    bytes.remove_prefix(kBamKeyBytes);
    const uint64_t length = valueBytes(type, bytes);
    if (length > bytes.size()) return false;
    const std::string_view value = bytes.substr(0, length - endsWithZero(type));
    bytes.remove_prefix(length);
    if (integerBytes(type) == 0) {
      records.tags.push_back({key, records.addText(value)});
      continue;
    }
    const int64_t sign = type >= 'a' ? int64_t{1} << (8 * length - 1) : 0;
    records.tags.push_back(
        {key, records.addText(std::to_string((unsignedOf(value) ^ sign) - sign))});
  }
  return bytes.empty();
}

template <class T>
void appendLowBytes(ByteVector& output, const T& value, size_t count = sizeof(T)) {
  Records::append(output, {reinterpret_cast<const char*>(&value), count});
}

void writeBamTag(uint32_t key, std::string_view value, ByteVector& output) {
  appendLowBytes(output, key, kBamKeyBytes);
  const auto type = static_cast<char>(key >> 16);
  if (integerBytes(type) == 0) {
    Records::append(output, value);
    if (endsWithZero(type)) output.push_back(0);
    return;
  }
  int64_t number = 0;
  const char* end = value.data() + value.size();
  const auto [stop, error] = std::from_chars(value.data(), end, number);
  requireWellFormed(value.size() <= 11 && stop == end && error == std::errc(),
                    "a tag is no integer");
  appendLowBytes(output, number, integerBytes(type));
}

/// The smallest bin of the index that holds the whole alignment.
uint32_t impliedBin(const Records& records, const Alignment& alignment) {
  uint32_t covered = 0;
  if ((alignment.flag & kUnmappedFlag) == 0) {
    for (const uint32_t operation : within(records.cigars, alignment.cigar))
      covered += takesReference(operation) ? lengthOf(operation) : 0;
  }
  const auto first = static_cast<int32_t>(alignment.position);
  const auto last = static_cast<int32_t>(alignment.position + std::max(covered, 1U) - 1);
  for (int shift = 14, level = 4681; level > 0; shift += 3, level >>= 3) {
    if (first >> shift == last >> shift) return (level + (first >> shift)) & UINT16_MAX;
  }
  return 0;
}

}  // namespace

bool parseBam(Attempt& attempt, Records& records) {
  auto& [input, read, alignment] = attempt;
  BamHead head;
  if (input.size() < sizeof head) return false;
  std::memcpy(&head, input.data(), sizeof head);
  const uint64_t size = uint64_t{head.followingBytes} + sizeof head.followingBytes;
  const uint64_t packedBytes = (uint64_t{head.bases} + 1) / 2;
  const uint64_t tagsAt =
      sizeof head + head.nameBytes + 4 * head.operations + packedBytes + head.bases;
  if (size > input.size() || tagsAt > size || head.nameBytes < 2) return false;
  std::string_view body = input.substr(sizeof head, size - sizeof head);
  const auto take = [&](size_t count) {
    const std::string_view taken = body.substr(0, count);
    body.remove_prefix(count);
    return taken;
  };
  const std::string_view name = take(head.nameBytes - 1);
  if (take(1)[0] != 0 || !std::ranges::all_of(name, [](uint8_t c) { return c >= ' '; }))
    return false;
  input.remove_prefix(size);

  read.name = records.addText(name);
  alignment = {head.flag,
               head.reference,
               head.position,
               head.mappingQuality,
               head.nextReference,
               head.nextPosition,
               head.templateLength,
               0,
               Records::spanAfter(records.cigars, head.operations),
               {}};
  for (uint32_t i = 0; i < head.operations; ++i) {
    records.cigars.push_back(unsignedOf(take(4)));
    if (kindOf(records.cigars.back()) >= kCigarLetters.size()) return false;
  }
  alignment.binChange = head.bin ^ impliedBin(records, alignment);

  read.bases = Records::spanAfter(records.bases, head.bases);
  const std::string_view packed = take(packedBytes), qualities = take(head.bases);
  for (uint32_t i = 0; i < head.bases; ++i)
    records.bases.push_back(kBamLetters[packed[i / 2] >> (i % 2 == 0 ? 4 : 0) & 15]);
  Records::append(records.qualities, qualities);
  if (head.bases > 0 && std::ranges::all_of(qualities, [](uint8_t q) { return q == kNoQuality; }))
    read.style |= kNoQualities;
  return parseBamTags(body, records, alignment.tags);
}

void writeBam(const Records& records, const Read& read, const Alignment& alignment,
              ByteVector& output) {
  static constexpr auto kNibbles = [] {
    std::array<uint8_t, 256> nibbles{};
    nibbles.fill(15);
    for (uint8_t i = 0; i < 16; ++i) nibbles[static_cast<uint8_t>(kBamLetters[i])] = i;
    return nibbles;
  }();
  const size_t start = output.size();
  output.resize(start + sizeof(BamHead));
  Records::append(output, records.textOf(read.name));
  output.push_back(0);
  for (const uint32_t operation : within(records.cigars, alignment.cigar))
    appendLowBytes(output, operation);
  const Bytes bases = within(records.bases, read.bases);
  for (size_t i = 0; i < bases.size(); i += 2)
    output.push_back(kNibbles[bases[i]] << 4 | (i + 1 < bases.size() ? kNibbles[bases[i + 1]] : 0));
  if ((read.style & kNoQualities) != 0)
    output.insert(output.end(), bases.size(), kNoQuality);
  else
    Records::append(output, Records::viewOf(records.qualities, read.bases));
  for (const auto& [key, value] : within(records.tags, alignment.tags))
    writeBamTag(key, records.textOf(value), output);

  const BamHead head{static_cast<uint32_t>(output.size() - start - sizeof head.followingBytes),
                     alignment.reference,
                     alignment.position,
                     static_cast<uint8_t>(read.name.length + 1),
                     static_cast<uint8_t>(alignment.mappingQuality),
                     static_cast<uint16_t>(impliedBin(records, alignment) ^ alignment.binChange),
                     static_cast<uint16_t>(alignment.cigar.length),
                     static_cast<uint16_t>(alignment.flag),
                     read.bases.length,
                     alignment.nextReference,
                     alignment.nextPosition,
                     alignment.templateLength};
  std::memcpy(output.data() + start, &head, sizeof head);
}

}  // namespace coldframe::reads
