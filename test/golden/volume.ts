// Version 2 of the transform `volume`.
import { packing, type Recipe } from './packing.js';
import { volumes, type Samples } from './samples.js';

const [COLUMNS, ROWS, SLICES] = [520, 104, 5];

/**
 * Adds a plane of two panels with two streams each. To keep it small it is padding, but for a
 * stripe along the panels' common edge and the first and last rows of each slice.
 */
function withSeveralStreams(): Samples {
  const samples = Int32Array.from({ length: COLUMNS * ROWS * SLICES }, (_, at) => {
    const [x, row] = [at % COLUMNS, Math.floor(at / COLUMNS)];
    const y = row % ROWS;
    const isPadding = Math.abs(x - 288) > 6 && y > 0 && y < ROWS - 1;
    return isPadding ? 0 : 1 + ((x * x + 5 * y) % 23) + Math.floor(row / ROWS);
  });
  const { files, layouts } = volumes();
  return {
    files: { ...files, 'streams.raw': Buffer.from(samples.buffer) },
    layouts: { ...layouts, 'streams.raw': `int32,columns=${COLUMNS},rows=${ROWS}` },
  };
}

export const VOLUME_ARCHIVES: Record<string, Recipe> = {
  'volume-2': packing(withSeveralStreams, { mode: 'volume', parity: 0 }),
};
