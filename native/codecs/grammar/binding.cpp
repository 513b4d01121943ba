// Exports the grammar codec. src/engine/codecs/grammar/native.ts describes each function.
#include "binding/binding.h"

#include <map>
#include <utility>

#include "codecs/grammar/collection.h"
#include "codecs/grammar/kernels.h"
#include "codecs/grammar/lines.h"
#include "codecs/grammar/nucleotides.h"
#include "codecs/grammar/table_coder.h"

namespace coldframe::binding {
namespace {

using namespace grammar;
using Info = Napi::CallbackInfo;

/// Threads share a collection by its number.
class OpenCollections {
 public:
  uint32_t open(uint64_t budget) {
    const std::lock_guard lock(mutex_);
    collections_[++lastNumber_] = std::make_shared<Collection>(budget);
    return lastNumber_;
  }

  std::shared_ptr<Collection> operator[](const Napi::Value& number) {
    const std::lock_guard lock(mutex_);
    const auto found = collections_.find(uint32Of(number));
    requireArgument(found != collections_.end(), "the collection is not open");
    return found->second;
  }

  void close(uint32_t number) {
    const std::lock_guard lock(mutex_);
    collections_.erase(number);
  }

 private:
  std::mutex mutex_;
  uint32_t lastNumber_ = 0;
  std::map<uint32_t, std::shared_ptr<Collection>> collections_;
};

OpenCollections collections;

/// Holds a block between the steps of its encoding. Each step frees what the last one held, without
/// waiting for the garbage collector.
struct Work {
  std::optional<std::shared_ptr<Collection>> collection;
  std::optional<ParsedBlock> parsed;
  std::optional<CommittedBlock> committed;
};

template <class T>
T takeFrom(std::optional<T>& held) {
  requireArgument(held.has_value(), "the block is not at this step");
  return *std::exchange(held, std::nullopt);
}

Napi::Value wrap(Napi::Env env, std::shared_ptr<Collection> collection,
                 std::optional<ParsedBlock> parsed) {
  return Napi::External<Work>::New(env, new Work{std::move(collection), std::move(parsed), {}},
                                   [](Napi::Env, Work* work) { delete work; });
}

Work& workOf(const Napi::Value& value) {
  requireArgument(value.IsExternal(), "expected a parsed block");
  return *value.As<Napi::External<Work>>().Data();
}

std::span<uint8_t> bytesOf(const Napi::Value& value) { return spanOf<uint8_t>(value); }

template <class T>
Napi::Value arrayOf(Napi::Env env, std::span<const T> items) {
  auto array = Napi::TypedArrayOf<T>::New(env, items.size());
  std::copy(items.begin(), items.end(), array.Data());
  return array;
}

Napi::Value splitFastaLines(const Info& info) {
  const SplitLines split =
      splitLines(bytesOf(info[0]), spanOf<uint32_t>(info[1]), bytesOf(info[2]));
  Napi::Object result = Napi::Object::New(info.Env());
  result.Set("layout", arrayOf<uint8_t>(info.Env(), split.layout));
  result.Set("headers", arrayOf<uint8_t>(info.Env(), split.headers));
  result.Set("residueCuts", arrayOf<uint32_t>(info.Env(), split.residueCuts));
  return result;
}

Napi::Value joinFastaLines(const Info& info) {
  joinLines(bytesOf(info[0]), bytesOf(info[1]), bytesOf(info[2]), bytesOf(info[3]));
  return info.Env().Undefined();
}

Napi::Value splitBases(const Info& info) {
  const auto spelling = splitNucleotides(bytesOf(info[0]), bytesOf(info[1]));
  return spelling ? arrayOf<uint8_t>(info.Env(), *spelling) : info.Env().Undefined();
}

Napi::Value joinBases(const Info& info) {
  joinNucleotides(bytesOf(info[0]), bytesOf(info[1]), bytesOf(info[2]));
  return info.Env().Undefined();
}

Napi::Value encodeCopyTable(const Info& info) {
  return arrayOf<uint8_t>(info.Env(), encodeTable(CopyTable::view(bytesOf(info[0]))));
}

Napi::Value decodeCopyTable(const Info& info) {
  decodeTable(bytesOf(info[0]), bytesOf(info[1]), bytesOf(info[2]));
  return info.Env().Undefined();
}

Napi::Value blockOfCopyTable(const Info& info) {
  return numberOf(info.Env(), blockOfCodedTable(bytesOf(info[0])));
}

Napi::Value countVisible(const Info& info) {
  const Bytes bytes = bytesOf(info[0]);
  return numberOf(info.Env(), grammarKernels().countVisible(bytes.data(), countOf(bytes)));
}

Napi::Value expandCopies(const Info& info) {
  requireArgument(info[0].IsArray(), "expected a list of tables");
  const auto list = info[0].As<Napi::Array>();
  std::vector<Bytes> tables;
  for (uint32_t index = 0; index < list.Length(); ++index) tables.push_back(bytesOf(list[index]));
  expandText(tables, bytesOf(info[1]));
  return info.Env().Undefined();
}

Napi::Value openCollection(const Info& info) {
  return numberOf(info.Env(), collections.open(info[0].ToNumber().Int64Value()));
}

Napi::Value closeCollection(const Info& info) {
  collections.close(uint32Of(info[0]));
  return info.Env().Undefined();
}

Napi::Value sealGeneration(const Info& info) {
  collections[info[0]]->seal();
  return info.Env().Undefined();
}

Napi::Value collectionCounts(const Info& info) {
  const CollectionCounts counts = collections[info[0]]->counts();
  Napi::Object result = Napi::Object::New(info.Env());
  const auto set = [&](const char* name, uint64_t count) {
    result.Set(name, numberOf(info.Env(), count));
  };
  set("grammarGenerations", counts.generations);
  set("grammarLevels", counts.grammar.levels);
  set("grammarRules", counts.grammar.rules);
  set("grammarRunRules", counts.grammar.runRules);
  set("grammarSize", counts.grammar.size);
  set("simplifiedRules", counts.grammar.sharedRules);
  set("simplifiedSize", counts.grammar.simplifiedSize());
  return result;
}

Napi::Value parseBlock(const Info& info) {
  const auto collection = collections[info[0]];
  return wrap(info.Env(), collection, collection->parse(bytesOf(info[1])));
}

Napi::Value commitBlock(const Info& info) {
  Work& work = workOf(info[0]);
  const Alphabet alphabet = info[2].ToBoolean() ? Alphabet::Bases : Alphabet::AnyBytes;
  work.committed =
      takeFrom(work.collection)
          ->commit(takeFrom(work.parsed), bytesOf(info[1]), alphabet, uint32Of(info[3]));
  return arrayOf(info.Env(), work.committed->table());
}

Napi::Value expandBlock(const Info& info) {
  const auto labels =
      takeFrom(workOf(info[0]).committed).expand(bytesOf(info[1]), bytesOf(info[2]));
  return arrayOf<uint32_t>(info.Env(), labels);
}

Napi::Value restoreTable(const Info& info) {
  const bool taken = collections[info[0]]->restore(bytesOf(info[1]));
  return Napi::Boolean::New(info.Env(), taken);
}

Napi::Value reparseBlock(const Info& info) {
  const auto collection = collections[info[0]];
  return wrap(info.Env(), collection, collection->reparse(uint32Of(info[1])));
}

Napi::Value relearnBlock(const Info& info) {
  Work& work = workOf(info[0]);
  takeFrom(work.collection)->relearn(std::exchange(work.parsed, {}), uint32Of(info[1]));
  return info.Env().Undefined();
}

const Exports grammarExports{
    {"splitFastaLines", splitFastaLines},
    {"joinFastaLines", joinFastaLines},
    {"splitBases", splitBases},
    {"joinBases", joinBases},
    {"encodeCopyTable", encodeCopyTable},
    {"decodeCopyTable", decodeCopyTable},
    {"blockOfCopyTable", blockOfCopyTable},
    {"countVisible", countVisible},
    {"expandCopies", expandCopies},
    {"openCollection", openCollection},
    {"closeCollection", closeCollection},
    {"sealGeneration", sealGeneration},
    {"collectionCounts", collectionCounts},
    {"parseBlock", parseBlock},
    {"commitBlock", commitBlock},
    {"expandBlock", expandBlock},
    {"restoreTable", restoreTable},
    {"reparseBlock", reparseBlock},
    {"relearnBlock", relearnBlock},
};

}  // namespace
}  // namespace coldframe::binding
