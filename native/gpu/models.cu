#include <vector>

#include "gpu/models.h"

namespace coldframe::gpu {
namespace {

constexpr unsigned kTableThreads = 64;

/// This runs with a block for each model, and a thread for each of its rows.
__global__ void __launch_bounds__(kMaxRows)
    fitRows(uint32_t rows, uint32_t symbols, uint32_t* allCounts, Level* allLevels,
            ModelScore* scores) {
  __shared__ bool usedRows[kMaxRows];
  __shared__ Level noLevels[kMaxSymbols];
  __shared__ unsigned long long modelBits;
  __shared__ unsigned long long payloadCost;
  const uint32_t row = threadIdx.x;
  const size_t firstCell = (size_t{blockIdx.x} * rows + (row < rows ? row : 0)) * symbols;
  uint32_t* const counts = allCounts + firstCell;
  Level* const levels = allLevels + firstCell;

  for (uint32_t symbol = row; symbol < symbols; symbol += blockDim.x) noLevels[symbol] = 0;
  if (row == 0) {
    modelBits = rows;
    payloadCost = 0;
  }
  usedRows[row] = false;
  if (row < rows) {
    for (uint32_t symbol = 0; symbol < symbols; ++symbol) levels[symbol] = levelOf(counts[symbol]);
    usedRows[row] = isUsed(levels, symbols);
  }
  __syncthreads();

  if (usedRows[row]) {
    uint32_t distance = 1;
    while (distance <= row && !usedRows[row - distance]) ++distance;
    BitCounter bits;
    writeRow(levels, distance <= row ? levels - distance * symbols : noLevels, symbols, bits);

    uint16_t frequencies[kMaxSymbols];
    normaliseRow(levels, symbols, frequencies);
    uint64_t cost = 0;
    for (uint32_t symbol = 0; symbol < symbols; ++symbol) {
      if (counts[symbol] != 0)
        cost += uint64_t{counts[symbol]} * costOfFrequency(frequencies[symbol]);
    }
    layOutRanges(frequencies, symbols, counts);
    atomicAdd(&modelBits, static_cast<unsigned long long>(bits.count));
    atomicAdd(&payloadCost, static_cast<unsigned long long>(cost));
  }
  __syncthreads();

  if (row == 0) {
    scores[blockIdx.x].modelBits = modelBits;
    scores[blockIdx.x].payloadCost = payloadCost;
  }
}

/// This runs with a block for each row of each model. The table starts as zeros, which suits an
/// unused row.
__global__ void fillSlots(uint32_t symbols, const Level* const* models, uint32_t* table) {
  __shared__ uint16_t frequencies[kMaxSymbols];
  __shared__ bool used;
  if (threadIdx.x == 0) {
    const Level* levels = models[blockIdx.y] + size_t{blockIdx.x} * symbols;
    used = isUsed(levels, symbols);
    if (used) normaliseRow(levels, symbols, frequencies);
  }
  __syncthreads();
  if (!used) return;

  uint32_t* slots = table + (size_t{blockIdx.y} * gridDim.x + blockIdx.x) * kSlots;
  for (uint32_t symbol = 0; symbol < symbols; ++symbol) {
    const uint32_t frequency = frequencies[symbol];
    for (uint32_t place = threadIdx.x; place < frequency; place += blockDim.x) {
      slots[place] = slotEntryOf(symbol, frequency, place);
    }
    slots += frequency;
  }
}

}  // namespace

FittedModels fitModels(Queue& queue, ModelShape shape, uint32_t* counts, unsigned models) {
  auto* scores = queue.allocate<ModelScore>(models);
  auto* levels = queue.allocate<Level>(models * shape.cells());
  const unsigned threads = divideRoundingUp<unsigned>(shape.rows, kGroupLanes) * kGroupLanes;
  queue.launch(fitRows, models, threads, shape.rows, shape.symbols, counts, levels, scores);
  return {scores, levels, counts};
}

const uint32_t* decodeTables(Queue& queue, ModelShape shape,
                             std::span<const std::span<Level>> models) {
  std::vector<const Level*> levels;
  for (const std::span<Level> model : models) levels.push_back(queue.uploadFromSlot(model));
  auto* tables = queue.allocateZeroed<uint32_t>(models.size() * shape.rows * kSlots);
  queue.launch(fillSlots, dim3(shape.rows, models.size()), kTableThreads, shape.symbols,
               queue.upload(levels), tables);
  return tables;
}

}  // namespace coldframe::gpu
