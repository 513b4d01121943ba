import type { Pixels, ShownSlice, Slice } from '../contract/inspect.js';

function narrowed(values: Float32Array): Pixels {
  const narrow = new Int16Array(values.length);
  for (let at = 0; at < values.length; at++) {
    narrow[at] = values[at] as number;
    if (narrow[at] !== values[at]) return values;
  }
  return narrow;
}

export function shownSlice(slice: Slice, index: number): ShownSlice {
  const { path, width, height, step, colour, spacing, edges, range, original, differs } = slice;
  return {
    ...{ index, path, width, height, step, colour, spacing, edges, range },
    restored: narrowed(slice.restored),
    original: original && narrowed(original),
    differs: differs?.includes(1) ? differs : null,
  };
}
