#include "codecs/gpx/codec.h"

#include <algorithm>

namespace coldframe::gpx {

Encoded encode(Bytes source, const Options& options, MutableBytes output) {
  thread_local Scratch<uint32_t> countScratch;
  thread_local Scratch<uint16_t> slotScratch;
  const Layout layout = layoutOf(source.size(), options);

  uint32_t* const tables = countScratch.take(kTables * kBankCells);
  std::fill_n(tables, kTables * kBankCells, 0);
  gpxKernels().count(source.data(), layout, options.candidates, tables);
  const auto countsOf = [tables](int table) {
    return Counts(tables + table * kBankCells, kBankCells);
  };

  std::array<ModelScore, kTables> scores;
  for (int table = 0; table < kTables; ++table) {
    if (options.candidates.need(table)) scores[table] = scoreModel(kBankShape, countsOf(table));
  }
  const Selection selection = select(layout, options.candidates, scores);
  const std::array<Model, kBanks> models{
      Model::fit(kBankShape, countsOf(tableOf(selection.winner, kHigh))),
      Model::fit(kBankShape, countsOf(tableOf(selection.winner, kLow)))};

  std::vector<uint32_t> streamWords(layout.streams());
  const EncodeJob job{layout,
                      selection.winner,
                      source.data(),
                      {models[kHigh].ranges(), models[kLow].ranges()},
                      slotScratch.take(layout.allSlotWords()),
                      streamWords.data()};
  for (uint32_t group = 0; group < layout.groups(); ++group) gpxKernels().encodeGroup(job, group);

  std::vector<Bytes> streams(layout.streams());
  for (uint32_t stream = 0; stream < layout.streams(); ++stream) {
    streams[stream] = bytesOf(job.slotEnd(stream) - streamWords[stream], job.slotEnd(stream));
  }
  return writeFrame(source, layout, selection, {&models[kHigh], &models[kLow]}, streams, output);
}

void decode(Bytes bytes, MutableBytes output) {
  thread_local DecodeTable highTable;
  thread_local CompactDecodeTable lowTable;
  const Frame frame = readFrame(bytes, output.size());
  const CpuDecodeJob job{frame.layout,
                         frame.representation,
                         highTable.load(Model(frame.models[kHigh])),
                         lowTable.load(Model(frame.models[kLow])),
                         frame.firstWords.data(),
                         frame.payload.data(),
                         frame.streamStarts.data(),
                         output.data()};
  for (uint32_t group = 0; group < frame.layout.groups(); ++group) {
    requireWellFormed(gpxKernels().decodeGroup(job, group),
                      "a stream does not end where it should");
  }
  if (!frame.tail.empty()) output.back() = frame.tail.front();
}

}  // namespace coldframe::gpx
