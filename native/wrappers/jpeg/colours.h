// HP's reversible colour transforms for JPEG-LS, numbered 1 to 3. All are modulo `mask + 1`.
#pragma once

#include "wrappers/jpeg/scan_coder.h"

namespace coldframe::jpeg {

inline void applyColourTransform(int transform, int mask, Row row) {
  const int half = mask / 2 + 1;
  for (size_t at = 0; at < row.size(); at += 3) {
    const int red = row[at];
    const int green = row[at + 1];
    const int base = transform == 2 ? (red + green) / 2 : green;
    const int redExcess = (red - green + half) & mask;
    const int blueExcess = (row[at + 2] - base + half) & mask;
    std::array coded{redExcess, green, blueExcess};
    if (transform == 3)
      coded = {(green + (redExcess + blueExcess) / 4 - half / 2) & mask, blueExcess, redExcess};
    std::copy(coded.begin(), coded.end(), &row[at]);
  }
}

inline void undoColourTransform(int transform, int mask, Row row) {
  const int half = mask / 2 + 1;
  for (size_t at = 0; at < row.size(); at += 3) {
    const int redExcess = row[transform == 3 ? at + 2 : at];
    const int blueExcess = row[transform == 3 ? at + 1 : at + 2];
    const int green =
        transform == 3 ? (row[at] - (redExcess + blueExcess) / 4 + half / 2) & mask : row[at + 1];
    const int red = (redExcess + green - half) & mask;
    const int base = transform == 2 ? (red + green) / 2 : green;
    const std::array colours{red, green, (blueExcess + base - half) & mask};
    std::copy(colours.begin(), colours.end(), &row[at]);
  }
}

}  // namespace coldframe::jpeg
