#include "wrappers/deflate/script_fields.h"

#include "wrappers/deflate/script.h"

namespace coldframe::deflate {
namespace {

constexpr uint32_t kFirstFormLast = 4;
constexpr uint32_t kLast = 8;
constexpr uint32_t kContinued = 16;
constexpr uint32_t kUnfinished = 32;

}  // namespace

void appendNumber(ByteVector& script, size_t value) {
  for (; value >= 0x80; value >>= 7) script.push_back(static_cast<uint8_t>(value | 0x80));
  script.push_back(static_cast<uint8_t>(value));
}

ScriptHeader ScriptHeader::read(ByteReader& script) {
  const auto small = [&script] { return static_cast<uint8_t>(script.varint(UINT8_MAX)); };
  ScriptHeader header;
  const uint8_t first = small();
  header.isFirstForm = first <= kMaxLevel;
  if (header.isFirstForm) {
    header.model = {Writer::kZlib, first, small()};
    requireWellFormed(header.model.hashBits >= kUsualHashBits, "a script has unknown settings");
  } else {
    header.model = {static_cast<Writer>(first), small(), small(), small(), small()};
    header.failedSearches = readNumber(script, kMaxFailedSearches);
    if (const uint32_t period = readNumber(script, kMaxRunBytes); period != 0) {
      requireWellFormed(period >= Restarts::kMinPeriod, "a script restarts too often");
      header.restarts = {period, readNumber(script, period - 1) + 1,
                         readNumber(script, kWindowBytes)};
    }
  }
  requireWellFormed(header.model.isValid(), "a script has unknown settings");
  return header;
}

void ScriptHeader::write(ByteVector& script) const {
  script.insert(script.end(), {static_cast<uint8_t>(model.writer), model.level, model.hashBits,
                               model.windowBits, model.variant});
  appendNumber(script, failedSearches);
  appendNumber(script, restarts.period);
  if (restarts.period == 0) return;
  appendNumber(script, restarts.first - 1);
  appendNumber(script, restarts.carried);
}

BlockHead BlockHead::read(ByteReader& script, bool isFirstForm) {
  const uint32_t number = readNumber(script, 2 * (isFirstForm ? kFirstFormLast : kUnfinished) - 1);
  const uint32_t last = isFirstForm ? kFirstFormLast : kLast;
  const BlockHead head{static_cast<BlockKind>(number % last), (number & last) != 0,
                       (number & kContinued) != 0, (number & kUnfinished) != 0};
  const bool hasOwnCodes = head.kind == BlockKind::kFixed || head.kind == BlockKind::kStatedTrees;
  requireWellFormed(head.kind <= BlockKind::kIsalTrees && (hasOwnCodes || number < kContinued),
                    "a script has an unknown kind of block");
  return head;
}

void BlockHead::write(ByteVector& script) const {
  appendNumber(script, static_cast<uint32_t>(kind) + last * kLast + isContinued * kContinued +
                           isUnfinished * kUnfinished);
}

}  // namespace coldframe::deflate
