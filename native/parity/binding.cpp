#include "binding/binding.h"

#include "parity/kernels.h"
#include "parity/reed_solomon.h"

namespace coldframe::binding {
namespace {

parity::Group groupOf(const Napi::CallbackInfo& info) {
  return {spanOf<uint8_t>(info[0]), uint32Of(info[1]), uint32Of(info[2])};
}

/// The arguments are the cells, the bytes in a cell, the number of parity cells and the lost cells.
Napi::Value fillCells(const Napi::CallbackInfo& info) {
  groupOf(info).fill(spanOf<uint8_t>(info[3]));
  return info.Env().Undefined();
}

/// The arguments are those of `fillCells`, with the suspect cells before the lost ones.
Napi::Value correctCells(const Napi::CallbackInfo& info) {
  groupOf(info).correct(spanOf<uint8_t>(info[3]), spanOf<uint8_t>(info[4]));
  return info.Env().Undefined();
}

/// Returns the CRC-32C of one cell.
Napi::Value cellChecksum(const Napi::CallbackInfo& info) {
  const std::span<uint8_t> cell = spanOf<uint8_t>(info[0]);
  return numberOf(info.Env(), parityKernels().checksum(cell.data(), cell.size()));
}

const Exports parityExports{
    {"cellChecksum", cellChecksum}, {"fillCells", fillCells}, {"correctCells", correctCells}};

}  // namespace
}  // namespace coldframe::binding
